"""Examinees' states and own times, and who the raters are."""

from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Assignment, Exam, Examinee, Rater, Script
from assessment.services.assignments import withdraw
from assessment.services.exams import lock_exam, note_change
from assessment.services.identities import link_people, match_peers
from assessment.services.scripts import IS_FIXED
from assessment.services.sitting import OWN_WORK
from evenmark.errors import InputError
from evenmark.models import AuditEntry, User
from evenmark.services.audit import record, register_action, signature
from evenmark.times import shown_time

STATE_WORDINGS = {
    "sitting": gettext_lazy("Recorded %(subject)s as sitting “%(exam)s”"),
    "absent": gettext_lazy("Recorded %(subject)s as absent from “%(exam)s”"),
    "excused": gettext_lazy("Excused %(subject)s from “%(exam)s”"),
}
STATE_SET = {
    state: register_action(f"examinee.{state}", wording)
    for state, wording in STATE_WORDINGS.items()
}
TIMES_SET = register_action(
    "examinee.times",
    gettext_lazy("Gave %(subject)s their own times in “%(exam)s”: %(opens)s to %(closes)s"),
)
TIMES_CLEARED = register_action(
    "examinee.usual_times", gettext_lazy("Gave %(subject)s the usual times in “%(exam)s”")
)
PEERS_ADDED = register_action(
    "raters.peers", gettext_lazy("Made %(count)s examinees raters in “%(subject)s”")
)


def set_state(examinee: Examinee, state: str, author: User) -> None:
    """Record the examinee as sitting, absent or excused, as `set_states` does."""
    set_states(examinee.exam, Examinee.objects.filter(pk=examinee.pk), state, author)
    examinee.state = state


@transaction.atomic
def set_states(exam: Exam, examinees: QuerySet[Examinee], state: str, author: User) -> int:
    """Give the examinees a state, and return how many had another.

    Whoever is not sitting gets no score and is taken off raters' lists. Their work and marks are
    kept, and count again if they are set back.
    """
    if state not in STATE_SET:
        raise InputError(_("An examinee is sitting, absent or excused."))
    exam = lock_exam(exam)
    changing = exam.examinees.filter(pk__in=examinees.values("pk")).exclude(state=state)
    if state != Examinee.State.SITTING:
        waiting = Assignment.objects.filter(state=Assignment.State.OPEN)
        withdraw(waiting.filter(script__examinee__in=changing), author)
    _record_each(exam, changing, author, STATE_SET[state])
    if count := changing.update(state=state):
        note_change(exam)
    return count


@transaction.atomic
def set_times(
    exam: Exam,
    examinees: QuerySet[Examinee],
    opens_at: datetime | None,
    closes_at: datetime | None,
    author: User,
) -> int:
    """Give the examinees their own times, where None is the exam's. Returns how many changed."""
    exam = lock_exam(exam)
    opens, closes = opens_at or exam.opens_at, closes_at or exam.closes_at
    changing = exam.examinees.filter(pk__in=examinees.values("pk"))
    changing = changing.exclude(opens_at=opens_at, closes_at=closes_at)
    if not (opens_at or closes_at):
        _record_each(exam, changing, author, TIMES_CLEARED)
    elif opens and closes and closes <= opens and changing.exists():
        why = _("It would close at %(closes)s, which is not after it opens at %(opens)s.")
        raise InputError(why % {"opens": shown_time(opens), "closes": shown_time(closes)})
    else:
        _record_each(
            exam, changing, author, TIMES_SET, opens=shown_time(opens), closes=shown_time(closes)
        )
    return changing.update(opens_at=opens_at, closes_at=closes_at)


def count_locked_out(examinees: QuerySet[Examinee]) -> int:
    """How many have a script with the raters, which more time would not let them change."""
    scripts = Script.objects.filter(IS_FIXED, examinee__in=examinees)
    return scripts.filter(task__hand_in__in=OWN_WORK).values("examinee").distinct().count()


@transaction.atomic
def make_peers_raters(exam: Exam, author: User, among: QuerySet[Examinee] | None = None) -> int:
    """Make a rater of each sitting examinee, or each `among` some. Returns how many are new."""
    link_people(exam.course)
    exam = lock_exam(exam)
    match_peers(exam, author)
    peers = exam.examinees.filter(state=Examinee.State.SITTING, as_rater=None)
    if among is not None:
        peers = peers.filter(pk__in=among.values("pk"))
    taken, raters = set(exam.raters.values_list("code", flat=True)), []
    for peer in peers.order_by("pk"):
        code = peer.code
        while code in taken:
            code += " (peer)"
        taken.add(code)
        same = {name: getattr(peer, name) for name in ("name", "email", "user_id", "person_id")}
        sections = [peer.section] if peer.section else []
        raters.append(Rater(exam=exam, code=code, peer=peer, sections=sections, **same))
    if Rater.objects.bulk_create(raters):
        record(exam.course, author, PEERS_ADDED, exam, count=len(raters))
    return len(raters)


def _record_each(
    exam: Exam, examinees: QuerySet[Examinee], author: User, action: str, **details: str
) -> None:
    shared = {"action": action, "details": {"exam": exam.name, **details}, **signature(author)}
    AuditEntry.objects.bulk_create(
        AuditEntry(course_id=exam.course_id, subject=str(examinee), **shared)
        for examinee in examinees.order_by("pk")
    )
