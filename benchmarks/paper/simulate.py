"""Exams drawn from the paper's priors (section 4.3), with its dummy items (section 5.1)."""

from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from assessment.ratings import Ratings
from evenmark.arrays import Floats
from tests.scoring.engine.simulate import Truth, deal, mark

LOG_SD = 0.5
"""Of loadings and consistencies, about a logarithm of 0. Every other prior has an SD of 1."""
THRESHOLD_MEANS = np.array([-1.5, 0.0, 1.5])


class Parameters(NamedTuple):
    """Those of equation 5, in the order of Tables 2 and 3. Draws have further axes in front."""

    loadings: Floats
    thresholds: Floats
    consistency: Floats
    severity: Floats
    theta: Floats


class Design(NamedTuple):
    """Unless `raters_per_script` says otherwise, every rater marks every examinee."""

    dimensions: int
    criteria: int
    raters: int
    examinees: int = 30
    raters_per_script: int = 0


PAPER_DESIGNS = tuple(Design(*each) for each in product((1, 2, 3), (5, 10, 15), (5, 10, 15)))


def dummy_loadings(dimensions: int) -> Floats:
    """Equation 9. Each dummy item has two levels, and a threshold of 0."""
    return np.where(np.eye(dimensions, dtype=bool), 1.65, 0.22)


def _ordered_thresholds(rng: np.random.Generator) -> Floats:
    while True:
        thresholds = rng.normal(THRESHOLD_MEANS)
        if np.all(np.diff(thresholds) > 0):
            return thresholds


def simulate(
    design: Design, seed: int, replication: int, dummies: bool = False, halo: float = 0.0
) -> tuple[Parameters, Ratings]:
    """The truth and its marks. `halo` is the SD of an effect that a marking's marks share.

    Dummy items are the last criteria of the marks, and are left out of the truth.
    """
    rng = np.random.default_rng([seed, replication, *design])
    dimensions, criteria, raters, examinees, each = design
    truth = Parameters(
        loadings=rng.lognormal(0, LOG_SD, (criteria, dimensions)),
        thresholds=np.array([_ordered_thresholds(rng) for _ in range(criteria)]),
        consistency=rng.lognormal(0, LOG_SD, raters),
        severity=rng.normal(size=raters),
        theta=rng.normal(size=(examinees, dimensions)),
    )
    return truth, marks_of(rng, truth, each or raters, dummies, halo)


def marks_of(
    rng: np.random.Generator, truth: Parameters, each: int, dummies: bool = False, halo: float = 0.0
) -> Ratings:
    """`each` raters, chosen at random, mark every script."""
    (criteria, dimensions), raters = truth.loadings.shape, len(truth.severity)
    whole = Truth(**truth._asdict(), task_difficulty=np.zeros(1), spreads=(0, 0, halo))
    if dummies:
        whole.loadings = np.vstack([truth.loadings, dummy_loadings(dimensions)])
        whole.thresholds = np.vstack([truth.thresholds, [[0, np.inf, np.inf]] * dimensions])
    ratings = mark(rng, whole, deal(rng, len(truth.theta), raters, each))
    listed = ratings.rubric.criteria
    two_level = (replace(dummy, maximum=1, levels=(0.0, 1.0)) for dummy in listed[criteria:])
    rubric = replace(ratings.rubric, criteria=(*listed[:criteria], *two_level))
    return replace(ratings, rubric=rubric)
