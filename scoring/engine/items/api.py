"""Difficulty and discrimination from students' answers.

A right-or-wrong item is a rater who marks one criterion of two levels: its severity is its
difficulty, and its consistency its discrimination. The engine lays marks out by who gave them,
so the cost follows the number of answers, however sparse, and it learns how far raters differ,
so an item with few answers is drawn towards the others.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from assessment.ratings import Criterion, Rubric, Task
from evenmark.arrays import Booleans, Integers
from scoring.engine.items.keys import check_keys, other_abilities
from scoring.engine.items.values import Answers, Curves, ItemFit
from scoring.engine.marks import Marks
from scoring.engine.models import Model, SpreadPrior
from scoring.engine.options import OnProgress
from scoring.engine.posterior import Posterior
from scoring.engine.problem import Problem
from scoring.engine.progress import Reporter, counting
from scoring.engine.sampling import BRIEF, sample, sample_briefly
from scoring.engine.scales import Scales

_RUBRIC = Rubric((Criterion("right", 0, 1, levels=(0, 1)),), (Task("", ("right",)),))
_MODEL = Model(
    (SpreadPrior(2.0, True), SpreadPrior(0.5, True), *Model().spreads[2:]), threshold_sd=2.0
)
_MOST_DRAWS = 1024
_WORST_RHAT = 1.1
"""Looser than for grades, since nothing here hangs on a figure's second decimal."""
_DOUBTFUL = 0.25
"""Less than an even chance, as a look at a key costs far less than a wrong key does."""
_SDS_IN_90_PERCENT = 3.29


def calibrate_items(
    answers: Answers,
    trusted: Booleans | None = None,
    seed: int = 1,
    on_progress: OnProgress | None = None,
) -> ItemFit:
    """Fit every item whose key does not look wrong. `trusted` marks keys that a person checked.

    The model holds discrimination positive, so a short fit comes first, only to tell the strong
    students from the weak. Against that a wrong key shows, and its item stays out of the real fit.
    """
    count, progress = int(answers.item.max()) + 1, Reporter(on_progress)
    may_be_wrong = np.ones(count, np.bool_) if trusted is None else ~trusted
    on_iterations = counting(progress.part(0.25), "keys", BRIEF)
    rough = _curves(sample_briefly(*_problem(answers, count), seed, on_iterations))
    looks_wrong = np.zeros(count, np.bool_)
    # The second pass judges by abilities that the wrong keys no longer blur.
    for _ in range(2):
        keys = check_keys(answers, other_abilities(answers, rough, ~looks_wrong))
        looks_wrong = (keys.doubt > _DOUBTFUL) & may_be_wrong
    curves, converged = Curves(*np.full((4, count), np.nan)), True
    if not looks_wrong.all():
        problem, fitted = _problem(answers.where(~looks_wrong[answers.item]), count)
        posterior, outcome = sample(problem, fitted, seed, _MOST_DRAWS, False, progress.part(1.0))
        curves, converged = _curves(posterior), outcome.max_rhat <= _WORST_RHAT
    ability = other_abilities(answers, curves, ~looks_wrong)
    return ItemFit(curves, looks_wrong, keys, _groups(answers, count), ability, converged)


def _problem(answers: Answers, items: int) -> tuple[Problem, Integers]:
    """The answers as marks, and 1 for each item that has any: the engine's one linked group."""
    order = np.lexsort([answers.item, answers.student])
    zeros = np.zeros(len(order), np.int32)
    marks = Marks(
        _RUBRIC,
        examinee_count=int(answers.student.max()) + 1,
        rater_count=items,
        examinee=answers.student[order].astype(np.int32),
        rater=answers.item[order].astype(np.int32),
        score=answers.right[order].astype(float),
        task=zeros,
        time=zeros,
        criterion=zeros,
        moment=zeros,
    )
    return Problem.of(marks, Scales.of(marks, False), _MODEL, 1), np.sign(marks.rater_markings)


def _curves(posterior: Posterior) -> Curves:
    """logistic(α_r (α θ − β − ε_r)) is logistic(a (θ − b)) for a = α_r α and b = (β + ε_r) / α."""
    loading, threshold = posterior.loadings[..., 0, :], posterior.thresholds[..., 0, :]
    slope = np.concatenate(np.exp(posterior.log_consistency) * loading)
    place = np.concatenate((threshold + posterior.severity) / loading)
    # A ratio has long tails where the slope may be small, so its centre and SD go by quantiles.
    low, middle, high = np.quantile(place, [0.05, 0.5, 0.95], axis=0)
    figures = [slope.mean(0), slope.std(0), middle, (high - low) / _SDS_IN_90_PERCENT]
    return Curves(*np.where(posterior.groups > 0, np.array(figures, float), np.nan))


def _groups(answers: Answers, items: int) -> Integers:
    size = items + int(answers.student.max()) + 1
    links = (np.ones(len(answers.item)), (answers.item, items + answers.student))
    labels = connected_components(coo_array(links, shape=(size, size)), directed=False)[1][:items]
    largest_first = np.argsort(-np.bincount(labels[answers.item]), kind="stable")
    return np.asarray(np.argsort(largest_first)[labels] + 1)
