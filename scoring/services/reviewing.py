"""What an instructor can do about a case. Each takes a reason, which the audit trail keeps."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.pool import Given
from assessment.models import Assignment, Exam, Examinee, Rater
from assessment.services.assignments import Origin, State, hand_out, noting_chance, take_back
from assessment.services.exams import lock_exam
from assessment.services.exclusions import MARKING
from assessment.services.grading import checked_reason
from assessment.services.identities import match_peers
from assessment.services.marking import has_conflict
from assessment.services.scripts import script_of, scripts_to_mark
from assessment.services.spread import (
    SCRIPT_KEY,
    Key,
    Spread,
    is_out,
    open_assignments,
    raters_with_accounts,
    spread_out,
)
from evenmark.errors import InputError
from evenmark.models import AuditEntry, User, shown_name
from evenmark.services.audit import record, register_action, signature
from scoring.models import AcceptedCase
from scoring.services.evidence import Evidence
from scoring.services.review import passed_on

ASKED = register_action(
    "review.asked", gettext_lazy("Asked %(rater)s to mark %(subject)s in “%(exam)s”: %(reason)s")
)
HANDED_BACK = register_action(
    "review.handed_back",
    gettext_lazy("Handed the script of %(subject)s in “%(exam)s” back to %(rater)s: %(reason)s"),
)
DROPPED = register_action(
    "review.dropped",
    gettext_lazy("Did without %(rater)s’s marking of %(subject)s in “%(exam)s”: %(reason)s"),
)
ACCEPTED = register_action(
    "review.accepted", gettext_lazy("Accepted the marks of %(subject)s in “%(exam)s”: %(reason)s")
)
REOPENED = register_action(
    "review.reopened", gettext_lazy("Reopened the case of %(subject)s in “%(exam)s”: %(reason)s")
)


@transaction.atomic
def ask_for_markings(exam: Exam, raters: Mapping[Key, int], reason: str, author: User) -> None:
    """Give each script to the rater of that id, all or none. One with no account may be asked.

    If the script was passed on, this marking takes the place of that one.
    """
    exam = lock_exam(exam)
    _give(spread_out(exam, only=list(raters), by_file=True), raters, checked_reason(reason), author)


@transaction.atomic
def mark_it_yourself(exam: Exam, key: Key, reason: str, author: User) -> Assignment:
    """An instructor who is no rater becomes one, with no capacity, so that no deal reaches them."""
    exam, reason = lock_exam(exam), checked_reason(reason)
    own = exam.raters.filter(user=author.pk).first() or _add_rater(exam, author)
    spread = spread_out(exam, only=[key], by_file=True)
    panels, room = spread.pool.panels.copy(), spread.pool.room.copy()
    panels[:, spread.rater_at[own.pk]], room[spread.rater_at[own.pk]] = True, 1
    pool = replace(spread.pool, panels=panels, room=room)
    _give(replace(spread, pool=pool), {key: own.pk}, reason, author)
    return own.assignments.get(script__task=key[0], script__examinee=key[1])


@transaction.atomic
def hand_back(assignment: Assignment, reason: str, author: User) -> None:
    """Return a script to the rater who passed it on. They read the reason, above their draft."""
    exam, reason = lock_exam(assignment.rater.exam), checked_reason(reason)
    if is_out(exam.raters.get(pk=assignment.rater_id)):
        why = _("%(rater)s is no longer marking this exam.")
        raise InputError(why % {"rater": assignment.rater})
    if has_conflict(assignment):
        why = _("%(rater)s has a conflict of interest with this examinee.")
        raise InputError(why % {"rater": assignment.rater})
    waiting = passed_on(exam).filter(pk=assignment.pk)
    if not waiting.update(state=State.OPEN, finished_at=None, reply=reason):
        raise InputError(_("This script has been dealt with in the meantime."))
    _record(exam, author, HANDED_BACK, assignment.script.examinee, reason, assignment.rater)


@transaction.atomic
def do_without(assignment: Assignment, reason: str, author: User) -> None:
    """Give up a marking that was passed on or is awaited."""
    exam, reason = lock_exam(assignment.rater.exam), checked_reason(reason)
    with noting_chance(exam):
        if not take_back(exam, [assignment.pk]):
            raise InputError(_("This script has been dealt with in the meantime."))
    _record(exam, author, DROPPED, assignment.script.examinee, reason, assignment.rater)


@transaction.atomic
def accept_cases(exam: Exam, stamps: Mapping[int, str], reason: str, author: User) -> None:
    """Let these examinees' marks stand, all or none. Each stamp is of the marks that were seen."""
    exam, reason = lock_exam(exam), checked_reason(reason)
    evidence, examinees = Evidence.of(exam, list(stamps)), _sitting(exam, list(stamps))
    for pk, examinee in examinees.items():
        if evidence.stamp(pk) != stamps[pk]:
            why = _("The marks of %(examinee)s have just changed. Look at them again.")
            raise InputError(why % {"examinee": examinee})
    AcceptedCase.objects.filter(examinee__in=stamps).delete()
    AcceptedCase.objects.bulk_create(
        AcceptedCase(examinee_id=pk, stamp=stamp, reason=reason, **signature(author))
        for pk, stamp in stamps.items()
    )
    for examinee in examinees.values():
        _record(exam, author, ACCEPTED, examinee, reason)


@transaction.atomic
def reopen_case(examinee: Examinee, reason: str, author: User) -> None:
    exam, reason = lock_exam(examinee.exam), checked_reason(reason)
    if AcceptedCase.objects.filter(examinee=examinee).delete()[0]:
        _record(exam, author, REOPENED, examinee, reason)


def asked_by_file(exam: Exam) -> QuerySet[Assignment]:
    """The markings awaited from raters with no account. Uploading their marks closes them."""
    return open_assignments(exam).exclude(rater__in=raters_with_accounts(exam))


def decisions(examinee: Examinee) -> QuerySet[AuditEntry]:
    """What instructors have done about the examinee's marks, newest first."""
    actions = (ASKED, HANDED_BACK, DROPPED, ACCEPTED, REOPENED, *MARKING.values())
    entries = AuditEntry.objects.filter(course=examinee.exam.course_id, action__in=actions)
    return entries.filter(details__examinee=examinee.pk)


def _give(spread: Spread, raters: Mapping[Key, int], reason: str, author: User) -> None:
    exam, counts = spread.exam, Counter(raters.values())
    examinees, tasks = _sitting(exam, [key[1] for key in raters]), exam.tasks.in_bulk()
    if counts.keys() - spread.rater_at.keys() or {key[0] for key in raters} - tasks.keys():
        raise InputError(_("That rater or task is no longer part of this exam."))
    given = [Given(spread.paper_at[key], spread.rater_at[pk]) for key, pk in raters.items()]
    for (task, examinee), (paper, at) in zip(raters, given, strict=True):
        if why := spread.why_not(paper, at, counts[spread.raters[at].pk]):
            raise InputError(f"{examinees[examinee]}: {why}")
        # Giving out a draft would end its examinee's time.
        script = script_of(tasks[task], examinees[examinee])
        if not (spread.pool.papers[paper].barred or scripts_to_mark(exam).filter(pk=script.pk)):
            why = _("%(examinee)s has handed in nothing to mark.")
            raise InputError(why % {"examinee": examinees[examinee]})
    rows = passed_on(exam).order_by("-finished_at").values_list(*SCRIPT_KEY, "pk", "origin")
    replaced = {row[:2]: row[2:] for row in rows if row[:2] in raters}
    # A rater who is picked is no random draw, but an appeal's marking stays an appeal's.
    kept = {key: origin for key, (_pk, origin) in replaced.items() if origin != Origin.RANDOM}
    dealt = random.sample(given, len(given))
    with noting_chance(exam):
        take_back(exam, [pk for pk, _origin in replaced.values()])
        hand_out(spread, dealt, [kept.get(spread.keys[at], Origin.EXTRA) for at, _rater in dealt])
    for (_task, examinee), (_paper, at) in zip(raters, given, strict=True):
        _record(exam, author, ASKED, examinees[examinee], reason, spread.raters[at])


def _sitting(exam: Exam, ids: Sequence[int]) -> dict[int, Examinee]:
    examinees = exam.examinees.filter(state=Examinee.State.SITTING).in_bulk(ids)
    if len(examinees) < len(set(ids)):
        raise InputError(_("Somebody who is absent or excused has no marks to review."))
    return examinees


def _add_rater(exam: Exam, user: User) -> Rater:
    code, taken = shown_name(user), set(exam.raters.values_list("code", flat=True))
    while code in taken:
        code += "′"
    rater = exam.raters.create(code=code, user_id=user.pk, capacity=0)
    match_peers(exam, user)
    return rater


def _record(
    exam: Exam,
    author: User,
    action: str,
    examinee: Examinee | None,
    reason: str,
    rater: Rater | None = None,
) -> None:
    details = {"exam": exam.name, "examinee": examinee and examinee.pk, "rater": str(rater or "")}
    record(exam.course, author, action, examinee, reason=reason, **details)
