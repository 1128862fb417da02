"""Trade the size of the halo against that of the work's own quality, where most scripts are lone.

One marking shows only their sum. The few scripts marked twice leave the split wide open, but a
trajectory cannot cross it, since every lone script's two terms would have to turn at once.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import any_bool, inner, step
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.positions import row_halos
from scoring.engine.kernels.posterior import log_posterior, to_natural, to_state
from scoring.engine.kernels.structures import (
    MARKING,
    SCRIPT,
    Blocks,
    Chain,
    Prior,
    Sections,
    Workspace,
)
from scoring.engine.kernels.vectors import copy_into

Sizes = tuple[float, float]
"""The quality's mean loading, and the spread of the marking effects."""


@inner
def _turn_scripts(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    state: Floats,
    work: Workspace,
    d: int,
    old: Sizes,
    new: Sizes,
) -> float:
    """Keep each marking's sum of the two terms as it was. Returns the log Jacobian.

    The quality is the script's effect where there is one, and otherwise dimension d.
    """
    jacobian = lanes.repeat(0.0)
    quality_rate, marking_rate = old[0] / new[0], old[1] / new[1]
    log_quality, log_marking = math.log(abs(quality_rate)), math.log(abs(marking_rate))
    for slot in range(len(blocks.slot_block)):
        entry = at.theta + (blocks.slot_block[slot] * at.dimensions + d) * WIDTH
        entry = at.script + slot * WIDTH if at.cell > at.script else entry
        first, lone = blocks.slot_rows[slot], lanes.load(blocks.slot_is_lone, slot * WIDTH)
        quality, marking = lanes.load(state, entry), lanes.load(state, at.marking + first * WIDTH)
        halo = row_halos(blocks, at, work, first)
        before, after = halo * old[1], halo * new[1]
        size = lanes.sqrt(before * before + old[0] ** 2)
        inverse = 1.0 / lanes.sqrt(after * after + new[0] ** 2)
        seen = (old[0] * quality + before * marking) * inverse
        unseen = (before * quality - old[0] * marking) / size
        turned = (new[0] * seen + after * unseen) * inverse
        lanes.store(state, entry, lanes.where(lone == 1.0, turned, quality * quality_rate))
        jacobian += lone * functions.log(size * inverse)
        jacobian += (lanes.load(prior.is_live, entry) - lone) * log_quality
        turned = (after * seen - new[0] * unseen) * inverse
        for row in range(first, blocks.slot_rows[slot + 1]):
            entry = at.marking + row * WIDTH
            live = lanes.load(prior.is_live, entry)
            scaled = lanes.load(state, entry) * marking_rate
            lanes.store(state, entry, lanes.where(lone * live == 1.0, turned, scaled))
            jacobian += live * (1.0 - lone) * log_marking
    return float(lanes.total(jacobian))


@step
def _log_natural_density(
    blocks: Blocks, at: Sections, prior: Prior, state: Floats, chain: Chain, work: Workspace, d: int
) -> float:
    """With dimension d's loadings measured as they are, rather than by their entries."""
    value = log_posterior(blocks, at, prior, state, chain.gradient, work, any_bool(True))
    for j in range(len(prior.threshold_counts)):
        value -= math.log(work.derivatives[j * at.width + d])
    return value


@step
def move_lone_scripts(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    chain: Chain,
    work: Workspace,
) -> None:
    """A Metropolis step that turns the two sizes about the origin. Keeps `work.natural` in step."""
    natural, d = work.natural, int(rng.random() * at.dimensions)
    before = _log_natural_density(blocks, at, prior, chain.state, chain, work, d)
    loadings = natural[d : len(prior.threshold_counts) * at.width : at.width]
    if at.cell > at.script:
        loadings = natural[at.spreads + SCRIPT : at.spreads + SCRIPT + 1 : 1]
    old = float(loadings.sum() / len(loadings)), float(natural[at.spreads + MARKING])
    angle = rng.standard_normal() * 0.5 * math.exp(-3 * rng.random())
    cosine, sine = math.cos(angle), math.sin(angle)
    new = cosine * old[0] + sine * old[1], cosine * old[1] - sine * old[0]
    is_allowed = True
    for j in range(len(loadings)):
        loadings[j] += new[0] - old[0]
        is_allowed &= loadings[j] > 1e-6 or at.cell > at.script
    natural[at.spreads + MARKING] = new[1]
    if is_allowed:
        copy_into(chain.proposal, chain.state)
        to_state(at, prior, natural, chain.proposal)
        gain = _turn_scripts(blocks, at, prior, chain.proposal, work, d, old, new) - before
        gain += _log_natural_density(blocks, at, prior, chain.proposal, chain, work, d)
        if gain > -rng.standard_exponential():
            copy_into(chain.state, chain.proposal)
            return
    to_natural(at, prior, chain.state, work)
