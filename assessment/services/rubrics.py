"""An exam's rubrics, as the one plain value that the readers and the engine see."""

import re
from collections import Counter
from dataclasses import replace

from django.db.models import Min

from assessment import ratings
from assessment.formats.words import fold
from assessment.models import Criterion, Exam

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
    rows = Criterion.objects.filter(tasks__exam=exam).annotate(first=Min("rubric__tasks__position"))
    rows = rows.order_by("first", "rubric", "position")
    own, rubric_of = {}, dict[ratings.Criterion, str]()
    for row in rows.select_related("rubric").prefetch_related("levels"):
        own[row.pk] = plain_criterion(row)
        rubric_of.setdefault(own[row.pk], row.rubric.name)
    namesakes = Counter(fold(each.name) for each in rubric_of)
    named, taken = {}, {each.name for each in rubric_of}
    for each, rubric in rubric_of.items():
        named[each] = each
        if namesakes[fold(each.name)] > 1:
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
    return not exam.tasks.filter(rubric__inferred=False).exists()
