"""The paper's own sampler (section 4.3), as a baseline. It takes one task, marked on 4 levels."""

from typing import NamedTuple

import numpy as np

from assessment.ratings import Ratings
from benchmarks.paper.gibbs_kernels import ROW, Grid, Priors, Walk, run
from benchmarks.paper.simulate import LOG_SD, THRESHOLD_MEANS, Parameters, dummy_loadings
from evenmark.arrays import Floats
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.response import UNBOUNDED
from scoring.engine.marks import Marks
from scoring.engine.problem import aligned_zeros
from scoring.engine.scales import Scales

_THRESHOLDS = len(THRESHOLD_MEANS)
_NO_MARK = WIDTH - 2
"""A level with no bound on either side, and so a likelihood of one."""


class Schedule(NamedTuple):
    """The defaults are the paper's."""

    sweeps: int = 50_000
    burn_in: int = 30_000
    thinning: int = 100


def _whole_vectors(count: int) -> int:
    return count + -count % WIDTH


def _grid(marks: Marks, dimensions: int) -> Grid:
    scales, first = Scales.of(marks, shared=True), marks.marking_starts
    if scales.counts.max() != _THRESHOLDS + 1 or len(marks.rubric.tasks) > 1:
        raise ValueError("The paper's priors are for one task, marked on four levels.")
    levels = np.full((len(scales.counts), _whole_vectors(len(first))), _NO_MARK, np.uint8)
    levels[marks.criterion, marks.marking] = scales.levels(marks)
    owners = np.zeros((2 + dimensions, levels.shape[1]), np.uint16)
    owners[:2, : len(first)], owners[2:, : len(first)] = marks.rater[first], marks.examinee[first]
    counts = [marks.rater_count] * 2 + [marks.examinee_count] * dimensions
    starts = np.cumsum([len(levels) * ROW, *map(_whole_vectors, counts)])
    return Grid(levels, owners, starts, _THRESHOLDS)


def _views(states: Floats, grid: Grid, marks: Marks) -> Parameters:
    """The parameters within one state or many, without copying."""
    front, dimensions = states.shape[:-1], len(grid.owners) - 2
    rows, consistency, severity, theta = np.split(states, grid.starts[:3], -1)
    rows, theta = rows.reshape(*front, -1, ROW), theta.reshape(*front, dimensions, -1)
    return Parameters(
        loadings=rows[..., WIDTH : WIDTH + dimensions],
        thresholds=rows[..., 1 : 1 + _THRESHOLDS],
        consistency=consistency[..., : marks.rater_count],
        severity=severity[..., : marks.rater_count],
        theta=theta[..., : marks.examinee_count].mT,
    )


def _priors(grid: Grid, marks: Marks, held: Parameters) -> Priors:
    size = grid.starts[-1]
    is_free, is_logarithmic, mean = np.zeros(size, bool), np.zeros(size, bool), np.zeros(size)
    for part, value in zip(_views(is_free, grid, marks), held, strict=True):
        part[:] = np.isnan(value)
    positive = _views(is_logarithmic, grid, marks)
    positive.loadings[:] = positive.consistency[:] = True
    _views(mean, grid, marks).thresholds[:] = THRESHOLD_MEANS
    return Priors(is_free, is_logarithmic, mean, np.where(is_logarithmic, LOG_SD, 1.0))


def _start(rng: np.random.Generator, grid: Grid, priors: Priors) -> Walk:
    def room(*shape: int) -> Floats:
        return aligned_zeros(int(np.prod(shape))).reshape(shape)

    size = grid.starts[-1]
    walk = Walk(
        *(room(size) for _ in range(5)),
        by_marking=room(*grid.owners.shape),
        present=room(*grid.levels.shape),
        proposed=room(*grid.levels.shape),
        change=room(grid.levels.shape[1]),
    )
    near_mean = priors.mean + rng.uniform(-0.5, 0.5, size)
    walk.state[:] = np.where(priors.is_logarithmic, np.exp(near_mean), near_mean)
    walk.step[:] = 0.3
    rows = walk.state[: grid.starts[0]].reshape(-1, ROW)
    rows[:, [0, _NO_MARK]], rows[:, [_THRESHOLDS + 1, _NO_MARK + 1]] = -UNBOUNDED, UNBOUNDED
    return walk


def all_free(ratings: Ratings, dimensions: int) -> Parameters:
    """NaN for every parameter. `gibbs` holds those that are then given a value."""
    criteria, raters = len(ratings.rubric.criteria), len(ratings.raters)
    rubric = (criteria, dimensions), (criteria, _THRESHOLDS)
    shapes = (*rubric, raters, raters, (len(ratings.examinees), dimensions))
    return Parameters._make(np.full(shape, np.nan) for shape in shapes)


def dummies_held(ratings: Ratings, dimensions: int) -> Parameters:
    """The dummy items, which are the last criteria, at their known values."""
    held = all_free(ratings, dimensions)
    held.loadings[-dimensions:] = dummy_loadings(dimensions)
    held.thresholds[-dimensions:] = 0, UNBOUNDED, UNBOUNDED
    return held


def gibbs(
    ratings: Ratings, held: Parameters, rng: np.random.Generator, schedule: Schedule
) -> Parameters:
    """One chain's draws."""
    marks = Marks.of(ratings)
    grid = _grid(marks, held.theta.shape[1])
    priors = _priors(grid, marks, held)
    walk = _start(rng, grid, priors)
    for start, value in zip(_views(walk.state, grid, marks), held, strict=True):
        np.copyto(start, value, where=~np.isnan(value))
    kept = (schedule.sweeps - schedule.burn_in) // schedule.thinning
    draws = np.empty((kept, len(walk.state)), np.float32)
    run(rng, grid, priors, walk, schedule.burn_in, schedule.thinning, draws)
    return _views(draws, grid, marks)
