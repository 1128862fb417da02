"""A file of answers as it was read, before anything is known of the items."""

from collections.abc import Container
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from evenmark.arrays import Integers
from evenmark.tables import Sheet


class Layout(StrEnum):
    WIDE = "wide"
    LONG = "long"
    MOODLE_GRADES = "moodle_grades"
    MOODLE_RESPONSES = "moodle_responses"
    CANVAS = "canvas"


class Given(NamedTuple):
    """What a file says of one student and one question. A plain table has only `text`."""

    text: str
    score: str


@dataclass(frozen=True, eq=False)
class Asked:
    """One question of the file. `rows[n]` of the sheet holds `values[codes[n]]`."""

    heading: str
    text: str
    """Its id, name or wording: whatever the file has by which to find the item."""
    rows: Integers
    codes: Integers
    values: list[Given]
    points: float | None = None
    right: str = ""
    """The right answer, if the file gives it."""
    is_aside: bool = False
    """Its heading is such as “Total”, so it is a question only if an item has that name."""

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        heading: str,
        text: str,
        rows: Integers,
        texts: Integers | int = 0,
        scores: Integers | int = 0,
        points: float | None = None,
        right: str = "",
    ) -> Self:
        """`texts` and `scores` are the sheet's codes in these rows."""
        size = len(sheet.texts)
        pairs = np.zeros(len(rows), np.int64) + np.int64(size) * texts + scores
        distinct, codes = np.unique(pairs, return_inverse=True)
        values = [
            Given(*(sheet.texts[n] for n in divmod(each, size))) for each in distinct.tolist()
        ]
        return cls(heading, text, rows, codes.astype(np.int32), values, points, right)

    def cells_with(self, wanted: Container[Given]) -> list[tuple[int, Given]]:
        """Each row that holds one of these values, and the value."""
        kept = np.array([each in wanted for each in self.values], np.bool_)[self.codes]
        pairs = zip(self.rows[kept].tolist(), self.codes[kept].tolist(), strict=True)
        return [(row, self.values[code]) for row, code in pairs]

    @property
    def counts(self) -> list[int]:
        """How many students gave each of `values`."""
        return list(np.bincount(self.codes, minlength=len(self.values)).tolist())


@dataclass(frozen=True, eq=False)
class Results:
    layout: Layout
    questions: list[Asked]
    students: list[str]
    """Who each row of the sheet is about; empty where the file does not say."""
    row_numbers: Integers
    known_by: str = ""
    """The heading of the column that tells students apart."""
    taken_at: datetime | None = None
    """When the first attempt began. With no zone, by the clock of whoever downloaded the file."""
    later_attempts: int = 0
    unfinished: int = 0
