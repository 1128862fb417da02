"""Removing examinees and raters from an exam, or parting them from their accounts."""

from collections.abc import Sequence
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Draft, Exam, Examinee, Grade, Marking, Rater, Script, SetGrade
from assessment.services.assignments import noting_chance
from assessment.services.exams import lock_course, lock_exam, note_change
from assessment.services.identities import (
    Participant,
    Participants,
)
from assessment.services.participants import settle, unlink
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

REMOVED = register_action(
    "participant.removed", gettext_lazy("Removed from “%(exam)s”: %(subject)s")
)
SEPARATED = register_action(
    "participant.separated",
    gettext_lazy("Parted from their accounts and other exams, in “%(exam)s”: %(subject)s"),
)


class Holdings(NamedTuple):
    """What some examinees or raters would take with them."""

    marked: int
    """How many have marks or a grade, and so cannot go."""
    unmarked_work: int
    """Scripts with something in them, or raters' drafts."""


@transaction.atomic
def separate(exam: Exam, rows: Participants, author: User) -> int:
    """Make the rows new people with no account: their codes meant others elsewhere."""
    lock_course(exam.course)
    exam = lock_exam(exam)
    parted: list[Participant] = list(rows.filter(exam=exam))
    unlink(rows.filter(exam=exam))
    settle(exam, author, parted)
    if parted:
        record(exam.course, author, SEPARATED, _codes(parted), exam=exam.name)
    return len(parted)


def holdings(rows: Participants) -> Holdings:
    if rows.model is Rater:
        marked = rows.filter(pk__in=Marking.objects.values("rater"))
        return Holdings(marked.count(), Draft.objects.filter(assignment__rater__in=rows).count())
    judged = Q()
    # A release gives everybody a row, but "incomplete" or "absent" is no grade to keep.
    for kept in (Marking.objects.all(), Grade.objects.exclude(value=None), SetGrade.objects.all()):
        judged |= Q(pk__in=kept.filter(examinee__in=rows).values("examinee"))
    written = ~Q(text="") | Q(files__isnull=False) | Q(formers__isnull=False)
    scripts = Script.objects.filter(written, examinee__in=rows).values("pk").distinct()
    return Holdings(rows.filter(judged).count(), scripts.count())


@transaction.atomic
def remove_participants(exam: Exam, rows: Participants, author: User, *, lose: int = 0) -> int:
    """Remove the rows, if none has marks. `lose` is how much unmarked work the author agreed to."""
    lock_course(exam.course)
    exam, rows = lock_exam(exam), rows.filter(exam=exam)
    held, going = holdings(rows), list(rows)
    if held.marked:
        raise InputError(_("Nobody who has marks or a grade can be removed."))
    if held.unmarked_work > lose:
        raise InputError(_("Their unmarked work would be deleted. Tick the box to agree."))
    if rows.model is Rater:
        _check_tasks_keep_a_rater(exam, rows)
    with noting_chance(exam):
        unlink(rows)
        rows.delete()
    if going:
        record(exam.course, author, REMOVED, _codes(going), exam=exam.name)
        if rows.model is Examinee:
            note_change(exam)
    return len(going)


def _check_tasks_keep_a_rater(exam: Exam, going: Participants) -> None:
    """A task that names no rater is open to all of them."""
    staying = exam.raters.exclude(pk__in=going.values("pk"))
    task = exam.tasks.filter(raters__in=going).exclude(raters__in=staying).first()
    if task and staying.exists():
        why = _("Nobody else may mark “%(task)s”. Give that task another rater first.")
        raise InputError(why % {"task": task})


def _codes(rows: Sequence[Participant]) -> str:
    return ", ".join(map(str, rows[:50])) + f", … ({len(rows)})" * (len(rows) > 50)
