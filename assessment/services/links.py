"""Whether an exam's raters can be compared, and the extra markings that would let them be."""

import random
from dataclasses import dataclass

import numpy as np
from django.db import transaction
from django.utils.translation import gettext_lazy

from assessment.dealing.links import STURDY, linking
from assessment.dealing.pool import Given
from assessment.models import Exam, Rater
from assessment.services.assignments import Origin, hand_out, noting_chance
from assessment.services.dealing import without_graded
from assessment.services.exams import lock_exam
from assessment.services.scripts import add_live_scripts
from assessment.services.spread import SCRIPT_KEY, Spread, real_assignments, spread_out
from evenmark.arrays import Integers
from evenmark.models import User
from evenmark.services.audit import record, register_action

LINKED = register_action(
    "exam.linked",
    gettext_lazy("Added markings to link the raters of “%(subject)s” (%(count)s; seed %(seed)s)"),
)


@dataclass(frozen=True)
class Links:
    groups: list[list[Rater]]
    """The raters who can be compared once all that is dealt is marked, largest group first."""
    fewest: list[Given]
    groups_left: int
    """How many groups those fewest extra markings would leave."""
    sturdy: list[Given]
    """Still on offer after the fewest have been added."""


def members(spread: Spread, groups: Integers) -> list[list[Rater]]:
    found: list[list[Rater]] = [[] for _ in range(groups.max(initial=0) + 1)]
    for rater, group in zip(spread.raters, groups.tolist(), strict=True):
        found[group].append(rater)
    return found[1:]


def links_of(spread: Spread) -> Links:
    """The same exam gets the same offer, so a click adds just what the page said."""
    pool, seed, held = spread.pool, spread.exam.pk, spread.pool.held()
    groups = pool.groups(held)
    rows = (
        real_assignments(spread.exam).filter(origin=Origin.LINK).values_list(*SCRIPT_KEY, "rater")
    )
    added = {(spread.paper_at.get(row[:2]), spread.rater_at[row[2]]) for row in rows} & set(held)
    if groups.max(initial=0) > 1:
        fewest = linking(pool, groups, 1, seed)
        sturdy = linking(pool, groups, STURDY, seed) if fewest else []
        if fewest or not added:
            left = int(pool.groups(held + fewest).max())
            return Links(members(spread, groups), fewest, left, sturdy)
    sturdy = []
    if added:
        before = pool.groups(each for each in held if each not in added)
        divides = int(before.max() - groups.max())
        if divides > 0 and (rounds := STURDY - len(added) // divides) > 0:
            sturdy = linking(pool, before, rounds, seed)
    return Links(members(spread, groups), [], int(np.max(groups, initial=0)), sturdy)


@transaction.atomic
def link_raters(exam: Exam, author: User, *, sturdy: bool = False) -> int:
    """Deal the fewest extra markings that link the raters, or the sturdier number."""
    exam = lock_exam(exam)
    add_live_scripts(exam)
    spread = without_graded(spread_out(exam))
    links = links_of(spread)
    extra = links.sturdy if sturdy else links.fewest
    if extra:
        with noting_chance(exam):
            hand_out(spread, random.sample(extra, len(extra)), [Origin.LINK] * len(extra))
        record(exam.course, author, LINKED, exam, count=len(extra), seed=exam.pk)
    return len(extra)
