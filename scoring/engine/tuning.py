"""The integrator and the metric that suit a problem. They change its speed, never its answer."""

from collections.abc import Sequence

import numpy as np

from scoring.engine.kernels.structures import MARKING, Chain, Integrator, Metric
from scoring.engine.problem import Problem, aligned_zeros

_LARGE = 8000
"""From about this many parameters, a step of higher order repays its extra gradients."""
_SHARED_BOOST, _SPREAD_BOOST = 1.4, 2.2
"""Criteria and spreads range far wider than their curvature says, as the abilities follow them."""
_CELL_BOOST = 1.4
"""Cell effects swing more slowly than what limits the step size, so this costs nothing."""
_MOST_LONE_MOVES = 10
_LEAST_CURVATURE = 0.05


def integrator_for(problem: Problem) -> Integrator:
    """The minimum-norm schemes of second and of fourth order (Omelyan, Mryglod and Folk, 2003)."""
    if problem.prior.size < _LARGE:
        turn = 0.1931833275037836
        return Integrator(np.array([turn, 1 - 2 * turn]), np.array([0.5, 0.5]))
    turns = [0.08398315262876693, 0.6822365335719091]
    drifts = [0.2539785108410595, -0.03230286765269967]
    return Integrator(
        np.array([*turns, *[0.5 - sum(turns)] * 2, turns[1]]),
        np.array([*drifts, 1 - 2 * sum(drifts), *drifts[::-1]]),
    )


def lone_moves_for(problem: Problem) -> int:
    """How often in an iteration to trade halo for quality: more, the rarer second markings are."""
    lone = int(problem.layout.blocks.slot_is_lone.sum())
    if not problem.model.spreads[MARKING].is_learned or not lone:
        return 0
    return min(lone // (len(problem.marks.script_starts) - lone) // 3, _MOST_LONE_MOVES)


def learned_metric(problem: Problem, chains: Sequence[Chain], iterations: int) -> Metric:
    """The gradient's variance is the posterior's curvature, the rest being held still."""
    at, is_live, samples = problem.at, problem.prior.is_live, iterations * len(chains)
    curvature = np.sum([chain.gradient_squares for chain in chains], 0) / np.float32(samples)
    scales = aligned_zeros(at.end)
    scales[:] = is_live / np.sqrt(curvature + _LEAST_CURVATURE)
    scales[: at.spreads] *= _SHARED_BOOST
    scales[at.spreads : at.severity] *= _SPREAD_BOOST
    # These have standard normal priors, so a curvature below 1 is only noise.
    scales[at.theta :] = np.minimum(scales[at.theta :], 1)
    scales[at.cell : at.marking] *= _CELL_BOOST

    live = problem.criterion_rows(is_live)
    pairs = live[:, :, None] * live[:, None, :]
    products = np.sum([chain.gradient_products for chain in chains], 0) * pairs / samples
    trust = samples / (samples + 2 * at.width)
    products = products * (trust + (1 - trust) * np.eye(at.width))
    strengths, directions = np.linalg.eigh(products + _LEAST_CURVATURE * np.eye(at.width))
    roots = (directions / np.sqrt(strengths)[:, None]) @ directions.mT
    return Metric((roots * pairs * _SHARED_BOOST).astype(np.float32), scales)
