"""Moodle takes * in a short answer for any text; everywhere else it is only a sign.

An item that came from Moodle with a wildcard keeps Moodle's spelling, and its original says so.
Any other item's answers mean just what they say.
"""

import re
from collections.abc import Sequence
from dataclasses import replace

from evenmark.wording import gettext_noop
from itembank.items import Choice, Item, ItemType

WILDCARDS = "wildcards"
"""The type of a GIFT original, and our own element in a Moodle one."""
WILDCARD = re.compile(r"(?<!\\)\*")
LOSS = gettext_noop("that * in its answers stands for any text")


def has_wildcards(item: Item) -> bool:
    original = item.original
    if original is None or item.type is not ItemType.SHORT_ANSWER:
        return False
    return original.type == WILDCARDS or f"<{WILDCARDS}/>" in original.text


def from_moodle(choices: Sequence[Choice]) -> tuple[list[Choice], bool]:
    """Short answers as an item holds them, and whether any has a wildcard."""
    if any(WILDCARD.search(choice.text) for choice in choices):
        return list(choices), True
    return [replace(choice, text=choice.text.replace("\\*", "*")) for choice in choices], False


def for_moodle(item: Item) -> Item:
    if item.type is not ItemType.SHORT_ANSWER or has_wildcards(item):
        return item
    choices = (replace(choice, text=choice.text.replace("*", "\\*")) for choice in item.choices)
    return replace(item, choices=tuple(choices))
