"""From the parameters to each mark's distances from the thresholds on either side of it.

The position of a mark is reach × quality + marking − task − severity, where the work's quality is
loadings · θ + script + cell − cohort. Each of the three effects is its spread times a standard
normal entry of the state, and the marking's is also multiplied by its rater's halo. The kernels
take the reach out as a factor: it multiplies the consistency, and divides all but the quality.

In a script with one marking, a cell's effect is only more noise in one mark. Where most scripts
are so, sampling those effects would slow the spreads. Such scripts are then *lone*: their cell
effects are integrated out, by flattening the marks' curves.
"""

from evenmark.arrays import Floats
from scoring.engine.kernels.compiled import inlined
from scoring.engine.kernels.lanes import WIDTH, Lanes, gather, load, read, repeat, store
from scoring.engine.kernels.response import blurred, noise_share
from scoring.engine.kernels.structures import (
    CELL,
    MARKING,
    SCRIPT,
    Blocks,
    Prior,
    Sections,
    Workspace,
)


@inlined
def section(at: Sections, kind: int) -> tuple[int, int]:
    """Where the entries that share this spread start and stop in a state."""
    shared = (at.severity, at.consistency, at.halo, at.reach, at.cohort, at.theta)
    effects = (at.script, at.cell, at.marking, at.end)
    if kind < SCRIPT:
        return shared[kind], shared[kind + 1]
    return effects[kind - SCRIPT], effects[kind - SCRIPT + 1]


@inlined
def row_halos(blocks: Blocks, at: Sections, work: Workspace, row: int) -> Lanes:
    raters = at.halo - at.consistency
    return gather(work.factors, raters, raters, blocks.row_raters, row * WIDTH)


@inlined
def row_narrowness(blocks: Blocks, at: Sections, work: Workspace, row: int) -> Lanes:
    """One over the raters' reach."""
    if at.cohort == at.reach:
        return repeat(1.0)
    start, raters = at.reach - at.consistency, at.cohort - at.reach
    return 1.0 / gather(work.factors, start, raters, blocks.row_raters, row * WIDTH)


@inlined
def cell_effects(blocks: Blocks, at: Sections, slot: int) -> tuple[int, int]:
    """Where a slot's cell effects start and stop in a state."""
    first, stop = read(blocks.slot_effects, slot), read(blocks.slot_effects, slot + 1)
    return at.cell + first * WIDTH, at.cell + stop * WIDTH


@inlined
def lone_variance(blocks: Blocks, at: Sections, natural: Floats, slot: int) -> Lanes:
    """The variance of the cell effects that are integrated out."""
    spread = read(natural, at.spreads + CELL)
    return load(blocks.slot_is_lone, slot * WIDTH) * (spread * spread)


@inlined
def place_cells(
    blocks: Blocks, at: Sections, prior: Prior, state: Floats, work: Workspace, slot: int
) -> None:
    """Fill `work.cell_positions` with the quality of the slot's scripts on each criterion."""
    natural, first = work.natural, read(blocks.slot_cells, slot)
    theta = at.theta + read(blocks.slot_block, slot) * at.dimensions * WIDTH
    script = repeat(0.0)
    if at.theta > at.cohort:
        block = read(blocks.slot_block, slot) * WIDTH
        script -= gather(natural, at.cohort, at.theta - at.cohort, blocks.block_cohorts, block)
    if at.cell > at.script:
        script += read(natural, at.spreads + SCRIPT) * load(state, at.script + slot * WIDTH)
    effects, stop = cell_effects(blocks, at, slot)
    for cell in range(read(blocks.slot_cells, slot + 1) - first):
        position, row = script, read(blocks.cell_criterion, first + cell) * at.width
        for d in range(at.dimensions):
            ability = load(state, theta + d * WIDTH)
            position += ability if prior.loading_is_slope else read(natural, row + d) * ability
        if stop > effects:
            position += read(natural, at.spreads + CELL) * load(state, effects + cell * WIDTH)
        store(work.cell_positions, cell * WIDTH, position)


@inlined
def place_marks(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    tile: int,
    vector: int,
) -> int:
    """Fill in `work.mark_terms` for a tile that starts at this vector; return where they stop."""
    natural, raters, levels = work.natural, at.halo - at.consistency, work.floors.shape[1]
    term = 0
    for slot in range(read(blocks.tile_slots, tile), read(blocks.tile_slots, tile + 1)):
        place_cells(blocks, at, prior, state, work, slot)
        first, first_row = read(blocks.slot_cells, slot), read(blocks.slot_rows, slot)
        cells = read(blocks.slot_cells, slot + 1) - first
        for row in range(first_row, read(blocks.slot_rows, slot + 1)):
            narrowness = row_narrowness(blocks, at, work, row)
            severity = gather(natural, at.severity, raters, blocks.row_raters, row * WIDTH)
            shift = narrowness * (severity + read(natural, at.tasks + read(blocks.slot_task, slot)))
            consistency = gather(work.factors, 0, raters, blocks.row_raters, row * WIDTH)
            if at.end > at.marking:
                spread = read(natural, at.spreads + MARKING) * row_halos(blocks, at, work, row)
                shift -= spread * load(state, at.marking + row * WIDTH)
            if row == first_row and prior.has_lone_scripts:
                variance = lone_variance(blocks, at, natural, slot)
                consistency = blurred(consistency, variance)
                store(work.lone_shares, term // 3, noise_share(consistency, variance))
            for cell in range(cells):
                j = read(blocks.cell_criterion, first + cell)
                floor = gather(work.floors, j * levels, levels, blocks.levels, vector * WIDTH)
                ceiling = gather(work.ceilings, j * levels, levels, blocks.levels, vector * WIDTH)
                slope = consistency
                if prior.loading_is_slope:
                    slope *= read(natural, j * at.width)
                position = load(work.cell_positions, cell * WIDTH) - shift
                if at.cohort > at.reach:
                    store(work.mark_qualities, term // 3, load(work.cell_positions, cell * WIDTH))
                store(work.mark_terms, term, slope * (position - narrowness * floor))
                store(work.mark_terms, term + WIDTH, slope * (position - narrowness * ceiling))
                store(work.mark_terms, term + 2 * WIDTH, slope)
                term, vector = term + 3 * WIDTH, vector + 1
    return term
