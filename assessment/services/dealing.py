"""Dealing an exam's scripts at random or by section, and dealing in those that come late."""

import secrets
from collections import Counter
from dataclasses import dataclass, replace
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.deal import Deal, deal
from assessment.models import Assignment, DealingChoice, Exam
from assessment.services.assignments import (
    Origin,
    hand_out,
    noting_chance,
    take_back_replaced,
    withdraw,
)
from assessment.services.bases import released_grades
from assessment.services.conflicts import sections_in
from assessment.services.exams import lock_exam
from assessment.services.grading import is_released
from assessment.services.scripts import add_live_scripts
from assessment.services.shortfalls import explain
from assessment.services.spread import Spread, open_assignments, spread_out
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

DEALT = {
    False: register_action(
        "exam.dealt",
        gettext_lazy(
            "Dealt “%(subject)s” at random (raters a script: %(each)s, and one more for "
            "%(percent)s%%; markings: %(count)s; seed %(seed)s)"
        ),
    ),
    True: register_action(
        "exam.dealt_by_section",
        gettext_lazy(
            "Dealt “%(subject)s” by section (raters a script: %(each)s, and one more for "
            "%(percent)s%%; markings: %(count)s; seed %(seed)s)"
        ),
    ),
}
MOST_RATERS = 50
SEEDS = 2**31


class Choice(NamedTuple):
    raters_per_script: int = 1
    percent_with_another: int = 0
    by_section: bool = False


@dataclass(frozen=True)
class Outcome:
    count: int
    """How many markings were dealt."""
    obstacles: list[str]
    """Why others were not, and what to relax."""


@dataclass(frozen=True, eq=False)
class Plan:
    spread: Spread
    deal: Deal
    seed: int
    obstacles: list[str]


def new_seed() -> int:
    return secrets.randbelow(SEEDS)


def choice_of(exam: Exam) -> Choice | None:
    """How the exam was last dealt, unless that was only by file or by hand."""
    row = DealingChoice.objects.filter(exam=exam).values_list(*Choice._fields).first()
    return Choice(*row) if row else None


def without_graded(spread: Spread) -> Spread:
    """With the scripts that a released grade rests on closed to dealing, which would move it."""
    grades = released_grades(spread.exam).values_list("examinee", "marks")
    graded = {(cell[0], examinee) for examinee, marks in grades for cell in marks}
    papers = [
        paper._replace(dealable=False) if key in graded and paper.holders else paper
        for key, paper in zip(spread.keys, spread.pool.papers, strict=True)
    ]
    return replace(spread, pool=replace(spread.pool, papers=papers))


def plan_deal(exam: Exam, choice: Choice, seed: int | None = None) -> Plan:
    """What dealing would do. It writes nothing."""
    each, percent, by_section = choice
    if not (1 <= each <= MOST_RATERS and 0 <= percent <= 100):
        why = _("A script can have 1 to %(most)s raters, and a share is from 0 to 100%%.")
        raise InputError(why % {"most": MOST_RATERS})
    seed = new_seed() if seed is None else seed
    rows = exam.examinees.values_list("pk", "section") if by_section else ()
    spread = spread_out(exam, sections={pk: frozenset(sections_in(text)) for pk, text in rows})
    spread = without_graded(spread)
    dealt = deal(spread.pool, each, percent, seed, only_new=is_released(exam))
    return Plan(spread, dealt, seed, explain(spread, dealt.shortfall, by_section))


@transaction.atomic
def deal_scripts(
    exam: Exam, choice: Choice, author: User, seed: int | None = None, *, in_part: bool = False
) -> Outcome:
    """Bring every script that is ready up to the chosen number of raters, and keep the choice.

    Work that is marked or dealt counts, so a second call adds nothing. Unless `in_part`, a deal
    that cannot be completed is refused.
    """
    exam = lock_exam(exam)
    add_live_scripts(exam)
    plan = plan_deal(exam, choice, seed)
    if plan.obstacles and not in_part:
        raise InputError("\n".join(plan.obstacles))
    given, changed = plan.deal.given, choice != choice_of(exam)
    DealingChoice.objects.update_or_create(choice._asdict(), exam=exam)
    with noting_chance(exam):
        origin = Origin.CHOSEN if choice.by_section else Origin.RANDOM
        hand_out(plan.spread, given, [origin] * len(given))
        gained, papers = Counter(paper for paper, _rater in given), plan.spread.pool.papers
        each = choice.raters_per_script
        full = [at for at, more in gained.items() if len(papers[at].holders) + more >= each]
        take_back_replaced(plan.spread, full)
    if given or changed:
        details = {"each": choice.raters_per_script, "percent": choice.percent_with_another}
        action = DEALT[choice.by_section]
        record(exam.course, author, action, exam, count=len(given), seed=plan.seed, **details)
    return Outcome(len(given), plan.obstacles)


@transaction.atomic
def deal_waiting(exam: Exam, author: User, seed: int | None = None) -> Outcome:
    """Deal in late scripts as the others were dealt. One that nobody can take holds up no other."""
    choice = choice_of(lock_exam(exam))
    if choice is None:
        raise InputError(_("First choose how this exam’s scripts are dealt."))
    return deal_scripts(exam, choice, author, seed, in_part=True)


def unstarted(exam: Exam) -> QuerySet[Assignment]:
    """Dealt work in which its rater has typed nothing. Markings asked for singly are left out."""
    dealt = open_assignments(exam).filter(origin__in=[Origin.RANDOM, Origin.CHOSEN, Origin.LINK])
    return dealt.exclude(draft__pending=True)


@transaction.atomic
def undo_dealing(exam: Exam, author: User) -> int:
    """Take back all that nobody has started, so that it can be dealt another way."""
    return withdraw(unstarted(lock_exam(exam)), author)
