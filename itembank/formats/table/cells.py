"""Cells that hold a list or a category path."""

import json
import re
from collections.abc import Collection, Sequence

from evenmark.tables.sheet import INVISIBLE
from itembank.formats.aiken import CHOICE
from itembank.formats.answers import folded, label_position
from itembank.formats.moodle.conventions import split_category

ANSWER_SEPARATORS = ("\n", "|", "｜")
SEPARATORS = (*ANSWER_SEPARATORS, ";", "；", ",", "、", "，")
BLANK = " \t\r\n\xa0"
JSON_TEXT = r'"(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u00[01][0-9a-f])*+"'
JSON_TEXTS = re.compile(rf"\[ *{JSON_TEXT}(?: *, *{JSON_TEXT})*+ *\]")
LEVEL_SEPARATOR = re.compile("[>＞›]")


def cleaned(cell: str) -> str:
    """A cell with its line breaks and inner spacing, which a poem or a program needs."""
    cell = (cell if cell.isprintable() else INVISIBLE.sub("", cell)).strip(BLANK)
    return "" if cell.isspace() else cell.replace("\r\n", "\n")


def listed(cell: str, separators: Sequence[str] = SEPARATORS) -> list[str]:
    """The values in a JSON list, or between the first kind of separator that the cell has."""
    if not cell:
        return []
    if JSON_TEXTS.fullmatch(cell):
        return list(json.loads(cell))
    for separator in separators:
        # |x| is one answer.
        if separator in cell and not (separator == "|" and "|" in (cell[0], cell[-1])):
            return [value for part in cell.split(separator) if (value := part.strip(BLANK))]
    return [cell]


def joined(values: list[str], separator: str, separators: Sequence[str] = SEPARATORS) -> str:
    """A cell from which `listed` gets these values back."""
    cell = separator.join(values)
    if listed(cleaned(cell), separators) == values:
        return cell
    return json.dumps(values, ensure_ascii=False)


def choices_in(cell: str) -> list[str]:
    """The choices of one cell, without their letters if they run A, B, C."""
    texts = listed(cell)
    lettered = [found for text in texts if (found := CHOICE.match(text))]
    if [label_position(folded(found[1])) for found in lettered] == list(range(len(texts))):
        return [found[2] for found in lettered]
    return texts


def paths_of(cells: Collection[str]) -> dict[str, Sequence[str]]:
    """The levels in each distinct cell of a lone category column.

    A slash parts levels only if most cells have one, since “TCP/IP” is a single name.
    """
    if any(map(LEVEL_SEPARATOR.search, cells)):
        return {cell: LEVEL_SEPARATOR.split(cell) for cell in cells}
    if 2 * sum("/" in cell for cell in cells) >= len(cells):
        return {cell: split_category(cell) for cell in cells}
    return {cell: cell.split(" / ") for cell in cells}
