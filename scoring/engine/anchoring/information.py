"""How sharply the marks pin down whatever shifts their positions: the Fisher information.

Each mark stands in as a normal observation of its position, with the information that its level
carries. Abilities and effects are then integrated out exactly, so what the design confounds gets
no information at all, however many marks there are.
"""

import numpy as np
from scipy import sparse

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels.expectations import fill_chances
from scoring.engine.kernels.structures import CELL, SCRIPT, Curves
from scoring.engine.work import Work, starts_of, terms

_ENTRIES_AT_ONCE = 2_000_000


def level_chances(
    curves: Curves, task: Integers, criterion: Integers, position: Floats, *rater: Floats
) -> Floats:
    """`rater` is the severity, consistency, noise and reach of each mark's rater."""
    chances = np.zeros((len(position), curves.level_values.shape[1]), np.float32)
    cells = terms(np.zeros(1, np.int64), task, criterion, *rater, position)
    fill_chances(curves, cells, np.ascontiguousarray(position), chances)
    return chances


def mark_chances(work: Work, position: Floats, noise: Floats) -> Floats:
    marks, raters = work.marks, work.raters
    own = (raters.severity, np.exp(raters.log_consistency), noise, raters.reach)
    values = (each[marks.rater] for each in own)
    return level_chances(work.calibration.curves, marks.task, marks.criterion, position, *values)


def information(work: Work, position: Floats, shifts: sparse.csr_array) -> Floats:
    """`shifts` is shaped (mark, parameter): how far each parameter moves each mark's position."""
    marks, raters, curves = work.marks, work.raters, work.calibration.curves
    chances = mark_chances(work, position, 0 * raters.halo).astype(float)
    slope = np.exp(raters.log_consistency)[marks.rater] * curves.discriminations[marks.criterion]
    # For logistic curves, Σ P′² / P comes to this.
    noise = 1 / np.maximum(slope**2 * (1 - np.sum(chances**3, 1)) / 3, 1e-6)
    starts = starts_of(marks.examinee, marks.examinee_count)
    sizes, total = np.diff(starts), sparse.csr_array((shifts.shape[1],) * 2)
    for size in np.unique(sizes[sizes > 0]).tolist():
        firsts, at_once = starts[:-1][sizes == size], max(_ENTRIES_AT_ONCE // size**2, 1)
        for start in range(0, len(firsts), at_once):
            index = firsts[start : start + at_once, None] + np.arange(size)
            blocks = np.linalg.inv(_covariances(work, index, noise))
            places = np.arange(len(index) + 1)
            precision = sparse.bsr_array((blocks, places[:-1], places)).tocsr()
            rows = shifts[index.ravel()]
            total += rows.T @ (precision @ rows)
    return np.asarray(total.toarray())


def _covariances(work: Work, index: Integers, noise: Floats) -> Floats:
    """Of each examinee's observed positions. `index` has a row of marks for each."""
    marks, curves = work.marks, work.calibration.curves

    def same(key: Integers) -> Floats:
        return np.asarray(key[index][:, :, None] == key[index][:, None, :], float)

    loadings, variances = curves.loadings[marks.criterion[index]], curves.spreads**2
    quality = loadings @ loadings.swapaxes(1, 2)
    quality += same(marks.script) * (variances[SCRIPT] + variances[CELL] * same(marks.criterion))
    reach, halo = (
        each[marks.rater[index]][:, :, None] for each in (work.raters.reach, work.raters.halo)
    )
    own = same(marks.marking) * halo**2 + np.eye(index.shape[1]) * noise[index][:, :, None]
    return np.asarray(reach * quality * reach.swapaxes(1, 2) + own)
