"""Dealing as a file says, and the same table written out."""

import random
from collections import Counter, defaultdict
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.dealing.pool import Given
from assessment.formats.allocations import Allocation, Names, read_allocations
from assessment.formats.faults import Faults, quote
from assessment.models import Exam
from assessment.services.assignments import (
    Origin,
    State,
    hand_out,
    noting_chance,
    take_back_replaced,
)
from assessment.services.dealing import without_graded
from assessment.services.exams import lock_exam
from assessment.services.scripts import add_live_scripts
from assessment.services.spread import Spread, real_assignments, spread_out
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source, Table

DEALT_BY_FILE = register_action(
    "exam.dealt_by_file",
    gettext_lazy("Dealt “%(subject)s” as “%(file)s” says (markings: %(count)s)"),
)


class FileOutcome(NamedTuple):
    dealt: int
    known: int
    """Markings that were dealt or marked already."""
    unready: list[str]
    """The examinees who have no script to mark yet."""


@transaction.atomic
def deal_by_file(exam: Exam, source: Source, author: User) -> FileOutcome:
    """Add the file's markings, or refuse it whole with the rows at fault.

    A row with no task stands for each of the examinee's scripts whose task the rater may mark.
    """
    check_upload_size(len(source.content))
    rows = read_allocations(source)
    exam = lock_exam(exam)
    add_live_scripts(exam)
    matcher, faults = _Matcher(spread_out(exam)), Faults()
    for row in rows:
        try:
            matcher.take(row)
        except InputError as error:
            faults.add(f"{row.place}: {error}")
    faults.refuse()
    given = random.sample(list(matcher.given), len(matcher.given))
    if given:
        with noting_chance(exam):
            hand_out(matcher.spread, given, [Origin.CHOSEN] * len(given))
            take_back_replaced(matcher.spread, (paper for paper, _rater in given))
        record(exam.course, author, DEALT_BY_FILE, exam, file=source.name, count=len(given))
    return FileOutcome(len(given), len(matcher.known), list(matcher.unready))


def allocation_table(exam: Exam) -> Table:
    """Who marks what, under headings that `deal_by_file` reads."""
    standing = real_assignments(exam).filter(state__in=[State.OPEN, State.DONE])
    columns = ("script__examinee__code", "rater__code", "script__task__name", "script__label")
    rows = standing.order_by("rater__code", "pk").values_list(*columns, "state")
    return Table("dealing", ("examinee", "rater", "task", "label", "state"), list(rows))


class _Matcher:
    def __init__(self, spread: Spread) -> None:
        exam, self.spread = spread.exam, spread
        self.examinees = Names(exam.examinees.values_list("pk", "code", "name", "email"))
        self.raters = Names(exam.raters.values_list("pk", "code", "name", "email"))
        self.tasks = Names(exam.tasks.values_list("pk", "name"))
        self.papers_of: dict[int, dict[int, int]] = defaultdict(dict)
        for at, (task, examinee) in enumerate(spread.keys):
            if spread.pool.papers[at].dealable:
                self.papers_of[examinee][task] = at
        self.ungraded = [paper.dealable for paper in without_graded(spread).pool.papers]
        self.given: set[Given] = set()
        self.known: set[Given] = set()
        self.unready: dict[str, None] = {}
        self.more: Counter[int] = Counter()

    def take(self, row: Allocation) -> None:
        pool = self.spread.pool
        examinee = _one(self.examinees, row.examinee, _("The exam has no examinee %(name)s."))
        rater = self.spread.rater_at[
            _one(self.raters, row.rater, _("The exam has no rater %(name)s."))
        ]
        own = self.papers_of[examinee]
        if row.task:
            task = _one(self.tasks, row.task, _("The exam has no task %(name)s."))
            papers = [own[task]] if task in own else []
        else:
            papers = [at for at in own.values() if pool.panels[pool.papers[at].panel, rater]]
            papers = papers or list(own.values())
        if not papers:
            self.unready[row.examinee] = None
        for paper in papers:
            if rater in pool.papers[paper].holders or not self.ungraded[paper]:
                self.known.add(Given(paper, rater))
            elif (paper, rater) not in self.given:
                if why := self.spread.why_not(paper, rater, self.more[rater] + 1):
                    raise InputError(why)
                self.given.add(Given(paper, rater))
                self.more[rater] += 1


def _one(names: Names, text: str, unknown: str) -> int:
    if not text:
        raise InputError(_("The row names a rater but no examinee."))
    found = names.find(text)
    if len(found) != 1:
        why = _("%(name)s could be several people. Use their number.") if found else unknown
        raise InputError(why % {"name": quote(text)})
    return min(found)
