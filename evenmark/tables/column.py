"""A long column of text, held as its distinct texts and a code for each cell."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Booleans, Integers


@dataclass(frozen=True, eq=False)
class Column:
    """Cell `i` is `texts[codes[i]]`, so work on text is done once for each distinct text."""

    texts: Sequence[str]
    codes: Integers

    @classmethod
    def of(cls, cells: Iterable[str]) -> Self:
        place: dict[str, int] = {}
        codes = np.array([place.setdefault(cell, len(place)) for cell in cells], np.int32)
        return cls(list(place), codes)

    @classmethod
    def constant(cls, text: str, length: int) -> Self:
        return cls([text], np.zeros(length, np.int32))

    @classmethod
    def chain(cls, columns: Sequence[Self]) -> Self:
        """The columns end to end."""
        merged = cls.of(text for column in columns for text in column.texts)
        starts = np.cumsum([0, *(len(column.texts) for column in columns)])
        pieces = [merged.codes[at:][each.codes] for at, each in zip(starts, columns, strict=False)]
        return cls(merged.texts, np.concatenate(pieces))

    def __getitem__(self, index: int | np.integer) -> str:
        return self.texts[int(self.codes[index])]

    def cells(self) -> list[str]:
        return [self.texts[code] for code in self.codes.tolist()]

    def counts(self) -> Integers:
        """How many cells hold each text."""
        return np.bincount(self.codes.ravel(), minlength=len(self.texts))

    def take(self, which: Booleans | Integers | slice) -> Self:
        """Some of the cells, and only the texts that they use."""
        codes = self.codes[which]
        used = np.zeros(len(self.texts), np.bool_)
        used[codes] = True
        texts = [self.texts[code] for code in np.flatnonzero(used).tolist()]
        return type(self)(texts, (np.cumsum(used, dtype=np.int32) - 1)[codes])

    def map(self, change: Callable[[str], str]) -> Self:
        """Every text changed; texts that become equal share a code."""
        changed = self.of(map(change, self.texts))
        return type(self)(changed.texts, changed.codes[self.codes])

    def where(self, test: Callable[[str], object]) -> Booleans:
        """Which cells pass the test."""
        return np.array([bool(test(text)) for text in self.texts], np.bool_)[self.codes]

    def blank(self) -> Booleans:
        if "" in self.texts:
            return np.equal(self.codes, self.texts.index(""))
        return np.zeros(self.codes.shape, np.bool_)


def combinations(columns: Iterable[Column]) -> Integers:
    """A number for each row that is equal where rows are, and sorts as their codes do."""
    combined: Integers = np.zeros(1, np.int64)
    size = 1
    for column in columns:
        if size * len(column.texts) >= 2**63:
            combined = np.unique(combined, return_inverse=True)[1]
            size = len(combined)
        combined = combined * len(column.texts) + column.codes
        size *= len(column.texts)
    return combined


def count_distinct(columns: Iterable[Column]) -> int:
    """How many different rows the columns make."""
    return int(np.count_nonzero(np.diff(np.sort(combinations(columns))))) + 1
