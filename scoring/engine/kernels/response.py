"""The graded response model for one mark: the one place where its probabilities are written.

A rater gives level k or more with chance logistic(slope · (position − threshold k / reach)).
"""

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined
from scoring.engine.kernels.functions import exp, log, logistic
from scoring.engine.kernels.lanes import Lanes
from scoring.engine.kernels.structures import Curves, Terms

UNBOUNDED = 1e3
"""Stands for the infinite thresholds below the lowest level and above the highest."""
_LINEAR_BEYOND = 25.0
_LOGISTIC_VARIANCE = 1.702**2
"""The variance of the normal distribution whose curve lies closest to the logistic."""


@inlined
def level_terms(u: Lanes, v: Lanes, with_value: bool) -> tuple[Lanes, Lanes, Lanes]:
    """log(logistic(u) − logistic(v)), for u > v, and its derivatives by u and by v.

    The value is left at zero unless it is asked for.
    """
    # So far out the logarithm is a straight line: come back along it, so that nothing overflows.
    above = lanes.maximum(v - _LINEAR_BEYOND, 0.0)
    below = lanes.minimum(u + _LINEAR_BEYOND, 0.0)
    excess = above + below
    odds_under = exp(lanes.maximum(excess - u, -40.0))
    odds_over = exp(lanes.maximum(v - excess, -40.0))
    both = odds_under * odds_over
    width = lanes.maximum(1.0 - both, 1e-7)
    under, over = 1.0 + odds_under, 1.0 + odds_over
    product = under * over
    inverse = 1.0 / (product * width)
    squeeze = both * product * inverse
    chance = width * inverse
    value = log(width * chance) - above + below if with_value else lanes.repeat(0.0)
    return value, odds_under * over * chance + squeeze, 0.0 - odds_over * under * chance - squeeze


@inlined
def blurred(slope: Lanes, variance: Lanes) -> Lanes:
    """The slope of the curve that results when the position has normal noise of this variance."""
    return slope / lanes.sqrt(
        lanes.repeat(1.0) + slope * slope * variance * (1 / _LOGISTIC_VARIANCE)
    )


@inlined
def noise_share(blurred_slope: Lanes, variance: Lanes) -> Lanes:
    """The noise's share of all the variance behind a blurred curve."""
    return blurred_slope * blurred_slope * variance * (1 / _LOGISTIC_VARIANCE)


@inlined
def chance_above(position: Lanes, slope: Lanes, narrowness: Lanes, threshold: float) -> Lanes:
    return logistic(slope * (position - narrowness * threshold))


@inlined
def mark_moments(
    position: Lanes, slope: Lanes, reach: Lanes, thresholds: Floats, values: Floats
) -> tuple[Lanes, Lanes]:
    """The mean and variance of a mark whose levels are worth `values`."""
    mean = square = lanes.repeat(0.0)
    narrowness = 1.0 / reach
    for k in range(len(values) - 1):
        chance = chance_above(position, slope, narrowness, thresholds[k])
        lower, upper = values[k] - values[0], values[k + 1] - values[0]
        mean += chance * (upper - lower)
        square += chance * (upper * upper - lower * lower)
    return mean + values[0], square - mean * mean


@inlined
def handicap(curves: Curves, terms: Terms, n: int) -> float:
    """What the rater's severity and the task's difficulty take from a term's position."""
    return float(terms.severity[n] + curves.task_difficulties[terms.task[n]] / terms.reach[n])


@inlined
def expected_mark(
    curves: Curves, j: int, position: Lanes, consistency: Lanes, reach: Lanes, noise: Lanes
) -> tuple[Lanes, Lanes]:
    """A mark's mean and variance on criterion j, where the position has this much more variance."""
    slope = blurred(lanes.repeat(consistency * curves.discriminations[j]), noise)
    values = curves.level_values[j, : curves.level_counts[j]]
    return mark_moments(
        lanes.repeat(position), slope, lanes.repeat(reach), curves.thresholds[j], values
    )
