"""The marks that count, by row id, as the review queue looks at them."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, Self

import numpy as np

from assessment.models import Criterion, Exam, Revision, Task
from assessment.services.marks import counted_markings
from assessment.services.rubrics import plain_criterion
from scoring.disagreement import Given, gaps

Marks = dict[str, float]
"""As a revision holds them, by the criterion's id."""


class Piece(NamedTuple):
    """The ids that name a script. Marks from a file may have no `Script` row."""

    examinee: int
    task: int


class Gap(NamedTuple):
    """The fields of `Gaps` for one script."""

    marked: float
    unexplained: float
    limit: float


def span_of(task: Task) -> float:
    """The length of the task's scale, before the task's own weight."""
    return sum(each.weight * (each.maximum - each.minimum) for each in task.criteria.all())


@dataclass(frozen=True)
class Evidence:
    tasks: dict[int, Task]
    marks: dict[Piece, dict[int, list[Marks]]]
    """For each script, each rater's markings, oldest first."""

    @classmethod
    def of(cls, exam: Exam, examinees: Collection[int] | None = None) -> Self:
        markings = counted_markings(exam)
        if examinees is not None:
            markings = markings.filter(examinee__in=examinees)
        revisions = Revision.objects.filter(marking__in=markings).order_by("marking", "number")
        keys = ("marking", "marking__examinee", "marking__task", "marking__rater")
        latest = {pk: rest for pk, *rest in revisions.values_list(*keys, "marks")}
        marks: dict[Piece, dict[int, list[Marks]]] = defaultdict(dict)
        for examinee, task, rater, given in latest.values():
            marks[Piece(examinee, task)].setdefault(rater, []).append(given)
        tasks = exam.tasks.prefetch_related("criteria__levels")
        return cls({task.pk: task for task in tasks}, dict(marks))

    def raters(self, piece: Piece) -> dict[int, list[Marks]]:
        return self.marks.get(piece, {})

    def stamp(self, examinee: int) -> str:
        """Differs once any of the examinee's marks that count does."""
        own = {
            task: raters for task in self.tasks if (raters := self.raters(Piece(examinee, task)))
        }
        return hashlib.sha256(json.dumps(own, sort_keys=True).encode()).hexdigest()[:16]

    def unmarked(self, piece: Piece) -> list[Criterion]:
        """The criteria that count and that nobody has marked."""
        given = {pk for own in self.raters(piece).values() for marks in own for pk in marks}
        return [row for pk, row in self._criteria[piece.task].items() if pk not in given]

    def resting_on(self, raters: set[int]) -> list[Piece]:
        """The scripts with a criterion that counts and that only these raters have marked."""
        found = []
        for piece, given in self.marks.items() if raters else ():
            marked: dict[bool, set[str]] = {False: set(), True: set()}
            for rater, own in given.items():
                marked[rater in raters].update(*own)
            if (marked[True] - marked[False]) & self._criteria[piece.task].keys():
                found.append(piece)
        return found

    def disagreements(self) -> dict[Piece, Gap]:
        """The scripts whose raters are too far apart."""
        pieces = [piece for piece, raters in self.marks.items() if len(raters) > 1]
        cells = np.array(list(self._cells(pieces)))
        if not len(cells):
            return {}
        script, rater, criterion = cells.T[:3].astype(np.int64)
        given = Given(script, np.unique(rater, return_inverse=True)[1], criterion, cells.T[3])
        order = {pk: index for index, pk in enumerate(self.tasks)}
        spans = np.array([span_of(task) for task in self.tasks.values()], float)
        steps = np.array([self._step(task) for task in self.tasks], float)
        found = gaps(given, np.array([order[piece.task] for piece in pieces]), spans, steps)
        return {
            pieces[at]: Gap(*(float(column[at]) for column in found))
            for at in np.flatnonzero(found.unexplained > found.limit)
        }

    @cached_property
    def _criteria(self) -> dict[int, dict[str, Criterion]]:
        return {
            pk: {str(row.pk): row for row in task.criteria.all() if row.weight * task.weight > 0}
            for pk, task in self.tasks.items()
        }

    def _cells(self, pieces: list[Piece]) -> Iterator[tuple[int, int, int, float]]:
        """A rater's repeats are averaged first, as they are in the scores."""
        for script, piece in enumerate(pieces):
            for rater, own in self.marks[piece].items():
                for pk, row in self._criteria[piece.task].items():
                    if given := [marks[pk] for marks in own if pk in marks]:
                        yield script, rater, row.pk, row.weight * fmean(given)

    def _step(self, task: int) -> float:
        """The most that it is worth to choose the next level of one criterion."""
        steps = [0.0]
        for row in self._criteria[task].values():
            levels = plain_criterion(row).levels
            # With no levels, a point is a level, unless it is the whole scale.
            usual = float(row.maximum - row.minimum > 1)
            steps.append(row.weight * (min(np.diff(levels)) if len(levels) > 1 else usual))
        return max(steps)
