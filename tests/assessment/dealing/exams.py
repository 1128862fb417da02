"""Exams whose scripts are in, and what has been dealt in them."""

from collections import Counter

from assessment.models import Assignment
from assessment.services.marking import submit_marking
from evenmark.models import Role
from tests.exams import handed_in, member, open_exam


def ready_exam(course, students=10, raters=3, late=0, **options):
    """The first half of the examinees are section A, and the rest B."""
    exam = open_exam(course, students + late, raters, **options)
    for number in range(1, students + 1):
        handed_in(exam, f"S{number}")
    exam.examinees.update(section="B")
    first = exam.examinees.order_by("pk")[: students // 2]
    exam.examinees.filter(pk__in=[each.pk for each in first]).update(section="A")
    return exam


def rater(exam, code):
    return exam.raters.get(code=code)


def new_rater(exam, code):
    return exam.raters.create(code=code, user=member(exam.course, f"{code}-{exam.pk}", Role.RATER))


def work(exam, **filters):
    rows = Assignment.objects.filter(rater__exam=exam, **filters)
    return rows.exclude(state=Assignment.State.WITHDRAWN).order_by("pk")


def dealt(exam, **filters):
    return list(work(exam, **filters).values_list("script__examinee__code", "rater__code"))


def loads(exam, **filters):
    return dict(Counter(code for _, code in dealt(exam, **filters)))


def finish(assignments):
    for each in list(assignments):
        marks = dict.fromkeys(each.script.task.criteria.values_list("pk", flat=True), 2)
        submit_marking(each, marks, {}, each.rater.user)


def version(exam):
    exam.refresh_from_db()
    return exam.marks_version
