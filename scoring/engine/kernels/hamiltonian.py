"""One transition of Hamiltonian Monte Carlo, with momentum kept in whitened units."""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inner, step
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.likelihood import sum_of_squares
from scoring.engine.kernels.posterior import log_posterior
from scoring.engine.kernels.structures import Blocks, Metric, Prior, Sections, Workspace


@inner
def _kick_and_drift(
    at: Sections,
    metric: Metric,
    state: Floats,
    momentum: Floats,
    gradient: Floats,
    kick: float,
    drift: float,
) -> None:
    for j in range(len(metric.criteria)):
        root, row = metric.criteria[j], j * at.width
        for a in range(at.width):
            force = np.float32(0)
            for b in range(at.width):
                force += root[a, b] * gradient[row + b]
            momentum[row + a] += kick * force
        for a in range(at.width):
            velocity = np.float32(0)
            for b in range(at.width):
                velocity += root[a, b] * momentum[row + b]
            state[row + a] += drift * velocity
    for entry in range(at.tasks, at.end, WIDTH):
        scale = lanes.load(metric.scales, entry)
        moving = lanes.load(momentum, entry) + kick * scale * lanes.load(gradient, entry)
        lanes.store(momentum, entry, moving)
        add_to(state, entry, drift * scale * moving)


@step
def transition(
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    metric: Metric,
    kicks: Floats,
    drifts: Floats,
    step_size: float,
    steps: int,
    state: Floats,
    proposal: Floats,
    momentum: Floats,
    gradient: Floats,
    work: Workspace,
) -> float:
    """Carry `state` to `proposal`, and return the chance with which to accept it.

    `gradient` must hold the gradient at `state`.
    """
    for entry in range(0, at.end, WIDTH):
        lanes.store(proposal, entry, lanes.load(state, entry))
    value, stages = 0.0, len(drifts)
    for taken in range(steps * stages):
        stage = taken % stages
        kick = kicks[stage] * (2 if stage == 0 and taken > 0 else 1)
        _kick_and_drift(
            at, metric, proposal, momentum, gradient, step_size * kick, step_size * drifts[stage]
        )
        value = log_posterior(
            blocks, at, prior, proposal, gradient, work, taken == steps * stages - 1
        )
    _kick_and_drift(at, metric, proposal, momentum, gradient, step_size * kicks[0], 0.0)
    return value - 0.5 * sum_of_squares(momentum, 0, at.end)
