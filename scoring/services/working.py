"""From examinees' marks and the engine's scores to the plain values that grades are made of."""

from collections.abc import Iterable, Mapping
from itertools import compress
from typing import Any

import numpy as np

from assessment import grading
from assessment.ratings import Ratings
from assessment.services.bases import Basis
from assessment.services.frames import Frame, read_marks
from assessment.services.grades import Worked
from scoring.engine.marks import Marks
from scoring.engine.raw import DECIMALS, RawScores
from scoring.engine.results import Scores


def marks_behind(frame: Frame, bases: Iterable[Basis]) -> tuple[Ratings | None, set[int]]:
    return read_marks(frame, [revision for basis in bases for _pk, revision in basis.revisions])


def counted_scores(scores: Scores, kind: str) -> dict[str, float]:
    """By the engine's name for each examinee."""
    column = {grading.ADJUSTED: scores.adjusted, grading.MODEL: scores.model}[kind]
    return dict(zip(scores.examinees, column.tolist(), strict=True))


def work_out_raw(frame: Frame, ratings: Ratings | None) -> dict[int, Worked]:
    """By examinee's id, with the raw score as the one that counts."""
    if ratings is None:
        return {}
    marks, rubric = Marks.of(ratings), frame.rubric
    totals = RawScores.of(marks)
    complete = totals.complete
    if frame.tasks_to_choose:
        optional = np.array([task.optional for task in rubric.tasks])
        chosen = np.sum(totals.marked[:, optional].any(2), axis=1)
        complete = complete & (chosen == frame.tasks_to_choose)
    place = (marks.examinee, marks.task, marks.criterion)
    cell = np.unique(np.ravel_multi_index(place, totals.marked.shape), return_inverse=True)[1]
    means = np.bincount(cell, totals.share * marks.score).round(DECIMALS).tolist()
    ids = {(frame.tasks[key[0]], name): key for key, name in frame.criteria.items()}
    cells: list[list[tuple[int, int, float]]] = [[] for _name in ratings.examinees]
    for (own, task, criterion), mean in zip(
        np.argwhere(totals.marked).tolist(), means, strict=True
    ):
        cells[own].append((*ids[rubric.tasks[task].name, rubric.criteria[criterion].name], mean))
    rows = zip(
        ratings.examinees, complete, totals.raw.tolist(), totals.highest.tolist(), strict=True
    )
    return {
        int(name): Worked(raw, raw, highest, tuple(own)) if whole else Worked(marks=tuple(own))
        for (name, whole, raw, highest), own in zip(rows, cells, strict=True)
    }


def with_scores(
    worked: Mapping[int, Worked],
    scores: Mapping[int, float],
    ratings: Ratings | None,
    calibration: Mapping[str, Any],
) -> dict[int, Worked]:
    """The model has a score even for the incomplete, which is never a grade.

    Whoever has a criterion that only raters who are set aside marked is incomplete too.
    """
    affected, unmarked = _set_aside_marks(ratings, set_aside_raters(calibration))
    return {
        pk: Worked(marks=each.marks)
        if each.raw is None or pk in unmarked
        else each._replace(score=scores[pk], drops_marks=pk in affected)
        for pk, each in worked.items()
    }


def set_aside_raters(calibration: Mapping[str, Any] | None) -> set[str]:
    """Their names. This reads the plain form, since `Calibration` would load numba."""
    if not calibration:
        return set()
    return set(compress(calibration["rater_ids"], calibration["raters"]["is_set_aside"]))


def _set_aside_marks(ratings: Ratings | None, names: set[str]) -> tuple[set[int], set[int]]:
    """The examinees with a mark of these raters that would count, and those who need one."""
    if ratings is None or names.isdisjoint(ratings.raters):
        return set(), set()
    marks = Marks.of(ratings)
    aside = np.array([name in names for name in ratings.raters])[marks.rater]
    counts = marks.task_weights[marks.task] * marks.criterion_weights[marks.criterion] > 0
    cell = marks.script * np.int64(len(ratings.rubric.criteria)) + marks.criterion
    alone = np.bincount(cell, ~aside)[cell] == 0
    ids = np.array(list(map(int, ratings.examinees)))[marks.examinee]
    return set(ids[aside & counts].tolist()), set(ids[alone & counts].tolist())
