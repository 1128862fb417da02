"""How sure each score that counts is, and which boundaries lie within that."""

import math
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from assessment import grading
from assessment.grading import Boundary, Cut, Rule
from assessment.models import Exam, Examinee, SetGrade
from assessment.services.bases import released_grades
from assessment.services.grading import current_release, grading_rule
from evenmark.arrays import Floats
from scoring.engine.results import Result, Scores


class Interval(NamedTuple):
    """The score that counts, with the model's 90% interval moved to lie about it. In points."""

    score: float
    lower: float
    upper: float
    highest: float


@dataclass(frozen=True)
class Margins:
    rule: Rule
    cut: Cut | None
    intervals: dict[int, Interval]
    """By id, for each sitting examinee who has a complete score. Empty with no sound fit."""

    @classmethod
    def of(cls, exam: Exam, result: Result | None, unmarked: set[int], unsound: set[int]) -> Self:
        """After release, the rule, the cut and the scores are those that were released.

        The fit scores some who get no grade: the `unmarked`, who have an optional answer with no
        marks, and unless raw scores count, the `unsound`, whose only marks are set aside.
        """
        release = current_release(exam)
        rule = release.rule if release else grading_rule(exam)
        if result is None or not result.convergence.converged:
            return cls(rule, None, {})
        ids = dict(exam.examinees.filter(state=Examinee.State.SITTING).values_list("code", "pk"))
        own = [ids.get(code, 0) for code in result.scores.examinees]
        counted = _counted(result.scores, rule)
        if release:
            released = dict(released_grades(exam).values_list("examinee", "score"))
            counted = np.array([released.get(pk) for pk in own], np.float64)
        ungraded = unmarked if rule.score == grading.RAW else unmarked | unsound
        intervals = {
            pk: Interval(*row)
            for pk, row in zip(own, _intervals(result.scores, counted), strict=True)
            if pk and pk not in ungraded and not math.isnan(row[0])
        }
        return cls(rule, release.cut if release else _cut(exam, rule, intervals), intervals)

    def spanned(self, examinee: int) -> Boundary | None:
        """The nearest boundary that the examinee's interval reaches across."""
        if (own := self.intervals.get(examinee)) is None:
            return None
        within = (at for at in self._boundaries[own.highest] if own.lower < at.points <= own.upper)
        return min(within, key=lambda at: abs(at.points - own.score), default=None)

    @cached_property
    def _boundaries(self) -> dict[float, list[Boundary]]:
        tops = {each.highest for each in self.intervals.values()}
        return {top: self.rule.boundaries(top, self.cut) for top in tops}


def _counted(scores: Scores, rule: Rule) -> Floats:
    columns = {grading.RAW: scores.raw, grading.ADJUSTED: scores.adjusted}
    return np.where(scores.complete, columns.get(rule.score, scores.model), np.nan)


def _intervals(scores: Scores, counted: Floats) -> list[list[float]]:
    ends = np.array([scores.model_lower, scores.model_upper]) - scores.model + counted
    columns = (counted, *ends.clip(scores.lowest, scores.highest), scores.highest)
    rows: list[list[float]] = np.column_stack(columns).tolist()
    return rows


def _cut(exam: Exam, rule: Rule, intervals: dict[int, Interval]) -> Cut | None:
    """None while there is a place for everybody."""
    if rule.places is None:
        return None
    grades: dict[int, Decimal] = {
        pk: rule.grade(each.score, each.highest) for pk, each in intervals.items()
    }
    by_hand = SetGrade.objects.filter(examinee__exam=exam, examinee__state=Examinee.State.SITTING)
    grades |= dict(by_hand.values_list("examinee", "value"))
    return rule.cut(grades.values()) if len(grades) > rule.places else None
