"""Leaving a marking or a rater out of the scores, and counting them again. No mark is lost."""

from django.db import transaction
from django.db.models import OuterRef, QuerySet, Subquery
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.deal import deal_more
from assessment.models import Assignment, Exam, Marking, Rater, Revision, Script
from assessment.services.assignments import hand_out
from assessment.services.dealing import Outcome, new_seed
from assessment.services.exams import lock_exam, note_change
from assessment.services.grading import checked_reason
from assessment.services.redealing import deal_away
from assessment.services.scripts import add_live_scripts
from assessment.services.shortfalls import explain
from assessment.services.spread import SCRIPT_KEY, raters_with_accounts, spread_out
from evenmark.errors import InputError
from evenmark.models import AuditEntry, User
from evenmark.services.audit import record, register_action

MARKING = {
    True: register_action(
        "marking.excluded",
        gettext_lazy("Excluded %(rater)s’s marking of %(subject)s in “%(exam)s”: %(reason)s"),
    ),
    False: register_action(
        "marking.restored",
        gettext_lazy("Counted %(rater)s’s marking of %(subject)s in “%(exam)s” again: %(reason)s"),
    ),
}
RATER = {
    True: register_action(
        "rater.excluded", gettext_lazy("Excluded %(subject)s as a rater of “%(exam)s”: %(reason)s")
    ),
    False: register_action(
        "rater.restored",
        gettext_lazy("Counted %(subject)s as a rater of “%(exam)s” again: %(reason)s"),
    ),
}
DEALT_AGAIN = register_action(
    "rater.replaced",
    gettext_lazy(
        "Dealt again the scripts of “%(subject)s” that only %(rater)s had marked (%(count)s; "
        "seed %(seed)s)"
    ),
)


@transaction.atomic
def exclude_marking(marking: Marking, reason: str, author: User, *, excluded: bool = True) -> None:
    """With `excluded=False`, undo that."""
    exam, reason = lock_exam(marking.task.exam), checked_reason(reason)
    if not excluded and _of_earlier_work(Marking.objects.filter(pk=marking.pk)).exists():
        raise InputError(_("The work has changed since these marks were given."))
    _switch(marking, excluded)
    details = {"rater": str(marking.rater), "marking": marking.pk, "examinee": marking.examinee_id}
    action = MARKING[excluded]
    record(exam.course, author, action, marking.examinee, exam=exam.name, reason=reason, **details)
    note_change(exam)


@transaction.atomic
def exclude_rater(rater: Rater, reason: str, author: User, *, excluded: bool = True) -> Outcome:
    """Their open scripts, and those that only they had marked, are dealt to others.

    With `excluded=False` their markings count again, but for those of work that has changed since.
    What was dealt away stays so.
    """
    exam, reason = lock_exam(rater.exam), checked_reason(reason)
    _switch(rater, excluded)
    if not excluded:
        _of_earlier_work(rater.markings.all()).update(excluded=True)
    details = {"exam": exam.name, "rater_id": rater.pk, "reason": reason}
    record(exam.course, author, RATER[excluded], rater, **details)
    dealt = [deal_away(rater, author), _deal_unmarked(exam, rater, author)] if excluded else []
    # Dealing may have raised the version.
    note_change(lock_exam(exam))
    obstacles = dict.fromkeys(line for each in dealt for line in each.obstacles)
    return Outcome(sum(each.count for each in dealt), list(obstacles))


def exclusion_of(row: Marking | Rater) -> AuditEntry | None:
    """Who excluded it, when and why, if it is excluded."""
    if not row.excluded:
        return None
    if isinstance(row, Rater):
        return AuditEntry.objects.filter(action=RATER[True], details__rater_id=row.pk).first()
    return AuditEntry.objects.filter(action=MARKING[True], details__marking=row.pk).first()


def _of_earlier_work(markings: QuerySet[Marking]) -> QuerySet[Marking]:
    """While its marks were excluded, a script may have been reopened and rewritten."""
    script = Script.objects.filter(task=OuterRef("task"), examinee=OuterRef("examinee"))
    marked = Revision.objects.filter(marking=OuterRef("pk")).order_by("-number")
    return (
        markings.exclude(marked_at=None)
        .alias(saved_at=Subquery(script.values("saved_at")))
        .filter(saved_at__gt=Subquery(marked.values("created_at")[:1]))
    )


def _switch(row: Marking | Rater, excluded: bool) -> None:
    if not type(row).objects.filter(pk=row.pk, excluded=not excluded).update(excluded=excluded):
        raise InputError(_("That has been done already."))
    row.excluded = excluded


def _deal_unmarked(exam: Exam, rater: Rater, author: User) -> Outcome:
    if not raters_with_accounts(exam).exists():
        return Outcome(0, [])
    add_live_scripts(exam)
    spread, seed = spread_out(exam), new_seed()
    marked = set(rater.markings.filter(excluded=False).values_list("task", "examinee"))
    needs = [
        int(key in marked and paper.dealable and not paper.holders)
        for key, paper in zip(spread.keys, spread.pool.papers, strict=True)
    ]
    if not any(needs):
        return Outcome(0, [])
    dealt = deal_more(spread.pool, needs, seed)
    before = {row[:2]: row[2] for row in rater.assignments.values_list(*SCRIPT_KEY, "origin")}
    origins = [before.get(spread.keys[each.paper], Assignment.Origin.EXTRA) for each in dealt.given]
    hand_out(spread, dealt.given, origins, [rater.pk] * len(origins))
    record(exam.course, author, DEALT_AGAIN, exam, rater=str(rater), count=len(origins), seed=seed)
    return Outcome(len(origins), explain(spread, dealt.shortfall))
