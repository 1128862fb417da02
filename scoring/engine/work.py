"""Examinees' marked work, read against a calibration."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.calibration import Calibration, RaterValues
from scoring.engine.kernels.structures import Terms
from scoring.engine.kernels.totals import Answers, Questions, answer_questions
from scoring.engine.marks import Marks

_DEAF = 1e-4
"""A consistency so low that a mark says nothing."""


def starts_of(owner: Integers, owners: int) -> Integers:
    """Where each owner's entries begin in a sorted array, and where the last one's end."""
    return np.searchsorted(owner, np.arange(owners + 1))


def terms(starts: Integers, task: Integers, criterion: Integers, *values: Floats) -> Terms:
    """`Terms` from the model's own values, in the types for which the kernels are compiled."""
    severity, consistency, halo, reach, weight = values
    numbers = (severity / reach, consistency * reach, halo / reach, reach, weight)
    indices = (np.ascontiguousarray(each, np.int64) for each in (starts, task, criterion))
    return Terms._make([*indices, *(np.ascontiguousarray(each, np.float64) for each in numbers)])


@dataclass(frozen=True, eq=False)
class Work:
    """`raters` follows the numbering of raters in `marks`."""

    calibration: Calibration
    marks: Marks
    raters: RaterValues

    def given(self, owner: Integers, owners: int, weight: Floats) -> Terms:
        """The marks with their raters' values, split by a sorted numbering."""
        marks, raters = self.marks, self.raters
        values = raters.severity[marks.rater], np.exp(raters.log_consistency)[marks.rater]
        cells = (starts_of(owner, owners), marks.task, marks.criterion)
        return terms(*cells, *values, raters.halo[marks.rater], raters.reach[marks.rater], weight)

    @cached_property
    def groups(self) -> Integers:
        """Each examinee's linked group: the largest that marked them, or 0."""
        group, none = self.raters.group[self.marks.rater], np.iinfo(np.int64).max
        groups = np.full(self.marks.examinee_count, none)
        np.minimum.at(groups, self.marks.examinee, np.where(group > 0, group, none))
        # Work that only raters who were set aside have marked is still work with marks.
        unplaced = np.zeros(len(groups), np.int64)
        unplaced[self.marks.examinee[self.raters.is_set_aside[self.marks.rater]]] = 1
        return np.where(groups == none, unplaced, groups)

    @cached_property
    def rater_doubt(self) -> Floats:
        """For each examinee, the variance of their raters' mean severity within its group."""
        marks = self.marks
        pairs, counts = np.unique(
            marks.examinee * np.int64(marks.rater_count) + marks.rater, return_counts=True
        )
        examinee, rater = np.divmod(pairs, marks.rater_count)
        shares = counts / np.bincount(examinee, counts)[examinee]
        doubts = shares**2 * (self.raters.variance_in_group * ~self.raters.is_set_aside)[rater]
        return np.bincount(examinee, doubts, marks.examinee_count).astype(float)

    def answer(
        self, questions: Questions | None = None, *, with_positions: bool = False
    ) -> Answers:
        """Estimate every examinee, and the totals that are asked about."""
        marks, curves = self.marks, self.calibration.curves
        examinees = marks.examinee_count
        if questions is None:
            no_index, no_number = np.zeros(0, np.int64), np.zeros(0)
            nothing = terms(starts_of(no_index, 0), no_index, no_index, *[no_number] * 5)
            questions = Questions(starts_of(no_index, examinees), nothing, no_number, no_number)
        answers = Answers(
            np.zeros((len(questions.common_noise), 4)),
            np.zeros((examinees, curves.loadings.shape[1])),
            np.zeros(examinees),
            np.zeros(examinees),
            np.zeros((len(marks.score) * with_positions, 3)),
        )
        given = self.given(marks.examinee, examinees, marks.score)
        given.consistency[self.raters.is_set_aside[marks.rater]] = _DEAF
        levels = self.calibration.scales.levels(marks)
        answer_questions(
            curves, marks.task_criteria, given, levels, marks.marking, questions, answers
        )
        return answers
