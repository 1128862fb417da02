"""An exam that is run in Evenmark, as bare rows: the start of most tests of its stages."""

from datetime import timedelta

from django.utils import timezone

from assessment.models import Assignment, Criterion, Exam, Level, Script, Task
from evenmark.models import Role
from tests.factories import user


def member(course, name, role):
    account = user(name)
    course.memberships.create(user=account, role=role)
    return account


def open_exam(course, students=4, raters=2, *, name="Essay", hand_in=Task.HandIn.EITHER):
    """One task, marked on Content and Style from 0 to 4. Everybody has an account."""
    now, hour = timezone.now(), timedelta(hours=1)
    exam = Exam.objects.create(course=course, name=name, opens_at=now - hour, closes_at=now + hour)
    rubric = exam.rubrics.create(course=course, name=f"{name} rubric")
    for position, title in enumerate(("Content", "Style")):
        criterion = Criterion.objects.create(
            rubric=rubric, name=title, position=position, minimum=0, maximum=4
        )
        Level.objects.bulk_create(Level(criterion=criterion, points=each) for each in range(5))
    task = exam.tasks.create(name="Essay", position=0, rubric=rubric, hand_in=hand_in)
    task.criteria.set(rubric.criteria.all())
    for number in range(1, students + 1):
        account = member(course, f"student{number}-{exam.pk}", Role.STUDENT)
        exam.examinees.create(code=f"S{number}", name=f"Student {number}", user=account)
    for number in range(1, raters + 1):
        account = member(course, f"rater{number}-{exam.pk}", Role.RATER)
        exam.raters.create(code=f"R{number}", name=f"Rater {number}", user=account)
    return exam


def handed_in(exam, code, text="An answer."):
    examinee, task = exam.examinees.get(code=code), exam.tasks.first()
    fields = {"text": text, "handed_in_at": timezone.now()}
    return Script.objects.get_or_create(fields, task=task, examinee=examinee)[0]


def assigned(exam, examinee, rater, origin=Assignment.Origin.RANDOM):
    script = handed_in(exam, examinee)
    return script.assignments.create(rater=exam.raters.get(code=rater), origin=origin)
