"""The ruler, and each criterion's category and information curves along it."""

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels.expectations import fill_chances
from scoring.engine.kernels.structures import CELL, MARKING, SCRIPT, Curves
from scoring.engine.measurements import CriterionCurves, Ruler
from scoring.engine.work import Work, terms

_POINTS, _POINTS_A_LEVEL = 61, 4
_WIDEST = 4.3
"""In standard deviations of ability: the corner of a response surface that spans ±3 in each."""
_SHORTEST = 6.0
"""The ruler runs at least this many logits each way, however alike the examinees are."""
_STEP = 0.05


def chances_at(curves: Curves, criterion: int, positions: Floats, noise: float = 0.0) -> Floats:
    """Shaped (position, level): the average rater's, with normal noise of this sd."""
    ones, zeros = np.ones(len(positions)), np.zeros(len(positions), np.int64)
    marks = terms(zeros[:1], zeros, zeros + criterion, 0 * ones, ones, noise * ones, ones, ones)
    chances = np.zeros((len(positions), curves.level_values.shape[1]), np.float32)
    fill_chances(curves, marks, positions + curves.task_difficulties[0], chances)
    return chances[:, : curves.level_counts[criterion]]


def _information(curves: Curves, criterion: int, positions: Floats) -> Floats:
    """Fisher's, about the position: Σ P′² / P, which is Σ 4 (√P)′²."""
    above, below = (
        np.sqrt(chances_at(curves, criterion, positions + step), dtype=float)
        for step in (_STEP, -_STEP)
    )
    return np.asarray(np.sum((above - below) ** 2, 1) / _STEP**2)


def ruler_of(work: Work, severity: Floats) -> tuple[Ruler, tuple[CriterionCurves, ...]]:
    marks, curves = work.marks, work.calibration.curves
    required = np.array([not task.optional for task in marks.rubric.tasks])
    weights = marks.task_weights[:, None] * marks.task_criteria * marks.criterion_weights
    worth = weights.sum(0) * marks.criterion_ranges + 1e-12
    worth, variances = worth / worth.sum(), curves.spreads**2
    with_ruler = (curves.loadings @ curves.loadings.T + variances[SCRIPT]) @ worth
    variance = float(worth @ with_ruler)
    paces = with_ruler / variance
    grid = np.linspace(-1, 1, _POINTS + _POINTS_A_LEVEL * int(curves.level_counts.max()))
    places = grid * max(_WIDEST * variance**0.5, _SHORTEST)

    unexplained = np.diag(work.calibration.cell_covariance) - paces**2 * variance
    noises = np.sqrt(np.maximum(unexplained, 0) + variances[MARKING])
    totals, found = np.zeros(len(places)), []
    own = np.stack([_information(curves, j, pace * places) for j, pace in enumerate(paces)])
    for j, (pace, count) in enumerate(zip(paces, curves.level_counts, strict=True)):
        for task in np.flatnonzero(weights[:, j] * (required | ~required.any())):
            at = pace * places - curves.task_difficulties[task]
            mark = chances_at(curves, j, at, noises[j]) @ curves.level_values[j, :count]
            totals += weights[task, j] * mark
        furthest = np.abs(curves.thresholds[j]).max() + 3 / curves.discriminations[j]
        positions = grid * max(_WIDEST * np.linalg.norm(curves.loadings[j]), furthest)
        chances = chances_at(curves, j, positions, curves.spreads[MARKING])
        found.append(CriterionCurves(positions, chances, float(pace), pace**2 * own[j]))

    # Each mark has its cell's own effect, and all of a marking's share its halo.
    apart, common = own / (1 + own * variances[CELL]), variances[MARKING]
    whole = np.mean(
        [
            paces[used] ** 2 @ apart[used]
            - common * (paces[used] @ apart[used]) ** 2 / (1 + common * apart[used].sum(0))
            for used in marks.task_criteria
        ],
        axis=0,
    )
    return Ruler(places, totals, whole, severity), tuple(found)
