"""Sharing with a rater what a run says of their marking, and taking it back."""

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Rater
from assessment.services.exams import lock_exam
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action, signature
from scoring.archive import Unreadable, pack, unpack
from scoring.models import RaterFeedback, Run
from scoring.reports.raters.portraits import Portraits
from scoring.reports.raters.values import Portrait
from scoring.services.runs import run_result

LONGEST_NOTE = 5000
SHARED = register_action(
    "feedback.shared",
    gettext_lazy("Shared feedback from run %(number)s of “%(exam)s” with %(subject)s"),
)
WITHDRAWN = register_action(
    "feedback.withdrawn",
    gettext_lazy("Withdrew the feedback on “%(exam)s” that was shared with %(subject)s"),
)


def portrait_for(run: Run, rater: Rater) -> Portrait:
    """What the run would tell the rater. Raises `InputError` if it has nothing to tell."""
    result = run_result(run) if run.exam_id == rater.exam_id else None
    if result is None or not result.convergence.converged:
        raise InputError(_("That run has no results to give feedback from. Score the exam again."))
    if rater.code not in result.raters.raters:
        raise InputError(_("That run has no marks by %(rater)s.") % {"rater": rater})
    return Portraits(result)[result.raters.raters.index(rater.code)]


def share_feedback(run: Run, rater: Rater, note: str, author: User) -> RaterFeedback:
    """Put it on the rater's desk, in place of any that is there."""
    if len(note) > LONGEST_NOTE or "\0" in note:
        fault = _("The note must be plain text of at most %(count)s characters.")
        raise InputError(fault % {"count": LONGEST_NOTE})
    portrait = pack(portrait_for(run, rater))
    with transaction.atomic():
        exam = lock_exam(rater.exam)
        if not exam.raters.filter(pk=rater.pk).exclude(user=None).exists():
            fault = _("%(rater)s has no account. Download the feedback, and send it to them.")
            raise InputError(fault % {"rater": rater})
        RaterFeedback.objects.filter(rater=rater).delete()
        record(exam.course, author, SHARED, rater, exam=exam.name, number=run.number, note=note)
        return RaterFeedback.objects.create(
            rater=rater, run_number=run.number, portrait=portrait, note=note, **signature(author)
        )


@transaction.atomic
def withdraw_feedback(feedback: RaterFeedback, author: User) -> None:
    exam = lock_exam(feedback.rater.exam)
    if RaterFeedback.objects.filter(pk=feedback.pk).delete()[0]:
        record(exam.course, author, WITHDRAWN, feedback.rater, exam=exam.name)


def shared_portrait(feedback: RaterFeedback) -> Portrait | None:
    """None if this version of Evenmark cannot read it."""
    try:
        return unpack(feedback.portrait, Portrait)
    except Unreadable:
        return None
