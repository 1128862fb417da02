"""An exam's rubric, between its rows and the plain value."""

from assessment import ratings
from assessment.models import Criterion, Exam, Level, Rubric, Task


def exam_rubric(exam: Exam) -> ratings.Rubric:
    criteria = Criterion.objects.filter(rubric__exam=exam).prefetch_related("levels")
    return ratings.Rubric(
        tuple(
            ratings.Criterion(
                each.name,
                each.minimum,
                each.maximum,
                each.weight,
                tuple(level.points for level in each.levels.all()),
            )
            for each in criteria
        ),
        tuple(
            ratings.Task(
                task.name,
                tuple(criterion.name for criterion in task.criteria.all()),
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
