"""Which of the raters' biases on a criterion or a task are worth pointing out."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import stdtr

from evenmark.arrays import Booleans, Floats, Integers, sums_by
from scoring.engine.diagnoses import Biases
from scoring.engine.results import Result
from scoring.reports.facts import compared_raters, script_ranges, shared_scripts

FEWEST_SCRIPTS = 10
CHANCE_OF_A_FALSE_CLAIM = 0.05
"""In a whole run, however many raters, criteria and tasks it has."""
CRITERION_BIAS_THAT_MATTERS = 0.10
TASK_BIAS_THAT_MATTERS = 0.05
"""As shares of the criterion's range, and of the range of the task's total."""


@dataclass(frozen=True, eq=False)
class Judged:
    """The biases on criteria, or on tasks, with an entry for each in every array."""

    names: tuple[str, ...]
    """Of the criteria or tasks, which `biases.part` indexes."""
    biases: Biases
    markings: Integers
    compares: Booleans
    """The rater marked some other part too, without which a bias would be only severity."""
    p: Floats
    """Two-sided, times the number of comparisons in the run. NaN where none was made."""
    notable: Booleans


@dataclass(frozen=True, eq=False)
class JudgedBiases:
    criteria: Judged
    tasks: Judged

    @classmethod
    def of(cls, result: Result) -> Self:
        rubric, diagnosis = result.rubric, result.diagnosis
        ranges = np.array([each.maximum - each.minimum for each in rubric.criteria])
        kinds = (
            _centred(diagnosis.criterion_biases, ranges),
            _centred(diagnosis.task_biases, script_ranges(result)),
        )
        marks_a_marking = np.array([len(task.criteria) for task in rubric.tasks])
        markings = (kinds[0].marks, -(-kinds[1].marks // marks_a_marking[kinds[1].part]))
        compares = [np.bincount(each.rater)[each.rater] > 1 for each in kinds]
        chances = [_chance(result, *each) for each in zip(kinds, markings, compares, strict=True)]
        comparisons = sum(np.count_nonzero(np.isfinite(each)) for each in chances)
        least = (
            CRITERION_BIAS_THAT_MATTERS * ranges,
            TASK_BIAS_THAT_MATTERS * script_ranges(result),
        )

        def judged(kind: int, names: tuple[str, ...]) -> Judged:
            biases, p = kinds[kind], np.minimum(chances[kind] * comparisons, 1)
            matters = biases.points * np.sign(biases.size) >= least[kind][biases.part]
            notable = matters & (p <= CHANCE_OF_A_FALSE_CLAIM)
            return Judged(names, biases, markings[kind], compares[kind], p, notable)

        return cls(
            judged(0, tuple(each.name for each in rubric.criteria)),
            judged(1, tuple(each.name for each in rubric.tasks)),
        )

    @property
    def raters(self) -> Integers:
        """Those with a notable bias."""
        return np.union1d(
            *(each.biases.rater[each.notable] for each in (self.criteria, self.tasks))
        )


def _centred(biases: Biases, ranges: Floats) -> Biases:
    """Less what a rater's parts have in common, which is severity that the fit left over."""
    rater, own_range = biases.rater, np.maximum(ranges, 1e-12)[biases.part]

    def common(values: Floats, weights: Floats) -> Floats:
        return np.asarray(sums_by(rater, values * weights)[rater] / sums_by(rater, weights)[rater])

    share = common(biases.points / own_range, own_range * biases.marks.astype(float))
    size = biases.size - common(biases.size, biases.error**-2)
    return replace(biases, size=size, points=biases.points - share * own_range)


def _chance(result: Result, biases: Biases, markings: Integers, compares: Booleans) -> Floats:
    is_judged = np.isin(biases.rater, compared_raters(result)) & compares
    is_judged &= np.minimum(markings, shared_scripts(result)[biases.rater]) >= FEWEST_SCRIPTS
    # The error is that of an ordinary rater, so an erratic one would seem biased everywhere.
    noise = np.sqrt(np.fmax(result.diagnosis.rater_fit.infit, 1))[biases.rater]
    t = np.abs(biases.size) / (biases.error * noise)
    return np.where(is_judged, 2 * stdtr(np.maximum(markings - 1, 1), -t), np.nan)
