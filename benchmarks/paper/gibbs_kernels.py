"""Metropolis within Gibbs for equation 5, compiled around the engine's own `level_terms`.

Each parameter has its own normal proposal and is accepted on the marks that it affects, whose
present log likelihoods are kept. Parameters that share no mark are proposed together, so that
one pass over the marks, sixteen at a time, serves them all.
"""

import math
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined, kernel
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.response import level_terms

ROW = 2 * WIDTH
"""A criterion's room in a state: the bounds of its levels, then from `WIDTH` its loadings."""
_ACCEPTANCE, _GAIN = 0.44, 0.02
"""The best rate for a random walk in one dimension, and how fast burn-in tunes towards it."""


class Grid(NamedTuple):
    """The marks, and where each kind of parameter starts in a state."""

    levels: Integers
    """Shaped (criterion, marking)."""
    owners: Integers
    """Shaped (kind, marking). The kinds are consistency, severity and each dimension of θ."""
    starts: Integers
    """Kind n runs from starts[n] to starts[n + 1]. The criteria's rows come before them."""
    most_thresholds: int


class Priors(NamedTuple):
    """One entry for each of a state's. The normal prior is on the logarithm where it is marked."""

    is_free: Booleans
    is_logarithmic: Booleans
    mean: Floats
    sd: Floats


class Walk(NamedTuple):
    """Where a chain stands."""

    state: Floats
    step: Floats
    previous: Floats
    log_ratio: Floats
    is_accepted: Floats
    by_marking: Floats
    """Shaped as `owners`: the values of each marking's rater and examinee."""
    present: Floats
    proposed: Floats
    """Both shaped as `levels`: each mark's log likelihood."""
    change: Floats
    """In each marking's log likelihood."""


@inlined
def _spread_out(grid: Grid, walk: Walk, kind: int) -> None:
    start, markings = grid.starts[kind], grid.owners.shape[1]
    size = grid.starts[kind + 1] - start
    for at in range(kind * markings, (kind + 1) * markings, WIDTH):
        lanes.store(walk.by_marking, at, lanes.gather(walk.state, start, size, grid.owners, at))


@inlined
def _weigh(grid: Grid, walk: Walk, j: int) -> None:
    """Fill in the proposed log likelihoods of one criterion's marks."""
    (kinds, markings), values = grid.owners.shape, walk.by_marking
    for m in range(0, markings, WIDTH):
        position, at = 0.0 - lanes.load(values, markings + m), j * markings + m
        for kind in range(2, kinds):
            loading = lanes.read(walk.state, j * ROW + WIDTH + kind - 2)
            position += loading * lanes.load(values, kind * markings + m)
        floor = lanes.gather(walk.state, j * ROW, WIDTH, grid.levels, at)
        ceiling = lanes.gather(walk.state, j * ROW + 1, WIDTH, grid.levels, at)
        slope = lanes.load(values, m)
        terms = level_terms(slope * (position - floor), slope * (position - ceiling), True)
        lanes.store(walk.proposed, at, terms[0])


@inlined
def _log_prior(priors: Priors, entry: int, value: float) -> float:
    if priors.is_logarithmic[entry]:
        logarithm = math.log(value)
        return -0.5 * (logarithm / priors.sd[entry]) ** 2 - logarithm
    return -0.5 * ((value - priors.mean[entry]) / priors.sd[entry]) ** 2


@inlined
def _propose(
    rng: np.random.Generator, priors: Priors, walk: Walk, entry: int, low: float, high: float
) -> None:
    old = walk.previous[entry] = walk.state[entry]
    new = old + walk.step[entry] * rng.standard_normal()
    walk.log_ratio[entry] = -math.inf
    if priors.is_free[entry] and low < new < high:
        walk.state[entry] = new
        walk.log_ratio[entry] = _log_prior(priors, entry, new) - _log_prior(priors, entry, old)


@inlined
def _decide(rng: np.random.Generator, walk: Walk, entry: int, gain: float) -> bool:
    is_accepted = walk.log_ratio[entry] > -rng.standard_exponential()
    walk.is_accepted[entry] = is_accepted
    walk.step[entry] *= 1 + gain * (is_accepted - _ACCEPTANCE)
    if not is_accepted:
        walk.state[entry] = walk.previous[entry]
    return is_accepted


@inlined
def _update_people(
    rng: np.random.Generator, grid: Grid, priors: Priors, walk: Walk, kind: int, gain: float
) -> None:
    """Every rater's consistency or severity, or every examinee's θ on one dimension."""
    (criteria, markings), start, stop = grid.levels.shape, grid.starts[kind], grid.starts[kind + 1]
    for entry in range(start, stop):
        if priors.is_free[entry]:
            _propose(rng, priors, walk, entry, -math.inf if kind else 0.0, math.inf)
    _spread_out(grid, walk, kind)
    for j in range(criteria):
        _weigh(grid, walk, j)
    for m in range(0, markings, WIDTH):
        change = lanes.repeat(0.0)
        for at in range(m, criteria * markings, markings):
            change += lanes.load(walk.proposed, at) - lanes.load(walk.present, at)
        lanes.store(walk.change, m, change)
    for m in range(markings):
        walk.log_ratio[start + grid.owners[kind, m]] += walk.change[m]
    for entry in range(start, stop):
        if priors.is_free[entry]:
            _decide(rng, walk, entry, gain)
    _spread_out(grid, walk, kind)
    for m in range(0, markings, WIDTH):
        took = lanes.gather(walk.is_accepted, start, stop - start, grid.owners, kind * markings + m)
        for at in range(m, criteria * markings, markings):
            old, new = lanes.load(walk.present, at), lanes.load(walk.proposed, at)
            lanes.store(walk.present, at, lanes.where(took == 1.0, new, old))


@inlined
def _settle_levels(
    rng: np.random.Generator, grid: Grid, walk: Walk, entry: int, reach: float, gain: float
) -> None:
    """Decide on a criterion's entry, by its marks within `reach` levels of that entry's bound."""
    markings, change = grid.levels.shape[1], lanes.repeat(0.0)
    first, middle = entry // ROW * markings, entry % ROW - 0.5
    for at in range(first, first + markings, WIDTH):
        gap = lanes.load(grid.levels, at) - middle
        difference = lanes.load(walk.proposed, at) - lanes.load(walk.present, at)
        change += lanes.where(gap * gap < reach * reach, difference, 0.0)
    walk.log_ratio[entry] += lanes.total(change)
    if _decide(rng, walk, entry, gain):
        for at in range(first, first + markings, WIDTH):
            gap = lanes.load(grid.levels, at) - middle
            old, new = lanes.load(walk.present, at), lanes.load(walk.proposed, at)
            lanes.store(walk.present, at, lanes.where(gap * gap < reach * reach, new, old))


@inlined
def _update_criterion(
    rng: np.random.Generator, grid: Grid, priors: Priors, walk: Walk, j: int, gain: float
) -> None:
    row, state = j * ROW, walk.state
    for entry in range(row + WIDTH, row + WIDTH + len(grid.owners) - 2):
        _propose(rng, priors, walk, entry, 0.0, math.inf)
        _weigh(grid, walk, j)
        _settle_levels(rng, grid, walk, entry, math.inf, gain)
    # A threshold bears only on the levels at its two sides, so every other one shares no mark.
    for first in range(row + 1, row + 3):
        for entry in range(first, row + 1 + grid.most_thresholds, 2):
            _propose(rng, priors, walk, entry, state[entry - 1], state[entry + 1])
        _weigh(grid, walk, j)
        for entry in range(first, row + 1 + grid.most_thresholds, 2):
            _settle_levels(rng, grid, walk, entry, 1.0, gain)


@kernel
def run(
    rng: np.random.Generator,
    grid: Grid,
    priors: Priors,
    walk: Walk,
    burn_in: int,
    thinning: int,
    draws: Floats,
) -> None:
    """Fill `draws` with states. The proposals' SDs are tuned during burn-in only."""
    for kind in range(len(grid.owners)):
        _spread_out(grid, walk, kind)
    for j in range(len(grid.levels)):
        _weigh(grid, walk, j)
    for at in range(0, walk.present.size, WIDTH):
        lanes.store(walk.present, at, lanes.load(walk.proposed, at))
    free_criteria = np.flatnonzero(priors.is_free[: grid.starts[0]].reshape(-1, ROW).sum(1))
    for sweep in range(-burn_in, thinning * len(draws)):
        gain = _GAIN * (sweep < 0)
        for kind in range(len(grid.owners)):
            _update_people(rng, grid, priors, walk, kind, gain)
        for j in free_criteria:
            _update_criterion(rng, grid, priors, walk, j, gain)
        if sweep >= 0 and (sweep + 1) % thinning == 0:
            for entry in range(len(walk.state)):
                draws[sweep // thinning, entry] = walk.state[entry]
