"""The loop that advances one chain and records its draws."""

import math
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inner, kernel, step
from scoring.engine.kernels.dimension_moves import move_dimensions
from scoring.engine.kernels.draws import fill_normal
from scoring.engine.kernels.effect_moves import move_spreads
from scoring.engine.kernels.functions import add_to, clip
from scoring.engine.kernels.hamiltonian import transition
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.likelihood import place_cells, sum_of_squares
from scoring.engine.kernels.posterior import log_posterior, to_natural, to_state
from scoring.engine.kernels.response import blurred, mark_moments
from scoring.engine.kernels.scale_moves import move_ability_units, move_origins, move_rater_unit
from scoring.engine.kernels.structures import *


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
    natural, groups = work.natural, len(scoring.group_sizes)
    averages = np.zeros(2 * groups, np.float32)
    for rater in range(len(scoring.rater_groups)):
        group = scoring.rater_groups[rater]
        averages[group] += natural[at.severity + rater] / scoring.group_sizes[group]
        averages[groups + group] += natural[at.consistency + rater] / scoring.group_sizes[group]
    for group in range(groups):
        averages[groups + group] = math.exp(averages[groups + group])
    halo, total = natural[at.spreads + MARKING] ** 2, lanes.repeat(0.0)
    for slot in range(len(blocks.slot_block)):
        place_cells(blocks, at, prior.loading_is_slope, state, work, slot)
        severity = lanes.gather(averages, 0, scoring.slot_groups, slot * WIDTH)
        slope = blurred(lanes.gather(averages, groups, scoring.slot_groups, slot * WIDTH), halo)
        weight, first = lanes.load(scoring.slot_weights, slot * WIDTH), blocks.slot_cells[slot]
        for cell in range(first, blocks.slot_cells[slot + 1]):
            j = blocks.cell_criterion[cell]
            mean, _ = mark_moments(
                lanes.load(work.cell_positions, (cell - first) * WIDTH) - severity,
                slope * natural[j * at.width] if prior.loading_is_slope else slope,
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
    metric: Metric,
    kicks: Floats,
    drifts: Floats,
    length: float,
    target: float,
    gain: float,
    chain: Chain,
    work: Workspace,
    iterations: int,
    thinning: int,
    record: Record,
) -> float:
    state, proposal, momentum, gradient = (
        chain.state,
        chain.proposal,
        chain.momentum,
        chain.gradient,
    )
    natural, accepted = work.natural, 0.0
    for iteration in range(iterations):
        fill_normal(rng, momentum)
        before = log_posterior(blocks, at, prior, state, gradient, work, True)
        before -= 0.5 * sum_of_squares(momentum, 0, at.end)
        if gain > 0:
            for entry in range(0, at.end, WIDTH):
                add_to(
                    chain.gradient_squares,
                    entry,
                    lanes.load(gradient, entry) * lanes.load(gradient, entry),
                )
            for j in range(len(chain.gradient_products)):
                for a in range(at.width):
                    for b in range(at.width):
                        chain.gradient_products[j, a, b] += (
                            gradient[j * at.width + a] * gradient[j * at.width + b]
                        )
        step_size = chain.step_size[0] * (0.7 + 0.4 * rng.random())
        steps = min(max(1, round(length * (0.6 + 0.8 * rng.random()) / chain.step_size[0])), 200)
        after = transition(
            blocks,
            at,
            prior,
            metric,
            kicks,
            drifts,
            step_size,
            steps,
            state,
            proposal,
            momentum,
            gradient,
            work,
        )
        chance = math.exp(min(after - before, 0.0)) if math.isfinite(after) else 0.0
        accepted += chance
        chain.step_size[0] *= math.exp(gain * (chance - target))
        chain.step_size[1] += steps * len(drifts) + 1
        if rng.random() < chance:
            for entry in range(0, at.end, WIDTH):
                lanes.store(state, entry, lanes.load(proposal, entry))
        else:
            to_natural(at, prior, state, work)
        move_spreads(rng, at, prior, state, natural)
        move_origins(rng, at, prior, state, natural)
        move_rater_unit(rng, at, prior, natural)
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
    return accepted
