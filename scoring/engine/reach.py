"""How far each rater's marks follow the quality of the work, judged by their totals alone.

Fitted to the single marks, a reach mostly measures whether a rater shares the colleagues' view of
a script's strong and weak points, and then predicts real totals worse than no reach at all. So it
is fitted to the totals first, and held fixed in the main fit.

With several criteria, even that costs accuracy unless it is needed. It is needed for a rater who
clearly falls short of the colleagues, whose steady middling marks would otherwise be taken for the
most exact, and would pull everybody's model score to the mean.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from assessment.ratings import Criterion, Rubric
from evenmark.arrays import Floats, Integers
from scoring.engine.averages import group_means, median_of_others
from scoring.engine.kernels.structures import CONSISTENCY, REACH, SCRIPT
from scoring.engine.marks import Marks
from scoring.engine.models import model_for
from scoring.engine.options import DEFAULT_MODEL, Options
from scoring.engine.problem import Problem
from scoring.engine.progress import OnFraction, counting
from scoring.engine.sampling import BRIEF, sample_briefly
from scoring.engine.scales import Scales

_LEVELS = 12
_SHORT_REACH, _SURE = 0.8, 0.99
_USUAL_SPREAD = 0.25


@dataclass(frozen=True, eq=False)
class Reaches:
    reach: Floats
    """One for each rater, to use in the main fit."""
    spreads: Floats
    """Draws, shaped (…, rater), of the SD of their totals over the average rater's. It is taken in
    logits, so that marks which meet the end of the scale do not count as narrow."""

    @classmethod
    def of(
        cls, marks: Marks, groups: Integers, options: Options, on_fraction: OnFraction
    ) -> Self | None:
        """None where the model has no reach, or the design cannot show it."""
        if options.model != DEFAULT_MODEL:
            return None
        totals = totals_of(marks)
        model = model_for(DEFAULT_MODEL, totals, options.random_allocation, learns_reach=True)
        if not model.spreads[REACH].is_learned:
            return None
        has_criteria = marks.task_criteria.sum(1).max() > 1
        if has_criteria:
            # Here the fit only looks for the odd one out, whom a learned spread would hide.
            model = model.with_spreads({REACH: _USUAL_SPREAD, CONSISTENCY: _USUAL_SPREAD})
        count = counting(on_fraction, "dimensions", BRIEF)
        problem = Problem.of(totals, Scales.of(totals, False), model, 1)
        posterior = sample_briefly(problem, groups, options.seed, count)
        quality = posterior.loadings[..., 0] ** 2 + posterior.spreads[..., [SCRIPT]] ** 2
        quality = quality + posterior.cohort_variance

        def variance(reach: Floats, log_consistency: Floats) -> Floats:
            return np.asarray(quality * reach**2 + np.pi**2 / 3 * np.exp(-2 * log_consistency))

        own = posterior.reach, posterior.log_consistency
        usual = (group_means(each, groups, posterior.shares) for each in own)
        reach = posterior.reach.mean((0, 1))
        if has_criteria:
            colleagues = median_of_others(np.where(groups > 0, reach, np.nan))
            is_sure = np.mean(posterior.reach < colleagues, (0, 1)) >= _SURE
            reach = np.where(is_sure & (reach <= _SHORT_REACH * colleagues), reach / colleagues, 1)
        return cls(reach, np.sqrt(variance(*own) / variance(*usual)))


def totals_of(marks: Marks) -> Marks:
    """Each marking as one mark: its place among all the markings' totals, in a few levels."""
    means = np.bincount(marks.criterion, marks.score) / np.maximum(np.bincount(marks.criterion), 1)
    # About each criterion's mean and over what was marked, so that a gap moves nothing.
    above = (marks.score - means[marks.criterion]) * marks.criterion_weights[marks.criterion]
    ranges = (marks.criterion_weights * marks.criterion_ranges)[marks.criterion]
    shares = np.bincount(marks.marking, above) / (np.bincount(marks.marking, ranges) + 1e-12)
    shares = shares.round(9)
    cuts = np.unique(np.quantile(shares, np.arange(1, _LEVELS) / _LEVELS, method="lower"))
    rubric = Rubric(
        (Criterion("", 0, _LEVELS),),
        tuple(replace(task, criteria=("",)) for task in marks.rubric.tasks),
    )
    first = marks.where(np.diff(marks.marking, prepend=-1) > 0)
    levels = np.searchsorted(cuts, shares).astype(float)
    return replace(first, rubric=rubric, criterion=0 * first.criterion, score=levels)
