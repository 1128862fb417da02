"""Each mark beside its expectation, as `scoring.engine.diagnoses` defines that."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.kernels.expectations import fill_chances
from scoring.engine.kernels.structures import MARKING
from scoring.engine.marks import Marks, run_numbers
from scoring.engine.work import Work, terms

_LEAST_VARIANCE = 1e-3
"""As a share of a level's width squared, so that one mark at a sure end cannot swamp an outfit."""


@dataclass(frozen=True, eq=False)
class Residuals:
    """`positions` are those of `Work.answer`. Arrays have an entry, or a row, for each mark."""

    work: Work
    positions: Floats

    @property
    def marks(self) -> Marks:
        return self.work.marks

    @cached_property
    def levels(self) -> Integers:
        return self.work.calibration.scales.levels(self.marks)

    @cached_property
    def is_heeded(self) -> Booleans:
        """False for the marks of a rater who was set aside."""
        return np.asarray(~self.work.raters.is_set_aside[self.marks.rater])

    @cached_property
    def is_lone(self) -> Booleans:
        """Whether the mark's marking is its examinee's only one."""
        examinee = self.marks.examinee
        return np.asarray(np.bincount(examinee[self.marks.marking_starts])[examinee] == 1)

    @cached_property
    def is_shared(self) -> Booleans:
        """Whether another rater marked its script, and neither of the two was set aside."""
        marks = self.marks
        part = run_numbers(marks.script, marks.rater)
        last = np.append(marks.script_starts[1:], len(part)) - 1
        is_aside = self.work.raters.is_set_aside[marks.rater]
        aside = np.bincount(marks.script, is_aside * (np.diff(part, prepend=-1) > 0))
        return np.asarray(
            (part[last] - part[marks.script_starts] > aside)[marks.script] & ~is_aside
        )

    @cached_property
    def _average(self) -> list[Floats]:
        group = self.work.raters.group[self.marks.rater]
        return [each[group] for each in self.work.calibration.average_raters]

    def _chances(self, position: Floats, variance: Floats, is_own: bool) -> Floats:
        """`variance` is the position's; the rater is the mark's own, or else the average one."""
        marks, raters, curves = self.marks, self.work.raters, self.work.calibration.curves
        severity, consistency, reach = self._average
        if is_own:
            severity, reach = raters.severity[marks.rater], raters.reach[marks.rater]
        noise = np.sqrt(variance * reach**2 + curves.spreads[MARKING] ** 2 * ~self.is_lone)
        values = (severity, consistency, noise, reach, marks.score)
        chances = np.zeros((len(position), curves.level_values.shape[1]), np.float32)
        cells = terms(np.zeros(1, np.int64), marks.task, marks.criterion, *values)
        fill_chances(curves, cells, np.ascontiguousarray(position), chances)
        return chances

    @cached_property
    def settled_chances(self) -> Floats:
        """Of each level, for work of the quality that all its marks suggest."""
        return self._chances(self.positions[:, 2], np.zeros(len(self.positions)), True)

    def average_chances(self) -> Floats:
        """Of each level, from the group's average rater."""
        return self._chances(self.positions[:, 0], self.positions[:, 1], False)

    @cached_property
    def _moments(self) -> tuple[Floats, Floats]:
        chances = self._chances(self.positions[:, 0], self.positions[:, 1], True)
        curves, criterion = self.work.calibration.curves, self.marks.criterion
        lowest, mean, square = curves.level_values[:, 0], 0.0, 0.0
        for chance, values in zip(chances.T, curves.level_values.T - lowest, strict=True):
            worth = values[criterion]
            mean, square = mean + chance * worth, square + chance * worth**2
        width = np.ptp(curves.level_values, 1) / np.maximum(curves.level_counts - 1, 1)
        least = np.maximum(_LEAST_VARIANCE * width**2, 1e-12)[criterion]
        return mean + lowest[criterion], np.maximum(square - mean**2, least)

    @property
    def expected(self) -> Floats:
        return self._moments[0]

    @property
    def variance(self) -> Floats:
        return self._moments[1]

    @cached_property
    def is_informative(self) -> Booleans:
        """False on a criterion of one level, where nothing can be unexpected."""
        return np.asarray(self.work.calibration.curves.level_counts[self.marks.criterion] > 1)

    @cached_property
    def excess(self) -> Floats:
        """Of the mark's level, since pooled marks are expected only as their level's worth."""
        worth = self.work.calibration.curves.level_values[self.marks.criterion, self.levels]
        return np.asarray((worth - self.expected) * self.is_informative)

    @cached_property
    def common_share(self) -> Floats:
        """Roughly how much of the variance a mark has in common with the rest of its marking."""
        curves, (_, consistency, _) = self.work.calibration.curves, self._average
        reach = self.work.raters.reach[self.marks.rater]
        common = self.positions[:, 1] * reach**2 + curves.spreads[MARKING] ** 2
        slope = consistency * curves.discriminations[self.marks.criterion]
        return np.asarray(common / (common + math.pi**2 / 3 / slope**2) * ~self.is_lone)
