"""Questions about a result that decide what a report may say."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Integers
from scoring.engine.results import Result
from scoring.reports.texts import number

MODELS_WITHOUT_RATERS = ("mgrm", "grm")
SHORT_SCALE = 10


def models_raters(result: Result) -> bool:
    return result.options.model not in MODELS_WITHOUT_RATERS


def compared_raters(result: Result) -> Integers:
    """The raters whose estimates mean something: the fit settled, and they have a colleague."""
    raters = result.raters
    active = (raters.markings > 0) & np.isfinite(raters.severity_points.mean)
    active &= result.convergence.converged and models_raters(result)
    group = raters.linked_group * corrected_within_groups(result)
    return np.flatnonzero(active & (np.bincount(group, active)[group] > 1))


def yardstick(result: Result) -> str:
    """Whom the raters are compared with, to stand in a sentence."""
    if result.options.reference_rater is not None:
        return result.options.reference_rater
    if corrected_within_groups(result):
        return _("the average rater of their group")
    return _("the average rater")


def corrected_within_groups(result: Result) -> bool:
    split = result.linked_groups > 1 and not result.options.random_allocation
    return split and models_raters(result)


def scale(result: Result) -> tuple[float, float]:
    """The lowest and highest total that anyone could get."""
    scores = result.scores
    return float(np.fmin.reduce(scores.lowest)), float(np.fmax.reduce(scores.highest))


def point_decimals(result: Result) -> int:
    """A sentence needs tenths of a point, or hundredths where the whole scale is short."""
    lowest, highest = scale(result)
    return 2 if highest - lowest < SHORT_SCALE else 1


def in_points(result: Result, value: float) -> str:
    return number(value, point_decimals(result))
