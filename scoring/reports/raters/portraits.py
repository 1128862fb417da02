"""Drawing each rater's figures out of a result."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.options import DEFAULT_MODEL
from scoring.engine.results import Estimates, Result
from scoring.reports import facts
from scoring.reports.raters.biases import Judged, JudgedBiases
from scoring.reports.raters.values import Estimate, Leaning, LevelCounts, Period, Portrait
from scoring.reports.withholding import supported

MOST_LEVELS = 41
BANDS = 20
"""A scale with more distinct marks than the most is counted in this many steps."""
MOST_UNEXPECTED = 10


class Surprise(NamedTuple):
    """An unexpected mark. It names an examinee, so it is no part of a `Portrait`."""

    examinee: str
    task: str
    criterion: str
    score: float
    expected: float
    z: float


class Portraits:
    """Every rater's portrait, by index."""

    def __init__(self, result: Result) -> None:
        self.result = supported(result)
        self.biases = JudgedBiases.of(self.result)
        self.reference = facts.reference_rater(result)
        self.displaced = facts.displaced_raters(result)
        self.shared = facts.shared_scripts(result)
        self.is_compared = np.isin(np.arange(len(self.shared)), facts.compared_raters(result))

    def __getitem__(self, rater: int) -> Portrait:
        result = self.result
        raters, diagnosis, group = result.raters, result.diagnosis, result.raters.linked_group
        fit, agreement = diagnosis.rater_fit, diagnosis.agreement
        reference, tasks = self.reference, result.scores.corrections.task
        own_tasks = tasks[result.scores.corrections.rater == rater]

        def own(estimates: Estimates) -> Estimate:
            return _at(estimates, rater) if self.is_compared[rater] else Estimate(*[np.nan] * 3)

        return Portrait(
            markings=int(raters.markings[rater]),
            shared_scripts=int(self.shared[rater]),
            colleagues=int(np.sum(group == group[rater])) - 1 if group[rater] else 0,
            not_compared=self._why_not_compared(rater),
            is_against_reference=bool(
                reference and group[raters.raters.index(reference)] == group[rater]
            ),
            is_default_model=result.options.model == DEFAULT_MODEL,
            has_criteria=any(len(result.rubric.tasks[n].criteria) > 1 for n in set(own_tasks)),
            decimals=facts.point_decimals(result),
            script_range=float(facts.script_ranges(result)[own_tasks].max(initial=0)),
            flags=raters.flags[rater] if self.is_compared[rater] else (),
            severity_points=own(raters.severity_points),
            severity=own(raters.severity),
            consistency=own(raters.consistency),
            spread=own(raters.spread),
            halo=own(raters.halo),
            drift_points=own(raters.drift_points),
            marks=int(fit.marks[rater]),
            unexpected_marks=len(_rows(diagnosis.unexpected.rater, rater)),
            infit=float(fit.infit[rater]),
            outfit=float(fit.outfit[rater]),
            pairs=int(agreement.pairs[rater]),
            agreement=float(agreement.observed[rater]),
            expected_agreement=float(agreement.expected[rater]),
            criterion_leanings=self._leanings(self.biases.criteria, rater),
            task_leanings=self._leanings(self.biases.tasks, rater),
            level_counts=self._level_counts(rater),
            periods=self._periods(rater),
            displaced_points=self.displaced.get(raters.raters[rater], 0.0),
        )

    def surprises(self, rater: int) -> list[Surprise]:
        """The most unexpected first."""
        marks, rubric = self.result.diagnosis.unexpected, self.result.rubric
        return [
            Surprise(
                self.result.scores.examinees[marks.examinee[row]],
                rubric.tasks[marks.task[row]].name,
                rubric.criteria[marks.criterion[row]].name,
                *(float(each[row]) for each in (marks.score, marks.expected, marks.z)),
            )
            for row in _rows(marks.rater, rater)[:MOST_UNEXPECTED]
        ]

    def _why_not_compared(self, rater: int) -> str:
        result = self.result
        reasons = {
            result.raters.set_aside[rater]: bool(result.raters.set_aside[rater]),
            "unconverged": not result.convergence.converged,
            "no-marks": not result.raters.markings[rater],
            "model": not facts.models_raters(result),
            "alone": not self.is_compared[rater],
        }
        return next((reason for reason, holds in reasons.items() if holds), "")

    def _leanings(self, judged: Judged, rater: int) -> tuple[Leaning, ...]:
        biases = judged.biases
        return tuple(
            Leaning(
                judged.names[biases.part[row]],
                int(judged.markings[row]),
                points_harder=-float(biases.points[row]),
                logits_harder=-float(biases.size[row]),
                error=float(biases.error[row]),
                is_tested=bool(np.isfinite(judged.p[row])),
                is_notable=bool(judged.notable[row]),
            )
            for row in _rows(biases.rater, rater)
            if judged.compares[row] and self.is_compared[rater]
        )

    def _level_counts(self, rater: int) -> tuple[LevelCounts, ...]:
        """Criteria with the same scale are counted together."""
        use, fits = self.result.diagnosis.level_use, self.result.criteria
        scales: dict[tuple[float, float], list[int]] = defaultdict(list)
        for j, criterion in enumerate(self.result.rubric.criteria):
            if use.observed[rater, j].any() and len(fits[j].levels) > 1:
                scales[criterion.minimum, criterion.maximum].append(j)
        found = []
        for (lowest, highest), criteria in scales.items():
            values = np.concatenate([fits[j].levels for j in criteria])
            if len(np.unique(values)) > MOST_LEVELS:
                step = (highest - lowest) / BANDS
                values = lowest + np.rint((values - lowest) / step) * step
            levels, level = np.unique(values, return_inverse=True)
            given, expected = (
                np.bincount(
                    level, np.concatenate([each[rater, j, : len(fits[j].levels)] for j in criteria])
                )
                for each in (use.observed, use.expected)
            )
            columns = (tuple(each.tolist()) for each in (levels, given.astype(int), expected))
            found.append(LevelCounts(tuple(fits[j].name for j in criteria), *columns))
        return tuple(found)

    def _periods(self, rater: int) -> tuple[Period, ...]:
        periods = self.result.diagnosis.periods
        return tuple(
            Period(
                periods.first[n], periods.last[n], int(periods.markings[n]), _at(periods.points, n)
            )
            for n in _rows(periods.rater, rater)
            if self.is_compared[rater]
        )


def _rows(owners: Integers, rater: int) -> range:
    return range(*np.searchsorted(owners, [rater, rater + 1]))


def _at(estimates: Estimates, row: int) -> Estimate:
    return Estimate(
        *(float(each[row]) for each in (estimates.mean, estimates.lower, estimates.upper))
    )
