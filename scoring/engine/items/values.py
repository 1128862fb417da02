"""What goes into a calibration of items, and what comes out."""

from dataclasses import dataclass
from typing import Self

from evenmark.arrays import Booleans, Floats, Integers

UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Answers:
    """One entry for each answer, and at most one for a student and an item."""

    student: Integers
    item: Integers
    """Both numbered from 0, with no number left out."""
    right: Booleans
    response: Integers
    """Equal for equal answers to an item, from 0; `UNKNOWN` where only the credit is known."""

    def where(self, keep: Booleans) -> Self:
        """These answers alone, with everyone keeping their number."""
        return type(self)(
            self.student[keep], self.item[keep], self.right[keep], self.response[keep]
        )


@dataclass(frozen=True, eq=False)
class Curves:
    """For each item, a and b of logistic(a (θ − b)) with their SDs; NaN if it was not fitted."""

    discrimination: Floats
    discrimination_sd: Floats
    difficulty: Floats
    difficulty_sd: Floats


@dataclass(frozen=True, eq=False)
class KeyChecks:
    """For each item."""

    doubt: Floats
    """The chance that its key is wrong."""
    likelier: Integers
    """The response that would then be right, or `UNKNOWN`."""
    flatness: Floats
    """The chance that, its key being right, it hardly tells students apart.

    The fit draws discriminations together, and so is slow to show this of an odd item out.
    """


@dataclass(frozen=True, eq=False)
class ItemFit:
    curves: Curves
    key_looks_wrong: Booleans
    """Such an item is left out of the fit, and has no curve."""
    keys: KeyChecks
    group: Integers
    """From 1, largest first. Items of different groups have no student to link them."""
    ability: Floats
    """For each answer, its student's ability as their other answers show it."""
    converged: bool
