"""The rule that turns a score into a grade and a result, in exact decimals and without Django.

Boundaries apply to the rounded grade, so a printed grade and its result never disagree.
"""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple, Self

ADJUSTED, RAW, MODEL = SCORES = ("adjusted", "raw", "model")
NEAREST, DOWN, UP = "nearest", "down", "up"
NOTHING, PASS_MARK, BANDS, PLACES = KINDS = ("nothing", "pass_mark", "bands", "places")
PASSED, FAILED, PLACED, TIED, UNPLACED = "passed", "failed", "placed", "tied", "unplaced"
IN_BAND, BELOW_BANDS = "band:", "below"
"""A result is one of these codes, with a band's name after `IN_BAND`; or "" if there are none."""

STEPS = tuple(map(Decimal, ("0.01", "0.1", "0.25", "0.5", "1", "5")))
DIRECTIONS = {NEAREST: ROUND_HALF_UP, DOWN: ROUND_FLOOR, UP: ROUND_CEILING}
SCORE_DECIMALS = 9
_TRUSTED_DECIMALS = 6
"""Thirds are cut off in a score's last place, which must not tip 50% down to 49."""


def exact(number: float | Decimal, decimals: int = SCORE_DECIMALS) -> Decimal:
    """The decimal that a number stands for, with halves rounded away from zero."""
    return Decimal(str(number)).quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP) + 0


def plain(number: Decimal) -> str:
    """With no trailing zeros, and no exponent."""
    return f"{number.normalize():f}"


class Band(NamedTuple):
    name: str
    lowest: Decimal


class Cut(NamedTuple):
    """The grade of the last place, and whether more examinees have it than places remain."""

    grade: Decimal
    tied: bool


class Boundary(NamedTuple):
    """The unrounded score, in rubric points, at which `result` begins."""

    result: str
    points: float


@dataclass(frozen=True)
class Rule:
    """`pass_mark`, the bands and every grade are in percent or in points, as `percent` says."""

    score: str = ADJUSTED
    percent: bool = False
    step: Decimal = STEPS[0]
    direction: str = NEAREST
    kind: str = NOTHING
    pass_mark: Decimal | None = None
    bands: tuple[Band, ...] = ()
    """Highest first."""
    places: int | None = None

    @property
    def thresholds(self) -> list[Decimal]:
        """The pass mark, or each band's lowest grade."""
        return [band.lowest for band in self.bands] if self.pass_mark is None else [self.pass_mark]

    def unrounded(self, score: float | Decimal, highest: float | Decimal) -> Decimal:
        """The score in the rule's unit. `highest` is the most points that this examinee can get."""
        amount = exact(score)
        if self.percent:
            amount = 100 * amount / exact(highest) if highest > 0 else Decimal(0)
        return exact(amount, _TRUSTED_DECIMALS)

    def rounded(self, amount: Decimal) -> Decimal:
        return (amount / self.step).to_integral_value(DIRECTIONS[self.direction]) * self.step + 0

    def top(self, highest: float | Decimal) -> Decimal:
        """The best grade, which rounding never passes."""
        return Decimal(100) if self.percent else exact(highest, 2)

    def grade(self, score: float | Decimal, highest: float | Decimal) -> Decimal:
        return min(self.rounded(self.unrounded(score, highest)), self.top(highest))

    def cut(self, grades: Iterable[Decimal]) -> Cut | None:
        """None unless the rule gives places, and there are grades enough to fill them."""
        ordered = sorted(grades, reverse=True)
        if self.places is None or len(ordered) < self.places:
            return None
        last = ordered[self.places - 1]
        return Cut(last, tied=last in ordered[self.places : self.places + 1])

    def result(self, grade: Decimal, cut: Cut | None = None) -> str:
        if self.pass_mark is not None:
            return PASSED if grade >= self.pass_mark else FAILED
        if self.bands:
            reached = (IN_BAND + band.name for band in self.bands if grade >= band.lowest)
            return next(reached, BELOW_BANDS)
        if self.places is None:
            return ""
        if cut is None or grade > cut.grade:
            return PLACED
        return UNPLACED if grade < cut.grade else TIED if cut.tied else PLACED

    def boundaries(self, highest: float, cut: Cut | None = None) -> list[Boundary]:
        """Where results change for an examinee who can get `highest` points, highest first.

        For a number of places, pass `self.cut(self.grade(…) for everybody)`.
        """
        starts = [(IN_BAND + band.name, band.lowest) for band in self.bands]
        if self.pass_mark is not None:
            starts.append((PASSED, self.pass_mark))
        if cut is not None:
            starts.append((PLACED, cut.grade))
        unit = exact(highest) / 100 if self.percent else 1
        return [Boundary(result, float(self.reached_from(at) * unit)) for result, at in starts]

    def reached_from(self, grade: Decimal) -> Decimal:
        """Where unrounded amounts begin to round to this grade or more."""
        first = (grade / self.step).to_integral_value(ROUND_CEILING) * self.step
        return first - {NEAREST: self.step / 2, DOWN: Decimal(0), UP: self.step}[self.direction]

    def written(self, grade: Decimal) -> str:
        """With the step's decimals, or more if a grade that was set by hand has more."""
        decimals = max(len(plain(each).partition(".")[2]) for each in (grade, self.step))
        return f"{grade:.{decimals}f}{'%' if self.percent else ''}"

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {
            "step": plain(self.step),
            "pass_mark": None if self.pass_mark is None else plain(self.pass_mark),
            "bands": [[band.name, plain(band.lowest)] for band in self.bands],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        decimals: dict[str, Any] = {
            "step": Decimal(stored["step"]),
            "pass_mark": stored["pass_mark"] and Decimal(stored["pass_mark"]),
            "bands": tuple(Band(name, Decimal(lowest)) for name, lowest in stored["bands"]),
        }
        return cls(**stored | decimals)


def ranks(grades: Iterable[Decimal]) -> dict[Decimal, int]:
    """Each grade's rank. Equal grades share one, and the next is skipped: 1, 2, 2, 4."""
    found: dict[Decimal, int] = {}
    for rank, grade in enumerate(sorted(grades, reverse=True), 1):
        found.setdefault(grade, rank)
    return found
