"""The corrections that turn raw totals into adjusted ones."""

from dataclasses import replace

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels.corrections import Quality, correct_marks
from scoring.engine.marks import run_numbers, run_starts
from scoring.engine.raw import mark_shares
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


def _mark_corrections(work: Work, share: Floats) -> Floats:
    marks, calibration = work.marks, work.calibration
    scripts, weight = len(marks.script_starts), marks.criterion_weights[marks.criterion]
    own = work.given(marks.script, scripts, weight * share)
    raw = np.bincount(marks.script, own.weight * marks.score).astype(float)
    points = np.zeros(len(share))
    model = (calibration.curves, _overall_quality(work), calibration.panels)
    correct_marks(*model, own, work.raters.group[marks.rater], marks.marking, raw, points)
    return points


def _corrections_without_set_aside(work: Work, share: Floats) -> Floats:
    """A mark that is set aside is corrected to the mean of its cell's others, if there are any."""
    marks = work.marks
    cell = marks.script * np.int64(len(marks.rubric.criteria)) + marks.criterion
    is_heeded = ~work.raters.is_set_aside[marks.rater]
    kept = is_heeded | (np.bincount(cell, is_heeded)[cell] == 0)
    rest = replace(work, marks=marks.where(kept))
    kept_share = mark_shares(rest.marks)[1]
    means = np.bincount(cell[kept], kept_share * rest.marks.score)
    points = marks.criterion_weights[marks.criterion] * share * (means[cell] - marks.score)
    points[kept] = _mark_corrections(rest, kept_share)
    return np.asarray(points)


def corrections(work: Work, own_share: Floats, share: Floats) -> Corrections:
    """What each rater of each script adds to the examinee's score."""
    marks = work.marks
    correct = (
        _corrections_without_set_aside if work.raters.is_set_aside.any() else _mark_corrections
    )
    points, weight = correct(work, share), marks.criterion_weights[marks.criterion]
    part = run_numbers(marks.script, marks.rater)
    first = run_starts(part)
    return Corrections(
        marks.examinee[first],
        marks.task[first],
        marks.rater[first],
        given=np.bincount(part, weight * own_share * marks.score).astype(float),
        points=np.bincount(part, points) * marks.task_weights[marks.task[first]],
    )
