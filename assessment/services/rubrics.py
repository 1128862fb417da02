"""An exam's rubrics, as the one plain value that the readers and the engine see."""

import re
from collections import Counter
from dataclasses import replace

from assessment import ratings
from assessment.models import Criterion, Exam, Level, Rubric, Task

BRACKETS = re.compile(r"[()（）\[\]［］【】]")


def plain_criterion(row: Criterion) -> ratings.Criterion:
    """The row's scale, under its own name. Prefetch `levels` for several rows."""
    levels = () if row.ranged else tuple(level.points for level in row.levels.all())
    return ratings.Criterion(row.name, row.minimum, row.maximum, row.weight, levels)


def plain_criteria(exam: Exam) -> dict[int, ratings.Criterion]:
    """By id, each criterion that a task is marked on, in the order of the tasks.

    Rows of different rubrics that agree in name, scale and weight are one plain criterion. Where
    only the names agree, each gains its rubric's: “Content (Oral)”.
    """
    rows = Criterion.objects.filter(tasks__exam=exam).order_by("tasks__position", "position")
    own, rubric_of = {}, dict[ratings.Criterion, str]()
    for row in rows.select_related("rubric").prefetch_related("levels"):
        own[row.pk] = plain_criterion(row)
        rubric_of.setdefault(own[row.pk], row.rubric.name)
    namesakes = Counter(each.name for each in rubric_of)
    named, taken = {}, set(namesakes)
    for each, rubric in rubric_of.items():
        named[each] = each
        if namesakes[each.name] > 1:
            # Readers of marks overlook one pair of brackets, so the bare name still finds it.
            name = f"{each.name} ({' '.join(BRACKETS.sub(' ', rubric).split())})"
            while name in taken:
                name = f"{name[:-1]}′)"
            named[each] = replace(each, name=name)
            taken.add(name)
    return {pk: named[each] for pk, each in own.items()}


def criterion_names(exam: Exam) -> dict[int, str]:
    """By id, the name in `exam_rubric` of each criterion that a task is marked on."""
    return {pk: each.name for pk, each in plain_criteria(exam).items()}


def exam_rubric(exam: Exam) -> ratings.Rubric:
    criteria = plain_criteria(exam)
    return ratings.Rubric(
        tuple(dict.fromkeys(criteria.values())),
        tuple(
            ratings.Task(
                task.name,
                tuple(criteria[row.pk].name for row in task.criteria.all()),
                task.weight,
                task.optional,
            )
            for task in exam.tasks.prefetch_related("criteria")
        ),
    )


def is_inferred(exam: Exam) -> bool:
    """Whether nobody has stated the exam's scales, so that they follow the range of its marks."""
    return not exam.rubrics.filter(inferred=False).exists()


def save_rubric(exam: Exam, rubric: ratings.Rubric, inferred: bool) -> None:
    """Make the rows say what the value says. The caller has checked that the marks fit it."""
    own = exam.rubrics.first() or exam.rubrics.create(course=exam.course, name=exam.name)
    exam.rubrics.update(inferred=inferred)
    criteria = _save_criteria(own, rubric)
    kept = []
    for position, task in enumerate(rubric.tasks):
        values = {"position": position, "weight": task.weight, "optional": task.optional}
        row = Task.objects.update_or_create(values | {"rubric": own}, exam=exam, name=task.name)[0]
        row.criteria.set([criteria[name] for name in task.criteria])
        kept.append(row.pk)
    exam.tasks.exclude(pk__in=kept).delete()


def _save_criteria(own: Rubric, rubric: ratings.Rubric) -> dict[str, Criterion]:
    rows = {}
    for position, each in enumerate(rubric.criteria):
        values = {"minimum": each.minimum, "maximum": each.maximum, "weight": each.weight}
        rows[each.name] = Criterion.objects.update_or_create(
            {"position": position, **values}, rubric=own, name=each.name
        )[0]
    own.criteria.exclude(name__in=rows).delete()
    Level.objects.filter(criterion__rubric=own).delete()
    Level.objects.bulk_create(
        Level(criterion=rows[each.name], points=points)
        for each in rubric.criteria
        for points in each.levels
    )
    return rows
