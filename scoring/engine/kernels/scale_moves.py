"""Moves of origin and unit that leave the likelihood as it is, and so need no pass over the marks.

Only the priors hold these directions, so they are far wider than the steps that the marks allow.
Each move draws from the posterior along its direction. They work on the natural parameters.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import any_bool, any_int, inner, step
from scoring.engine.kernels.draws import draw_log_stretch, draw_shift
from scoring.engine.kernels.functions import add_to, exp
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.posterior import loading_centre
from scoring.engine.kernels.structures import (
    COHORT,
    CONSISTENCY,
    LOG_KINDS,
    MARKING,
    REACH,
    SCRIPT,
    SEVERITY,
    SPREADS,
    Prior,
    Sections,
)
from scoring.engine.kernels.vectors import multiply, sum_of, sum_of_squares


@inner
def shift(array: Floats, prior: Prior, start: int, stop: int, stride: int, amount: float) -> None:
    for entry in range(start, stop, stride):
        add_to(array, entry, amount * lanes.load(prior.is_live, entry))


@inner
def threshold_terms(at: Sections, prior: Prior, natural: Floats, j: int) -> tuple[float, float]:
    """The prior's precision and pull for a shift of all a criterion's thresholds."""
    pull = 0.0
    for k in range(prior.threshold_counts[j]):
        pull += prior.threshold_means[j, k] - natural[j * at.width + at.dimensions + k]
    return prior.threshold_counts[j] / prior.threshold_sd**2, pull / prior.threshold_sd**2


@inner
def shift_thresholds(at: Sections, prior: Prior, natural: Floats, j: int, amount: float) -> None:
    for k in range(prior.threshold_counts[j]):
        natural[j * at.width + at.dimensions + k] += amount


@step
def _trade_with_thresholds(
    rng: np.random.Generator,
    at: Sections,
    prior: Prior,
    natural: Floats,
    precision: float,
    pull: float,
    dimension: int,
) -> float:
    """Shift the thresholds along with a dimension, or against a difficulty if that is −1."""
    rates = np.full(len(prior.threshold_counts), -1.0)
    for j in range(len(rates)):
        if dimension >= 0:
            rates[j] = 1.0 if prior.loading_is_slope else natural[j * at.width + dimension]
        own_precision, own_pull = threshold_terms(at, prior, natural, j)
        precision += own_precision * rates[j] ** 2
        pull += own_pull * rates[j]
    amount = draw_shift(rng, precision, pull)
    for j in range(len(rates)):
        shift_thresholds(at, prior, natural, j, amount * rates[j])
    return amount


@step
def _trade_cohorts(rng: np.random.Generator, at: Sections, prior: Prior, natural: Floats) -> None:
    """Shift the cohorts against the thresholds. Severities take up what their reaches add."""
    variance = float(natural[at.spreads + COHORT]) ** 2
    precision = prior.spread_members[COHORT] / variance
    pull = -sum_of(natural, at.cohort, at.theta, any_int(WIDTH)) / variance
    for entry in range(0, at.cohort - at.reach, WIDTH):
        rates = 1.0 - exp(lanes.load(natural, at.reach + entry))
        own = float(natural[at.spreads + SEVERITY]) ** -2
        precision += own * lanes.total(rates * rates)
        pull -= own * lanes.total(rates * lanes.load(natural, at.severity + entry))
    amount = _trade_with_thresholds(rng, at, prior, natural, precision, pull, any_int(-1))
    shift(natural, prior, at.cohort, at.theta, any_int(WIDTH), amount)
    for entry in range(0, at.cohort - at.reach, WIDTH):
        rates = 1.0 - exp(lanes.load(natural, at.reach + entry))
        add_to(natural, at.severity + entry, amount * rates)


@step
def move_origins(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Shift the thresholds against each dimension, and against raters, cohorts and tasks."""
    stride = at.dimensions * WIDTH
    # No one shift of the thresholds makes up for abilities that raters see with different reaches.
    for d in range(at.dimensions if at.cohort == at.reach else 0):
        start = at.theta + d * WIDTH
        pull = -sum_of(state, start, at.script, stride)
        amount = _trade_with_thresholds(rng, at, prior, natural, float(prior.examinees), pull, d)
        shift(state, prior, start, at.script, stride, amount)
    everything = any_int(-1)
    variance = float(natural[at.spreads + SEVERITY]) ** 2
    if variance > 0:
        pull = -sum_of(natural, at.severity, at.consistency, any_int(WIDTH)) / variance
        amount = _trade_with_thresholds(
            rng, at, prior, natural, prior.raters / variance, pull, everything
        )
        shift(natural, prior, at.severity, at.consistency, any_int(WIDTH), amount)
    if at.theta > at.cohort:
        _trade_cohorts(rng, at, prior, natural)
    if prior.tasks > 1:
        tasks, variance = natural[at.tasks : at.spreads], prior.task_sd**2
        amount = _trade_with_thresholds(
            rng, at, prior, natural, prior.tasks / variance, -tasks.sum() / variance, everything
        )
        for t in range(prior.tasks):
            tasks[t] += amount


@inner
def loading_terms(
    at: Sections, prior: Prior, natural: Floats, first: int, stop: int
) -> tuple[float, float]:
    """The prior's precision and pull for a shift of the log loadings of these dimensions."""
    criteria = len(prior.threshold_counts)
    log_sum = own_sum = 0.0
    for j in range(criteria):
        for d in range(at.dimensions):
            logarithm = math.log(natural[j * at.width + d])
            log_sum += logarithm
            own_sum += logarithm if first <= d < stop else 0.0
    own, count = criteria * (stop - first), criteria * at.dimensions
    precision = own * (1 - loading_centre(prior, float(own), count))
    pull = own * loading_centre(prior, log_sum, count) - own_sum
    return precision / prior.loading_sd**2, pull / prior.loading_sd**2


@inner
def multiply_loadings(
    at: Sections, prior: Prior, natural: Floats, first: int, stop: int, factor: float
) -> None:
    for j in range(len(prior.threshold_counts)):
        for d in range(first, stop):
            natural[j * at.width + d] *= factor


@inner
def _is_stretched(prior: Prior, kind: int, with_quality: bool) -> bool:
    is_meant = kind not in LOG_KINDS if with_quality else kind in (SEVERITY, MARKING)
    return bool(is_meant and prior.spread_sds[kind] > 0)


@inner
def _difficulty_terms(
    at: Sections, prior: Prior, natural: Floats, with_quality: bool
) -> tuple[float, float, int]:
    """The priors' terms in e²ᵗ and eᵗ, and the Jacobian's, for `_stretch_difficulties`."""
    grown = crossed = 0.0
    members = 0
    for j in range(len(prior.threshold_counts)):
        for k in range(prior.threshold_counts[j]):
            threshold = natural[j * at.width + at.dimensions + k]
            grown += (threshold / prior.threshold_sd) ** 2
            crossed += threshold * prior.threshold_means[j, k] / prior.threshold_sd**2
            members += 1
    if prior.tasks > 1:
        for entry in range(at.tasks, at.spreads):
            grown += (natural[entry] / prior.task_sd) ** 2
            members += 1
    for kind in range(SPREADS):
        if _is_stretched(prior, kind, with_quality):
            grown += (natural[at.spreads + kind] / prior.spread_sds[kind]) ** 2
            members += 1
    spread = natural[at.spreads + SEVERITY]
    if spread != 0 and prior.spread_sds[SEVERITY] == 0:
        grown += sum_of_squares(natural, at.severity, at.consistency) / spread**2
        members += prior.raters
    return grown, crossed, members


@inner
def _stretch_difficulties(
    at: Sections, prior: Prior, natural: Floats, factor: float, with_quality: bool
) -> None:
    """Multiply the thresholds, tasks, severities and halos, and if asked the work's effects."""
    for j in range(len(prior.threshold_counts)):
        for k in range(prior.threshold_counts[j]):
            natural[j * at.width + at.dimensions + k] *= factor
    for entry in range(at.tasks, at.spreads):
        natural[entry] *= factor
    for kind in range(SPREADS):
        if _is_stretched(prior, kind, with_quality):
            natural[at.spreads + kind] *= factor
    multiply(natural, at.severity, at.consistency, factor)
    multiply(natural, at.cohort, at.theta, factor if with_quality else 1.0)


@step
def move_rater_unit(rng: np.random.Generator, at: Sections, prior: Prior, natural: Floats) -> None:
    """Divide every consistency by one factor, and multiply by it whatever they multiply."""
    variance = float(natural[at.spreads + CONSISTENCY]) ** 2
    if variance == 0 or not prior.loadings_are_free:
        return
    for kind in range(SCRIPT, SPREADS):
        if prior.spread_sds[kind] == 0 and natural[at.spreads + kind] != 0:
            return
    first = any_int(0)
    precision, pull = loading_terms(at, prior, natural, first, at.dimensions)
    precision += prior.raters / variance
    pull += sum_of(natural, at.consistency, at.halo, any_int(WIDTH)) / variance
    if prior.loading_is_slope:
        t = draw_shift(rng, precision, pull)
    else:
        grown, crossed, members = _difficulty_terms(at, prior, natural, any_bool(True))
        t = draw_log_stretch(rng, (grown, crossed, 0.0, pull + members, precision), members)
        _stretch_difficulties(at, prior, natural, math.exp(t), any_bool(True))
    multiply_loadings(at, prior, natural, first, at.dimensions, math.exp(t))
    shift(natural, prior, at.consistency, at.halo, any_int(WIDTH), -t)


@step
def move_reach_unit(rng: np.random.Generator, at: Sections, prior: Prior, natural: Floats) -> None:
    """As `move_rater_unit`, but the reaches take the factor in place of the work's quality."""
    if prior.spread_sds[MARKING] == 0 and natural[at.spreads + MARKING] != 0:
        return
    of_reach = float(natural[at.spreads + REACH]) ** -2
    of_consistency = float(natural[at.spreads + CONSISTENCY]) ** -2
    pull = of_consistency * sum_of(natural, at.consistency, at.halo, any_int(WIDTH))
    pull -= of_reach * sum_of(natural, at.reach, at.cohort, any_int(WIDTH))
    grown, crossed, members = _difficulty_terms(at, prior, natural, any_bool(False))
    terms = (grown, crossed, 0.0, pull + members, (of_reach + of_consistency) * prior.raters)
    t = draw_log_stretch(rng, terms, members)
    _stretch_difficulties(at, prior, natural, math.exp(t), any_bool(False))
    shift(natural, prior, at.reach, at.cohort, any_int(WIDTH), t)
    shift(natural, prior, at.consistency, at.halo, any_int(WIDTH), -t)


@step
def move_ability_units(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Multiply each dimension by a factor, and divide its loadings by it."""
    for d in range(at.dimensions):
        squares = lanes.repeat(0.0)
        for entry in range(at.theta + d * WIDTH, at.script, at.dimensions * WIDTH):
            squares += lanes.load(state, entry) * lanes.load(state, entry)
        grown, crossed, members = 0.0, 0.0, 0
        if prior.loading_is_slope:
            grown, crossed, members = _difficulty_terms(at, prior, natural, any_bool(True))
        grown, members = grown + lanes.total(squares), members + prior.examinees
        precision, pull = loading_terms(at, prior, natural, d, d + 1)
        factor = math.exp(
            draw_log_stretch(rng, (grown, crossed, 0.0, members - pull, precision), members)
        )
        for entry in range(at.theta + d * WIDTH, at.script, at.dimensions * WIDTH):
            lanes.store(state, entry, lanes.load(state, entry) * factor)
        multiply_loadings(at, prior, natural, d, d + 1, 1 / factor)
        if prior.loading_is_slope:
            _stretch_difficulties(at, prior, natural, factor, any_bool(True))
