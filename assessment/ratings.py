"""Marks and the rubric that they were given on, as plain values without Django."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from evenmark.arrays import Floats, Integers


@dataclass(frozen=True)
class Criterion:
    """One row of a rubric. With no `levels`, any mark from `minimum` to `maximum` is allowed."""

    name: str
    minimum: float
    maximum: float
    weight: float = 1.0
    levels: tuple[float, ...] = ()


@dataclass(frozen=True)
class Task:
    """A piece of work, marked on the named criteria. An exam with one task may leave it unnamed."""

    name: str
    criteria: tuple[str, ...]
    weight: float = 1.0
    optional: bool = False


@dataclass(frozen=True)
class Rubric:
    """Every criterion and task of an exam, in the order in which they are shown."""

    criteria: tuple[Criterion, ...]
    tasks: tuple[Task, ...]


class Mark(NamedTuple):
    """One rater's mark on one criterion of one script; a missing mark is NaN."""

    examinee: str
    rater: str
    criterion: str
    score: float
    task: str = ""
    time: str = ""


@dataclass(frozen=True, eq=False)
class Ratings:
    """A table of marks, one array entry for each.

    `examinee`, `rater` and `time` index the sorted ids; `task` and `criterion` index the rubric.
    A missing mark is NaN or has no entry: an entry keeps an absent examinee on the list.
    """

    rubric: Rubric
    examinees: tuple[str, ...]
    raters: tuple[str, ...]
    times: tuple[str, ...]
    examinee: Integers
    rater: Integers
    task: Integers
    criterion: Integers
    time: Integers
    score: Floats

    @classmethod
    def from_marks(cls, marks: Iterable[Mark], rubric: Rubric | None = None) -> Self:
        """Index the marks. With no rubric, each criterion spans its observed range."""
        examinee, rater, criterion, score, task, time = zip(*marks, strict=True)
        return cls.from_columns(examinee, rater, criterion, score, task, time, rubric)

    @classmethod
    def from_columns(
        cls,
        examinee: Sequence[str],
        rater: Sequence[str],
        criterion: Sequence[str],
        score: Sequence[float] | Floats,
        task: Sequence[str] | None = None,
        time: Sequence[str] | None = None,
        rubric: Rubric | None = None,
    ) -> Self:
        """Index equally long columns, as `from_marks` does rows."""
        scores = np.asarray(score, dtype=np.float64)
        task = [""] * len(scores) if task is None else task
        time = [""] * len(scores) if time is None else time
        rubric = rubric or observed_rubric(task, criterion, scores)
        examinees, raters, times = (tuple(sorted(set(ids))) for ids in (examinee, rater, time))
        return cls(
            rubric,
            examinees,
            raters,
            times,
            examinee=positions(examinee, examinees),
            rater=positions(rater, raters),
            task=positions(task, [each.name for each in rubric.tasks]),
            criterion=positions(criterion, [each.name for each in rubric.criteria]),
            time=positions(time, times),
            score=scores,
        )


def positions(values: Sequence[str], names: Sequence[str]) -> Integers:
    """Where each value stands among the names."""
    place = {name: index for index, name in enumerate(names)}
    return np.fromiter(map(place.__getitem__, values), np.int32, len(values))


def observed_rubric(task: Sequence[str], criterion: Sequence[str], score: Floats) -> Rubric:
    """The rubric that the marks imply: observed ranges, weights of 1, names in sorted order."""
    names = sorted(set(criterion))
    index = positions(criterion, names)
    lowest, highest = np.full((2, len(names)), np.nan)
    np.fmin.at(lowest, index, score)
    np.fmax.at(highest, index, score)
    used: dict[str, list[str]] = {}
    for task_name, name in sorted(set(zip(task, criterion, strict=True))):
        used.setdefault(task_name, []).append(name)
    return Rubric(
        tuple(map(Criterion, names, lowest.tolist(), highest.tolist())),
        tuple(Task(name, tuple(criteria)) for name, criteria in used.items()),
    )
