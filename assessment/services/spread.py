"""An exam's scripts, raters and work so far, spread out as the plain pool that dealing takes."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Count, Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from assessment.dealing.pool import UNLIMITED, Paper, Pool
from assessment.models import Assignment, Exam, Examinee, Marking, Rater, Script
from assessment.services.marks import counted_markings
from assessment.services.peers import still_answering
from assessment.services.scripts import ready_scripts
from evenmark.arrays import Booleans
from evenmark.models import Membership

Key = tuple[int, int]
"""The ids of a task and an examinee. It names a script even before that has a row."""
Sections = frozenset[str]

SCRIPT_KEY = ("script__task", "script__examinee")
HAS_MARKING = Exists(
    Marking.objects.filter(
        task=OuterRef("script__task"),
        examinee=OuterRef("script__examinee"),
        rater=OuterRef("rater"),
    )
)
_MOST_FILTERED = 500


def is_out(rater: Rater) -> bool:
    return rater.dropped_out or rater.excluded


def real_assignments(exam: Exam) -> QuerySet[Assignment]:
    """All but practice."""
    return Assignment.objects.filter(rater__exam=exam, script__examinee__isnull=False)


def open_assignments(exam: Exam) -> QuerySet[Assignment]:
    """The markings that are awaited."""
    return real_assignments(exam).filter(
        state=Assignment.State.OPEN,
        script__examinee__state=Examinee.State.SITTING,
        rater__dropped_out=False,
        rater__excluded=False,
    )


def finished_counts(exam: Exam) -> Counter[int]:
    """How many scripts each rater has marked, by the rater's id."""
    rows = Marking.objects.filter(task__exam=exam).values_list("rater", "task")
    counts: Counter[int] = Counter()
    for rater, _task, count in rows.annotate(Count("examinee", distinct=True)):
        counts[rater] += count
    return counts


def open_counts(exam: Exam) -> Counter[int]:
    rows = open_assignments(exam).exclude(HAS_MARKING).values_list("rater")
    return Counter(dict(rows.annotate(Count("pk"))))


def raters_with_accounts(exam: Exam) -> QuerySet[Rater]:
    members = Membership.objects.filter(course=exam.course_id, user__is_active=True)
    return exam.raters.filter(user__in=members.values("user"))


@dataclass(frozen=True, eq=False)
class Spread:
    """`keys` and `raters` give the rows that the pool's positions stand for."""

    exam: Exam
    pool: Pool
    keys: list[Key]
    raters: list[Rater]
    accounts: set[int]
    """The ids of the raters who have an account in the course, or need none."""
    answering: set[tuple[int, int]]
    """The ids of each task and peer who may still change their own answer to it."""

    @cached_property
    def paper_at(self) -> dict[Key, int]:
        return {key: at for at, key in enumerate(self.keys)}

    @cached_property
    def rater_at(self) -> dict[int, int]:
        return {rater.pk: at for at, rater in enumerate(self.raters)}

    def eligible(self, paper: int) -> list[Rater]:
        """Those who could be given it now, the least busy first."""
        free = np.flatnonzero(self.pool.open_to(paper) & (self.pool.room > 0))
        return [self.raters[at] for at in free[np.argsort(self.pool.load[free], kind="stable")]]

    def why_not(self, paper: int, at: int, more: int = 1) -> str:
        """Why the rater cannot take the paper as one of `more` new ones, or "" if they can."""
        own, rater = self.pool.papers[paper], self.raters[at]
        if is_out(rater):
            why = _("%(rater)s is no longer marking this exam.")
        elif rater.peer_id == own.examinee:
            why = _("%(rater)s cannot mark their own work.")
        elif at in self.pool.conflicts.get(own.examinee, ()):
            why = _("%(rater)s has a conflict of interest with this examinee.")
        elif rater.pk not in self.accounts:
            why = _("%(rater)s has no account yet. Invite them on the People tab.")
        elif (self.keys[paper][0], rater.pk) in self.answering:
            why = _("%(rater)s has yet to hand in their own answer to this task.")
        elif not self.pool.panels[own.panel, at]:
            why = _("%(rater)s is not one of this task’s raters.")
        elif at in own.holders or at in own.barred:
            why = _("%(rater)s has had this script already.")
        elif self.pool.room[at] < more:
            why = _("%(rater)s has no room for it. Raise their capacity on the People tab.")
        else:
            return ""
        return why % {"rater": rater}


def spread_out(
    exam: Exam,
    *,
    only: Sequence[Key] | None = None,
    sections: Mapping[int, Sections] | None = None,
    by_file: bool = False,
) -> Spread:
    """Every script that is ready or marked, or `only` these. It writes nothing.

    With `sections`, by the examinee's id, a script is open only to the raters of those. With
    `by_file`, a rater needs no account, because their marks can be uploaded.
    """
    raters = list(exam.raters.order_by("pk"))
    place = {rater.pk: at for at, rater in enumerate(raters)}
    few = {key[1] for key in only} if only is not None and len(only) <= _MOST_FILTERED else None

    def among(lookup: str) -> Q:
        return Q() if few is None else Q(**{f"{lookup}__in": few})

    def by_script(rows: Iterable[tuple[int, int, int]]) -> dict[Key, dict[int, None]]:
        found: dict[Key, dict[int, None]] = defaultdict(dict)
        for task, examinee, rater in rows:
            found[task, examinee][place[rater]] = None
        return found

    markings = Marking.objects.filter(among("examinee"), task__exam=exam)
    given = real_assignments(exam).filter(among("script__examinee"))
    given = given.exclude(state=Assignment.State.WITHDRAWN, returnable=True)
    awaited = open_assignments(exam).filter(among("script__examinee")).exclude(HAS_MARKING)
    holders = by_script(_rows(counted_markings(exam).filter(among("examinee")), awaited))
    barred = by_script(_rows(markings, given))

    ready = set(only) if only is not None else ready_scripts(exam)
    keys = sorted(ready if only is not None else ready | holders.keys())
    accounts = set(place if by_file else raters_with_accounts(exam).values_list("pk", flat=True))
    tasks = {pk: at for at, pk in enumerate(sorted({task for task, _examinee in keys}))}
    panels: dict[tuple[int, Sections | None], int] = {}
    papers = [
        Paper(
            examinee,
            tasks[task],
            panels.setdefault((task, sections[examinee] if sections else None), len(panels)),
            tuple(holders.get((task, examinee), ())),
            tuple(barred.get((task, examinee), ())),
            (task, examinee) in ready,
        )
        for task, examinee in keys
    ]
    counts = finished_counts(exam) + open_counts(exam)
    load = np.array([counts[rater.pk] for rater in raters], np.int64)
    capacity = [UNLIMITED if rater.capacity is None else rater.capacity for rater in raters]
    answering = still_answering(exam, raters)
    pool = Pool(
        papers,
        _panels(exam, list(panels), raters, accounts, answering),
        load,
        np.maximum(np.array(capacity, np.int64) - load, 0),
        _conflicts(exam, raters, among("examinee")),
    )
    return Spread(exam, pool, keys, raters, accounts, answering)


def key_of(script: Script) -> Key:
    """A practice script has no examinee, and so no conflicts."""
    return script.task_id, script.examinee_id or 0


def _rows(
    markings: QuerySet[Marking], assignments: QuerySet[Assignment]
) -> list[tuple[int, int, int]]:
    return [
        *markings.order_by("pk").values_list("task", "examinee", "rater"),
        *assignments.order_by("pk").values_list(*SCRIPT_KEY, "rater"),
    ]


def _panels(
    exam: Exam,
    panels: list[tuple[int, Sections | None]],
    raters: list[Rater],
    accounts: set[int],
    answering: set[tuple[int, int]],
) -> Booleans:
    named: dict[int, set[int]] = defaultdict(set)
    for task, rater in exam.tasks.filter(raters__isnull=False).values_list("pk", "raters"):
        named[task].add(rater)
    rows = [
        [
            rater.pk in accounts
            and not is_out(rater)
            and (task, rater.pk) not in answering
            and (task not in named or rater.pk in named[task])
            and (section is None or not section.isdisjoint(rater.sections))
            for rater in raters
        ]
        for task, section in panels
    ]
    return np.array(rows, np.bool_).reshape(len(panels), len(raters))


def _conflicts(exam: Exam, raters: list[Rater], among: Q) -> dict[int, list[int]]:
    place = {rater.pk: at for at, rater in enumerate(raters)}
    stated = Rater.conflicts.through.objects.filter(among, rater__exam=exam).order_by("rater")
    own = [(rater.peer_id, rater.pk) for rater in raters if rater.peer_id]
    conflicts: dict[int, list[int]] = defaultdict(list)
    for examinee, rater in [*stated.values_list("examinee", "rater"), *own]:
        conflicts[examinee].append(place[rater])
    return dict(conflicts)
