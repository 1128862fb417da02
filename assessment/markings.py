"""Marks grouped into markings, as plain values without Django."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from assessment.formats import time_order
from assessment.ratings import Mark, Ratings, Rubric, positions


class MarkingKey(NamedTuple):
    examinee: str
    rater: str
    task: str
    time: str


Marks = dict[str, float]
"""From a criterion's name to its mark. A missing mark has no entry."""
Markings = Mapping[MarkingKey, Marks]


def group_marks(ratings: Ratings) -> dict[MarkingKey, Marks]:
    marked = np.isfinite(ratings.score)
    columns = (ratings.examinee, ratings.rater, ratings.task, ratings.time)
    criteria = [each.name for each in ratings.rubric.criteria]
    tasks = [each.name for each in ratings.rubric.tasks]
    grouped: dict[tuple[int, ...], Marks] = {}
    for key, criterion, score in zip(
        zip(*(column[marked].tolist() for column in columns), strict=True),
        ratings.criterion[marked].tolist(),
        ratings.score[marked].tolist(),
        strict=True,
    ):
        grouped.setdefault(key, {})[criteria[criterion]] = score
    examinees, raters, times = ratings.examinees, ratings.raters, ratings.times
    return {
        MarkingKey(examinees[examinee], raters[rater], tasks[task], times[time]): marks
        for (examinee, rater, task, time), marks in grouped.items()
    }


def as_ratings(markings: Markings, rubric: Rubric, examinees: Collection[str]) -> Ratings:
    """Undo `group_marks`. Any of the examinees who has no mark stays on the list."""
    marks = [
        Mark(examinee, rater, criterion, score, task, time)
        for (examinee, rater, task, time), given in markings.items()
        for criterion, score in given.items()
    ]
    absent = sorted(set(examinees) - {key.examinee for key in markings})
    marks += [marks[0]._replace(examinee=code, score=math.nan) for code in absent]
    ratings = Ratings.from_marks(marks, rubric)
    times = tuple(time_order(ratings.times))
    return replace(ratings, times=times, time=positions(ratings.times, times)[ratings.time])
