"""Moves that redraw how a position is shared among its terms, leaving the likelihood as it is.

The marks fix a sum such as ability + cell + marking − severity far more tightly than its parts.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import inlined, inner, step
from scoring.engine.kernels.draws import draw_log_stretch, fill_normal
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH, Lanes
from scoring.engine.kernels.positions import cell_effects
from scoring.engine.kernels.structures import (
    CELL,
    MARKING,
    SCRIPT,
    SEVERITY,
    SPREADS,
    Blocks,
    Prior,
    Sections,
)
from scoring.engine.kernels.vectors import multiply, sum_of_squares

_TRADES = 3


@step
def move_spreads(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Redraw each spread given its effects, as the centred form of the model would."""
    bounds = (at.severity, at.consistency, at.script, at.cell, at.marking)
    stops = (at.consistency, at.theta, at.cell, at.marking, at.end)
    for kind in range(SPREADS):
        if prior.spread_sds[kind] == 0 or (kind == CELL and prior.has_lone_scripts):
            continue
        spread, members = float(natural[at.spreads + kind]), prior.spread_members[kind]
        if kind < SCRIPT:
            squares = sum_of_squares(natural, bounds[kind], stops[kind]) / spread**2
        else:
            squares = sum_of_squares(state, bounds[kind], stops[kind])
        terms = ((spread / prior.spread_sds[kind]) ** 2, 0.0, squares, 1.0 - members, 0.0)
        factor = math.exp(draw_log_stretch(rng, terms, members))
        natural[at.spreads + kind] *= factor
        if kind >= SCRIPT:
            multiply(state, bounds[kind], stops[kind], 1 / factor)


@inlined
def _draw_shifts(precision: Lanes, pull: Lanes, noise: Lanes) -> Lanes:
    sd = 1.0 / lanes.sqrt(precision + 1e-20)
    return sd * (noise + sd * pull)


@inlined
def _loading(blocks: Blocks, at: Sections, natural: Floats, cell: int, factor: int) -> float:
    """On a dimension; the factor after the last dimension is the script's effect."""
    if factor == at.dimensions:
        return float(natural[at.spreads + SCRIPT])
    return float(natural[blocks.cell_criterion[cell] * at.width + factor])


@inlined
def _marking_sums(
    blocks: Blocks, at: Sections, prior: Prior, state: Floats, slot: int
) -> tuple[Lanes, Lanes]:
    count = total = lanes.repeat(0.0)
    for row in range(blocks.slot_rows[slot], blocks.slot_rows[slot + 1]):
        count += lanes.load(prior.is_live, at.marking + row * WIDTH)
        total += lanes.load(state, at.marking + row * WIDTH)
    return count, total


@inlined
def _shift_markings(
    blocks: Blocks, at: Sections, prior: Prior, state: Floats, slot: int, amount: Lanes
) -> None:
    for row in range(blocks.slot_rows[slot], blocks.slot_rows[slot + 1]):
        entry = at.marking + row * WIDTH
        add_to(state, entry, amount * lanes.load(prior.is_live, entry))


@inner
def _trade_factor(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    natural: Floats,
    noise: Floats,
    factor: int,
    entry: int,
    first: int,
    stop: int,
) -> None:
    """Shift the factor at `entry`, and make up for it in the cells and markings of these slots.

    The markings take the share of each loading that changes the priors least.
    """
    per_cell, per_marking = 1 / natural[at.spreads + CELL], 1 / natural[at.spreads + MARKING]
    precision, pull = lanes.repeat(1.0), 0.0 - lanes.load(state, entry)
    is_free = lanes.load(prior.is_live, entry)
    for slot in range(first, stop):
        effects, last = cell_effects(blocks, at, slot)
        if last == effects:
            return
        is_free *= 1.0 - lanes.load(blocks.slot_is_lone, slot * WIDTH)
        first_cell, cells = blocks.slot_cells[slot], (last - effects) // WIDTH
        markings, marked = _marking_sums(blocks, at, prior, state, slot)
        weights, loadings = markings * (per_marking / per_cell) ** 2 + 1e-20, lanes.repeat(0.0)
        for cell in range(cells):
            live = lanes.load(prior.is_live, effects + cell * WIDTH)
            weights += live
            loadings += live * _loading(blocks, at, natural, first_cell + cell, factor)
        share = loadings / weights
        precision += markings * share * share * per_marking**2
        pull += share * marked * per_marking
        for cell in range(cells):
            rate = (share - _loading(blocks, at, natural, first_cell + cell, factor)) * per_cell
            precision += rate * rate * lanes.load(prior.is_live, effects + cell * WIDTH)
            pull -= rate * lanes.load(state, effects + cell * WIDTH)
        # The markings need no noise, so their part of it can hold the share.
        lanes.store(noise, at.marking + blocks.slot_rows[slot] * WIDTH, share)
    amount = is_free * _draw_shifts(precision, pull, lanes.load(noise, entry))
    add_to(state, entry, amount)
    for slot in range(first, stop):
        share = lanes.load(noise, at.marking + blocks.slot_rows[slot] * WIDTH)
        for cell in range(blocks.slot_cells[slot], blocks.slot_cells[slot + 1]):
            rate = (share - _loading(blocks, at, natural, cell, factor)) * per_cell
            place = cell_effects(blocks, at, slot)[0] + (cell - blocks.slot_cells[slot]) * WIDTH
            add_to(state, place, amount * rate * lanes.load(prior.is_live, place))
        _shift_markings(blocks, at, prior, state, slot, 0.0 - amount * share * per_marking)


@inner
def _trade_cells(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    natural: Floats,
    noise: Floats,
    slot: int,
) -> None:
    """Shift all the cells of a slot's scripts against all their markings."""
    rate = natural[at.spreads + CELL] / natural[at.spreads + MARKING]
    start, stop = cell_effects(blocks, at, slot)
    if stop == start:
        return
    markings, marked = _marking_sums(blocks, at, prior, state, slot)
    precision, pull = markings * (rate * rate), marked * rate
    for entry in range(start, stop, WIDTH):
        precision += lanes.load(prior.is_live, entry)
        pull -= lanes.load(state, entry)
    amount = _draw_shifts(precision, pull, lanes.load(noise, start))
    amount *= 1.0 - lanes.load(blocks.slot_is_lone, slot * WIDTH)
    for entry in range(start, stop, WIDTH):
        add_to(state, entry, amount * lanes.load(prior.is_live, entry))
    _shift_markings(blocks, at, prior, state, slot, amount * -rate)


@step
def move_scripts(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    natural: Floats,
    noise: Floats,
) -> None:
    """Redraw each examinee's abilities and effects, given the positions of their marks."""
    fill_normal(rng, noise[: -(-at.marking // 32) * 32])
    first, slots = 0, len(blocks.slot_block)
    for slot in range(slots):
        _trade_cells(blocks, at, prior, state, natural, noise, slot)
        if at.cell > at.script:
            entry = at.script + slot * WIDTH
            _trade_factor(
                blocks, at, prior, state, natural, noise, at.dimensions, entry, slot, slot + 1
            )
        block = blocks.slot_block[slot]
        if slot + 1 == slots or blocks.slot_block[slot + 1] != block:
            for d in range(at.dimensions):
                entry = at.theta + (block * at.dimensions + d) * WIDTH
                _trade_factor(blocks, at, prior, state, natural, noise, d, entry, first, slot + 1)
            first = slot + 1


@inner
def _log_spread_density(
    prior: Prior, means: Floats, within: float, severity: float, marking: float
) -> float:
    """Of the two spreads, given each marking's effect less its rater's severity."""
    value = -0.5 * ((severity / prior.spread_sds[SEVERITY]) ** 2)
    value -= 0.5 * ((marking / prior.spread_sds[MARKING]) ** 2 + within / marking**2)
    value -= (prior.spread_members[MARKING] - prior.raters) * math.log(abs(marking))
    for entry in range(0, len(means), WIDTH):
        count, mean = lanes.load(prior.rater_markings, entry), lanes.load(means, entry)
        variance = marking**2 + count * severity**2
        terms = count * mean * mean / variance + functions.log(variance)
        value -= 0.5 * lanes.total(lanes.where(count == 0.0, 0.0, terms))
    return float(value)


@step
def move_raters(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    natural: Floats,
    noise: Floats,
) -> None:
    """Redraw the severities and the two spreads, given each marking's effect less severity."""
    raters, markings = blocks.row_raters.ravel(), state[at.marking : at.end]
    severities, counts = natural[at.severity : at.consistency], prior.rater_markings
    severity, marking = float(natural[at.spreads + SEVERITY]), float(natural[at.spreads + MARKING])
    means = np.zeros(len(counts), np.float32)
    for n in range(len(raters)):
        means[raters[n]] += markings[n]
    within = sum_of_squares(state, at.marking, at.end)
    for r in range(len(counts)):
        mean = means[r] / max(counts[r], 1)
        within -= counts[r] * mean * mean
        means[r] = marking * mean - severities[r]
    within, before = max(within, 0.0) * marking**2, marking
    if prior.spread_sds[MARKING] > 0:
        current = _log_spread_density(prior, means, within, severity, marking)
        for _ in range(_TRADES):
            angle = (
                2
                * rng.standard_normal()
                / math.sqrt(prior.spread_members[MARKING] - prior.raters + 1)
            )
            cosine, sine = math.cos(angle), math.sin(angle)
            turned = cosine * severity + sine * marking, cosine * marking - sine * severity
            proposed = _log_spread_density(prior, means, within, turned[0], turned[1])
            if proposed - current > -rng.standard_exponential():
                current, (severity, marking) = proposed, turned
    natural[at.spreads + SEVERITY], natural[at.spreads + MARKING] = severity, marking
    fill_normal(rng, noise[: -(-len(counts) // 32) * 32])
    for entry in range(0, len(counts), WIDTH):
        weight = lanes.load(counts, entry) * marking**-2
        pull = 0.0 - weight * lanes.load(means, entry)
        drawn = _draw_shifts(weight + severity**-2, pull, lanes.load(noise, entry))
        drawn *= lanes.load(prior.is_live, at.severity + entry)
        lanes.store(means, entry, drawn - lanes.load(severities, entry))
        lanes.store(severities, entry, drawn)
    for entry in range(0, len(markings), WIDTH):
        moved = lanes.gather(means, 0, len(means), raters, entry) * lanes.load(
            prior.is_live, at.marking + entry
        )
        lanes.store(markings, entry, (before * lanes.load(markings, entry) + moved) * (1 / marking))
