"""What items and forms measure: the scores to expect, and the information that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Floats
from itembank.engine.assembly.demands import Candidate
from itembank.response import chance_right, information

ABILITIES = np.linspace(-3, 3, 25)
STUDENTS = np.exp(-(ABILITIES**2) / 2) / np.exp(-(ABILITIES**2) / 2).sum()
"""The share of a class at each ability."""
MATCHED = np.searchsorted(ABILITIES, [-1, 0, 1])
"""Forms are matched for a weak, a middling and a strong student."""
DOUBTFUL_WORTH = -70.0
"""Worse than straying from every band, though not so bad as an item that forms share."""
SCORE_MATCH = 4.0
"""How much more a gap of one right answer weighs than a gap of one item's information."""


@dataclass(frozen=True)
class Curves:
    """Both are (items, ABILITIES). An item of which too little is known counts as average."""

    right: Floats
    information: Floats
    """Wording says little about discrimination, so only calibrated items have their own."""

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> Self:
        given = [each.parameters for each in candidates]
        known = np.array([each is not None for each in given], bool)
        calibrated = np.array([bool(each and each.calibrated) for each in given], bool)
        values = [(each.difficulty, each.discrimination) if each else (0, 0) for each in given]
        difficulty, slope = np.array(values, float).reshape(-1, 2).T[:, :, None]
        right = chance_right(ABILITIES, difficulty, slope)
        # An item that stronger students get wrong more often tells nothing that a total can use.
        told = information(ABILITIES, difficulty, slope.clip(min=0))
        right[~known] = right[known].mean(axis=0) if known.any() else 0.5
        told[~calibrated] = told[calibrated].mean(axis=0) if calibrated.any() else 0
        return cls(right, told)


@dataclass(frozen=True)
class Merit:
    worth: Floats
    """Each item's information over a class, where the average item has 1."""
    traits: Floats
    """(items, 6): what should sum to the same in every form."""

    @classmethod
    def of(cls, candidates: Sequence[Candidate]) -> Self:
        curves = Curves.of(candidates)
        told = curves.information / (float((curves.information @ STUDENTS).mean()) or 1)
        doubtful = np.array([each.doubtful for each in candidates], bool)
        traits = np.hstack([SCORE_MATCH * curves.right[:, MATCHED], told[:, MATCHED]])
        return cls(np.where(doubtful, DOUBTFUL_WORTH, told @ STUDENTS), traits)


@dataclass(frozen=True)
class Measures:
    """Of one form."""

    calibrated: int
    predicted: int
    expected_score: float | None
    """A class's mean number of right answers. None unless half the difficulties are known."""
    information: Floats | None
    """At each of ABILITIES. None unless half of the items are calibrated."""

    @property
    def mean_information(self) -> float | None:
        return None if self.information is None else float(self.information @ STUDENTS)

    @property
    def reliability(self) -> float | None:
        """The share of the differences between students' results that is not chance."""
        if self.information is None:
            return None
        return 1 - float(1 / (1 + self.information) @ STUDENTS)


def measure_forms(forms: Sequence[Sequence[Candidate]]) -> list[Measures]:
    """An item without a difficulty, or without a calibration, counts as the average of the rest."""
    curves, start, found = Curves.of([each for form in forms for each in form]), 0, []
    for form in forms:
        rows = slice(start, start := start + len(form))
        known = [each.parameters.calibrated for each in form if each.parameters]
        score = (
            float(curves.right[rows].sum(axis=0) @ STUDENTS)
            if 2 * len(known) >= len(form)
            else None
        )
        told = curves.information[rows].sum(axis=0) if 2 * sum(known) >= len(form) else None
        found.append(Measures(sum(known), len(known) - sum(known), score, told))
    return found
