"""Marks and the rubric that they were given on, as plain values without Django."""

from collections.abc import Iterable, Sequence, Sized
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from assessment.strays import REMEDY, stray_marks
from evenmark.arrays import Booleans, Floats, Integers
from evenmark.errors import InputError

TOLERANCE = 1e-9
MOST_LISTED = 10


@dataclass(frozen=True)
class Criterion:
    """One row of a rubric. With no `levels`, any mark from `minimum` to `maximum` is allowed."""

    name: str
    minimum: float
    maximum: float
    weight: float = 1.0
    levels: tuple[float, ...] = ()

    def same_marks(self, other: "Criterion") -> bool:
        """Whether the two allow the same marks, whatever their names and weights."""
        return replace(other, name=self.name, weight=self.weight) == self

    def disallows(self, marks: Floats) -> Booleans:
        """Which of the marks are off the scale. A missing one is not."""
        if self.levels:
            return ~np.isin(marks.round(8), np.round(self.levels, 8)) & ~np.isnan(marks)
        return (marks < self.minimum - TOLERANCE) | (marks > self.maximum + TOLERANCE)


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

    def disallows(self, criterion: Integers, marks: Floats) -> Booleans:
        """Which marks are off the scale of their criterion, given by its position."""
        off = np.zeros(len(marks), np.bool_)
        for index, each in enumerate(self.criteria):
            own = criterion == index
            off[own] = each.disallows(marks[own])
        return off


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
        columns = list(zip(*marks, strict=True)) or [()] * len(Mark._fields)
        examinee, rater, criterion, score, task, time = columns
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
        """Index equally long columns, as `from_marks` does rows. Raises `InputError`."""
        scores = _numbers(score)
        _check_lengths(
            examinee=examinee, rater=rater, criterion=criterion, score=scores, task=task, time=time
        )
        task = [""] * len(scores) if task is None else task
        time = [""] * len(scores) if time is None else time
        stated, rubric = rubric is not None, rubric or observed_rubric(task, criterion, scores)
        tasks, criteria = ([each.name for each in part] for part in (rubric.tasks, rubric.criteria))
        _check_known(
            "criterion", (name for each in rubric.tasks for name in each.criteria), criteria
        )
        _check_known("criterion", criterion, criteria)
        if len(tasks) == 1:
            task = [name or tasks[0] for name in task]
        _check_known("task", task, tasks)
        examinees, raters, times = (tuple(sorted(set(ids))) for ids in (examinee, rater, time))
        ratings = cls(
            rubric,
            examinees,
            raters,
            times,
            examinee=positions(examinee, examinees),
            rater=positions(rater, raters),
            task=positions(task, tasks),
            criterion=positions(criterion, criteria),
            time=positions(time, times),
            score=scores,
        )
        ratings._refuse(
            np.isinf(scores) | rubric.disallows(ratings.criterion, scores), "is off its scale."
        )
        if not stated:
            ratings._refuse(
                stray_marks(ratings.criterion, scores), f"is far from the other marks. {REMEDY}"
            )
        return ratings

    def _refuse(self, faulty: Booleans, cause: str) -> None:
        lines = [
            f"Mark {at + 1}: {self.score[at]:.10g} for "
            f"“{self.rubric.criteria[self.criterion[at]].name}”, from "
            f"“{self.raters[self.rater[at]]}” to “{self.examinees[self.examinee[at]]}”, {cause}"
            for at in np.flatnonzero(faulty)[:MOST_LISTED].tolist()
        ]
        if lines:
            raise InputError("\n".join(lines))


def _numbers(score: Sequence[float] | Floats) -> Floats:
    try:
        return np.asarray(score, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"Every score must be a number, or NaN if missing: {error}.") from error


def _check_lengths(**columns: Sized | None) -> None:
    lengths = {name: len(column) for name, column in columns.items() if column is not None}
    if len(set(lengths.values())) > 1:
        found = ", ".join(f"{name} {length:,}" for name, length in lengths.items())
        raise InputError(f"The columns differ in length: {found}.")
    if not any(lengths.values()):
        raise InputError("There are no marks.")


def _check_known(kind: str, used: Iterable[str], known: Sequence[str]) -> None:
    if unknown := set(used).difference(known):
        name, names = min(unknown), ", ".join(f"“{each}”" for each in known[:MOST_LISTED])
        if not name:
            raise InputError(f"A mark names no {kind}, but the rubric has {names}.")
        raise InputError(f"The rubric has no {kind} “{name}”. It has {names}.")


def positions(values: Sequence[str], names: Sequence[str]) -> Integers:
    """Where each value stands among the names."""
    place = {name: index for index, name in enumerate(names)}
    return np.fromiter(map(place.__getitem__, values), np.int32, len(values))


def observed_rubric(task: Sequence[str], criterion: Sequence[str], score: Floats) -> Rubric:
    """The rubric that the marks imply: observed ranges, weights of 1, names in sorted order.

    A criterion with only missing marks runs from 0 to 0.
    """
    names = sorted(set(criterion))
    index = positions(criterion, names)
    lowest, highest = np.full((2, len(names)), np.nan)
    np.fmin.at(lowest, index, score)
    np.fmax.at(highest, index, score)
    lowest, highest = np.nan_to_num([lowest, highest])
    used: dict[str, list[str]] = {}
    for task_name, name in sorted(set(zip(task, criterion, strict=True))):
        used.setdefault(task_name, []).append(name)
    return Rubric(
        tuple(map(Criterion, names, lowest.tolist(), highest.tolist())),
        tuple(Task(name, tuple(criteria)) for name, criteria in used.items()),
    )
