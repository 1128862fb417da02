"""`evenmark.json`: what an exported package says of its items besides their QTI.

Canvas ignores the file. Putting these in each item's metadata would change originals.
"""

import json
from dataclasses import replace
from typing import Any

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from itembank.items import Item

NAME = "evenmark.json"
FORMAT = 1
LEVELS = " / "
UNFILED = "Unfiled Questions"

Entry = dict[str, Any]


def bank_title(path: tuple[str, ...]) -> str:
    """Canvas's banks do not nest, so a title spells out the whole path."""
    return LEVELS.join(path) or UNFILED


def bank_path(title: str) -> tuple[str, ...]:
    return () if title == UNFILED else tuple(filter(None, map(str.strip, title.split(LEVELS))))


def entry_for(item: Item, id: str, path: tuple[str, ...], credits: list[float]) -> Entry:
    """Where the item differs from the id, path and credits that its QTI will be read as."""
    entry: Entry = {}
    if item.id != id:
        entry["id"] = item.id
    if item.path != path:
        entry["path"] = item.path
    if item.tags:
        entry["tags"] = item.tags
    if item.extra:
        entry["extra"] = item.extra
    own = [choice.credit for choice in item.choices]
    if own != credits and len(own) == len(credits):
        entry["credits"] = {"written": credits, "own": own}
    return entry


def restored(item: Item, entry: Entry) -> Item:
    credits = entry.get("credits", {})
    # If somebody has since changed the answers in the XML, theirs stand.
    if credits.get("written") == [choice.credit for choice in item.choices]:
        pairs = zip(item.choices, credits["own"], strict=True)
        item = replace(item, choices=tuple(replace(each, credit=own) for each, own in pairs))
    return replace(
        item,
        id=entry.get("id", item.id),
        path=tuple(entry.get("path", item.path)),
        tags=tuple(entry.get("tags", ())),
        extra=entry.get("extra", {}),
    )


def to_bytes(entries: dict[str, Entry]) -> bytes:
    return json.dumps({"format": FORMAT, "items": entries}).encode()


def from_bytes(content: bytes, package: str) -> dict[str, Entry]:
    try:
        stored = json.loads(content)
        entries: dict[str, Entry] = stored["items"]
        if stored["format"] == FORMAT and all(map(_is_sound, entries.values())):
            return entries
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(
        _(
            "%(file)s in %(package)s is damaged, or is from a later Evenmark. Without "
            "that file the questions can be read, though not their tags."
        )
        % {"file": NAME, "package": package}
    )


def _is_sound(entry: Entry) -> bool:
    lists = [entry.get("path", []), entry.get("tags", []), list(entry.get("extra", {}).values())]
    credits = entry.get("credits", {"written": [], "own": []})
    return (
        all(isinstance(each, list) for each in [*lists, credits["own"]])
        and all(isinstance(text, str) for each in [*lists, [entry.get("id", "")]] for text in each)
        and len(credits["own"]) == len(credits["written"])
        and all(-1 <= credit <= 1 for credit in credits["own"])
    )
