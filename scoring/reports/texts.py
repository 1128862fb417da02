"""Numbers as the text that pages show, a whole column at a time."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Booleans, Floats, Integers

MINUS = "−"
BLANK = -1
NAMES_IN_A_SENTENCE = 5


@dataclass(frozen=True, eq=False)
class Texts:
    """A column that holds each distinct text once, which keeps 100,000 rows quick and small.

    `codes` index `choices`, and are `BLANK` for an empty cell. Numbers' codes rise with them.
    """

    choices: Sequence[str]
    codes: Integers

    def __getitem__(self, row: int) -> str:
        code = self.codes[row]
        return "" if code == BLANK else self.choices[code]

    def as_json(self) -> list[Any]:
        return [list(self.choices), self.codes.tolist()]


Fields = Mapping[str, Texts]


def fill(pattern: str, fields: Fields, row: int) -> str:
    """Put one row's texts in the pattern's `%(name)s` places, as report.js does."""
    return pattern % {name: texts[row] for name, texts in fields.items()}


def names(ids: Sequence[str]) -> Texts:
    return Texts(ids, np.arange(len(ids)))


def phrases(*cases: tuple[Booleans | bool, str]) -> Texts:
    """For each row, the phrase of the first condition that holds, if any."""
    conditions, choices = zip(*cases, strict=True)
    return Texts(choices, np.select(np.broadcast_arrays(*conditions), range(len(cases)), BLANK))


def rounded(values: Floats, decimals: int = 2) -> Floats:
    """Round halves away from zero, as Excel and schools do, whatever the binary error."""
    scale = 10.0**decimals
    size = np.floor(np.abs(values, dtype=np.float64) * scale + 0.500_000_1) / scale
    return np.asarray(np.copysign(size, values))


def numbers(
    values: Floats | Integers, decimals: int = 2, *, signed: bool = False, trim: bool = False
) -> Texts:
    """NaN is blank. `signed` puts a plus before a gain, and `trim` drops trailing zeros."""
    known = np.isfinite(values)
    distinct, ranks = np.unique(rounded(values[known] * 1.0, decimals), return_inverse=True)
    codes = np.full(len(values), BLANK)
    codes[known] = ranks
    return Texts([_written(each, decimals, signed, trim) for each in distinct.tolist()], codes)


def number(value: float, decimals: int = 2, *, signed: bool = False, trim: bool = False) -> str:
    return numbers(np.array([value]), decimals, signed=signed, trim=trim)[0]


def percentage(share: float) -> str:
    """Blank for NaN."""
    text = number(100 * share, 0)
    return text and f"{text}%"


def range_of(lower: str, upper: str) -> str:
    return _("%(lower)s to %(upper)s") % {"lower": lower, "upper": upper}


def count(value: int | np.integer[Any]) -> str:
    return f"{value:,}"


def listed(items: Iterable[str]) -> str:
    """Items for a sentence: "A, B and C", or the first few and how many more there are."""
    *first, last = items
    if len(first) > NAMES_IN_A_SENTENCE:
        last = _("%(count)s others") % {"count": count(len(first) + 1 - NAMES_IN_A_SENTENCE)}
        first = first[:NAMES_IN_A_SENTENCE]
    if not first:
        return last
    return _("%(first)s and %(last)s") % {"first": _(", ").join(first), "last": last}


def _written(value: float, decimals: int, signed: bool, trim: bool) -> str:
    digits = f"{abs(value):,.{decimals}f}"
    if trim and decimals:
        digits = digits.rstrip("0").rstrip(".")
    return (MINUS if value < 0 else "+" if signed and value > 0 else "") + digits
