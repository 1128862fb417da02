"""Shift each cohort's term against its members' abilities, leaving the likelihood as it is."""

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import step
from scoring.engine.kernels.draws import draw_shift
from scoring.engine.kernels.functions import add_to, scatter
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.positions import cell_effects
from scoring.engine.kernels.structures import CELL, COHORT, Blocks, Prior, Sections, Workspace


@step
def _rates(at: Sections, prior: Prior, natural: Floats) -> tuple[Floats, Floats]:
    """The shift of each dimension that comes nearest to raising every criterion by one, and the
    shift of each criterion's cell entries that makes up the rest."""
    criteria = len(prior.threshold_counts)
    abilities, cells = np.zeros(at.dimensions), np.zeros(criteria)
    for j in range(criteria):
        for d in range(at.dimensions):
            abilities[d] += natural[j * at.width + d]
    total = squares = 0.0
    for j in range(criteria):
        for d in range(at.dimensions):
            cells[j] += natural[j * at.width + d] * abilities[d]
        total, squares = total + cells[j], squares + cells[j] ** 2
    for d in range(at.dimensions):
        abilities[d] *= total / squares
    for j in range(criteria):
        cells[j] = (1 - cells[j] * total / squares) / natural[at.spreads + CELL]
    return abilities, cells


@step
def move_cohorts(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
) -> None:
    """Needs either one criterion, or an effect for every cell."""
    natural, size, room = work.natural, at.theta - at.cohort, work.row_gradients
    cohorts, alike = blocks.block_cohorts, blocks.block_has_one_cohort
    abilities, cells = _rates(at, prior, natural)
    terms, amounts = np.zeros(2 * size, np.float32), np.zeros(size, np.float32)
    # The first pass sums the priors' precisions and pulls; the second makes the shifts.
    for is_drawn in (False, True):
        for slot in range(len(blocks.slot_block)):
            block = lanes.read(blocks.slot_block, slot)
            amount = lanes.gather(amounts, 0, size, cohorts, block * WIDTH)
            precision = pull = lanes.repeat(0.0)
            start, stop = cell_effects(blocks, at, slot)
            own = (stop - start) // WIDTH
            is_first = slot == 0 or blocks.slot_block[slot - 1] != block
            for n in range(own + at.dimensions * is_first):
                if n < own:
                    entry = start + n * WIDTH
                    rate = cells[blocks.cell_criterion[blocks.slot_cells[slot] + n]]
                else:
                    entry = at.theta + (block * at.dimensions + n - own) * WIDTH
                    rate = abilities[n - own]
                rates = rate * lanes.load(prior.is_live, entry)
                precision, pull = precision + rates * rates, pull - rates * lanes.load(state, entry)
                add_to(state, entry, amount * rates)
            if not is_drawn:
                scatter(terms, 0, cohorts, alike, block, precision, room)
                scatter(terms, size, cohorts, alike, block, pull, room)
        if not is_drawn:
            own_precision = float(natural[at.spreads + COHORT]) ** -2
            for c in range(prior.spread_members[COHORT]):
                towards_zero = terms[size + c] - own_precision * natural[at.cohort + c]
                amounts[c] = draw_shift(rng, terms[c] + own_precision, towards_zero)
                natural[at.cohort + c] += amounts[c]
