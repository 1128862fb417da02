"""Redraw the raters, given each marking's effect less its rater's severity.

That difference is all that the likelihood sees of the two.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import any_int, inner, step
from scoring.engine.kernels.draws import draw_log_stretch, draw_shifts, fill_normal
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.scale_moves import shift
from scoring.engine.kernels.structures import (
    HALO,
    MARKING,
    SEVERITY,
    Blocks,
    Prior,
    Sections,
    Workspace,
)
from scoring.engine.kernels.vectors import sum_of

_TRADES = 3
_FEWEST_FOR_HALO = 4
"""With fewer markings than this, the trajectories move a rater's halo well enough."""


@inner
def _log_spread_density(
    prior: Prior, halos: Floats, means: Floats, within: float, severity: float, marking: float
) -> float:
    """Of the two spreads, with the severities integrated out."""
    value = -0.5 * ((severity / prior.spread_sds[SEVERITY]) ** 2)
    value -= 0.5 * ((marking / prior.spread_sds[MARKING]) ** 2 + within / marking**2)
    value -= (prior.spread_members[MARKING] - prior.raters) * math.log(abs(marking))
    for entry in range(0, len(means), WIDTH):
        count, mean = lanes.load(prior.rater_markings, entry), lanes.load(means, entry)
        spread = marking * lanes.load(halos, entry)
        variance = spread * spread + count * severity**2
        terms = count * mean * mean / variance + functions.log(variance)
        value -= 0.5 * lanes.total(lanes.where(count == 0.0, 0.0, terms))
    return float(value)


@step
def _trade_spreads(
    rng: np.random.Generator,
    at: Sections,
    prior: Prior,
    natural: Floats,
    halos: Floats,
    means: Floats,
    within: float,
) -> None:
    """Turn the two spreads about the origin: raters of few markings fix only their joint size."""
    severity, marking = float(natural[at.spreads + SEVERITY]), float(natural[at.spreads + MARKING])
    current = _log_spread_density(prior, halos, means, within, severity, marking)
    width = 2 / math.sqrt(prior.spread_members[MARKING] - prior.raters + 1)
    for _ in range(_TRADES):
        angle = width * rng.standard_normal()
        cosine, sine = math.cos(angle), math.sin(angle)
        turned = cosine * severity + sine * marking, cosine * marking - sine * severity
        proposed = _log_spread_density(prior, halos, means, within, turned[0], turned[1])
        if proposed - current > -rng.standard_exponential():
            current, (severity, marking) = proposed, turned
    natural[at.spreads + SEVERITY], natural[at.spreads + MARKING] = severity, marking


@step
def _redraw_halos(
    rng: np.random.Generator,
    at: Sections,
    prior: Prior,
    natural: Floats,
    squares: Floats,
    kept: Floats,
) -> None:
    """Given the sums of squares of each rater's entries, which `kept` is to multiply."""
    precision = float(natural[at.spreads + HALO]) ** -2
    for r in range(len(squares)):
        count = prior.rater_markings[r]
        if count >= _FEWEST_FOR_HALO:
            t = 2 * rng.standard_normal() / math.sqrt(2 * count + precision)
            factor = math.exp(-t)
            loss = count * t + 0.5 * squares[r] * (factor * factor - 1)
            if loss + precision * t * (natural[at.halo + r] + t / 2) < rng.standard_exponential():
                natural[at.halo + r] += t
                kept[r] = factor
    # Only the priors tell the spread of the marking effects from the size of all the halos.
    grown = float(natural[at.spreads + MARKING] / prior.spread_sds[MARKING]) ** 2
    pull = precision * sum_of(natural, at.halo, at.reach, any_int(WIDTH))
    t = draw_log_stretch(rng, (grown, 0.0, 0.0, pull + 1, precision * prior.raters), prior.raters)
    natural[at.spreads + MARKING] *= math.exp(t)
    shift(natural, prior, at.halo, at.reach, any_int(WIDTH), -t)


@step
def move_raters(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    noise: Floats,
) -> None:
    """Redraw the two spreads, the severities and the halos. Leaves `work.factors` stale."""
    natural, counts, size = work.natural, prior.rater_markings, len(prior.rater_markings)
    severities, halos = natural[at.severity : at.consistency], np.empty(size, np.float32)
    for entry in range(0, size, WIDTH):
        lanes.store(halos, entry, functions.exp(lanes.load(natural, at.halo + entry)))
    means, squares = np.zeros(size, np.float32), np.zeros(size, np.float32)
    raters, alike, room = blocks.row_raters, blocks.row_has_one_rater, work.row_gradients
    for row in range(len(raters)):
        entries = lanes.load(state, at.marking + row * WIDTH)
        functions.scatter(means, 0, raters, alike, row, entries, room)
        functions.scatter(squares, 0, raters, alike, row, entries * entries, room)
    before, within = float(natural[at.spreads + MARKING]), 0.0
    differences = np.empty(size, np.float32)
    for r in range(size):
        means[r] /= max(counts[r], 1)
        squares[r] = max(squares[r] - counts[r] * means[r] ** 2, 0)
        within += squares[r] * before**2
        differences[r] = before * halos[r] * means[r] - severities[r]
    if prior.spread_sds[MARKING] > 0:
        _trade_spreads(rng, at, prior, natural, halos, differences, within)

    severity, marking = float(natural[at.spreads + SEVERITY]), float(natural[at.spreads + MARKING])
    fill_normal(rng, noise[: -(-size // 32) * 32])
    centres, stretch = np.empty(size, np.float32), before / marking
    for entry in range(0, size, WIDTH):
        rate, count = 1.0 / (marking * lanes.load(halos, entry)), lanes.load(counts, entry)
        weight, difference = count * rate * rate, lanes.load(differences, entry)
        drawn = draw_shifts(
            weight + severity**-2, 0.0 - weight * difference, lanes.load(noise, entry)
        )
        drawn *= lanes.load(prior.is_live, at.severity + entry)
        centre = (difference + drawn) * rate
        lanes.store(severities, entry, drawn)
        lanes.store(centres, entry, centre)
        lanes.store(
            squares, entry, stretch**2 * lanes.load(squares, entry) + count * centre * centre
        )
    kept = np.ones(size, np.float32)
    if prior.spread_sds[HALO] > 0:
        _redraw_halos(rng, at, prior, natural, squares, kept)
    for r in range(size):
        centres[r] -= stretch * means[r]
    for start in range(0, raters.size, WIDTH):
        entry = at.marking + start
        moved = stretch * lanes.load(state, entry) + lanes.gather(centres, 0, size, raters, start)
        moved *= lanes.gather(kept, 0, size, raters, start) * lanes.load(prior.is_live, entry)
        lanes.store(state, entry, moved)
