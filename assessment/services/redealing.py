"""Moving unmarked work when raters leave or join. Finished work is never touched."""

from dataclasses import replace

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.deal import deal_more
from assessment.dealing.pool import Given
from assessment.dealing.takeover import take_over
from assessment.models import Assignment, Examinee, Rater, Task
from assessment.services.assignments import (
    Origin,
    State,
    assign,
    hand_out,
    noting_chance,
    take_back,
)
from assessment.services.dealing import Outcome, new_seed, unstarted
from assessment.services.exams import lock_exam
from assessment.services.scripts import add_live_scripts, scripts_to_mark
from assessment.services.shortfalls import explain
from assessment.services.spread import SCRIPT_KEY, open_counts, real_assignments, spread_out
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

DROPPED_OUT = register_action(
    "rater.dropped_out", gettext_lazy("Recorded that %(rater)s has dropped out of “%(subject)s”")
)
REJOINED = register_action(
    "rater.rejoined", gettext_lazy("Recorded that %(rater)s is marking “%(subject)s” again")
)
DEALT_AWAY = register_action(
    "rater.dealt_away",
    gettext_lazy(
        "Dealt %(rater)s’s unmarked scripts of “%(subject)s” to others (%(count)s of %(had)s; "
        "seed %(seed)s)"
    ),
)
TOOK_OVER = register_action(
    "rater.took_over",
    gettext_lazy(
        "Moved unstarted scripts of “%(subject)s” to %(rater)s (%(count)s in all; seed %(seed)s)"
    ),
)


@transaction.atomic
def drop_out(rater: Rater, author: User, seed: int | None = None) -> Outcome:
    """The rater is dealt nothing more, and their open work goes to others."""
    exam = lock_exam(rater.exam)
    with noting_chance(exam):
        if exam.raters.filter(pk=rater.pk, dropped_out=False).update(dropped_out=True):
            record(exam.course, author, DROPPED_OUT, exam, rater=str(rater))
        rater.dropped_out = True
        return _deal_away(rater, author, seed)


@transaction.atomic
def deal_away(rater: Rater, author: User, seed: int | None = None) -> Outcome:
    """Deal the open work of a rater who is out, or about to be, to others.

    What nobody can take is withdrawn all the same, and waits on the progress page.
    """
    with noting_chance(lock_exam(rater.exam)):
        return _deal_away(rater, author, seed)


def _deal_away(rater: Rater, author: User, seed: int | None) -> Outcome:
    exam, seed = rater.exam, new_seed() if seed is None else seed
    unmarked = real_assignments(exam).filter(rater=rater, state=State.OPEN)
    rows = list(unmarked.values_list("pk", *SCRIPT_KEY, "origin"))
    if not rows:
        return Outcome(0, [])
    # Read first: while the scripts are still theirs, none can be dealt back to them.
    spread = spread_out(exam)
    leaving, papers = spread.rater_at[rater.pk], list(spread.pool.papers)
    origins, needs = {}, [0] * len(papers)
    for _pk, task, examinee, origin in rows:
        at = spread.paper_at.get((task, examinee))
        if at is not None and papers[at].dealable:
            origins[at], needs[at] = origin, 1
            staying = tuple(each for each in papers[at].holders if each != leaving)
            papers[at] = papers[at]._replace(holders=staying)
    spread = replace(spread, pool=replace(spread.pool, papers=papers))
    dealt = deal_more(spread.pool, needs, seed)
    take_back(exam, [row[0] for row in rows])
    kept = [origins[paper] for paper, _rater in dealt.given]
    hand_out(spread, dealt.given, kept, [rater.pk] * len(kept))
    details = {"rater": str(rater), "count": len(dealt.given), "had": len(origins), "seed": seed}
    record(exam.course, author, DEALT_AWAY, exam, **details)
    return Outcome(len(dealt.given), explain(spread, dealt.shortfall))


@transaction.atomic
def rejoin(rater: Rater, author: User) -> None:
    """Undo a drop-out. They get work through `share_out`, or with the next deal."""
    exam = lock_exam(rater.exam)
    with noting_chance(exam):
        if exam.raters.filter(pk=rater.pk, dropped_out=True).update(dropped_out=False):
            record(exam.course, author, REJOINED, exam, rater=str(rater))
    rater.dropped_out = False


@transaction.atomic
def share_out(rater: Rater, author: User, seed: int | None = None) -> int:
    """Give the rater unstarted work from the longest queues, until theirs is as long."""
    exam, seed = lock_exam(rater.exam), new_seed() if seed is None else seed
    spread, left = spread_out(exam), open_counts(exam)
    movable = unstarted(exam).exclude(origin=Origin.LINK).order_by("pk")
    rows = {
        Given(spread.paper_at[task, examinee], spread.rater_at[giver]): (pk, origin)
        for task, examinee, giver, pk, origin in movable.values_list(
            *SCRIPT_KEY, "rater", "pk", "origin"
        )
        if (task, examinee) in spread.paper_at
    }
    taker, queues = spread.rater_at[rater.pk], np.array([left[each.pk] for each in spread.raters])
    taken = take_over(spread.pool, taker, list(rows), queues, seed)
    if taken:
        with noting_chance(exam):
            take_back(exam, [rows[each][0] for each in taken])
            given = [Given(paper, taker) for paper, _giver in taken]
            givers = [spread.raters[giver].pk for _paper, giver in taken]
            hand_out(spread, given, [rows[each][1] for each in taken], givers)
        record(exam.course, author, TOOK_OVER, exam, rater=str(rater), count=len(taken), seed=seed)
    return len(taken)


@transaction.atomic
def reassign(assignment: Assignment, rater: Rater, author: User, reason: str = "") -> Assignment:
    """Move one unmarked script by hand. The exam then no longer counts as dealt at random."""
    exam = lock_exam(assignment.rater.exam)
    unmarked = Assignment.objects.filter(state__in=[State.OPEN, State.PASSED_ON])
    with noting_chance(exam):
        if not unmarked.filter(pk=assignment.pk).update(state=State.WITHDRAWN):
            raise InputError(_("This script has been marked or taken back in the meantime."))
    # A marking that was asked for singly, such as an appeal's, keeps its purpose.
    origin = Origin.CHOSEN if assignment.origin == Origin.RANDOM else assignment.origin
    return assign(assignment.script, rater, origin, author, reason)


@transaction.atomic
def deal_by_hand(
    task: Task, examinee: Examinee, rater: Rater, author: User, reason: str = ""
) -> Assignment:
    """Give one script to one more rater. The exam then no longer counts as dealt at random."""
    exam = lock_exam(task.exam)
    add_live_scripts(exam)
    script = scripts_to_mark(exam).filter(task=task, examinee=examinee).first()
    if script is None:
        raise InputError(_("This examinee has no script that is ready to be marked."))
    return assign(script, rater, Origin.CHOSEN, author, reason)
