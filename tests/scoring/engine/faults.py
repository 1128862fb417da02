"""Exams with faults planted in some raters. Shares no code with the engine but the thresholds.

Five criteria of five levels, three raters a script, 60 markings a rater, and ordinary halo. Every
rater departs a little from the average in every way, by an SD of a fifth of each threshold.
"""

from functools import cache

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit

from assessment.ratings import Criterion, Ratings, Rubric
from assessment.ratings import Task as RubricTask
from scoring.engine import flags

FAULTS = {
    "severe": "severe",
    "lenient": "lenient",
    "inconsistent": "inconsistent",
    "central": "central",
    "swayed by an impression": "halo",
    "marks all alike": "halo",
    "drift": "drift",
}
"""Rater n has the nth fault, which should raise this flag. The other raters are sound."""
RATERS, MARKINGS, EACH, CRITERIA = 18, 60, 3, 5
LOADING, CELL, HALO, NOISE = 2.0, 0.5, 0.7, np.pi / 3**0.5
THRESHOLDS = np.linspace(-2.9, 2.9, 4)


@cache
def logits_for(share):
    """The severity that lowers the mean total by this share of its range."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(41)
    places = np.linalg.norm([LOADING, CELL, HALO]) * nodes[:, None] - THRESHOLDS
    return brentq(
        lambda by: 0.5 - expit(places - by).mean(1) @ weights / weights.sum() - share, -9, 9
    )


def exam_with_faults(seed, multiple):
    """Each fault is this multiple of its flag's threshold; a ratio's, on the log scale."""
    rng = np.random.default_rng(seed)
    sizes = rng.normal(0, 0.2, (len(FAULTS), RATERS))
    sizes[1] = 0
    np.fill_diagonal(sizes, multiple)
    scripts = RATERS * MARKINGS // EACH
    rater = np.concatenate([rng.permutation(RATERS) for _ in range(MARKINGS)])
    script = np.repeat(np.arange(scripts), EACH)
    severe, lenient, erratic, central, swayed, alike, drift = sizes[:, rater, None]
    order = (np.arange(len(rater))[:, None] // RATERS) / (MARKINGS - 1) - 0.5

    work = LOADING * rng.normal(size=(scripts, 1)) + rng.normal(0, CELL, (scripts, CRITERIA))
    whole = (HALO**2 + NOISE**2 / CRITERIA) * flags.HALO_THAT_MATTERS ** (2 * swayed)
    halo = np.sqrt(np.maximum(whole - NOISE**2 / CRITERIA, 0))
    error = rng.normal(0, halo) + rng.logistic(size=(len(rater), CRITERIA))
    position = work[script] + error / flags.CONSISTENCY_THAT_MATTERS**erratic
    overall = position.mean(1, keepdims=True)
    position = overall + (position - overall) / flags.HALO_THAT_MATTERS**alike
    position *= flags.SPREAD_THAT_MATTERS**central
    shares = flags.SEVERITY_THAT_MATTERS * (severe - lenient)
    shares = shares + flags.DRIFT_THAT_MATTERS * drift * order
    grid = np.linspace(-0.4, 0.4, 17)
    position -= np.interp(shares, grid, list(map(logits_for, grid)))

    names = tuple(f"c{j}" for j in range(CRITERIA))
    criteria = tuple(Criterion(name, 0, 4, 1, (0.0, 1.0, 2.0, 3.0, 4.0)) for name in names)
    script, rater = np.repeat(script, CRITERIA), np.repeat(rater, CRITERIA)
    return Ratings(
        Rubric(criteria, (RubricTask("", names),)),
        tuple(f"e{n:03}" for n in range(scripts)),
        tuple(f"r{n:02}" for n in range(RATERS)),
        tuple(f"{n:03}" for n in range(scripts)),
        examinee=script,
        rater=rater,
        task=0 * script,
        criterion=np.resize(np.arange(CRITERIA), len(script)),
        time=script,
        score=np.sum(position[..., None] > THRESHOLDS, -1).ravel().astype(float),
    )
