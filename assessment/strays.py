"""Slips such as 44 for 4, which would stretch a scale that is taken from the marks."""

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from evenmark.wording import gettext_noop

REMEDY = gettext_noop("Correct it or, if it is right, give a rubric that allows it.")
FEW, FEW_AS_A_SHARE = 3, 0.05
USUAL_TOPS = (10, 100)


def stray_marks(criterion: Integers, score: Floats) -> Booleans:
    """The few marks that lie far beyond all the rest of their criterion. Zero is never one."""
    stray, size = np.zeros(len(score), np.bool_), np.abs(score)
    for code in np.unique(criterion[size > USUAL_TOPS[0]]):
        own = (criterion == code) & np.isfinite(size)
        stray[own] = size[own] >= _least_stray(np.sort(size[own]))
    return stray


def _least_stray(sizes: Floats) -> float:
    """The more marks vouch for the top of the scale, the smaller the leap that gives a slip away.

    In a small class, or where most marks are low, one examinee may honestly be far ahead.
    """
    few = min(max(FEW, int(FEW_AS_A_SHARE * len(sizes))), len(sizes) // 4)
    for first in np.flatnonzero(sizes[1:] > 2 * sizes[:-1]) + 1:
        top, size = sizes[first - 1], sizes[first]
        if len(sizes) - first > few or size <= USUAL_TOPS[0]:
            continue
        near_top = np.count_nonzero(sizes[:first] >= top / 2) if top else 0
        gains_a_digit = any(top <= usual < size for usual in USUAL_TOPS)
        unlikely_mark = size % 11 == 0 or size > USUAL_TOPS[-1]  # 11, 22… are keys hit twice.
        if (
            (near_top >= 20 and gains_a_digit)
            or (near_top >= 12 and size > 4 * top)
            or (near_top >= 2 and size > 4 * top and unlikely_mark)
        ):
            return float(size)
    return np.inf
