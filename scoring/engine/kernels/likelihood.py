"""The log density of the marks and of everything that belongs to one examinee, with its gradient.

The position of a mark is loadings · θ + script + cell + marking − task − severity, where each of
the three effects is its spread times a standard normal entry of the state.
"""

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined, inner
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH, Lanes
from scoring.engine.kernels.response import UNBOUNDED, level_terms
from scoring.engine.kernels.structures import (
    CELL,
    MARKING,
    SCRIPT,
    Blocks,
    Sections,
    Workspace,
)


@inlined
def place_cells(
    blocks: Blocks, at: Sections, loading_is_slope: bool, state: Floats, work: Workspace, slot: int
) -> None:
    """Fill `work.cell_positions` with the quality of the slot's scripts on each criterion."""
    natural, first = work.natural, blocks.slot_cells[slot]
    theta = at.theta + blocks.slot_block[slot] * at.dimensions * WIDTH
    script = lanes.repeat(-natural[at.tasks + blocks.slot_task[slot]])
    if at.cell > at.script:
        script += natural[at.spreads + SCRIPT] * lanes.load(state, at.script + slot * WIDTH)
    for cell in range(first, blocks.slot_cells[slot + 1]):
        position, row = script, blocks.cell_criterion[cell] * at.width
        for d in range(at.dimensions):
            ability = lanes.load(state, theta + d * WIDTH)
            position += ability if loading_is_slope else natural[row + d] * ability
        if at.marking > at.cell:
            position += natural[at.spreads + CELL] * lanes.load(state, at.cell + cell * WIDTH)
        lanes.store(work.cell_positions, (cell - first) * WIDTH, position)


@inlined
def _pass_to_effect(
    state: Floats, gradient: Floats, work: Workspace, entry: int, spread: int, pull: Lanes
) -> None:
    effect = lanes.load(state, entry)
    lanes.store(gradient, entry, work.natural[spread] * pull - effect)
    add_to(work.lane_sums, spread * WIDTH, pull * effect)


@inlined
def _pass_from_cells(
    blocks: Blocks,
    at: Sections,
    loading_is_slope: bool,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    slot: int,
) -> None:
    """The reverse of `place_cells`: hand each cell's gradient to its terms, and clear it."""
    first, script_pull = blocks.slot_cells[slot], lanes.repeat(0.0)
    theta = at.theta + blocks.slot_block[slot] * at.dimensions * WIDTH
    for cell in range(first, blocks.slot_cells[slot + 1]):
        pull = lanes.load(work.cell_gradients, (cell - first) * WIDTH)
        lanes.store(work.cell_gradients, (cell - first) * WIDTH, lanes.repeat(0.0))
        script_pull += pull
        row = blocks.cell_criterion[cell] * at.width
        if loading_is_slope:
            add_to(gradient, theta, pull)
        else:
            for d in range(at.dimensions):
                add_to(gradient, theta + d * WIDTH, work.natural[row + d] * pull)
                ability = lanes.load(state, theta + d * WIDTH)
                add_to(work.lane_sums, (row + d) * WIDTH, pull * ability)
        if at.marking > at.cell:
            _pass_to_effect(state, gradient, work, at.cell + cell * WIDTH, at.spreads + CELL, pull)
    add_to(work.lane_sums, (at.tasks + blocks.slot_task[slot]) * WIDTH, 0.0 - script_pull)
    if at.cell > at.script:
        entry = at.script + slot * WIDTH
        _pass_to_effect(state, gradient, work, entry, at.spreads + SCRIPT, script_pull)


@inlined
def _pass_to_raters(
    blocks: Blocks,
    at: Sections,
    gradient: Floats,
    work: Workspace,
    row: int,
    pull: Lanes,
    tilt: Lanes,
) -> None:
    severities, consistencies = gradient[at.severity :], gradient[at.consistency :]
    if blocks.row_has_one_rater[row]:
        rater = blocks.row_raters[row, 0]
        severities[rater] -= lanes.total(pull)
        consistencies[rater] += lanes.total(tilt)
    else:
        lanes.store(work.row_gradients, 0, pull)
        lanes.store(work.row_gradients, WIDTH, tilt)
        for lane in range(WIDTH):
            rater = blocks.row_raters[row, lane]
            severities[rater] -= work.row_gradients[lane]
            consistencies[rater] += work.row_gradients[WIDTH + lane]


@inner
def log_likelihood(
    blocks: Blocks,
    at: Sections,
    loading_is_slope: bool,
    state: Floats,
    gradient: Floats,
    work: Workspace,
    with_value: bool,
) -> float:
    """Fill `gradient`, by `work.natural` before `theta` and by the state from there on."""
    natural, sums, zero = work.natural, work.lane_sums, lanes.repeat(0.0)
    for entry in range(at.severity, at.theta, WIDTH):
        lanes.store(gradient, entry, zero)
    for entry in range(at.theta, at.script, WIDTH):
        lanes.store(gradient, entry, zero - lanes.load(state, entry))
    value, vector = 0.0, 0
    for slot in range(len(blocks.slot_block)):
        place_cells(blocks, at, loading_is_slope, state, work, slot)
        first = blocks.slot_cells[slot]
        cells = blocks.slot_cells[slot + 1] - first
        for row in range(blocks.slot_rows[slot], blocks.slot_rows[slot + 1]):
            if blocks.row_has_one_rater[row]:
                rater = blocks.row_raters[row, 0]
                shift = lanes.repeat(natural[at.severity + rater])
                consistency = lanes.repeat(work.slopes[rater])
            else:
                shift = lanes.gather(natural, at.severity, blocks.row_raters, row * WIDTH)
                consistency = lanes.gather(work.slopes, 0, blocks.row_raters, row * WIDTH)
            marking = at.marking + row * WIDTH
            if at.end > at.marking:
                shift -= natural[at.spreads + MARKING] * lanes.load(state, marking)
            row_value = row_pull = row_tilt = zero
            for cell in range(cells):
                loading = blocks.cell_criterion[first + cell] * at.width
                thresholds = loading + at.dimensions
                level = lanes.load(blocks.levels, vector * WIDTH)
                start, stop = blocks.spans[vector, 0], blocks.spans[vector, 1]
                vector += 1
                floor, ceiling = lanes.repeat(-UNBOUNDED), lanes.repeat(UNBOUNDED)
                steps_up = level - start
                for k in range(start, stop):
                    threshold = natural[thresholds + k]
                    ceiling = lanes.where(steps_up == 0.0, threshold, ceiling)
                    floor = lanes.where(steps_up == 1.0, threshold, floor)
                    steps_up -= 1.0
                slope = consistency * natural[loading] if loading_is_slope else consistency
                position = lanes.load(work.cell_positions, cell * WIDTH) - shift
                u, v = slope * (position - floor), slope * (position - ceiling)
                mark_value, by_u, by_v = level_terms(u, v, with_value)
                tilt = by_u * u + by_v * v
                by_u, by_v = by_u * slope, by_v * slope
                steps_up = level - start
                for k in range(start, stop):
                    pull = lanes.where(
                        steps_up == 0.0, by_v, lanes.where(steps_up == 1.0, by_u, 0.0)
                    )
                    entry = (thresholds + k) * WIDTH
                    lanes.store(sums, entry, lanes.load(sums, entry) - pull)
                    steps_up -= 1.0
                if loading_is_slope:
                    add_to(sums, loading * WIDTH, tilt / natural[loading])
                add_to(work.cell_gradients, cell * WIDTH, by_u + by_v)
                row_value += mark_value
                row_pull += by_u + by_v
                row_tilt += tilt
            if with_value:
                value += lanes.total(row_value)
            if at.end > at.marking:
                _pass_to_effect(state, gradient, work, marking, at.spreads + MARKING, row_pull)
            _pass_to_raters(blocks, at, gradient, work, row, row_pull, row_tilt)
        _pass_from_cells(blocks, at, loading_is_slope, state, gradient, work, slot)
    for entry in range(at.severity):
        gradient[entry] = lanes.total(lanes.load(sums, entry * WIDTH))
        lanes.store(sums, entry * WIDTH, zero)
    return value - 0.5 * sum_of_squares(state, at.theta, at.end) if with_value else 0.0


@inner
def sum_of_squares(array: Floats, start: int, stop: int) -> float:
    """Over whole vectors, in short runs so that rounding does not build up."""
    result = 0.0
    for run in range(start, stop, 16 * WIDTH):
        squares = lanes.repeat(0.0)
        for entry in range(run, min(run + 16 * WIDTH, stop), WIDTH):
            squares += lanes.load(array, entry) * lanes.load(array, entry)
        result += lanes.total(squares)
    return result
