"""The posterior mode of what is new in a sitting, by Fisher scoring. No random numbers are used.

The *shifts* are severities, difficulties, mean abilities and cohorts, which are fitted together.
Each new rater's consistency and halo, and the spread of ability, take Newton steps of their own.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise

import numpy as np
from scipy import sparse

from evenmark.arrays import Floats, Integers, sums_by
from scoring.engine.anchoring.design import NEW, Design
from scoring.engine.anchoring.information import information
from scoring.engine.anchoring.sitting import Sitting
from scoring.engine.anchoring.slopes import STEP, Pairs
from scoring.engine.cohorts import cohorts_of
from scoring.engine.kernels.structures import CONSISTENCY, HALO, MARKING, SEVERITY
from scoring.engine.work import Work

MOST_ROUNDS = 60
_SETTLED = 0.05
"""The longest step, in standard errors, at which the fit stops."""
_WIDE = 3.0
"""The prior sd, in logits, of the new panel's mean, of a freed rater and of a new task."""
_ABILITY_SD, _LOG_SPREAD_SD, _LEAST_SEVERITY_SD = 3.0, 0.3, 0.3
_COHORT_SHARE = 0.5
"""A cohort's sd as a share of the examinees'."""
_CENTRED = 1e4


class Fitting:
    """Shifts are laid out as `raters`, `tasks`, `criteria`, `means` and `cohorts`."""

    def __init__(
        self, design: Design, sitting: Sitting, at_random: bool, on_pass: Callable[[], None]
    ) -> None:
        marks, curves = design.marks, sitting.anchor.curves
        self.design, self.sitting, self.pairs = design, sitting, Pairs(marks, on_pass)
        self._cohort = cohorts_of(marks) * (not at_random)
        sizes = (marks.rater_count, len(design.task), *curves.loadings.shape)
        ends = list(accumulate((0, *sizes, self._cohort.max() + 1)))
        self.raters, self.tasks, self.criteria, self.means, self.cohorts = (
            np.arange(*each) for each in pairwise(ends)
        )
        self.is_measured = ~design.is_held & (marks.rater_markings > 0)
        self.new_tasks = np.intersect1d(np.flatnonzero(design.task == NEW), marks.task)
        self.free: Integers = np.concatenate(
            [self.raters[self.is_measured], self.tasks[self.new_tasks], self.means, self.cohorts]
        )
        self._lifts: Floats = np.zeros(len(self.cohorts))
        self._start = self._shifts()
        self._prior = self._prior_precision()
        self.slope, self.precision = np.zeros(ends[-1]), self._prior
        self.position: Floats = np.zeros(0)
        self.habit_errors = {name: np.zeros(sizes[0]) for name in ("log_consistency", "halo")}
        self._usual = {name: self._habit(name) for name in self.habit_errors}
        self._usual_log_spread = float(sitting.log_spread[0])

    def work(self) -> Work:
        return self.pairs.work(self.sitting.folded(), self._lifts[self._cohort])

    def run(self, on_round: Callable[[int], None]) -> bool:
        """Whether it settled. `slope` and `precision` are then those of the log posterior."""
        pace: Floats = np.ones(1)
        last: Floats = np.zeros(1)
        for round_ in range(MOST_ROUNDS):
            on_round(round_)
            step, error = self._steps()
            if not np.all(np.isfinite(step)):
                return False
            if np.all(np.abs(step) * pace <= _SETTLED * error):
                return True
            # Separate steps can overshoot together, so one that turns back is shortened.
            pace = np.minimum(pace * np.where(step * last < 0, 0.6, 1.2), 1)
            last = step
            self._move(step * pace)
        return False

    def _steps(self) -> tuple[Floats, Floats]:
        """Of the free shifts, the two habits and the spread, with standard errors."""
        sitting, pairs, work = self.sitting, self.pairs, self.work()
        answers = work.answer(with_positions=True)
        self.position = answers.positions[:, 2]
        harder = pairs.slopes(work, answers.evidence, "severity")[0]
        slope = np.zeros(len(self.slope))
        slope[self.raters] = sums_by(pairs.rater, harder, len(self.raters))
        lifted = -harder * work.raters.reach
        slope[self.cohorts] = sums_by(self._cohort[pairs.examinee], lifted, len(self.cohorts))
        for task in self.new_tasks:
            slope[self.tasks[task]] = pairs.slope_along(sitting.task_difficulties, task, self.work)
        for index, place in enumerate(self.means):
            slope[place] = pairs.slope_along(sitting.ability_mean, index, self.work)
        self.slope = slope - self._prior @ (self._shifts() - self._start)
        self.precision = self._prior + information(work, self.position, self._moves())
        covariance = np.linalg.inv(self.precision[np.ix_(self.free, self.free)])
        shifts = covariance @ self.slope[self.free]
        found = [
            (shifts / max(np.abs(shifts).max() / 2, 1), np.sqrt(np.diag(covariance))),
            self._habit_step(work, answers.evidence, "log_consistency", CONSISTENCY),
            self._habit_step(work, answers.evidence, "halo", HALO),
            self._spread_step(),
        ]
        steps, errors = zip(*found, strict=True)
        return np.concatenate(steps), np.concatenate(errors)

    def _habit(self, name: str) -> Floats:
        values = getattr(self.sitting.raters, name)
        return np.log(np.maximum(values, 1e-9)) if name == "halo" else np.array(values)

    def _habit_step(
        self, work: Work, evidence: Floats, name: str, kind: int
    ) -> tuple[Floats, Floats]:
        spreads, count = work.calibration.curves.spreads, len(self.raters)
        if spreads[kind] < 1e-3 or (kind == HALO and not spreads[MARKING]):
            return np.zeros(count), np.ones(count)
        slopes = self.pairs.slopes(work, evidence, name)
        slope, curvature = (sums_by(self.pairs.rater, each, count) for each in slopes)
        slope -= (self._habit(name) - self._usual[name]) / spreads[kind] ** 2
        error = self.habit_errors[name] = (curvature.clip(0) + spreads[kind] ** -2) ** -0.5
        return (slope * error**2).clip(-0.3, 0.3) * self.is_measured, error

    def _spread_step(self) -> tuple[Floats, Floats]:
        """Without the cohorts: nobody is scored by their company, so those only widen the range."""
        pairs, log_spread = self.pairs, self.sitting.log_spread

        def work() -> Work:
            return pairs.work(self.sitting.folded(), np.zeros(len(self._cohort)))

        up, down = pairs.along(log_spread, 0, work)
        curvature = max(2 * pairs.evidence(work()).sum() - up - down, 0) / STEP**2
        slope = (up - down) / (2 * STEP) - (log_spread - self._usual_log_spread) / _LOG_SPREAD_SD**2
        variance = 1 / (curvature + _LOG_SPREAD_SD**-2)
        return (slope * variance).clip(-0.3, 0.3), np.sqrt([variance])

    def _shifts(self) -> Floats:
        sitting = self.sitting
        parts = (sitting.raters.severity, sitting.task_difficulties, 0.0 * self.criteria)
        return np.concatenate([*parts, sitting.ability_mean, self._lifts])

    def _move(self, step: Floats) -> None:
        sitting, shifts = self.sitting, self._shifts()
        shifts[self.free] += step[: len(self.free)]
        sitting.raters.severity[:], self._lifts = shifts[self.raters], shifts[self.cohorts]
        sitting.task_difficulties[:] = shifts[self.tasks]
        sitting.ability_mean[:] = shifts[self.means]
        consistency, halo = step[len(self.free) : -1].reshape(2, -1)
        sitting.raters.log_consistency[:] += consistency
        sitting.raters.halo[:] *= np.exp(halo)
        sitting.log_spread[:] += step[-1]

    def _moves(self) -> sparse.csr_array:
        marks, loadings = self.design.marks, self.sitting.anchor.curves.loadings
        reach, count = self.sitting.raters.reach[marks.rater], len(marks.score)
        columns = [
            self.raters[marks.rater],
            self.tasks[marks.task],
            self.criteria[marks.criterion],
            *(np.full(count, place) for place in self.means),
            self.cohorts[self._cohort[marks.examinee]],
        ]
        sizes = [*-np.ones((3, count)), *(loadings[marks.criterion].T * reach), reach]
        places = np.tile(np.arange(count), len(columns)), np.concatenate(columns)
        return sparse.csr_array((np.concatenate(sizes), places), (count, len(self.slope)))

    def _prior_precision(self) -> Floats:
        """New raters are pooled about a mean of their own, since a whole panel may be harsher."""
        curves, own = self.sitting.anchor.curves, np.zeros(len(self._start))
        pooled = self.raters[self.is_measured & (self.design.rater == NEW)]
        variance = max(curves.spreads[SEVERITY], _LEAST_SEVERITY_SD) ** 2
        own[self.free] = _WIDE**-2
        own[pooled], own[self.means] = 1 / variance, _ABILITY_SD**-2
        own[self.cohorts] = 1 / (_COHORT_SHARE**2 * np.mean(np.sum(curves.loadings**2, 1)))
        precision = np.diag(own)
        precision[np.ix_(pooled, pooled)] -= 1 / variance / (variance / _WIDE**2 + len(pooled))
        # Cohorts average to nothing, so that the mean ability is the whole sitting's.
        members = np.bincount(self._cohort[np.unique(self.pairs.examinee)], None, len(self.cohorts))
        shares = members / members.sum()
        precision[np.ix_(self.cohorts, self.cohorts)] += _CENTRED * np.outer(shares, shares)
        return precision
