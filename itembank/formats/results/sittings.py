"""Whose each row is, and which of a student's attempts came first."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from evenmark.arrays import Booleans, Integers
from evenmark.tables import Sheet
from itembank.formats.answers import folded
from itembank.formats.results import words
from itembank.formats.results.values import Asked, Layout, Results
from itembank.formats.results.words import word


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet's rows beneath their headings."""

    headings: list[str]
    sheet: Sheet

    @cached_property
    def words(self) -> list[str]:
        return list(map(word, self.headings))

    def named(self, wanted: Sequence[str]) -> list[int]:
        """The columns with these headings, in the order of `wanted`."""
        found = [at for at, each in enumerate(self.words) if each in wanted]
        return sorted(found, key=lambda at: wanted.index(self.words[at]))

    def cells(self, column: int) -> list[str]:
        return self.sheet.columns(column).cells()

    def says(self, columns: Iterable[int], wanted: Sequence[str]) -> Booleans:
        """Which rows have one of these words in one of these columns."""
        block = self.sheet.columns(list(columns))
        return np.asarray(block.where(lambda text: word(text) in wanted).any(1))


class Sittings:
    """The students of the rows that `keep` marks, told by the columns in `about`."""

    def __init__(
        self,
        grid: Grid,
        keep: Booleans,
        about: Sequence[int],
        otherwise: Sequence[int] = (),
        is_long: bool = False,
    ) -> None:
        self.grid, self.kept = grid, np.flatnonzero(keep)
        self.columns = self._telling_columns(about, is_long) or list(otherwise)
        cells = zip(*map(grid.cells, self.columns), strict=True)
        self.students = [folded(" ".join(each)) for each in cells] or [""] * len(grid.sheet)
        self.times = self._times(about)
        attempts = [at for at in grid.named(words.ATTEMPTS) if at in about]
        if attempts:
            numbers = [words.number_in(cell) or 0 for cell in grid.cells(attempts[0])]
            self.kept = np.array(sorted(self.kept, key=numbers.__getitem__), np.int64)
        elif self.times:
            self.kept = np.array(sorted(self.times, key=self.times.__getitem__), np.int64)

    def _telling_columns(self, about: Sequence[int], is_long: bool) -> list[int]:
        """The best of those that are filled in most often."""
        codes = self.grid.sheet.codes[self.kept]
        addresses = [at for at in about if self.grid.sheet.columns(at).where(_is_address).any()]
        ids = [[at] for at in (*addresses, *self.grid.named(words.IDENTITIES)) if at in about]
        names = sorted(at for at in self.grid.named(words.NAMES) if at in about)

        def merit(columns: list[int]) -> tuple[int, bool]:
            """One value is the quiz's or the teacher's; one for each answer, the row's number."""
            distinct = max((len(np.unique(codes[:, at])) for at in columns), default=0)
            is_plausible = distinct > 1 and not (is_long and distinct == len(codes))
            return int(codes[:, columns].any(1).sum()), is_plausible

        return max([*ids, names], key=merit)

    def tell_apart_by(self, columns: Sequence[int]) -> None:
        """Numbers start again in each class, and names recur. The first to bear one keeps it."""
        first: dict[str, str] = {}
        cells = [self.grid.cells(at) for at in columns if at not in self.columns]
        for row in self.kept.tolist():
            who, more = self.students[row], word(" ".join(each[row] for each in cells))
            if who and more and not _is_address(who) and first.setdefault(who, more) != more:
                self.students[row] = f"{who} {more}"

    def _times(self, about: Sequence[int]) -> dict[int, datetime]:
        for column in about if len(self.kept) else ():
            if words.time_in(self.grid.sheet.row(self.kept[0])[column]):
                cells = self.grid.cells(column)
                times = {row: at for row in self.kept.tolist() if (at := words.time_in(cells[row]))}
                kinds = {each.tzinfo is None for each in times.values()}
                return times if len(times) == len(self.kept) and len(kinds) == 1 else {}
        return {}

    def first_of(self, rows: Integers) -> Integers:
        """Each student's first among these rows, which must be in the order of `kept`."""
        first: dict[str | int, int] = {}
        for row in rows.tolist():
            first.setdefault(self.students[row] or row, row)
        return np.array(sorted(first.values()), np.int64)

    @cached_property
    def firsts(self) -> Integers:
        return self.first_of(self.kept)

    def results(
        self, layout: Layout, questions: list[Asked], counted: int, unfinished: int = 0
    ) -> Results:
        """`counted` is how many rows were first attempts."""
        return Results(
            layout,
            questions,
            self.students,
            self.grid.sheet.row_numbers,
            known_by=" + ".join(self.grid.headings[at] for at in self.columns),
            taken_at=min(self.times.values(), default=None),
            later_attempts=len(self.kept) - counted,
            unfinished=unfinished,
        )


def _is_address(text: str) -> bool:
    return "." in text.partition("@")[2] and " " not in text
