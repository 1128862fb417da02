"""The corrections that turn raw totals into adjusted ones."""

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels.corrections import Quality, correct_marks
from scoring.engine.marks import run_numbers, run_starts
from scoring.engine.results import Corrections
from scoring.engine.work import Work


def _overall_quality(work: Work) -> Quality:
    """Split each cell into what follows the script's weighted total and what does not."""
    marks, calibration = work.marks, work.calibration
    covariance, curves = calibration.cell_covariance, calibration.curves
    weights = marks.task_criteria * (
        marks.criterion_weights * np.ptp(curves.level_values, 1) + 1e-9
    )
    shared = weights @ covariance
    slopes = np.maximum(shared / np.sqrt(np.sum(shared * weights, 1, keepdims=True)), 1e-6)
    noise = np.maximum(np.diag(covariance) - slopes**2, 0)
    return Quality(slopes, noise)


def corrections(work: Work, own_share: Floats, share: Floats) -> Corrections:
    """What each rater of each script adds to the examinee's score."""
    marks = work.marks
    scripts, weight = len(marks.script_starts), marks.criterion_weights[marks.criterion]
    own = work.given(marks.script, scripts, weight * share)
    group = work.raters.group[marks.rater]
    raw = np.bincount(marks.script, own.weight * marks.score).astype(float)
    points, calibration = np.zeros(len(share)), work.calibration
    model = (calibration.curves, _overall_quality(work), calibration.panels)
    correct_marks(*model, own, group, marks.marking, raw, points)
    part = run_numbers(marks.script, marks.rater)
    first = run_starts(part)
    return Corrections(
        marks.examinee[first],
        marks.task[first],
        marks.rater[first],
        given=np.bincount(part, weight * own_share * marks.score).astype(float),
        points=np.bincount(part, points) * marks.task_weights[marks.task[first]],
    )
