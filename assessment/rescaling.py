"""The rubric that an exam would have after an upload, worked out without Django."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from assessment.formats.faults import Faults, quote
from assessment.formats.numbers import show
from assessment.markings import MarkingKey, Markings
from assessment.ratings import Rubric, Task, observed_rubric
from evenmark.wording import gettext as _


def parts(rubric: Rubric) -> set[tuple[str, str]]:
    """Each (task, criterion) that takes a mark."""
    return {(task.name, name) for task in rubric.tasks for name in task.criteria}


def observed(exam: Rubric, markings: Markings) -> Rubric:
    """Scales that span the marks. The exam's tasks keep their order, settings and criteria."""
    tasks, names, marks = zip(*_distinct_marks(markings), strict=True)
    seen = observed_rubric(tasks, names, np.array(marks))
    criteria = {each.name: each for each in (*exam.criteria, *seen.criteria)}
    settings = {each.name: each for each in (*seen.tasks, *exam.tasks)}
    used, order = parts(exam) | parts(seen), sorted(criteria)
    return Rubric(
        tuple(criteria[name] for name in order),
        tuple(
            replace(settings[task], criteria=tuple(name for name in order if (task, name) in used))
            for task in dict.fromkeys(each.name for each in (*exam.tasks, *seen.tasks))
        ),
    )


def covering(rubric: Rubric, exam: Rubric, markings: Markings, *, inferred: bool) -> Rubric:
    """The stated rubric with the exam's other tasks, if it allows every mark."""
    marks = _distinct_marks(markings)
    criteria = {each.name: each for each in rubric.criteria}
    tasks = {each.name: each for each in exam.tasks}
    for each in exam.tasks if inferred else ():
        own = tuple(name for name in criteria if name in each.criteria)
        tasks[each.name] = replace(each, criteria=own or tuple(criteria))
    tasks |= {
        each.name: _with_settings(each, rubric, tasks.get(each.name)) for each in rubric.tasks
    }
    wanted = {name for task in tasks.values() for name in task.criteria} - criteria.keys()
    criteria |= {each.name: each for each in exam.criteria if each.name in wanted}
    rubric = Rubric(tuple(criteria.values()), tuple(tasks.values()))
    allowed, faults = parts(rubric), Faults()
    for (task, name, mark), key in marks.items():
        if (task, name) not in allowed or criteria[name].disallows(np.array([mark])).any():
            faults.add(
                _(
                    "The rubric does not allow a mark that the exam already has: %(mark)s for "
                    "%(name)s, from %(rater)s to %(examinee)s."
                )
                % {
                    "mark": show(mark),
                    "name": quote(name),
                    "rater": quote(key.rater),
                    "examinee": quote(key.examinee),
                }
            )
    faults.refuse()
    return rubric


def reweighs(before: Rubric, after: Rubric, stating: bool) -> bool:
    """Whether a task is new or, unless they are stated for the first time, a weight differs."""
    weights = {each.name: each.weight for each in before.criteria}
    old, new = ({t.name: (t.weight, t.optional) for t in each.tasks} for each in (before, after))
    differs = old != new or any(weights.get(c.name, c.weight) != c.weight for c in after.criteria)
    return old.keys() != new.keys() or (differs and not stating)


def _with_settings(task: Task, rubric: Rubric, own: Task | None) -> Task:
    """A file that gives no task a weight, or makes none optional, leaves that as it is."""
    if own and all(each.weight == 1 for each in rubric.tasks):
        task = replace(task, weight=own.weight)
    if own and not any(each.optional for each in rubric.tasks):
        task = replace(task, optional=own.optional)
    return task


def _distinct_marks(markings: Markings) -> Mapping[tuple[str, str, float], MarkingKey]:
    """One marking for each (task, criterion, mark) that occurs."""
    return {
        (key.task, name, mark): key
        for key, marks in markings.items()
        for name, mark in marks.items()
    }
