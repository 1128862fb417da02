"""Setting one examinee's grade by hand, and undoing that."""

from decimal import Decimal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.grading import plain
from assessment.models import Examinee, SetGrade
from assessment.services.exams import lock_exam
from assessment.services.grading import (
    check_grade,
    checked_reason,
    current_release,
    grade_range,
    grading_rule,
    moved_top,
    note_top,
)
from assessment.signals import grade_set
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature

SET = register_action(
    "grade.set",
    gettext_lazy("Set the grade of %(subject)s in “%(exam)s” to %(grade)s: %(reason)s"),
)
UNDONE = register_action(
    "grade.unset",
    gettext_lazy("Undid the grade of %(grade)s set for %(subject)s in “%(exam)s”: %(reason)s"),
)


@transaction.atomic
def set_grade(examinee: Examinee, value: Decimal, reason: str, author: User) -> None:
    """The value is in the rule's unit and is final: it is not rounded, and no marks change it."""
    exam = lock_exam(examinee.exam)
    rule, release, reason = grading_rule(exam), current_release(exam), checked_reason(reason)
    if not exam.examinees.filter(pk=examinee.pk, state=Examinee.State.SITTING).exists():
        raise InputError(
            _("Somebody who is absent or excused has no grade. Change their state first.")
        )
    if release and release.rule.percent != rule.percent:
        raise InputError(
            _(
                "The rule has switched between points and percent since the release. Release "
                "afresh, or switch it back, before you set a grade."
            )
        )
    check_grade(value, grade_range(exam, rule))
    SetGrade.objects.filter(examinee=examinee).delete()
    if moved_top(exam) is None:
        note_top(exam)
    SetGrade.objects.create(examinee=examinee, value=value, reason=reason, **signature(author))
    _announce(examinee, author, SET, rule.written(value), reason)


@transaction.atomic
def undo_set_grade(examinee: Examinee, reason: str, author: User) -> None:
    """Let the grade follow the marks again."""
    lock_exam(examinee.exam)
    row = SetGrade.objects.filter(examinee=examinee).first()
    if row is None:
        raise InputError(_("This grade is not set by hand, so there is nothing to undo."))
    row.delete()
    _announce(examinee, author, UNDONE, plain(row.value), checked_reason(reason))


def _announce(examinee: Examinee, author: User, action: str, grade: str, reason: str) -> None:
    exam = examinee.exam
    details = {"exam": exam.name, "examinee": examinee.pk, "grade": grade, "reason": reason}
    record(exam.course, author, action, examinee, **details)
    grade_set.send(Examinee, exam=exam)
