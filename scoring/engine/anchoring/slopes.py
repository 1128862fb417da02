"""Derivatives of the marginal likelihood, by central differences.

Examinees are independent, so one pass can nudge a different rater for each of them. A rater's
derivative then takes as many passes as an examinee has raters, however many raters there are.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.calibration import Calibration, RaterValues
from scoring.engine.marks import Marks
from scoring.engine.work import Work

STEP = 0.1


@dataclass(frozen=True, eq=False)
class Pairs:
    """Each examinee with each of their raters, sorted by examinee."""

    source: Marks
    on_pass: Callable[[], None]

    @cached_property
    def _keys(self) -> tuple[Integers, Integers]:
        marks = self.source
        keys = marks.examinee * np.int64(marks.rater_count) + marks.rater
        return np.unique(keys, return_inverse=True)

    @cached_property
    def examinee(self) -> Integers:
        return self._keys[0] // self.source.rater_count

    @cached_property
    def rater(self) -> Integers:
        return self._keys[0] % self.source.rater_count

    @cached_property
    def marks(self) -> Marks:
        """With each pair as a rater of its own."""
        return replace(self.source, rater=self._keys[1], rater_count=len(self.rater))

    @cached_property
    def _seats(self) -> list[tuple[Integers, Marks]]:
        """Every examinee's first pair, then the second, and so on, with those examinees' marks."""
        seat = np.arange(len(self.examinee)) - np.searchsorted(self.examinee, self.examinee)
        seated = np.bincount(self.examinee)[self.marks.examinee]
        fewest = np.unique(seated)
        parts = [self.marks.where(seated >= each) for each in fewest]
        return [
            (np.flatnonzero(seat == n), parts[np.searchsorted(fewest, n, "right")])
            for n in range(seat.max() + 1)
        ]

    def work(self, calibration: Calibration, lift: Floats) -> Work:
        """`lift` is what each examinee's cohort adds to the quality of their work."""
        own = RaterValues._make(each[self.rater] for each in calibration.raters)
        own = own._replace(severity=own.severity - own.reach * lift[self.examinee])
        return Work(calibration, self.marks, own)

    def evidence(self, work: Work) -> Floats:
        self.on_pass()
        return work.answer().evidence

    def slopes(self, work: Work, evidence: Floats, name: str) -> tuple[Floats, Floats]:
        """For each pair: the slope and the curvature in one of the rater's values, or in the
        logarithm of their halo."""
        values, gains = getattr(work.raters, name), np.zeros((2, len(self.rater)))
        for pairs, marks in self._seats:
            for gain, step in zip(gains, (STEP, -STEP), strict=True):
                moved = values.copy()
                moved[pairs] += values[pairs] * np.expm1(step) if name == "halo" else step
                nudged = replace(work, marks=marks, raters=work.raters._replace(**{name: moved}))
                gain[pairs] = (self.evidence(nudged) - evidence)[self.examinee[pairs]]
        return (gains[0] - gains[1]) / (2 * STEP), -gains.sum(0) / STEP**2

    def along(self, values: Floats, index: int, work: Callable[[], Work]) -> tuple[float, float]:
        """The total evidence with one row of `values`, which `work` reads, a step up and down."""
        found, own = [], values[index].copy()
        for step in (STEP, -STEP):
            values[index] = own + step
            found.append(float(self.evidence(work()).sum()))
        values[index] = own
        return found[0], found[1]

    def slope_along(self, values: Floats, index: int, work: Callable[[], Work]) -> float:
        up, down = self.along(values, index, work)
        return (up - down) / (2 * STEP)
