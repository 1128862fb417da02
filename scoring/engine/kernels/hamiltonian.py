"""One trajectory of isokinetic Hamiltonian dynamics, in whitened units.

The force turns the velocity and never changes its length (Robnik, Cohn-Gordon and Seljak, 2025).
Unlike ordinary Hamiltonian Monte Carlo, that lets the log density travel far in one trajectory,
which is what the spreads need.
"""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import any_int, inner, step
from scoring.engine.kernels.draws import fill_normal
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.posterior import log_posterior
from scoring.engine.kernels.structures import (
    Blocks,
    Chain,
    Integrator,
    Metric,
    Prior,
    Sections,
    Workspace,
)
from scoring.engine.kernels.vectors import RUN, copy_into, multiply, sum_of_squares


@inner
def _force_terms(at: Sections, metric: Metric, chain: Chain, force: Floats) -> tuple[float, float]:
    """The force's squared length and its product with the velocity. Keeps the criteria's part."""
    gradient, velocity = chain.gradient, chain.velocity
    squared = along = 0.0
    for j in range(len(metric.criteria)):
        root, row = metric.criteria[j], j * at.width
        for a in range(at.width):
            part = np.float32(0)
            for b in range(at.width):
                part += root[a, b] * gradient[row + b]
            force[row + a] = part
            squared += force[row + a] ** 2
            along += force[row + a] * velocity[row + a]
    for run in range(at.tasks, at.end, RUN):
        squares = products = lanes.repeat(0.0)
        for entry in range(run, min(run + RUN, at.end), WIDTH):
            parts = lanes.load(metric.scales, entry) * lanes.load(gradient, entry)
            squares += parts * parts
            products += parts * lanes.load(velocity, entry)
        squared += lanes.total(squares)
        along += lanes.total(products)
    return squared, along


@inner
def _turn_and_drift(
    at: Sections, size: int, metric: Metric, chain: Chain, force: Floats, turn: float, drift: float
) -> float:
    """Turn the velocity towards the force, then move along it. Returns the log Jacobian."""
    squared, along = _force_terms(at, metric, chain, force)
    strength, speed = math.sqrt(squared) + 1e-30, math.sqrt(size)
    angle, cosine = turn * strength * speed / (size - 1), along / (strength * speed)
    sinh, excess = math.sinh(angle), 2 * math.sinh(angle / 2) ** 2
    kept = 1 / (1 + excess + cosine * sinh)
    added = kept * (sinh + cosine * excess) * speed / strength
    velocity, state = chain.velocity, chain.proposal
    for j in range(len(metric.criteria)):
        root, row = metric.criteria[j], j * at.width
        for a in range(at.width):
            velocity[row + a] = kept * velocity[row + a] + added * force[row + a]
        for a in range(at.width):
            part = np.float32(0)
            for b in range(at.width):
                part += root[a, b] * velocity[row + b]
            state[row + a] += drift * part
    for entry in range(at.tasks, at.end, WIDTH):
        scale = lanes.load(metric.scales, entry)
        turned = kept * lanes.load(velocity, entry)
        turned += added * scale * lanes.load(chain.gradient, entry)
        lanes.store(velocity, entry, turned)
        add_to(state, entry, drift * scale * turned)
    return (size - 1) * math.log(kept)


@step
def refresh(
    rng: np.random.Generator, at: Sections, prior: Prior, chain: Chain, memory: float
) -> None:
    """Blend the heading with a random one. What is kept carries slow directions on."""
    heading, noise, fresh = chain.heading, chain.velocity, math.sqrt(1 - memory * memory)
    fill_normal(rng, noise)
    for entry in range(0, at.end, WIDTH):
        blend = memory * lanes.load(heading, entry) + fresh * lanes.load(noise, entry)
        lanes.store(heading, entry, blend * lanes.load(prior.is_live, entry))
    first = any_int(0)
    multiply(heading, first, at.end, math.sqrt(prior.size / sum_of_squares(heading, first, at.end)))


@step
def propose(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    metric: Metric,
    integrator: Integrator,
    chain: Chain,
    work: Workspace,
    step_size: float,
    steps: int,
) -> float:
    """Carry the state to `chain.proposal`; return the log density there plus the log Jacobian.

    `chain.gradient` must hold the gradient at the state.
    """
    proposal = chain.proposal
    copy_into(chain.velocity[: at.end], chain.heading)
    copy_into(proposal, chain.state)
    turns, drifts = integrator.turns, integrator.drifts
    value, stages = 0.0, steps * len(drifts)
    for taken in range(stages + 1):
        stage = taken % len(drifts)
        # The last turn of one step and the first of the next are taken together.
        turn = step_size * turns[stage] * (2 if stage == 0 and 0 < taken < stages else 1)
        drift = step_size * drifts[stage] if taken < stages else 0.0
        value += _turn_and_drift(at, prior.size, metric, chain, work.force, turn, drift)
        if taken < stages:
            is_last = taken == stages - 1
            density = log_posterior(blocks, at, prior, proposal, chain.gradient, work, is_last)
            value += density if is_last else 0.0
    return value
