"""The posterior over the unconstrained state: transforms and priors around the likelihood.

Loadings and the gaps between thresholds are softplus functions of the state. A spread may take
either sign, which leaves the sampler no boundary at zero. A rater's or a cohort's parameter is its
entry times spread / √(1 + information · spread²): with few marks that is the non-centred form,
with many the centred form, and each is the better of the two there.
"""

import math

from evenmark.arrays import Floats
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import inlined, inner, kernel
from scoring.engine.kernels.lanes import WIDTH, Lanes
from scoring.engine.kernels.likelihood import log_likelihood
from scoring.engine.kernels.positions import section
from scoring.engine.kernels.structures import (
    SCRIPT,
    SPREADS,
    Blocks,
    Prior,
    Sections,
    Workspace,
)

_KNEE = 0.5
"""Below about this size a positive parameter moves on a log scale, and above it linearly."""


@inlined
def _rater_shrinkage(at: Sections, prior: Prior, spread: float, entry: int) -> Lanes:
    information = lanes.load(prior.information, entry - at.severity)
    return 1.0 / (1.0 + information * (spread * spread))


@inner
def to_natural(at: Sections, prior: Prior, state: Floats, work: Workspace) -> None:
    """Fill `work.natural` and `work.factors` from the state."""
    natural = work.natural
    for entry in range(0, at.tasks, WIDTH):
        free = lanes.load(state, entry) * (1 / _KNEE)
        positive = _KNEE * functions.softplus(free)
        lanes.store(natural, entry, positive)
        lanes.store(work.derivatives, entry, functions.logistic(free))
        lanes.store(work.logarithms, entry, functions.log(positive))
    for j in range(len(prior.threshold_counts)):
        first = j * at.width + at.dimensions
        anchor = first + prior.threshold_anchors[j]
        natural[anchor] = state[anchor]
        for entry in range(anchor + 1, first + prior.threshold_counts[j]):
            natural[entry] += natural[entry - 1]
        for entry in range(anchor - 1, first - 1, -1):
            natural[entry] = natural[entry + 1] - natural[entry]
        for k in range(prior.threshold_counts[j]):
            work.ceilings[j, k] = work.floors[j, k + 1] = natural[first + k]
    for entry in range(at.tasks, at.severity):
        natural[entry] = state[entry]
    for kind in range(SCRIPT):
        spread = state[at.spreads + kind]
        start, stop = section(at, kind)
        for entry in range(start, stop, WIDTH):
            scale = spread * lanes.sqrt(_rater_shrinkage(at, prior, spread, entry))
            lanes.store(natural, entry, scale * lanes.load(state, entry))
    for entry in range(at.consistency, at.cohort, WIDTH):
        logarithm = functions.clip(lanes.load(natural, entry), -20.0, 20.0)
        lanes.store(work.factors, entry - at.consistency, functions.exp(logarithm))
    raters = at.halo - at.consistency
    for entry in range(0, at.cohort - at.reach, WIDTH):
        reach = lanes.load(work.factors, at.reach - at.consistency + entry)
        lanes.store(work.factors, entry, lanes.load(work.factors, entry) * reach)
        if at.reach > at.halo:
            lanes.store(
                work.factors, raters + entry, lanes.load(work.factors, raters + entry) / reach
            )


@inlined
def _unconstrained(positive: float) -> float:
    positive = max(positive, 1e-7)
    return positive + _KNEE * math.log(-math.expm1(-positive / _KNEE))


@kernel
def to_state(at: Sections, prior: Prior, natural: Floats, state: Floats) -> None:
    """The inverse of `to_natural`."""
    for j in range(len(prior.threshold_counts)):
        first = j * at.width + at.dimensions
        anchor = first + prior.threshold_anchors[j]
        for entry in range(j * at.width, first):
            state[entry] = _unconstrained(natural[entry])
        for entry in range(first, anchor):
            state[entry] = _unconstrained(natural[entry + 1] - natural[entry])
        state[anchor] = natural[anchor]
        for entry in range(anchor + 1, first + prior.threshold_counts[j]):
            state[entry] = _unconstrained(natural[entry] - natural[entry - 1])
    for entry in range(at.tasks, at.severity):
        state[entry] = natural[entry]
    for kind in range(SCRIPT):
        spread = natural[at.spreads + kind]
        start, stop = section(at, kind)
        for entry in range(start, stop if spread != 0 else start, WIDTH):
            scale = spread * lanes.sqrt(_rater_shrinkage(at, prior, spread, entry))
            lanes.store(state, entry, lanes.load(natural, entry) / scale)


@inlined
def loading_centre(prior: Prior, log_sum: float, count: int) -> float:
    """The mean of the log loadings' centre, given their sum. The centre is integrated out."""
    variance = prior.loading_centre_sd**2
    return log_sum * variance / (prior.loading_sd**2 + count * variance)


@inner
def _criterion_terms(
    at: Sections, prior: Prior, state: Floats, gradient: Floats, work: Workspace, with_value: bool
) -> float:
    natural, criteria = work.natural, len(prior.threshold_counts)
    log_sum = 0.0
    for j in range(criteria):
        for d in range(at.dimensions):
            log_sum += work.logarithms[j * at.width + d]
    centre = loading_centre(prior, log_sum, criteria * at.dimensions)
    loading_precision, threshold_precision = prior.loading_sd**-2, prior.threshold_sd**-2
    value = 0.0
    for j in range(criteria):
        first = j * at.width + at.dimensions
        anchor, stop = first + prior.threshold_anchors[j], first + prior.threshold_counts[j]
        for entry in range(j * at.width, first):
            logarithm = work.logarithms[entry]
            pull = (logarithm - centre) * loading_precision
            value -= 0.5 * pull * logarithm + logarithm
            gradient[entry] -= (pull + 1) / natural[entry]
        for entry in range(first, stop):
            offset = natural[entry] - prior.threshold_means[j, entry - first]
            value -= 0.5 * threshold_precision * offset * offset
            gradient[entry] -= threshold_precision * offset
        # A gap carries along every threshold beyond it.
        for entry in range(stop - 1, anchor, -1):
            gradient[entry - 1] += gradient[entry]
        for entry in range(first, anchor):
            gradient[entry + 1] += gradient[entry]
            gradient[entry] = -gradient[entry]
        for entry in range(j * at.width, stop):
            if entry != anchor:
                derivative = work.derivatives[entry]
                gradient[entry] = gradient[entry] * derivative + (1 - derivative) * (1 / _KNEE)
                if with_value:
                    value += math.log(derivative)
    return value


@inner
def _rater_terms(
    at: Sections, prior: Prior, state: Floats, gradient: Floats, with_value: bool
) -> float:
    value = 0.0
    for kind in range(SCRIPT):
        spread, by_spread = state[at.spreads + kind], lanes.repeat(0.0)
        start, stop = section(at, kind)
        for entry in range(start, stop, WIDTH):
            information = lanes.load(prior.information, entry - at.severity)
            shrinkage = _rater_shrinkage(at, prior, spread, entry)
            root, free = lanes.sqrt(shrinkage), lanes.load(state, entry)
            pull, square = lanes.load(gradient, entry) * root, free * free * shrinkage
            lanes.store(gradient, entry, pull * spread - free * shrinkage)
            by_spread += shrinkage * (pull * free + information * spread * (square - 1.0))
            if with_value:
                value += 0.5 * lanes.total(functions.log(shrinkage) - square)
        gradient[at.spreads + kind] = lanes.total(by_spread)
    return value


@kernel
def log_posterior(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    with_value: bool,
) -> float:
    """Fill in the gradient. The log density, up to a constant, is right only `with_value`."""
    to_natural(at, prior, state, work)
    value = log_likelihood(blocks, at, prior, state, gradient, work, with_value)
    value += _criterion_terms(at, prior, state, gradient, work, with_value)
    value += _rater_terms(at, prior, state, gradient, with_value)
    for entry in range(at.tasks, at.spreads + SPREADS):
        sd = prior.task_sd if entry < at.spreads else prior.spread_sds[entry - at.spreads]
        if sd > 0:
            value -= 0.5 * (state[entry] / sd) ** 2
            gradient[entry] -= state[entry] / (sd * sd)
    return value
