"""Work out a `Measurement`: the rubric's curves and faults, profiles, and reliability."""

import math

import numpy as np
from scipy.special import gammaincinv

from evenmark.arrays import Floats, Integers
from scoring.engine.criterion_checks import check_criteria
from scoring.engine.kernels.structures import MARKING, Curves
from scoring.engine.measurements import BLURRED, UNUSED, LevelCheck, Measurement
from scoring.engine.profiles import profiles_of
from scoring.engine.reliability import score_separation, separation, with_more_raters
from scoring.engine.results import Scores
from scoring.engine.rulers import chances_at, ruler_of
from scoring.engine.work import Work

BLURRED_BELOW = 0.25
_DISTINCT_GAP = 4 * math.atanh(1 / 3)
_MARKS_A_LEVEL = 10
"""With fewer, a level may well go unused by chance."""


def measure(work: Work, scores: Scores, positions: Floats, seed: int) -> Measurement:
    """`positions` are those of `Work.answer`."""
    calibration, raters = work.calibration, work.raters
    curves, heard = calibration.curves, work.marks.where(~raters.is_set_aside[work.marks.rater])
    levels = calibration.scales.levels(heard)
    counts = [
        np.bincount(levels[heard.criterion == j], minlength=count)
        for j, count in enumerate(curves.level_counts)
    ]
    # A rater who is alone in a group, or in a model without raters, is compared with nobody.
    is_compared = (raters.group > 0) & (raters.variance_in_group > 1e-10)
    severity = raters.severity - calibration.average_raters[0][raters.group]
    severity = np.where(is_compared, severity, np.nan)
    ruler, criterion_curves = ruler_of(work, severity)
    profiles = profiles_of(work, positions[:, 2])
    return Measurement(
        curves=criterion_curves,
        levels=tuple(_check_levels(curves, j, own) for j, own in enumerate(counts)),
        checks=check_criteria(heard, counts),
        ruler=ruler,
        profiles=profiles,
        examinees=score_separation(scores),
        more_raters=with_more_raters(work, scores, seed),
        dimensions=tuple(map(separation, scores.theta.T, profiles.theta_error.T)),
        raters=separation(severity, np.sqrt(raters.variance_in_group)),
    )


def _check_levels(curves: Curves, criterion: int, counts: Integers) -> LevelCheck:
    """A level is blurred if its peak would be too low even had it been given rather more often."""
    thresholds = curves.thresholds[criterion, : len(counts) - 1]
    peak = np.ones(len(counts))
    middles = (thresholds[1:] + thresholds[:-1]) / 2
    peak[1:-1] = np.diagonal(chances_at(curves, criterion, middles, curves.spreads[MARKING]), 1)
    # The gap between thresholds that would give such a peak, were there no halo.
    gaps = 4 * np.arctanh(np.minimum(peak, 1 - 1e-9))
    # A narrow level's count is Poisson, with a mean in proportion to its gap.
    widest = gaps * gammaincinv(counts + 1, 0.95) / np.maximum(counts, 1)
    is_unused = (counts == 0) & (counts.sum() >= _MARKS_A_LEVEL * len(counts))
    is_blurred = (counts > 0) & (np.tanh(widest / 4) < BLURRED_BELOW)
    faults = np.select([is_unused, is_blurred], [UNUSED, BLURRED], "")
    distinct = min(2 + int(gaps[1:-1].sum() / _DISTINCT_GAP), len(counts))
    return LevelCheck(counts, peak, tuple(faults.tolist()), distinct)
