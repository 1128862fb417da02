"""The rubric and names as a release froze them, and later marks read under those names."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from assessment import ratings
from assessment.markings import MarkingKey, Marks, as_ratings
from assessment.models import Criterion, Exam, Revision
from assessment.services.rubrics import criterion_names, exam_rubric

IDS_IN_A_QUERY = 5000


@dataclass(frozen=True)
class Frame:
    """Rows are held by id, so that renaming one cannot cut it off from a calibration."""

    rubric: ratings.Rubric
    tasks: dict[int, str]
    criteria: dict[tuple[int, int], str]
    """By the ids of a task and of its criterion."""
    raters: dict[int, str]
    tasks_to_choose: int

    @classmethod
    def of(cls, exam: Exam) -> Self:
        names, rubric = criterion_names(exam), exam_rubric(exam)
        cells = Criterion.objects.filter(tasks__exam=exam).order_by("tasks", "pk")
        return cls(
            rubric,
            dict(exam.tasks.values_list("pk", "name")),
            {(task, pk): names[pk] for task, pk in cells.values_list("tasks", "pk")},
            dict(exam.raters.order_by("pk").values_list("pk", "code")),
            exam.tasks_to_choose,
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "rubric": asdict(self.rubric),
            "tasks": list(self.tasks.items()),
            "criteria": [[*ids, name] for ids, name in self.criteria.items()],
            "raters": list(self.raters.items()),
            "tasks_to_choose": self.tasks_to_choose,
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        criteria, tasks = stored["rubric"]["criteria"], stored["rubric"]["tasks"]
        return cls(
            ratings.Rubric(
                tuple(ratings.Criterion(**c | {"levels": tuple(c["levels"])}) for c in criteria),
                tuple(ratings.Task(**t | {"criteria": tuple(t["criteria"])}) for t in tasks),
            ),
            dict(stored["tasks"]),
            {(task, pk): name for task, pk, name in stored["criteria"]},
            dict(stored["raters"]),
            stored["tasks_to_choose"],
        )

    @cached_property
    def scales(self) -> dict[str, ratings.Criterion]:
        return {each.name: each for each in self.rubric.criteria}

    def scoring_terms(self) -> object:
        """What scores depend on, without the names, for telling whether two frames score alike."""
        tasks = {each.name: (each.weight, each.optional) for each in self.rubric.tasks}
        scales = {name: asdict(each) | {"name": ""} for name, each in self.scales.items()}
        return self.tasks_to_choose, {
            ids: (tasks[self.tasks[ids[0]]], scales[name]) for ids, name in self.criteria.items()
        }

    def rater_name(self, pk: int) -> str:
        """A newcomer is never taken for a rater of the calibration, whatever their code."""
        return self.raters.get(pk, f"\0{pk}")


def read_marks(frame: Frame, revisions: Collection[int]) -> tuple[ratings.Ratings | None, set[int]]:
    """The revisions' marks, with each examinee's id as their name; None if there are none.

    Examinees with a mark that the frame has no place for are left out, and returned beside them.
    """
    markings: dict[MarkingKey, Marks] = {}
    misfits: set[int] = set()
    givers: dict[tuple[str, float], set[int]] = defaultdict(set)
    for examinee, rater, task, time, marked_at, marks in _rows(sorted(revisions)):
        named = {frame.criteria.get((task, int(pk)), ""): mark for pk, mark in marks.items()}
        if "" in named:
            misfits.add(examinee)
        elif named:
            when = f"{marked_at:%Y-%m-%d %H:%M:%S}" if marked_at else time
            key = MarkingKey(str(examinee), frame.rater_name(rater), frame.tasks[task], when)
            markings[key] = named
            for given in named.items():
                givers[given].add(examinee)
    for (name, mark), examinees in givers.items():
        if frame.scales[name].disallows(np.array([mark], float))[0]:
            misfits |= examinees
    kept = {key: marks for key, marks in markings.items() if int(key.examinee) not in misfits}
    return as_ratings(kept, frame.rubric, ()) if kept else None, misfits


def in_batches(ids: list[int]) -> Iterator[list[int]]:
    """Databases limit how many values one query may name."""
    return (ids[at : at + IDS_IN_A_QUERY] for at in range(0, len(ids), IDS_IN_A_QUERY))


def _rows(ids: list[int]) -> Iterator[Any]:
    keys = (f"marking__{key}" for key in ("examinee", "rater", "task", "time", "marked_at"))
    rows = Revision.objects.values_list(*keys, "marks")
    for batch in in_batches(ids):
        yield from rows.filter(pk__in=batch).order_by("pk")
