"""The draws of a fit, freed of the origin, unit and rotation that the marks cannot fix."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.alignment import aligning_rotations
from scoring.engine.averages import group_means, rater_shares
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.structures import LOG_KINDS, MARKING, SEVERITY, SPREADS, Record
from scoring.engine.problem import Problem


@dataclass(frozen=True, eq=False)
class Posterior:
    """Arrays are shaped (chain, draw, …). The average rater has severity 0, and 1 for the rest."""

    problem: Problem
    groups: Integers
    record: Record

    def _of_raters(self, start: int) -> Floats:
        return self.record.natural[..., start : start + self.problem.marks.rater_count]

    def _over_raters(self, draws: Floats) -> Floats:
        """The mean of those who gave marks; the others' entries are zero."""
        return np.asarray(draws.sum(-1, keepdims=True) / self.problem.prior.raters)

    @cached_property
    def _mean_log_consistency(self) -> Floats:
        return self._over_raters(self._of_raters(self.problem.at.consistency))

    @cached_property
    def _mean_reach(self) -> Floats:
        return self._over_raters(self._reaches)

    @cached_property
    def _log_unit(self) -> Floats:
        return self._mean_log_consistency + np.log(self._mean_reach)

    @cached_property
    def _unit(self) -> Floats:
        """What positions are multiplied by; where the loading is a slope, it takes the unit."""
        return np.exp(self._log_unit * (not self.problem.model.loading_is_slope))

    @cached_property
    def _difficulty_unit(self) -> Floats:
        """For the terms that reach does not multiply."""
        return self._unit / self._mean_reach

    @property
    def _raw_severity(self) -> Floats:
        """For work of the average cohort."""
        return self._of_raters(self.problem.at.severity) + self._reaches * self._cohort_moments[0]

    @cached_property
    def _origin(self) -> Floats:
        return self._over_raters(self._raw_severity)

    @cached_property
    def _tasks(self) -> Floats:
        at = self.problem.at
        return self.record.natural[..., at.tasks : at.spreads]

    @cached_property
    def severity(self) -> Floats:
        return (self._raw_severity - self._origin) * self._difficulty_unit * (self.groups > 0)

    @cached_property
    def log_consistency(self) -> Floats:
        logs = self._of_raters(self.problem.at.consistency)
        return (logs - self._mean_log_consistency) * (self.groups > 0)

    @cached_property
    def _mean_log_halo(self) -> Floats:
        at = self.problem.at
        return self._over_raters(self.record.natural[..., at.halo : at.reach])

    @cached_property
    def log_halo(self) -> Floats:
        at = self.problem.at
        if at.reach == at.halo:
            return np.zeros_like(self.severity)
        return (self._of_raters(at.halo) - self._mean_log_halo) * (self.groups > 0)

    @cached_property
    def _reaches(self) -> Floats:
        """One draw stands for all where reach is fixed, as raters may be thousands."""
        at = self.problem.at
        if at.cohort == at.reach:
            return (self.groups > 0).astype(np.float32)[None, None]
        draws = 1 if self.problem.model.fixed_reach else None
        return np.exp(self._of_raters(at.reach)[:draws, :draws]) * (self.groups > 0)

    @cached_property
    def reach(self) -> Floats:
        """Averaged as it is: one rater of three who never varies takes away a third of it."""
        return np.where(self.groups > 0, self._reaches / self._mean_reach, 1)

    @cached_property
    def reach_in_group(self) -> Floats:
        return self.reach / group_means(self.reach, self.groups, self.shares)

    @cached_property
    def shares(self) -> Floats:
        return rater_shares(self.problem.marks.rater_markings, self.groups)

    def in_group(self, draws: Floats) -> Floats:
        """Each rater's draws, less the average of their linked group."""
        return draws - group_means(draws, self.groups, self.shares)

    @cached_property
    def severity_in_group(self) -> Floats:
        return self.in_group(self.severity)

    @cached_property
    def log_steadiness_in_group(self) -> Floats:
        """Of one over the error in a whole marking, from its halo and from each mark's own noise,
        against how far the marks follow the work.

        Users know this as consistency. Without marking effects it is the model's consistency.
        """
        marks = self.problem.marks
        noise = math.pi**2 / 3 * len(marks.marking_starts) / len(marks.score)
        halo = self.spreads[..., [MARKING]] ** 2 * np.exp(2 * self.log_halo)
        error = 0.5 * np.log(halo + noise * np.exp(-2 * self.log_consistency))
        return self.in_group(np.log(self.reach) - error)

    @cached_property
    def _cohort_moments(self) -> tuple[Floats, Floats]:
        """The mean and the variance of the cohorts' terms, over the examinees."""
        at, examinees = self.problem.at, self.problem.prior.examinees
        terms = self.record.natural[..., at.cohort : at.theta]
        sizes = self.problem.layout.cohort_sizes[: terms.shape[-1], None]
        mean = terms @ sizes / examinees
        return mean, (terms - mean) ** 2 @ sizes / examinees

    @property
    def cohort_variance(self) -> Floats:
        return self._cohort_moments[1] * self._unit**2

    @property
    def task_difficulty(self) -> Floats:
        return np.asarray(
            (self._tasks - self._tasks.mean(-1, keepdims=True)) * self._difficulty_unit
        )

    @cached_property
    def spreads(self) -> Floats:
        start = self.problem.at.spreads
        spreads = np.abs(self.record.natural[..., start : start + SPREADS])
        spreads[..., [MARKING]] *= np.exp(self._mean_log_halo)
        spreads[..., [SEVERITY, MARKING]] /= self._mean_reach
        in_logits = (self.problem.prior.spread_sds > 0) & ~np.isin(range(SPREADS), LOG_KINDS)
        return np.where(in_logits, spreads * self._unit, spreads)

    @property
    def thresholds(self) -> Floats:
        """Shaped (…, criterion, threshold), with NaN past a criterion's last."""
        rows = self.problem.criterion_rows(self.record.natural)[..., self.problem.at.dimensions :]
        origin = self._origin + self._tasks.mean(-1, keepdims=True)
        exists = np.arange(rows.shape[-1]) < self.problem.prior.threshold_counts[:, None]
        return np.where(
            exists, (rows + origin[..., None]) * self._difficulty_unit[..., None], np.nan
        )

    @cached_property
    def _unaligned_loadings(self) -> Floats:
        rows = self.problem.criterion_rows(self.record.natural)
        return rows[..., : self.problem.at.dimensions] * np.exp(self._log_unit)[..., None]

    @cached_property
    def _rotations(self) -> Floats:
        return aligning_rotations(self._unaligned_loadings)

    @property
    def loadings(self) -> Floats:
        return self._unaligned_loadings @ self._rotations

    @property
    def theta(self) -> Floats:
        """Shaped (…, examinee, dimension), with NaN for an examinee of no marks."""
        shape, dimensions = self.record.theta.shape[:2], self.problem.at.dimensions
        by_lane = self.record.theta.reshape(*shape, -1, dimensions, WIDTH).swapaxes(-1, -2)
        examinees = self.problem.layout.examinees
        theta = np.full((*shape, self.problem.marks.examinee_count, dimensions), np.nan, "f4")
        theta[:, :, examinees] = by_lane.reshape(*shape, -1, dimensions)[:, :, : len(examinees)]
        return np.asarray(theta @ self._rotations)
