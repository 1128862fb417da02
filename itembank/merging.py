"""What a file's copy of an item changes, given that it was made from some version of the item."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any, NamedTuple

from evenmark.errors import InputError
from evenmark.tables import Source
from itembank.formats import EXPORT_FORMATS, read_bank, write_bank
from itembank.items import Item, ItemType
from itembank.markup import image_link

BODY = {"type", "stem", "choices", "multiple", "images", "original"}
"""The parts that make sense only together."""
PARTS = [each.name for each in fields(Item) if each.name not in ("id", "path")]


class Version(NamedTuple):
    item: Item
    from_file: bool


class Merge(NamedTuple):
    item: Item
    """The latest version with the file's changes."""
    from_latest: bool
    """The file's copy was made from the latest version."""


def merged(
    copies: Mapping[int, Item], versions: Mapping[int, Sequence[Version]], format: str
) -> dict[int, Merge]:
    """By item, whose versions come latest first.

    A copy is compared with each version both as it is and as the file's format would carry it.
    So neither what the format lacks nor what was edited here meanwhile is taken for an edit.
    """
    carried = _as_carried(versions, format)
    found = {}
    for key, copy in copies.items():
        latest = versions[key][0].item
        imported = next((age for age, v in enumerate(versions[key]) if v.from_file), math.inf)
        bases = [
            (changed, age, version)
            for age, (version, _) in enumerate(versions[key])
            for form in (version, *(_like(copy, each, version) for each in carried[key, age]))
            # What the last file brought is no edit made here, so this file may change it back.
            if not (changed := _differences(copy, form)) or age <= imported
        ]
        theirs, age, base = min(bases, key=lambda each: (len(each[0]), each[1]))
        found[key] = Merge(_with_changes(latest, copy, theirs, _differences(latest, base)), not age)
    return found


def _with_changes(latest: Item, copy: Item, theirs: set[str], ours: set[str]) -> Item:
    is_whole = ItemType.OTHER in (latest.type, copy.type) or "type" in theirs | ours
    if theirs & BODY and (is_whole or theirs & ours & BODY):
        theirs = theirs | BODY
    changes = {part: getattr(copy, part) for part in theirs}
    item = replace(latest, id=copy.id, path=copy.path, **changes)
    if item.type is not ItemType.OTHER:
        # LMS settings outlast a format that cannot carry them.
        kept = latest.original if item.type is latest.type else None
        item = replace(item, original=(item.type is copy.type and copy.original) or kept)
    html = " ".join([item.stem, item.feedback, *(c.text + c.feedback for c in item.choices)])
    names = {image.name for image in item.images}
    shown = (i for i in latest.images if i.name not in names and image_link(i.name) in html)
    return replace(item, images=(*item.images, *shown))


def _like(copy: Item, carried: Item, version: Item) -> Item:
    """An original that an export wrote in another format says nothing that the item does not."""
    formats = {each.original and each.original.format for each in (carried, version)}
    return carried if len(formats) == 1 else replace(carried, original=copy.original)


def _differences(one: Item, other: Item) -> set[str]:
    return {part for part in PARTS if _compared(one, part) != _compared(other, part)}


def _compared(item: Item, part: str) -> Any:
    if part == "choices":  # Formats round a third differently.
        return [replace(choice, credit=round(choice.credit, 4)) for choice in item.choices]
    if part == "original" and item.type is not ItemType.OTHER:
        return None
    return set(getattr(item, part)) if part in ("tags", "images") else getattr(item, part)


def _as_carried(
    versions: Mapping[int, Sequence[Version]], format: str
) -> defaultdict[tuple[int, int], list[Item]]:
    """Each version, by item and age, after an export in this format and an import."""
    carried: defaultdict[tuple[int, int], list[Item]] = defaultdict(list)
    format = "qti" if format.startswith("qti") else {"csv": "xlsx"}.get(format, format)
    if not versions or format not in EXPORT_FORMATS:
        return carried
    places = {f"v{key}-{age}": (key, age) for key in versions for age in range(len(versions[key]))}
    items = [replace(versions[key][age].item, id=id) for id, (key, age) in places.items()]
    file = Source("versions" + EXPORT_FORMATS[format].extension, write_bank(items, format).content)
    with suppress(InputError):  # The format can hold none of them.
        for item in read_bank(file).items:
            if item.id in places:
                carried[places[item.id]].append(item)
    return carried
