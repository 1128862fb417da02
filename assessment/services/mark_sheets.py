"""A sheet for marking away from Evenmark, which uploads as it is once filled in."""

from assessment.formats.words import fold
from assessment.models import Assignment, Exam, Examinee
from evenmark.tables import Cell, Table


def blank_marks_sheet(exam: Exam) -> Table:
    """A row for each marking that is awaited, or if none is, for each examinee and task.

    The headings are the ones that the reader knows. Examinees go by their codes alone.
    """
    tasks = list(exam.tasks.prefetch_related("criteria"))
    criteria = {fold(each.name): each.name for task in tasks for each in task.criteria.all()}
    sitting = exam.examinees.filter(state=Examinee.State.SITTING)
    awaited = Assignment.objects.filter(script__examinee__in=sitting, state=Assignment.State.OPEN)
    awaited = awaited.order_by("rater__code", "script__task__position", "script__examinee__code")
    keys = list(awaited.values_list("script__examinee__code", "rater__code", "script__task__name"))
    if not keys:
        codes = sitting.order_by("code").values_list("code", flat=True)
        keys = [(code, "", task.name) for task in tasks for code in codes]
    width = 3 if any(task.name for task in tasks) else 2
    rows: list[list[Cell]] = [list(key[:width]) for key in keys]
    return Table(exam.name, [*("Examinee", "Rater", "Task")[:width], *criteria.values()], rows)
