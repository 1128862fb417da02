"""Items' difficulties, from further columns of their file."""

import math
from argparse import Namespace
from collections.abc import Sequence

from evenmark.errors import InputError
from itembank.formats.answers import folded
from itembank.formats.table.headings import word_of
from itembank.items import Item
from itembank.response import Parameters

SHARE_HEADINGS = ("pcorrect", "shareright", "percentcorrect", "facilityindex", "正答率", "正解率")
UNCLEAR_HEADINGS = ("difficulty", "難易度", "困難度")
"""Files put logits, shares, and grades from 1 to 5 under these, so they are never assumed."""
BLANKS = ("", "-", "na", "n/a", "nan", "null", "none")
MOST_LOGITS, LEAST_SHARE = 20, 0.005


class Columns:
    def __init__(self, file: object, items: Sequence[Item], ids: Sequence[str]) -> None:
        self.file, self.items, self.ids = file, items, ids
        self.headings = {word_of(name): name for item in items for name in item.extra}

    def first_of(self, words: Sequence[str]) -> str | None:
        return next((self.headings[word] for word in words if word in self.headings), None)

    def numbers(self, name: str, least: float, most: float) -> list[float | None]:
        return [
            self._number(name, at, text, least, most) for at, text in enumerate(self._cells(name))
        ]

    def shares(self, name: str) -> list[float | None]:
        """From 0 to 1. A column with a value above 1 is in per cent throughout."""
        cells = self._cells(name)
        values = [
            self._number(name, at, text.rstrip("% "), 0, 100) for at, text in enumerate(cells)
        ]
        marked = [text.endswith("%") for text in cells]
        above_one = any(
            (value or 0) > 1 for value, mark in zip(values, marked, strict=True) if not mark
        )
        return [
            value / 100 if value and (mark or above_one) else value
            for value, mark in zip(values, marked, strict=True)
        ]

    def _cells(self, name: str) -> list[str]:
        if (word := word_of(name)) not in self.headings:
            others = ", ".join(self.headings.values()) or "none"
            raise InputError(f"{self.file} has no column “{name}”. Its further columns: {others}.")
        return [
            next((folded(text) for key, text in item.extra.items() if word_of(key) == word), "")
            for item in self.items
        ]

    def _number(self, name: str, at: int, text: str, least: float, most: float) -> float | None:
        if text in BLANKS:
            return None
        try:
            value = float(text.replace("−", "-").replace(",", "."))
        except ValueError:
            value = math.nan
        if not least <= value <= most:
            raise InputError(
                f"{self.file}, item {self.ids[at]}: “{text[:40]}” under {name} is not a number "
                f"from {least} to {most}."
            )
        return value


def read_parameters(
    arguments: Namespace, items: Sequence[Item], ids: Sequence[str]
) -> tuple[list[Parameters | None], list[str]]:
    """One for each item, and a note on where they came from."""
    columns = Columns(arguments.bank, items, ids)
    slopes: list[float | None] = [None] * len(items)
    if arguments.discrimination:
        if not arguments.difficulty:
            raise InputError("--discrimination needs --difficulty.")
        slopes = columns.numbers(arguments.discrimination, -MOST_LOGITS, MOST_LOGITS)
    if name := arguments.difficulty:
        difficulties = columns.numbers(name, -MOST_LOGITS, MOST_LOGITS)
    elif name := arguments.share_right or columns.first_of(SHARE_HEADINGS):
        difficulties = [None if p is None else _difficulty(p) for p in columns.shares(name)]
    else:
        advice = "The column “{}” is not used. Name it with --difficulty or --share-right."
        unclear = columns.first_of(UNCLEAR_HEADINGS)
        return [None] * len(items), [advice.format(unclear)] if unclear else []
    parameters = [
        None if b is None else Parameters(b, 1 if a is None else a, 0, calibrated=True)
        for b, a in zip(difficulties, slopes, strict=True)
    ]
    known = len(items) - parameters.count(None)
    return parameters, [f"Difficulties from the column “{name}”: items {known:,}."]


def _difficulty(share: float) -> float:
    """That at which, with a discrimination of 1, about this share of a class is right."""
    share = min(max(share, LEAST_SHARE), 1 - LEAST_SHARE)
    return math.log((1 - share) / share) * math.sqrt(1 + math.pi / 8)
