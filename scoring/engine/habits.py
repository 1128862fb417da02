"""Halo and drift, measured on the scripts that another rater marked too."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from evenmark.arrays import Booleans, Floats, Integers, sums_by
from scoring.engine.averages import about_means, median_of_others
from scoring.engine.diagnoses import Estimates, Periods
from scoring.engine.fit_statistics import ratio
from scoring.engine.marks import run_numbers, run_starts
from scoring.engine.residuals import Residuals

FEWEST_MARKINGS = 10
_MOST_PERIODS, _MARKINGS_IN_A_PERIOD = 6, 8
_CLEAR, _MOST_TAKEN_OUT = 3.0, 10


@dataclass(frozen=True, eq=False)
class Measured:
    """For each rater, a size with its standard error and that error's degrees of freedom."""

    size: Floats
    error: Floats
    freedom: Integers

    def margin(self, confidence: float) -> Floats:
        """Half the width of the central interval."""
        return np.asarray(self.error * stdtrit(np.maximum(self.freedom, 1), (1 + confidence) / 2))

    def estimates(self) -> Estimates:
        return Estimates(self.size, self.size - self.margin(0.9), self.size + self.margin(0.9))

    @classmethod
    def of(cls, size: Floats, error: Floats, markings: Integers) -> Self:
        blank = np.where(markings >= FEWEST_MARKINGS, 0, np.nan)
        return cls(size + blank, error + blank, markings - 2)


def log_halo(residuals: Residuals) -> Measured:
    """Of the spread of whole markings about their expectation, over the spread within them.

    Each is taken over what is expected of it, and the ratio over that of the median colleague.
    So it rises both when an impression sways every mark and when the marks are all made alike.
    """
    marks, marking = residuals.marks, residuals.marks.marking
    unit = residuals.is_informative / np.maximum(marks.criterion_ranges, 1e-12)[marks.criterion]
    sizes = sums_by(marking, residuals.is_informative)
    used = residuals.is_shared[marks.marking_starts] & (sizes > 1)
    rater, count = marks.rater[marks.marking_starts][used], marks.rater_count

    def within(values: Floats) -> Floats:
        means = sums_by(marking, values) / np.maximum(sizes, 1)
        return sums_by(marking, (values - means[marking]) ** 2 * residuals.is_informative)

    lowest = np.array([each.minimum for each in marks.rubric.criteria])[marks.criterion]
    expected, excess = (residuals.expected - lowest) * unit, residuals.excess * unit
    variance, share = residuals.variance * unit**2, residuals.common_share
    apart = sums_by(marking, variance * (1 - share))
    together = sums_by(marking, np.sqrt(variance * share)) ** 2 + apart
    parts = (
        (about_means(rater, sums_by(marking, excess)[used]) ** 2, together[used]),
        (
            within(expected + excess)[used],
            (within(expected) + apart * (1 - 1 / np.maximum(sizes, 1)))[used],
        ),
    )
    markings = np.bincount(rater, minlength=count)
    logs, influences = [], []
    for observed, usual in parts:
        # One usual marking's worth keeps the logarithm finite for marks that are always alike.
        usuals = sums_by(rater, usual, count)
        total = sums_by(rater, observed, count) + ratio(usuals, markings)
        logs.append(np.log(total / (usuals + ratio(usuals, markings))) / 2)
        influences.append((observed / total[rater] - usual / usuals[rater]) / 2)
    error = np.sqrt(sums_by(rater, (influences[0] - influences[1]) ** 2, count))
    own = Measured.of(logs[0] - logs[1], error, markings)
    return Measured(own.size - median_of_others(own.size), own.error, own.freedom)


def _lines(rater: Integers, x: Floats, y: Floats, count: int) -> tuple[Floats, Floats, Floats]:
    """Each rater's slope, its standard error, and the variance about the line."""
    squares = sums_by(rater, x * x, count)
    squares[squares < 1e-9] = 0
    slope = ratio(sums_by(rater, x * y, count), squares)
    freedom = np.bincount(rater, minlength=count) - 2
    noise = ratio(sums_by(rater, (y - slope[rater] * x) ** 2, count), freedom)
    return slope, np.sqrt(ratio(noise, squares)), noise


def _without_colleagues_drift(
    rater: Integers, script: Integers, x: Floats, y: Floats, totals: Floats, count: int
) -> Floats:
    """One who grows harsher makes the others on the same scripts seem to grow kinder.

    So clear drifts are taken out of the colleagues' residuals, the clearest first. Of two who
    drift apart, it is the one whose own totals move.
    """
    own = np.nan_to_num(ratio(*_lines(rater, x, totals, count)[:2]))
    is_left = np.bincount(rater, minlength=count) >= FEWEST_MARKINGS
    others = np.maximum(np.bincount(script)[script] - 1, 1)
    for _round in range(_MOST_TAKEN_OUT):
        slope, error, _ = _lines(rater, x, y, count)
        clarity = np.nan_to_num(ratio(slope, error)) * is_left
        if np.abs(clarity).max() < _CLEAR:
            break
        chosen = np.where(np.abs(clarity) >= _CLEAR, np.abs(clarity + own), -1).argmax()
        trend = slope[chosen] * x * (rater == chosen)
        echo = (sums_by(script, trend)[script] - trend) / others
        y = y + echo * np.clip(-(y @ echo) / (echo @ echo + 1e-30), 0, 1)
        is_left[chosen] = False
    return y


def drift(residuals: Residuals, times: tuple[str, ...]) -> tuple[Measured, Periods]:
    """In points, from a straight line through each rater's markings in their order of time."""
    marks, first, count = (
        residuals.marks,
        residuals.marks.marking_starts,
        residuals.marks.rater_count,
    )
    weights = marks.criterion_weights[marks.criterion] * marks.task_weights[marks.task]
    harder = -sums_by(marks.marking, residuals.excess * weights)
    is_timed: Booleans = np.array([bool(time) for time in times])[marks.moment[first]]
    used = np.flatnonzero(is_timed & residuals.is_shared[first])
    used = used[np.lexsort([marks.moment[first][used], marks.rater[first][used]])]
    rater, task, moment = (each[first][used] for each in (marks.rater, marks.task, marks.moment))
    markings = np.bincount(rater, minlength=count)
    sitting = run_numbers(rater, moment)
    # Markings of one time share a rank, from 0 to 1 within the rater.
    before = (markings.cumsum() - markings)[rater]
    rank = ((run_starts(sitting) + np.bincount(sitting) / 2)[sitting] - before) / markings[rater]
    span = np.zeros(count)
    np.maximum.at(span, rater, rank - rank[before])

    # Raters often mark one task after another, so a leaning on one task must not count as drift.
    own_task = rater * np.int64(len(marks.rubric.tasks)) + task
    x, y = about_means(own_task, rank), about_means(own_task, harder[used])
    totals = about_means(own_task, -sums_by(marks.marking, marks.score * weights)[used])
    y = _without_colleagues_drift(rater, marks.script[first][used], x, y, totals, count)
    slope, error, noise = _lines(rater, x, y, count)
    measured = Measured.of(slope * span, error * span, markings)

    shown = ~np.isnan(measured.size)[rater]
    periods = np.clip(markings // _MARKINGS_IN_A_PERIOD, 2, _MOST_PERIODS)
    period = run_numbers(rater[shown], (rank * periods[rater]).astype(int)[shown])
    starts, sizes = run_starts(period), np.bincount(period)
    owner, moment = rater[shown][starts], moment[shown]
    means = Measured(
        sums_by(period, y[shown]) / sizes, np.sqrt(noise[owner] / sizes), markings[owner] - 2
    )
    ends = (tuple(times[at] for at in moment[each]) for each in (starts, starts + sizes - 1))
    return measured, Periods(owner, next(ends), next(ends), sizes, means.estimates())
