"""Choose the number of dimensions."""

import math
from collections.abc import Callable

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.calibration import Calibration
from scoring.engine.kernels.structures import SCRIPT
from scoring.engine.kernels.totals import Answers
from scoring.engine.marks import Marks
from scoring.engine.models import Model
from scoring.engine.problem import Problem
from scoring.engine.progress import OnFraction, counting
from scoring.engine.results import Candidate
from scoring.engine.sampling import BRIEF, sample_briefly
from scoring.engine.scales import Scales
from scoring.engine.work import Work

_MOST_MARKS = 100_000
"""Beyond this many, the choice is made on a random sample of the examinees."""


def penalty(examinees: int) -> float:
    """For each shared parameter: that of Haughton's BIC, but never less than AIC's.

    Schwarz's BIC drops the 2π, which is nothing in a large exam but hides dimensions in a class.
    """
    return max(math.log(examinees / (2 * math.pi)), 2.0)


def candidate(problem: Problem, answers: Answers) -> Candidate:
    """The paper's AIC and BIC count every ability as a parameter; ours integrates them out."""
    at, prior = problem.at, problem.prior
    shared = int(prior.is_live[: at.theta].sum())
    shared -= (prior.tasks > 1) + int(np.count_nonzero(prior.spread_members[:SCRIPT]))
    rotations = at.dimensions * (at.dimensions - 1) // 2
    parameters, deviance = shared + prior.examinees * at.dimensions, -2 * answers.likelihood.sum()
    return Candidate(
        at.dimensions,
        criterion=float(
            -2 * answers.evidence.sum() + (shared - rotations) * penalty(prior.examinees)
        ),
        aic=float(deviance + 2 * parameters),
        # The paper does not state its sample size. This one reproduces its Table 4.
        bic=float(deviance + parameters * math.log(prior.examinees)),
    )


def try_candidate(
    problem: Problem, groups: Integers, seed: int, on_iterations: Callable[[int], None]
) -> Candidate:
    """The criteria of a short fit."""
    calibration = Calibration.of(
        sample_briefly(problem, groups, seed, on_iterations), (), np.zeros(len(groups), bool)
    )
    return candidate(problem, Work(calibration, problem.marks, calibration.raters).answer())


def compare_dimensions(
    marks: Marks,
    scales: Scales,
    model: Model,
    groups: Integers,
    most: int,
    seed: int,
    on_fraction: OnFraction,
) -> tuple[Candidate, ...]:
    """Try one dimension more each time, until that no longer helps."""
    chosen = (
        np.random.default_rng(seed).random(marks.examinee_count) * len(marks.score) < _MOST_MARKS
    )
    chosen[marks.examinee[0]] = True
    marks = marks.where(chosen[marks.examinee])
    groups = groups * (np.bincount(marks.rater, minlength=len(groups)) > 0)
    count = counting(on_fraction, "dimensions", BRIEF * most)
    candidates: list[Candidate] = []
    for dimensions in range(1, most + 1):
        problem = Problem.of(marks, scales, model, dimensions)
        candidates.append(try_candidate(problem, groups, seed, count))
        if dimensions > 1 and candidates[-1].criterion >= candidates[-2].criterion:
            break
    return tuple(candidates)
