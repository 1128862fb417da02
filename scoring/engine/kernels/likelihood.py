"""The log density of the marks and of everything that belongs to one examinee, with its gradient.

Each tile takes three short loops, which the processor overlaps better than one long one: place
the marks, weigh them, and hand the pulls back to the terms that placed them.
"""

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined, inner
from scoring.engine.kernels.functions import add_to, scatter
from scoring.engine.kernels.lanes import WIDTH, Lanes, load, read, repeat, store
from scoring.engine.kernels.positions import cell_effects, place_marks, row_halos, row_narrowness
from scoring.engine.kernels.response import level_terms
from scoring.engine.kernels.structures import (
    CELL,
    MARKING,
    SCRIPT,
    Blocks,
    Prior,
    Sections,
    Workspace,
)
from scoring.engine.kernels.vectors import sum_of_squares


@inlined
def _weigh_marks(terms: Floats, stop: int, with_value: bool) -> float:
    """Turn the terms into derivatives: by position through each threshold, and by log slope."""
    values = repeat(0.0)
    for term in range(0, stop, 3 * WIDTH):
        u, v, slope = load(terms, term), load(terms, term + WIDTH), load(terms, term + 2 * WIDTH)
        value, by_u, by_v = level_terms(u, v, with_value)
        values += value
        store(terms, term, by_u * slope)
        store(terms, term + WIDTH, by_v * slope)
        store(terms, term + 2 * WIDTH, by_u * u + by_v * v)
    return float(lanes.total(values))


@inlined
def _pass_to_thresholds(
    blocks: Blocks, sums: Floats, first: int, vector: int, pulls: tuple[Lanes, Lanes]
) -> None:
    by_floor, by_ceiling = pulls
    k, stop = read(blocks.spans, 2 * vector), read(blocks.spans, 2 * vector + 1)
    steps_up = load(blocks.levels, vector * WIDTH) - k
    is_below = steps_up == 0.0
    while k < stop:
        steps_up -= 1.0
        is_above, entry = steps_up == 0.0, (first + k) * WIDTH
        pull = lanes.where(is_below, by_ceiling, lanes.where(is_above, by_floor, 0.0))
        store(sums, entry, load(sums, entry) - pull)
        is_below, k = is_above, k + 1


@inlined
def _pass_to_effect(
    state: Floats, gradient: Floats, work: Workspace, entry: int, spread: int, pull: Lanes
) -> None:
    effect = load(state, entry)
    store(gradient, entry, read(work.natural, spread) * pull - effect)
    add_to(work.lane_sums, spread * WIDTH, pull * effect)


@inlined
def _pass_from_cells(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    slot: int,
) -> None:
    """The reverse of `place_cells`: hand each cell's gradient to its terms, and clear it."""
    first, script_pull = read(blocks.slot_cells, slot), repeat(0.0)
    theta = at.theta + read(blocks.slot_block, slot) * at.dimensions * WIDTH
    effects, stop = cell_effects(blocks, at, slot)
    for cell in range(read(blocks.slot_cells, slot + 1) - first):
        pull = load(work.cell_gradients, cell * WIDTH)
        store(work.cell_gradients, cell * WIDTH, repeat(0.0))
        script_pull += pull
        row = read(blocks.cell_criterion, first + cell) * at.width
        if prior.loading_is_slope:
            add_to(gradient, theta, pull)
        else:
            for d in range(at.dimensions):
                add_to(gradient, theta + d * WIDTH, read(work.natural, row + d) * pull)
                add_to(work.lane_sums, (row + d) * WIDTH, pull * load(state, theta + d * WIDTH))
        if stop > effects:
            _pass_to_effect(state, gradient, work, effects + cell * WIDTH, at.spreads + CELL, pull)
    if at.theta > at.cohort:
        block = read(blocks.slot_block, slot)
        cohorts, alike = blocks.block_cohorts, blocks.block_has_one_cohort
        scatter(gradient, at.cohort, cohorts, alike, block, 0.0 - script_pull, work.row_gradients)
    if at.cell > at.script:
        entry = at.script + slot * WIDTH
        _pass_to_effect(state, gradient, work, entry, at.spreads + SCRIPT, script_pull)


@inlined
def _pass_from_marks(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    tile: int,
    vector: int,
) -> None:
    """The reverse of `place_marks`."""
    natural, sums, terms, term = work.natural, work.lane_sums, work.mark_terms, 0
    raters, alike, room = blocks.row_raters, blocks.row_has_one_rater, work.row_gradients
    for slot in range(read(blocks.tile_slots, tile), read(blocks.tile_slots, tile + 1)):
        first, first_row = read(blocks.slot_cells, slot), read(blocks.slot_rows, slot)
        cells = read(blocks.slot_cells, slot + 1) - first
        for row in range(first_row, read(blocks.slot_rows, slot + 1)):
            pull = tilt = leverage = repeat(0.0)
            narrowness = row_narrowness(blocks, at, work, row)
            for cell in range(cells):
                loading = read(blocks.cell_criterion, first + cell) * at.width
                by_floor, by_ceiling = load(terms, term), load(terms, term + WIDTH)
                by_slope = load(terms, term + 2 * WIDTH)
                by_thresholds = by_floor * narrowness, by_ceiling * narrowness
                _pass_to_thresholds(blocks, sums, loading + at.dimensions, vector, by_thresholds)
                if at.cohort > at.reach:
                    leverage += (by_floor + by_ceiling) * load(work.mark_qualities, term // 3)
                if prior.loading_is_slope:
                    add_to(sums, loading * WIDTH, by_slope / read(natural, loading))
                add_to(work.cell_gradients, cell * WIDTH, by_floor + by_ceiling)
                pull, tilt = pull + (by_floor + by_ceiling), tilt + by_slope
                term, vector = term + 3 * WIDTH, vector + 1
            if at.end > at.marking:
                marking = at.marking + row * WIDTH
                scaled = pull * row_halos(blocks, at, work, row)
                _pass_to_effect(state, gradient, work, marking, at.spreads + MARKING, scaled)
                by_halo = scaled * load(state, marking) * read(natural, at.spreads + MARKING)
                scatter(gradient, at.halo, raters, alike, row, by_halo, room)
            if row == first_row and prior.has_lone_scripts:
                lost = tilt * load(work.lone_shares, term // 3 - cells * WIDTH)
                spread = at.spreads + CELL
                add_to(sums, spread * WIDTH, lost * (-1 / read(natural, spread)))
                tilt, leverage = tilt - lost, leverage - lost
            if at.cohort > at.reach:
                scatter(gradient, at.reach, raters, alike, row, leverage, room)
            against = 0.0 - pull * narrowness
            add_to(sums, (at.tasks + read(blocks.slot_task, slot)) * WIDTH, against)
            scatter(gradient, at.severity, raters, alike, row, against, room)
            scatter(gradient, at.consistency, raters, alike, row, tilt, room)
        _pass_from_cells(blocks, at, prior, state, gradient, work, slot)


@inner
def log_likelihood(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    with_value: bool,
) -> float:
    """Fill `gradient`, by `work.natural` before `theta` and by the state from there on."""
    for entry in range(at.severity, at.theta, WIDTH):
        store(gradient, entry, repeat(0.0))
    for entry in range(at.theta, at.script, WIDTH):
        store(gradient, entry, 0.0 - load(state, entry))
    value, vector = 0.0, 0
    for tile in range(len(blocks.tile_slots) - 1):
        stop = place_marks(blocks, at, prior, state, work, tile, vector)
        if with_value:
            value += _weigh_marks(work.mark_terms, stop, True)
        else:
            _weigh_marks(work.mark_terms, stop, False)
        _pass_from_marks(blocks, at, prior, state, gradient, work, tile, vector)
        vector += stop // (3 * WIDTH)
    for entry in range(at.severity):
        gradient[entry] = lanes.total(load(work.lane_sums, entry * WIDTH))
        store(work.lane_sums, entry * WIDTH, repeat(0.0))
    return value - 0.5 * sum_of_squares(state, at.theta, at.end) if with_value else 0.0
