"""Moves that redraw how a position is shared among its terms, leaving the likelihood as it is.

The marks fix a sum such as ability + cell + marking − severity far more tightly than its parts.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined, inner, step
from scoring.engine.kernels.draws import draw_log_stretch, draw_shifts, fill_normal
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH, Lanes
from scoring.engine.kernels.positions import cell_effects, row_halos, section
from scoring.engine.kernels.structures import (
    CELL,
    MARKING,
    SCRIPT,
    SPREADS,
    Blocks,
    Prior,
    Sections,
    Workspace,
)
from scoring.engine.kernels.vectors import multiply, sum_of_squares


@step
def move_spreads(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Redraw each spread given its effects, as the centred form of the model would."""
    for kind in range(SPREADS):
        if prior.spread_sds[kind] == 0 or (kind == CELL and prior.has_lone_scripts):
            continue
        spread, members = float(natural[at.spreads + kind]), prior.spread_members[kind]
        start, stop = section(at, kind)
        if kind < SCRIPT:
            squares = sum_of_squares(natural, start, stop) / spread**2
        else:
            squares = sum_of_squares(state, start, stop)
        terms = ((spread / prior.spread_sds[kind]) ** 2, 0.0, squares, 1.0 - members, 0.0)
        factor = math.exp(draw_log_stretch(rng, terms, members))
        natural[at.spreads + kind] *= factor
        if kind >= SCRIPT:
            multiply(state, start, stop, 1 / factor)


@inlined
def _loading(blocks: Blocks, at: Sections, natural: Floats, cell: int, factor: int) -> float:
    """On a dimension; the factor after the last dimension is the script's effect."""
    if factor == at.dimensions:
        return float(natural[at.spreads + SCRIPT])
    return float(natural[blocks.cell_criterion[cell] * at.width + factor])


@inlined
def _marking_rates(blocks: Blocks, at: Sections, prior: Prior, work: Workspace, row: int) -> Lanes:
    """How far a row's entries must move to move their effects by one."""
    spread = work.natural[at.spreads + MARKING] * row_halos(blocks, at, work, row)
    return lanes.load(prior.is_live, at.marking + row * WIDTH) / spread


@inlined
def _marking_terms(
    blocks: Blocks, at: Sections, prior: Prior, state: Floats, work: Workspace, slot: int
) -> tuple[Lanes, Lanes]:
    """The prior's precision and pull for a fall in all a slot's marking effects."""
    precision = pull = lanes.repeat(0.0)
    for row in range(blocks.slot_rows[slot], blocks.slot_rows[slot + 1]):
        rate = _marking_rates(blocks, at, prior, work, row)
        precision += rate * rate
        pull += rate * lanes.load(state, at.marking + row * WIDTH)
    return precision, pull


@inlined
def _lower_markings(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    slot: int,
    fall: Lanes,
) -> None:
    for row in range(blocks.slot_rows[slot], blocks.slot_rows[slot + 1]):
        rate = _marking_rates(blocks, at, prior, work, row)
        add_to(state, at.marking + row * WIDTH, 0.0 - fall * rate)


@inner
def _trade_factor(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    noise: Floats,
    factor: int,
    entry: int,
    first: int,
    stop: int,
) -> None:
    """Shift the factor at `entry`, and make up for it in the cells and markings of these slots.

    The markings take the share of each loading that changes the priors least.
    """
    natural = work.natural
    per_cell = 1 / natural[at.spreads + CELL]
    precision, pull = lanes.repeat(1.0), 0.0 - lanes.load(state, entry)
    is_free = lanes.load(prior.is_live, entry)
    for slot in range(first, stop):
        effects, last = cell_effects(blocks, at, slot)
        if last == effects:
            return
        is_free *= 1.0 - lanes.load(blocks.slot_is_lone, slot * WIDTH)
        first_cell, cells = blocks.slot_cells[slot], (last - effects) // WIDTH
        markings, marked = _marking_terms(blocks, at, prior, state, work, slot)
        weights, loadings = markings * per_cell**-2 + 1e-20, lanes.repeat(0.0)
        for cell in range(cells):
            live = lanes.load(prior.is_live, effects + cell * WIDTH)
            weights += live
            loadings += live * _loading(blocks, at, natural, first_cell + cell, factor)
        share = loadings / weights
        precision += markings * share * share
        pull += share * marked
        for cell in range(cells):
            rate = (share - _loading(blocks, at, natural, first_cell + cell, factor)) * per_cell
            precision += rate * rate * lanes.load(prior.is_live, effects + cell * WIDTH)
            pull -= rate * lanes.load(state, effects + cell * WIDTH)
        # The markings need no noise, so their part of it can hold the share.
        lanes.store(noise, at.marking + blocks.slot_rows[slot] * WIDTH, share)
    amount = is_free * draw_shifts(precision, pull, lanes.load(noise, entry))
    add_to(state, entry, amount)
    for slot in range(first, stop):
        share = lanes.load(noise, at.marking + blocks.slot_rows[slot] * WIDTH)
        for cell in range(blocks.slot_cells[slot], blocks.slot_cells[slot + 1]):
            rate = (share - _loading(blocks, at, natural, cell, factor)) * per_cell
            place = cell_effects(blocks, at, slot)[0] + (cell - blocks.slot_cells[slot]) * WIDTH
            add_to(state, place, amount * rate * lanes.load(prior.is_live, place))
        _lower_markings(blocks, at, prior, state, work, slot, amount * share)


@inner
def _trade_cells(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    noise: Floats,
    slot: int,
) -> None:
    """Shift all the cells of a slot's scripts against all their markings."""
    rate = work.natural[at.spreads + CELL]
    start, stop = cell_effects(blocks, at, slot)
    if stop == start:
        return
    markings, marked = _marking_terms(blocks, at, prior, state, work, slot)
    precision, pull = markings * (rate * rate), marked * rate
    for entry in range(start, stop, WIDTH):
        precision += lanes.load(prior.is_live, entry)
        pull -= lanes.load(state, entry)
    amount = draw_shifts(precision, pull, lanes.load(noise, start))
    amount *= 1.0 - lanes.load(blocks.slot_is_lone, slot * WIDTH)
    for entry in range(start, stop, WIDTH):
        add_to(state, entry, amount * lanes.load(prior.is_live, entry))
    _lower_markings(blocks, at, prior, state, work, slot, amount * rate)


@step
def move_scripts(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    noise: Floats,
) -> None:
    """Redraw each examinee's abilities and effects, given the positions of their marks."""
    fill_normal(rng, noise[: -(-at.marking // 32) * 32])
    first, slots = 0, len(blocks.slot_block)
    for slot in range(slots):
        _trade_cells(blocks, at, prior, state, work, noise, slot)
        if at.cell > at.script:
            entry = at.script + slot * WIDTH
            _trade_factor(
                blocks, at, prior, state, work, noise, at.dimensions, entry, slot, slot + 1
            )
        block = blocks.slot_block[slot]
        if slot + 1 == slots or blocks.slot_block[slot + 1] != block:
            for d in range(at.dimensions):
                entry = at.theta + (block * at.dimensions + d) * WIDTH
                _trade_factor(blocks, at, prior, state, work, noise, d, entry, first, slot + 1)
            first = slot + 1
