"""Finding a table's headings below its title, and the rows under them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from assessment.formats.words import word
from evenmark.tables.sheet import Sheet, column_letters
from evenmark.wording import gettext as _

SEARCHED_ROWS = 50
SEARCHED_CELLS = 60


@dataclass(frozen=True, eq=False)
class Headed:
    """A table: `headings` are as written, and `rows` are what lies below them."""

    headings: list[str]
    rows: Sheet
    recognised: bool

    @cached_property
    def names(self) -> list[str]:
        """The headings, with "column C" for a blank one."""
        return [
            text or _("column %(column)s") % {"column": column_letters(at)}
            for at, text in enumerate(self.headings)
        ]

    @cached_property
    def words(self) -> list[str]:
        return [word(text) for text in self.headings]


def find_header(sheet: Sheet, meaning: Callable[[str], object]) -> Headed:
    """The header is the row with the most kinds of `meaning`, then the fullest, then the first."""
    filled = np.count_nonzero(sheet.codes[:SEARCHED_ROWS], axis=1)
    meanings = []
    for index, size in enumerate(filled):
        # "Rater:" labels a detail above the table, and so does a row much shorter than the rest.
        cells = [text for text in sheet.row(index) if text and not text.endswith((":", "："))]
        ends = {*cells[:SEARCHED_CELLS], *cells[-SEARCHED_CELLS:]}
        wide = size >= max(2, np.median(filled) / 2) or _is_continued(sheet, index)
        meanings.append(len(set(filter(None, map(meaning, ends)))) if wide else 0)
    if any(meanings):
        best = max(range(len(filled)), key=lambda index: (meanings[index], filled[index]))
    else:
        best = int(np.argmax(filled >= max(np.median(filled) - 1, min(2, filled.max()))))
    headings, start = sheet.row(best), best + 1
    if _is_continued(sheet, best):
        headings = [low or high for high, low in zip(headings, sheet.row(start), strict=True)]
        start += 1
    rows = sheet.take(slice(start, None))
    # Files that were pasted together repeat their header.
    rows = rows.take(np.flatnonzero((rows.codes != sheet.codes[best]).any(axis=1)))
    return Headed(headings, rows, any(meanings))


def _is_continued(sheet: Sheet, index: int) -> bool:
    """Whether the next row holds the rest of the headings, as under a merged "Criteria"."""
    if index + 1 >= len(sheet):
        return False
    upper, lower = sheet.codes[index : index + 2] > 0
    above, below = sheet.codes[index : index + 2, upper.argmax()]
    if below not in (0, above) or not (lower & ~upper).any():
        return False
    return all(any(map(str.isalpha, text)) for text in sheet.row(index + 1) if text)
