"""Run one trajectory, and accept or reject its end."""

import math

import numpy as np

from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import any_bool, any_int, inner, step
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.hamiltonian import propose, refresh
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.posterior import log_posterior, to_natural
from scoring.engine.kernels.structures import Blocks, Chain, Prior, Sections, Tuning, Workspace
from scoring.engine.kernels.vectors import copy_into, multiply

_ACCEPTANCE = 0.85
_MEMORY = 0.4
_MOST_STEPS = 200


@inner
def _note_gradient(at: Sections, chain: Chain) -> None:
    gradient = chain.gradient
    for entry in range(0, at.end, WIDTH):
        part = lanes.load(gradient, entry)
        add_to(chain.gradient_squares, entry, part * part)
    for j in range(len(chain.gradient_products)):
        row = gradient[j * at.width :]
        for a in range(at.width):
            for b in range(at.width):
                chain.gradient_products[j, a, b] += row[a] * row[b]


@step
def transition(
    rng: np.random.Generator,
    blocks: Blocks,
    at: Sections,
    prior: Prior,
    tuning: Tuning,
    chain: Chain,
    work: Workspace,
) -> None:
    """Leaves `work.natural` in step with the state. During warm-up, also tunes the step size."""
    before = log_posterior(blocks, at, prior, chain.state, chain.gradient, work, any_bool(True))
    if tuning.gain > 0:
        _note_gradient(at, chain)
    refresh(rng, at, prior, chain, _MEMORY)
    # A fixed step or length can resonate with some direction, which then never moves.
    step_size = chain.step_size[0] * (0.7 + 0.4 * rng.random())
    length = tuning.length * (0.5 + rng.random())
    steps = max(1, round(min(length / chain.step_size[0], _MOST_STEPS)))
    after = propose(
        blocks, at, prior, tuning.metric, tuning.integrator, chain, work, step_size, steps
    )
    chance = math.exp(min(after - before, 0.0)) if math.isfinite(after) else 0.0
    chain.step_size[0] *= math.exp(tuning.gain * (chance - _ACCEPTANCE))
    # A rejection reverses the heading. A level that creeps, rather than being drawn afresh,
    # bunches rejections and so leaves long runs without one (Neal, 2020).
    chain.level[0] = (chain.level[0] + 1.05 + 0.1 * rng.random()) % 2 - 1
    if abs(chain.level[0]) < chance:
        chain.level[0] *= math.exp(before - after)
        copy_into(chain.state, chain.proposal)
        copy_into(chain.heading, chain.velocity)
    else:
        multiply(chain.heading, any_int(0), at.end, -1.0)
        to_natural(at, prior, chain.state, work)
