"""Making grades from plain scores, and adding them as versions."""

from collections.abc import Collection, Mapping
from copy import copy
from typing import NamedTuple

from django.db.models import Max
from django.utils.translation import gettext_lazy

from assessment.grade_words import describe_grade
from assessment.grading import Rule
from assessment.models import Appeal, Assignment, Exam, Grade, Release
from assessment.services.bases import SITTING, Basis, changed_bases, released_grades
from assessment.services.frames import in_batches
from assessment.services.ties import decide_tie
from assessment.signals import grades_released, results_changed
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature

REGRADED = register_action(
    "grade.regraded",
    gettext_lazy("Regraded %(subject)s in “%(exam)s”, from %(before)s to %(after)s. %(cause)s."),
)


class Worked(NamedTuple):
    """What an examinee's marks come to, in points. The first three are None if incomplete."""

    raw: float | None = None
    score: float | None = None
    highest: float | None = None
    marks: tuple[tuple[int, int, float], ...] = ()
    drops_marks: bool = False


def draft_grade(examinee_id: int, basis: Basis, worked: Worked, rule: Rule) -> Grade:
    """An unsaved grade, still without its result, which may depend on everybody else's."""
    value = basis.set_value
    if set(basis.answered) - {task for task, _criterion, _mean in worked.marks}:
        worked = Worked(marks=worked.marks)
    if basis.follows_marks and worked.score is not None and worked.highest is not None:
        value = rule.grade(worked.score, worked.highest)
    status = Grade.Status.INCOMPLETE if value is None else Grade.Status.GRADED
    return Grade(
        examinee_id=examinee_id,
        status=status if basis.state == SITTING else basis.state,
        value=value,
        set_reason=basis.set_reason,
        revisions=basis.revisions,
        answered=basis.answered,
        **worked._asdict(),
    )


def moves(before: Grade | None, after: Grade) -> bool:
    """Whether a student, or a gradebook, would see a difference."""
    fields = ("status", "value", "result")
    return before is None or any(getattr(before, f) != getattr(after, f) for f in fields)


def add_versions(
    release: Release, grades: Collection[Grade], before: Mapping[int, Grade], author: User | None
) -> None:
    """Save drafts as the current grades. The caller holds the lock, and has retired `before`."""
    exam, signed = release.exam, signature(author)
    versions = Grade.objects.filter(examinee__exam=exam).values_list("examinee")
    numbers = dict(versions.annotate(Max("number")))
    for grade in grades:
        grade.release, grade.number = release, numbers.get(grade.examinee_id, 0) + 1
        for field, value in signed.items():
            setattr(grade, field, value)
    Grade.objects.bulk_create(grades, batch_size=1000)
    if moved := [grade for grade in grades if moves(before.get(grade.examinee_id), grade)]:
        grades_released.send(Grade, exam=exam, grades=moved)
    results_changed.send(Exam, exam=exam)


def save_regrades(
    release: Release, bases: Mapping[int, Basis], worked: Mapping[int, Worked]
) -> None:
    """Give these examinees alone a new version, by the release's rule and cut. Hold the lock.

    Only those tied with them for the last place can move too, as the tie is decided.
    Anybody whose basis has moved on meanwhile is left for the job that this started.
    """
    exam, rule = release.exam, release.rule
    due = [pk for pk, basis in changed_bases(exam).items() if bases.get(pk) == basis]
    before: dict[int, Grade] = {}
    for batch in in_batches(due):
        retired = released_grades(exam).filter(examinee__in=batch)
        before |= {grade.examinee_id: grade for grade in retired}
        retired.update(current=False)
    appeals = Appeal.objects.filter(examinee__exam=exam, state=Appeal.State.GRANTED)
    reviewed = set(
        appeals.filter(
            scripts__assignments__origin=Assignment.Origin.APPEAL,
            scripts__assignments__state=Assignment.State.DONE,
        ).values_list("examinee", flat=True)
    )
    grades = [draft_grade(pk, bases[pk], worked.get(pk, Worked()), rule) for pk in due]
    for grade in grades:
        grade.result = "" if grade.value is None else rule.result(grade.value, release.cut)
        grade.cause = _cause(before.get(grade.examinee_id), grade, grade.examinee_id in reviewed)
    for former, result in decide_tie(release, grades, before):
        before[former.examinee_id] = former
        grades.append(_with_result(former, result))
    add_versions(release, grades, before, None)
    examinees = exam.examinees.in_bulk([grade.examinee_id for grade in grades])
    for grade in grades:
        details = {
            "exam": exam.name,
            "before": describe_grade(before.get(grade.examinee_id), rule),
            "after": describe_grade(grade, rule),
            "cause": str(grade.get_cause_display()),
        }
        record(exam.course, None, REGRADED, examinees[grade.examinee_id], **details)


def _with_result(former: Grade, result: str) -> Grade:
    """Retire the version, and draft one that differs only in its result."""
    Grade.objects.filter(pk=former.pk).update(current=False)
    grade = copy(former)
    grade.pk, grade._state.adding = None, True
    grade.result, grade.cause = result, Grade.Cause.TIE
    return grade


def _cause(before: Grade | None, after: Grade, reviewed: bool) -> Grade.Cause:
    causes = Grade.Cause
    if before is None:
        return causes.ADDED
    away = (Grade.Status.ABSENT, Grade.Status.EXCUSED)
    if before.status != after.status and (before.status in away or after.status in away):
        return causes.STATE
    if before.set_reason != after.set_reason or (after.set_reason and before.value != after.value):
        return causes.SET if after.set_reason else causes.UNSET
    had, has = dict(before.revisions).keys(), dict(after.revisions).keys()
    if has - had:
        new_tasks = {cell[0] for cell in after.marks} - {cell[0] for cell in before.marks}
        late = new_tasks and before.cause != causes.EXCLUSION
        return causes.APPEAL if reviewed else causes.LATE if late else causes.MARKING
    dropped = had - has or set(before.answered) - set(after.answered)
    return causes.EXCLUSION if dropped else causes.REVISION
