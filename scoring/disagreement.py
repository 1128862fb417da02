"""Which scripts' raters are too far apart, from the marks alone, as plain arrays.

A script's gap is the difference between its two raters' totals; with more raters, the root mean
square of the differences. It is large if it is over the task's limit both as marked and after
allowing for how harshly each rater marks their other scripts. No fit is needed.
"""

from typing import NamedTuple

import numpy as np

from evenmark.arrays import Floats, Integers

LEAST_SHARE, MOST_SHARE = 0.25, 0.5
"""Of the task's scale. The limit stays between them."""
TIMES_THE_MEDIAN = 4
"""Under normal errors, 0.7% of gaps are more than this many times the median gap."""
ENOUGH_SCRIPTS = 10
"""With fewer to compare, their median says nothing of what is usual."""
DOUBT = 2.0
"""A rater's harshness is shrunk as if they had also agreed on this many scripts."""
_PASSES = 100


class Given(NamedTuple):
    """An entry for each mark, one at most for a rater's criterion of a script."""

    script: Integers
    rater: Integers
    criterion: Integers
    points: Floats
    """With the criterion's weight."""


class Gaps(NamedTuple):
    """An entry for each script, in points; 0 where no two raters marked the same criterion."""

    marked: Floats
    unexplained: Floats
    limit: Floats


def gaps(given: Given, task: Integers, span: Floats, step: Floats) -> Gaps:
    """`task` has an entry for each script; `span` and `step` one for each task.

    `span` is the length of the scale, and `step` the most that one level of one criterion is worth.
    """
    cell = _numbered(given.script, given.criterion)
    marks = np.bincount(cell)[cell]
    off = given.points - np.bincount(cell, given.points)[cell] / marks
    shared = marks > 1
    script, rater, off = given.script[shared], given.rater[shared], off[shared]
    if not len(off):
        return Gaps(*np.zeros((3, len(task))))
    marking = _numbered(script, rater)
    first = np.unique(marking, return_index=True)[1]
    script, rater, off = script[first], rater[first], np.bincount(marking, off).astype(float)
    scale = np.where(span > 0, span, 1)[task[script]]
    usual = scale * _leniency_elsewhere(script, rater, off / scale)
    marked, allowed = (_gap(script, each, len(task)) for each in (off, off - usual))

    compared = np.bincount(script, minlength=len(task)) > 0
    limit = np.maximum(LEAST_SHARE * span, step)
    for index in range(len(span)):
        own = allowed[compared & (task == index)]
        if len(own) >= ENOUGH_SCRIPTS:
            limit[index] = max(limit[index], TIMES_THE_MEDIAN * np.median(own))
    limit = np.minimum(limit, MOST_SHARE * span)[task]
    return Gaps(*np.round([marked, np.minimum(marked, allowed), limit], 9))


def _numbered(first: Integers, second: Integers) -> Integers:
    pairs = first.astype(np.int64) * (int(second.max(initial=0)) + 1) + second
    return np.unique(pairs, return_inverse=True)[1]


def _centred(script: Integers, values: Floats) -> Floats:
    return np.asarray(values - np.bincount(script, values)[script] / np.bincount(script)[script])


def _gap(script: Integers, totals: Floats, scripts: int) -> Floats:
    squares = np.bincount(script, _centred(script, totals) ** 2, scripts)
    raters = np.bincount(script, minlength=scripts)
    return np.asarray(np.sqrt(2 * squares / np.maximum(raters - 1, 1)))


def _leniency_elsewhere(script: Integers, rater: Integers, off: Floats) -> Floats:
    """A ridge fit of script + rater, with each marking left out so that it cannot excuse itself."""
    counts, leniency = np.bincount(rater)[rater], np.zeros(len(off))
    for _ in range(_PASSES):
        shown = off + leniency - _centred(script, leniency)
        sums = np.bincount(rater, shown)[rater]
        leniency = sums / (counts + DOUBT)
    return np.asarray((sums - shown) / (counts - 1 + DOUBT))
