"""A student asks for a review, the instructor answers, and a fresh rater marks."""

from collections.abc import Mapping

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Appeal, Assignment, Exam, Examinee, Grade, Marking, Rater, Script
from assessment.services.assignments import assign, withdraw
from assessment.services.bases import open_markings, read_bases, released_bases, released_grades
from assessment.services.disclosure import disclosure_of
from assessment.services.exams import lock_exam
from assessment.services.grading import checked_reason, is_released
from assessment.services.scripts import script_of
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

State = Appeal.State
ASKED = register_action(
    "appeal.asked", gettext_lazy("%(subject)s asked for a review of their grade in “%(exam)s”")
)
GRANTED = register_action(
    "appeal.granted", gettext_lazy("Granted %(subject)s a review in “%(exam)s”. %(reply)s")
)
DECLINED = register_action(
    "appeal.declined", gettext_lazy("Declined %(subject)s a review in “%(exam)s”: %(reply)s")
)


def appeals_of(exam: Exam) -> QuerySet[Appeal]:
    return Appeal.objects.filter(examinee__exam=exam)


def appeals_to_answer(exam: Exam) -> QuerySet[Appeal]:
    """Those that are new, and those that have lost their rater."""
    stalled = appeals_of(exam).filter(state=State.GRANTED, scripts__in=_without_rater(exam))
    return appeals_of(exam).filter(Q(state=State.ASKED) | Q(pk__in=stalled.values("pk")))


def scripts_to_decide(appeal: Appeal) -> QuerySet[Script]:
    """The scripts for which the instructor is to choose a fresh rater, or none."""
    if appeal.state not in (State.ASKED, State.GRANTED):
        return Script.objects.none()
    scripts = _without_rater(appeal.examinee.exam).filter(pk__in=appeal.scripts.values("pk"))
    return scripts.select_related("task").order_by("task__position")


@transaction.atomic
def ask_for_review(examinee: Examinee, reason: str, author: User) -> Appeal:
    exam = lock_exam(examinee.exam)
    grade = released_grades(exam).filter(examinee=examinee).exclude(value=None).first()
    if grade is None or not disclosure_of(exam).appeals_are_open:
        raise InputError(_("A review of this grade cannot be asked for now."))
    if appeals_of(exam).filter(examinee=examinee).exists():
        raise InputError(_("You have asked for a review already, and can do so only once."))
    appeal = Appeal.objects.create(examinee=examinee, grade=grade, reason=checked_reason(reason))
    marked = exam.tasks.filter(pk__in={cell[0] for cell in grade.marks})
    appeal.scripts.set(script_of(task, examinee) for task in marked)
    record(exam.course, author, ASKED, examinee, exam=exam.name)
    return appeal


@transaction.atomic
def grant_appeal(appeal: Appeal, raters: Mapping[Script, Rater], reply: str, author: User) -> None:
    """Have these scripts marked again. The new marks count beside the earlier ones.

    Any other script that is waiting for a decision is left out of the review.
    """
    exam, waiting = _lock_unanswered(appeal)
    if not is_released(exam):
        raise InputError(_("The grades are withdrawn. Release them before you grant a review."))
    appeal.scripts.remove(*(waiting - raters.keys()))
    if not appeal.scripts.exists() or raters.keys() - waiting:
        raise InputError(_("Choose a fresh rater for at least one of this student’s scripts."))
    _take_back_passed_on(exam, waiting, author)
    for script, rater in raters.items():
        assign(script, rater, Assignment.Origin.APPEAL, author, _("The student asked for a review"))
    reply = checked_reason(reply) if reply.strip() else appeal.reply
    _answer(appeal, State.GRANTED, reply, GRANTED, author)
    finish_appeals(exam)


@transaction.atomic
def decline_appeal(appeal: Appeal, reply: str, author: User) -> None:
    exam, waiting = _lock_unanswered(appeal)
    if len(waiting) < appeal.scripts.count():
        raise InputError(_("Part of this review is under way, so it can no longer be declined."))
    if not reply.strip():
        raise InputError(_("Tell the student why you decline."))
    _take_back_passed_on(exam, waiting, author)
    _answer(appeal, State.DECLINED, checked_reason(reply), DECLINED, author)


def finish_appeals(exam: Exam) -> None:
    """Give each review its outcome, once the released grade rests on all of its new marks."""
    unmarked = _without_rater(exam, Assignment.State.DONE)
    ready = appeals_of(exam).filter(state=State.GRANTED).exclude(scripts__in=unmarked)
    if not ready:
        return
    now, released = read_bases(exam), released_bases(exam)
    for appeal in ready:
        basis, rested_on = now[appeal.examinee_id], released.get(appeal.examinee_id)
        if rested_on and basis._replace(answered=rested_on.answered) == rested_on:
            appeal.outcome = released_grades(exam).get(examinee=appeal.examinee_id)
            appeal.state = State.FINISHED
            appeal.save()


def grade_before_review(appeal: Appeal) -> Grade:
    """The last version without the review's marks. It may be later than the one asked about."""
    if appeal.outcome is None:
        return appeal.grade
    for_review = Assignment.objects.filter(
        origin=Assignment.Origin.APPEAL,
        script__examinee=OuterRef("examinee"),
        script__task=OuterRef("task"),
        rater=OuterRef("rater"),
    )
    markings = Marking.objects.filter(Exists(for_review), examinee=appeal.examinee_id)
    fresh = set(markings.values_list("pk", flat=True))
    earlier = appeal.examinee.grades.filter(number__lt=appeal.outcome.number).order_by("-number")
    return next((each for each in earlier if fresh.isdisjoint(dict(each.revisions))), appeal.grade)


def _without_rater(exam: Exam, *states: str) -> QuerySet[Script]:
    """The scripts with no review's assignment in these states, or else none open or done."""
    taken = Assignment.objects.filter(
        script=OuterRef("pk"),
        origin=Assignment.Origin.APPEAL,
        state__in=states or (Assignment.State.OPEN, Assignment.State.DONE),
        rater__excluded=False,
    )
    return Script.objects.filter(~Exists(taken), task__exam=exam)


def _lock_unanswered(appeal: Appeal) -> tuple[Exam, set[Script]]:
    exam = lock_exam(appeal.examinee.exam)
    appeal.refresh_from_db()
    if not appeals_to_answer(exam).filter(pk=appeal.pk).exists():
        raise InputError(_("This request has been answered already."))
    return exam, set(scripts_to_decide(appeal))


def _take_back_passed_on(exam: Exam, scripts: set[Script], author: User) -> None:
    """A review's marking that its rater passed on would hold the grade back for ever."""
    withdraw(
        open_markings(exam).filter(script__in=scripts, origin=Assignment.Origin.APPEAL), author
    )


def _answer(appeal: Appeal, state: str, reply: str, action: str, author: User) -> None:
    appeal.state, appeal.reply = state, reply
    appeal.save()
    exam = appeal.examinee.exam
    record(exam.course, author, action, appeal.examinee, exam=exam.name, reply=reply)
