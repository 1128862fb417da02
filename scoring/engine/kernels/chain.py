"""The loop that advances one chain and records its draws."""

import math

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.cohort_moves import move_cohorts
from scoring.engine.kernels.compiled import kernel, step
from scoring.engine.kernels.dimension_moves import move_dimensions
from scoring.engine.kernels.effect_moves import move_scripts, move_spreads
from scoring.engine.kernels.functions import clip
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.lone_moves import move_lone_scripts
from scoring.engine.kernels.positions import lone_variance, place_cells
from scoring.engine.kernels.posterior import to_state
from scoring.engine.kernels.rater_moves import move_raters
from scoring.engine.kernels.response import blurred, mark_moments
from scoring.engine.kernels.scale_moves import (
    move_ability_units,
    move_origins,
    move_rater_unit,
    move_reach_unit,
)
from scoring.engine.kernels.structures import (
    MARKING,
    REACH,
    SEVERITY,
    Blocks,
    Chain,
    Prior,
    Record,
    Scoring,
    Sections,
    Tuning,
    Workspace,
)
from scoring.engine.kernels.transition import transition


@step
def _record_scores(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    scoring: Scoring,
    state: Floats,
    work: Workspace,
    out: Integers,
) -> None:
    """Each examinee's expected total from their linked group's average rater."""
    natural, groups = work.natural, scoring.groups
    size = -(-groups // WIDTH) * WIDTH
    averages = np.zeros(3 * size, np.float32)
    for rater in range(len(scoring.rater_groups)):
        group = scoring.rater_groups[rater]
        averages[group] += natural[at.severity + rater] * scoring.rater_shares[rater]
        averages[size + group] += natural[at.consistency + rater] * scoring.rater_shares[rater]
        reach = math.exp(natural[at.reach + rater]) if at.cohort > at.reach else 1.0
        averages[2 * size + group] += reach * scoring.rater_shares[rater]
    for group in range(groups):
        averages[size + group] = math.exp(averages[size + group])
    halo, total = natural[at.spreads + MARKING] ** 2, lanes.repeat(0.0)
    for slot in range(len(blocks.slot_block)):
        place_cells(blocks, at, prior, state, work, slot)
        severity = lanes.gather(averages, 0, size, scoring.slot_groups, slot * WIDTH)
        severity += natural[at.tasks + blocks.slot_task[slot]]
        reach = lanes.gather(averages, 2 * size, size, scoring.slot_groups, slot * WIDTH)
        reach = lanes.maximum(reach, 1e-6)
        noise = halo / (reach * reach) + lone_variance(blocks, at, natural, slot)
        consistency = lanes.gather(averages, size, size, scoring.slot_groups, slot * WIDTH)
        slope = blurred(consistency * reach, noise)
        weight, first = lanes.load(scoring.slot_weights, slot * WIDTH), blocks.slot_cells[slot]
        for cell in range(first, blocks.slot_cells[slot + 1]):
            j = blocks.cell_criterion[cell]
            mean, _ = mark_moments(
                lanes.load(work.cell_positions, (cell - first) * WIDTH) - severity / reach,
                slope * natural[j * at.width] if prior.loading_is_slope else slope,
                reach,
                natural[j * at.width + at.dimensions :],
                scoring.level_values[j, : prior.threshold_counts[j] + 1],
            )
            total += weight * mean
        block = blocks.slot_block[slot]
        if slot + 1 == len(blocks.slot_block) or blocks.slot_block[slot + 1] != block:
            lanes.store(out, block * WIDTH, clip(total, 0.0, 65535.0))
            total = lanes.repeat(0.0)


@kernel
def advance(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    scoring: Scoring,
    tuning: Tuning,
    chain: Chain,
    work: Workspace,
    iterations: int,
    thinning: int,
    record: Record,
) -> None:
    """Each iteration is one trajectory, then the moves along what the marks leave open."""
    state, natural = chain.state, work.natural
    for iteration in range(iterations):
        transition(rng, blocks, at, prior, tuning, chain, work)
        for _ in range(tuning.lone_moves):
            move_lone_scripts(rng, blocks, at, prior, chain, work)
        if at.marking > at.cell:
            move_scripts(rng, blocks, at, prior, state, work, chain.velocity)
        if at.end > at.marking and natural[at.spreads + SEVERITY] != 0:
            move_raters(rng, blocks, at, prior, state, work, chain.velocity)
        has_every_cell = at.marking > at.cell and not prior.has_lone_scripts
        if at.theta > at.cohort and (has_every_cell or len(prior.threshold_counts) == 1):
            move_cohorts(rng, blocks, at, prior, state, work)
        move_spreads(rng, at, prior, state, natural)
        move_origins(rng, at, prior, state, natural)
        move_rater_unit(rng, at, prior, natural)
        if prior.spread_members[REACH]:
            move_reach_unit(rng, at, prior, natural)
        if prior.loadings_are_free:
            move_ability_units(rng, at, prior, state, natural)
            move_dimensions(rng, at, prior, state, natural)
        to_state(at, prior, natural, state)
        draw = iteration // thinning
        if (iteration + 1) % thinning == 0 and draw < len(record.natural):
            for entry in range(at.theta):
                record.natural[draw, entry] = natural[entry]
            for entry in range(record.theta.shape[1]):
                record.theta[draw, entry] = state[at.theta + entry]
            if record.scores.shape[1]:
                _record_scores(blocks, at, prior, scoring, state, work, record.scores[draw])
