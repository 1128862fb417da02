"""A grid of text cells that remembers the row numbers that a spreadsheet would show."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count
from typing import Self

import numpy as np

from evenmark.arrays import Booleans, Integers
from evenmark.tables import limits
from evenmark.tables.column import Column
from evenmark.tables.writing import looks_like_formula
from evenmark.wording import gettext as _

BATCH_CELLS = 4_000
INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\u200e\u200f\u2060\ufeff]")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The rows that are not empty. `codes` (row, column) index `texts`, where 0 is the blank."""

    file: str
    name: str
    encoding: str
    texts: Sequence[str]
    codes: Integers
    row_numbers: Integers

    @property
    def place(self) -> str:
        """What messages call this sheet."""
        return (
            _("%(file)s, sheet “%(name)s”") % {"file": self.file, "name": self.name}
            if self.name
            else self.file
        )

    def __len__(self) -> int:
        return len(self.codes)

    def row(self, index: int) -> list[str]:
        return [self.texts[code] for code in self.codes[index].tolist()]

    def columns(self, which: int | list[int]) -> Column:
        """One column, or a block of several with codes of shape (row, column)."""
        return Column(self.texts, self.codes[:, which]).take(slice(None))

    def take(self, rows: Booleans | Integers | slice) -> Self:
        return replace(self, codes=self.codes[rows], row_numbers=self.row_numbers[rows])


def build_sheet(
    file: str, name: str, encoding: str, rows: Iterable[Sequence[str]], clean: Callable[[str], str]
) -> Sheet:
    """Gather rows of any length, a few at a time, so that a repeated text is stored once."""
    place: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})
    pieces, lengths, width = [np.zeros(0, np.int32)], [], 0
    for batch in _batches(rows):
        lengths += list(map(len, batch))
        width = max(width, *lengths[-len(batch) :])
        limits.check_shape(file, len(lengths), width)
        pieces.append(np.fromiter(map(place.__getitem__, chain.from_iterable(batch)), np.int32))
    codes = np.zeros((len(lengths), width), np.int32)
    codes[np.arange(width) < np.array(lengths)[:, None]] = np.concatenate(pieces)
    cells = Column(list(place), codes).map(clean)
    sheet = Sheet(file, name, encoding, cells.texts, cells.codes, np.arange(1, len(codes) + 1))
    return sheet.take(np.flatnonzero(cells.codes.any(axis=1)))


def tidy(text: str) -> str:
    """A cell without what nobody sees, or the apostrophe with which `csv_bytes` guards it."""
    if text.isascii() and text.isalnum():
        return text
    if text.startswith("'") and looks_like_formula(text[1:]):
        text = text[1:]
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", INVISIBLE.sub("", text))
    return " ".join(text.split())


def column_letters(index: int) -> str:
    """What a spreadsheet calls the column: A, B, … AA."""
    before, letter = divmod(index, 26)
    return (column_letters(before - 1) if before else "") + chr(ord("A") + letter)


def _batches(rows: Iterable[Sequence[str]]) -> Iterator[list[Sequence[str]]]:
    batch, size = [], 0
    for row in rows:
        batch.append(row)
        size += len(row) + 1
        if size > BATCH_CELLS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
