"""A rater finishes with a script: submits marks, revises them, or passes it to the instructor."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Assignment, Criterion, Marking, PracticeAttempt, Revision, Script
from assessment.services.exams import lock_exam, note_change
from assessment.services.grading import is_released
from assessment.services.peers import tasks_hidden_from
from assessment.services.saved_comments import checked_comment, count_uses
from assessment.services.scales import criteria_of, read_marks, rubric_stamp
from assessment.signals import marking_submitted
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature

State = Assignment.State
SUBMITTED = register_action(
    "marking.submitted", gettext_lazy("Marked script %(script)s of “%(subject)s”")
)
REVISED = register_action(
    "marking.revised", gettext_lazy("Revised their marks for script %(script)s of “%(subject)s”")
)
PASSED_ON = register_action(
    "marking.passed_on",
    gettext_lazy("Passed script %(script)s of “%(subject)s” to the instructor: %(note)s"),
)


def lock_assignment(assignment: Assignment) -> Assignment:
    """The assignment as it now stands, with its exam locked until the transaction ends."""
    exam = lock_exam(assignment.rater.exam)
    rows = Assignment.objects.select_related("rater", "script__task")
    current = rows.filter(pk=assignment.pk).first()
    if current is None:
        raise InputError(_("This script has just been removed."))
    current.rater.exam = exam
    return current


def latest_revision(assignment: Assignment) -> Revision | None:
    """The marks that this rater has given this script, in the form or by file."""
    if assignment.script.examinee_id is None:
        return None
    revisions = Revision.objects.filter(marking__in=Marking.objects.filter(**_key(assignment)))
    return revisions.order_by("-pk").first()


def form_stamp(script: Script, criteria: Sequence[Criterion]) -> str:
    """Changes with the rubric or the work. It is keyed, so a rater learns nothing from it."""
    work = "\0".join([script.label, script.text, *script.files.values_list("digest", flat=True)])
    digest = salted_hmac("evenmark.work", work, algorithm="sha256").hexdigest()
    return f"{rubric_stamp(criteria)}.{digest[:16]}"


def has_conflict(assignment: Assignment) -> bool:
    examinee, rater = assignment.script.examinee_id, assignment.rater
    if examinee is None:
        return False
    return examinee == rater.peer_id or rater.conflicts.filter(pk=examinee).exists()


def why_hidden(assignment: Assignment) -> str:
    """Why a peer may not see it yet, or "" if they may."""
    if assignment.script.task_id in tasks_hidden_from(assignment.rater):
        return _("Hand in your own answer to this task before you mark any other.")
    return ""


def why_closed(assignment: Assignment) -> str:
    """Why nothing can be submitted, for the rater, or "" if something can."""
    if assignment.rater.excluded or assignment.state == State.WITHDRAWN:
        return _("This script is no longer yours to mark.")
    if assignment.state == State.PASSED_ON:
        return _("You have passed this script to the instructor.")
    if assignment.state == State.DONE and assignment.script.examinee_id is None:
        return _("You have finished this practice script.")
    if assignment.state == State.DONE and is_released(assignment.rater.exam):
        return _("The grades have been released, so these marks can no longer be changed.")
    if has_conflict(assignment):
        return _("This script is no longer yours to mark.")
    return why_hidden(assignment)


@transaction.atomic
def submit_marking(
    assignment: Assignment,
    marks: Mapping[Any, str | float | None],
    comments: Mapping[Any, str],
    author: User,
    *,
    stamp: str | None = None,
) -> Revision | None:
    """Give the script a mark on every criterion, and close the assignment.

    Marks and comments are keyed by criterion id, and "" is the overall comment. `stamp` is the
    `form_stamp` of what the rater saw. A repeat of what was last submitted changes nothing.
    Returns the revision that now counts, or None for a practice script, which has none.
    """
    assignment = lock_assignment(assignment)
    criteria = criteria_of(assignment.script.task)
    return submit_locked(assignment, criteria, marks, comments, author, stamp)


def submit_locked(
    assignment: Assignment,
    criteria: Sequence[Criterion],
    marks: Mapping[Any, str | float | None],
    comments: Mapping[Any, str],
    author: User,
    stamp: str | None,
) -> Revision | None:
    """`submit_marking`, for what `lock_assignment` has returned in this same transaction."""
    latest = latest_revision(assignment)
    if assignment.state != State.DONE or assignment.rater.excluded:
        _check_open(assignment)
    if stamp is not None:
        _check_stamp(stamp, form_stamp(assignment.script, criteria))
    given = read_marks(criteria, {str(key): mark for key, mark in marks.items()})
    words = {str(key): checked_comment(text) for key, text in comments.items() if text.strip()}
    if {*map(str, marks), *words} - {*given, ""}:
        raise InputError(_("A mark or comment is for a criterion that this task does not have."))
    if assignment.script.examinee_id is None:
        if not PracticeAttempt.objects.filter(assignment=assignment, marks=given).exists():
            _check_open(assignment)
            PracticeAttempt.objects.create(assignment=assignment, marks=given)
            _close(assignment, State.DONE)
        return None
    if latest is None or (latest.marks, latest.comments) != (given, words):
        _check_open(assignment)
        latest = _add_revision(assignment, latest, given, words, author)
    if assignment.state == State.OPEN:
        _close(assignment, State.DONE)
    return latest


@transaction.atomic
def pass_on(assignment: Assignment, note: str, author: User) -> None:
    """Hand the script to the instructor's review queue, unmarked."""
    assignment, note = lock_assignment(assignment), checked_comment(note)
    if (assignment.state, assignment.note) == (State.PASSED_ON, note):
        return
    _check_open(assignment)
    if assignment.state != State.OPEN or assignment.script.examinee_id is None:
        raise InputError(_("Only a real script that you have yet to mark can be passed on."))
    if not note:
        raise InputError(_("Tell the instructor why you are passing it on."))
    assignment.note = note
    _close(assignment, State.PASSED_ON)
    exam = assignment.rater.exam
    record(exam.course, author, PASSED_ON, exam, script=assignment.script.label, note=note)


def _add_revision(
    assignment: Assignment,
    latest: Revision | None,
    marks: dict[str, float],
    comments: dict[str, str],
    author: User,
) -> Revision:
    exam, signed = assignment.rater.exam, signature(author)
    if latest:
        marking_id, number = latest.marking_id, latest.number + 1
    else:
        marking = Marking.objects.create(**_key(assignment), marked_at=signed["created_at"])
        marking_id, number = marking.pk, 1
    revision = Revision.objects.create(
        marking_id=marking_id, number=number, marks=marks, comments=comments, **signed
    )
    count_uses(assignment.rater, comments, before=latest.comments if latest else {})
    action = REVISED if latest else SUBMITTED
    record(exam.course, author, action, exam, script=assignment.script.label)
    if latest is None or latest.marks != marks:
        note_change(exam)
    marking_submitted.send(Revision, exam=exam, revisions=[revision])
    return revision


def _key(assignment: Assignment) -> dict[str, Any]:
    script = assignment.script
    return {
        "task_id": script.task_id,
        "examinee_id": script.examinee_id,
        "rater_id": assignment.rater_id,
    }


def _check_stamp(seen: str, current: str) -> None:
    if seen.partition(".")[0] != current.partition(".")[0]:
        raise InputError(
            _("The rubric has just been changed. Reload the page, and check your marks against it.")
        )
    if seen != current:
        raise InputError(
            _("The work has just been changed. Reload the page, and check your marks against it.")
        )


def _check_open(assignment: Assignment) -> None:
    if why := why_closed(assignment):
        raise InputError(why)


def _close(assignment: Assignment, state: str) -> None:
    assignment.state, assignment.finished_at = state, timezone.now()
    assignment.save(update_fields=["state", "finished_at", "note"])
