"""The marks that were given, in one fixed order and grouped into scripts and markings."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from assessment.ratings import Ratings, Rubric
from evenmark.arrays import Booleans, Floats, Integers


def run_numbers(*keys: Integers) -> Integers:
    """Number the runs of equal keys, from zero."""
    changed = np.zeros(len(keys[0]), bool)
    for key in keys:
        changed[1:] |= key[1:] != key[:-1]
    return np.cumsum(changed, dtype=np.int32)


def run_starts(numbers: Integers) -> Integers:
    """Where each run of a sorted numbering begins."""
    return np.flatnonzero(np.diff(numbers, prepend=-1))


@dataclass(frozen=True, eq=False)
class Marks:
    """Sorted by examinee, task, rater, time and criterion, so the order of rows cannot matter."""

    rubric: Rubric
    examinee_count: int
    rater_count: int
    examinee: Integers
    task: Integers
    rater: Integers
    time: Integers
    """How often the rater had marked that cell before."""
    criterion: Integers
    score: Floats
    moment: Integers
    """The place of the mark's time among the ratings' times."""

    @classmethod
    def of(cls, ratings: Ratings) -> Self:
        keys = (ratings.examinee, ratings.task, ratings.rater, ratings.time, ratings.criterion)
        order = np.lexsort(keys[::-1])
        order = order[~np.isnan(ratings.score[order])]
        examinee, task, rater, time, criterion = (key[order].astype(np.int32) for key in keys)
        # A sheet may stamp each mark with its own time. Only a cell marked again starts a marking.
        by_cell = np.lexsort([time, criterion, rater, task, examinee])
        cell = run_numbers(*(key[by_cell] for key in (examinee, task, rater, criterion)))
        sitting = run_numbers(cell, time[by_cell])
        time[by_cell] = sitting - sitting[run_starts(cell)][cell]
        again = np.lexsort([criterion, time, rater, task, examinee])
        order, time, criterion = order[again], time[again], criterion[again]
        sizes = len(ratings.examinees), len(ratings.raters)
        score, moment = ratings.score[order], ratings.time[order]
        return cls(ratings.rubric, *sizes, examinee, task, rater, time, criterion, score, moment)

    def where(self, keep: Booleans) -> Self:
        """These marks alone, with everyone keeping their number."""
        columns = (self.examinee, self.task, self.rater, self.time, self.criterion)
        examinee, task, rater, time, criterion = (column[keep] for column in columns)
        sizes = self.examinee_count, self.rater_count
        score, moment = self.score[keep], self.moment[keep]
        return type(self)(
            self.rubric, *sizes, examinee, task, rater, time, criterion, score, moment
        )

    @cached_property
    def script(self) -> Integers:
        return run_numbers(self.examinee, self.task)

    @cached_property
    def marking(self) -> Integers:
        return run_numbers(self.script, self.rater, self.time)

    @cached_property
    def script_starts(self) -> Integers:
        return run_starts(self.script)

    @cached_property
    def marking_starts(self) -> Integers:
        return run_starts(self.marking)

    @cached_property
    def rater_markings(self) -> Integers:
        return np.bincount(self.rater[self.marking_starts], minlength=self.rater_count)

    @cached_property
    def task_criteria(self) -> Booleans:
        """Shaped (task, criterion): which criteria each task is marked on."""
        names = [criterion.name for criterion in self.rubric.criteria]
        return np.array([[name in task.criteria for name in names] for task in self.rubric.tasks])

    @cached_property
    def criterion_weights(self) -> Floats:
        return np.array([criterion.weight for criterion in self.rubric.criteria], float)

    @cached_property
    def criterion_ranges(self) -> Floats:
        return np.array([each.maximum - each.minimum for each in self.rubric.criteria], float)

    @cached_property
    def script_ranges(self) -> Floats:
        """For each task, how many points lie between its lowest total and its highest."""
        ranges = self.task_criteria @ (self.criterion_weights * self.criterion_ranges)
        return np.asarray(self.task_weights * ranges)

    @cached_property
    def task_weights(self) -> Floats:
        return np.array([task.weight for task in self.rubric.tasks], float)
