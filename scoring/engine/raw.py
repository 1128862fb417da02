"""Raw scores, which need no fit. This does not load numba."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Booleans, Floats
from scoring.engine.marks import Marks, run_numbers

DECIMALS = 9
"""Sums are rounded to this, so that equal totals are equal whatever order they were added in."""


def mark_shares(marks: Marks) -> tuple[Floats, Floats]:
    """Each mark's share of its rater's mean on that cell, and of the mean over the raters."""
    criteria = np.int64(len(marks.rubric.criteria))
    by_rater = run_numbers(marks.script, marks.rater) * criteria + marks.criterion
    within = 1 / np.bincount(by_rater)[by_rater]
    cell = marks.script * criteria + marks.criterion
    return within, within / np.rint(np.bincount(cell, within))[cell]


@dataclass(frozen=True, eq=False)
class RawScores:
    """`marked` and `counted` are shaped (examinee, task, criterion); shares follow the marks."""

    raw: Floats
    has_marks: Booleans
    complete: Booleans
    lowest: Floats
    highest: Floats
    marked: Booleans
    counted: Booleans
    own_share: Floats
    share: Floats

    @classmethod
    def of(cls, marks: Marks) -> Self:
        """An optional task counts where it has a mark; a counted cell with none leaves a gap."""
        count = marks.examinee_count
        marked = np.zeros((count, *marks.task_criteria.shape), bool)
        marked[marks.examinee, marks.task, marks.criterion] = True
        required = np.array([not task.optional for task in marks.rubric.tasks])
        weights = np.outer(marks.task_weights, marks.criterion_weights)
        counted = (marked.any(2) | required)[:, :, None] & marks.task_criteria & (weights > 0)
        has_marks = np.bincount(marks.examinee, minlength=count) > 0
        complete = has_marks & ~np.any(counted & ~marked, (1, 2))
        ends = np.array([(each.minimum, each.maximum) for each in marks.rubric.criteria], float)
        scale = np.einsum("itj,tj,je->ei", counted, weights, ends, optimize=True)
        lowest, highest = scale.round(DECIMALS)
        own_share, share = mark_shares(marks)
        points = weights[marks.task, marks.criterion] * share * marks.score
        raw = np.where(complete, np.bincount(marks.examinee, points, count), np.nan).round(DECIMALS)
        return cls(raw, has_marks, complete, lowest, highest, marked, counted, own_share, share)
