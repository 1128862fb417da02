"""The marks leave the origins, the units and the axes of θ open. Two ways to settle them."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize

from assessment.ratings import Ratings
from benchmarks.paper.simulate import LOG_SD, THRESHOLD_MEANS, Parameters, dummy_loadings
from evenmark.arrays import Floats

_LEAST_LOADING = 0.02


def identified(draws: Parameters) -> Floats:
    """What no choice of axes, or of the raters' origin and unit, can change: (…, quantity).

    Against the average rater: consistencies, severities, thresholds, the length of each
    criterion's loadings, and every examinee's position on every criterion.
    """
    unit = np.exp(np.log(draws.consistency).mean(-1, keepdims=True))
    origin, flat = draws.severity.mean(-1, keepdims=True), (*unit.shape[:-1], -1)
    in_logits = (
        draws.severity - origin,
        draws.thresholds.reshape(flat) + origin,
        np.linalg.norm(draws.loadings, axis=-1),
        (draws.theta @ draws.loadings.mT).reshape(flat),
    )
    return np.concatenate([draws.consistency / unit, np.concatenate(in_logits, -1) * unit], -1)


def rescaled(
    given: Parameters, axes: Floats, shift: Floats, unit: float, origin: float
) -> Parameters:
    """The same chances of every mark, with θ and the raters on other scales."""
    loadings = unit * given.loadings @ np.linalg.inv(axes).T
    return Parameters(
        loadings=loadings,
        thresholds=unit * given.thresholds + (loadings @ shift)[:, None] - origin,
        consistency=given.consistency / unit,
        severity=unit * given.severity + origin,
        theta=given.theta @ axes + shift,
    )


def _log_prior(given: Parameters) -> float:
    factors = np.append(given.loadings.clip(_LEAST_LOADING), given.consistency)
    normal = (np.log(factors) / LOG_SD, given.thresholds - THRESHOLD_MEANS, *given[-2:])
    return float(-0.5 * sum(np.sum(each**2) for each in normal) - np.log(factors).sum())


def on_dummy_scale(draws: Parameters, ratings: Ratings) -> Parameters:
    """Posterior means from a fit that took the dummy items for ordinary criteria, less those items.

    Of all the scales that give the other marks the same chances, this takes the most probable one
    under the paper's priors and the dummy items' known values. The truth plays no part.
    """
    mean = Parameters._make(each.mean((0, 1), float) for each in draws)
    examinees, dimensions = mean.theta.shape
    known, criteria = dummy_loadings(dimensions), len(mean.loadings) - dimensions
    real = mean._replace(loadings=mean.loadings[:criteria], thresholds=mean.thresholds[:criteria])
    scatter = (draws.theta - mean.theta).reshape(-1, dimensions)
    doubt = examinees * scatter.T @ scatter / len(scatter)
    dummy = ratings.criterion >= criteria
    examinee, rater = ratings.examinee[dummy], ratings.rater[dummy]
    item, sign = ratings.criterion[dummy] - criteria, 2 * ratings.score[dummy] - 1

    def scale(x: Floats) -> tuple[Floats, Floats, float, float]:
        axes = x[: dimensions**2].reshape(dimensions, dimensions)
        return axes, x[dimensions**2 : -2], np.exp(x[-2]), x[-1]

    def cost(x: Floats) -> float:
        axes, _, unit, _ = scale(x)
        moved = rescaled(real, *scale(x))
        position = (moved.theta @ known.T)[examinee, item] - moved.severity[rater]
        fit = -np.logaddexp(0, -sign * moved.consistency[rater] * position).sum()
        volume = (examinees - criteria) * np.linalg.slogdet(axes)[1]
        volume += (real.loadings.size + real.thresholds.size) * np.log(unit)
        return float(0.5 * np.trace(axes.T @ doubt @ axes) - fit - _log_prior(moved) - volume)

    turn = orthogonal_procrustes(mean.loadings[criteria:], known)[0]
    return rescaled(real, *scale(minimize(cost, np.append(turn, np.zeros(dimensions + 2))).x))
