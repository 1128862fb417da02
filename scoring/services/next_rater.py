"""Who should mark a script next, and why."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment.models import Exam, Rater, Script
from assessment.services.marks import counted_markings
from assessment.services.spread import (
    Key,
    key_of,
    open_counts,
    raters_with_accounts,
    spread_out,
)
from scoring.engine.results import Result
from scoring.services.runs import latest_run, run_result

# What each consideration is worth, beside the logarithm of a rater's consistency.
ERRATIC, NO_ACCOUNT, NEW_TO_TASK, JOINS_GROUPS, NEW_PAIR, EACH_OPEN = -2, -1, -0.5, 1, 0.2, -0.05
NOTABLY_CONSISTENT = 1.1


class Suggestion(NamedTuple):
    rater: Rater
    why: str
    by_file: bool
    """They have no account, so the instructor asks them and uploads their marks."""


class Adviser:
    """Ranks the raters for some scripts, in a fixed number of queries."""

    def __init__(self, exam: Exam, keys: Iterable[Key], result: Result | None) -> None:
        self.spread = spread = spread_out(exam, only=sorted(set(keys)), by_file=True)
        accounts = set(raters_with_accounts(exam).values_list("pk", flat=True))
        self.by_file = np.array([each.pk not in accounts for each in spread.raters], bool)
        waiting = open_counts(exam)
        self.open = np.array([waiting[each.pk] for each in spread.raters], int)
        self.already_open, self.room = self.open.copy(), spread.pool.room.copy()
        self._read_fit(result)
        self.marked: dict[int, set[int]] = defaultdict(set)
        together: dict[Key, set[int]] = defaultdict(set)
        markings = counted_markings(exam).values_list("task", "examinee", "rater")
        for task, examinee, rater in markings:
            self.marked[task].add(spread.rater_at[rater])
            together[task, examinee].add(spread.rater_at[rater])
        self.shared: dict[int, Counter[int]] = defaultdict(Counter)
        wanted = {rater for paper in spread.pool.papers for rater in paper.holders}
        for raters in together.values():
            for rater in raters & wanted if len(raters) > 1 else ():
                self.shared[rater].update(raters)

    def _read_fit(self, result: Result | None) -> None:
        count = len(self.spread.raters)
        self.consistency, self.group = np.ones(count), np.zeros(count, int)
        self.erratic = np.zeros(count, bool)
        self.set_aside = np.zeros(count, bool)
        if result is None or not result.convergence.converged:
            return
        fitted = {code: index for index, code in enumerate(result.raters.raters)}
        for at, rater in enumerate(self.spread.raters):
            if (index := fitted.get(rater.code)) is not None:
                self.consistency[at] = np.nan_to_num(result.raters.consistency.mean[index], nan=1)
                self.group[at] = result.raters.linked_group[index]
                self.erratic[at] = "inconsistent" in result.raters.flags[index]
                self.set_aside[at] = bool(result.raters.set_aside[index])

    def ranked(self, key: Key, most: int) -> list[Suggestion]:
        """The best of those who may mark it, best first."""
        paper = self.spread.paper_at[key]
        holders = list(self.spread.pool.papers[paper].holders)
        shared, knows_task = np.zeros((2, len(self.open)))
        for holder in holders:
            shared[list(self.shared[holder])] += list(self.shared[holder].values())
        knows_task[list(self.marked[key[0]])] = 1
        theirs = self.group[holders]
        joins = (self.group > 0) & theirs.any() & ~np.isin(self.group, theirs)
        merit = (
            np.log(self.consistency)
            + ERRATIC * self.erratic
            + NO_ACCOUNT * self.by_file
            + NEW_TO_TASK * (1 - knows_task)
            + JOINS_GROUPS * joins
            + NEW_PAIR / (1 + shared)
            + EACH_OPEN * self.open
        )
        eligible = np.flatnonzero(
            self.spread.pool.open_to(paper) & (self.room > 0) & ~self.set_aside
        )
        best = eligible[np.lexsort([self.spread.pool.load[eligible], -merit[eligible]])][:most]
        return [
            Suggestion(
                self.spread.raters[at],
                self._why(at, joins[at], bool(holders) and not shared[at]),
                bool(self.by_file[at]),
            )
            for at in best
        ]

    def suggest(self, key: Key) -> Suggestion | None:
        """The best rater, who is then taken to have it, so that a list is shared out."""
        for best in self.ranked(key, 1):
            at = self.spread.rater_at[best.rater.pk]
            self.open[at] += 1
            self.room[at] -= 1
            theirs = self.group[list(self.spread.pool.papers[self.spread.paper_at[key]].holders)]
            if self.group[at] and theirs.any():
                self.group[self.group == self.group[at]] = theirs.max()
            return best
        return None

    def _why(self, at: int, joins: bool, new_pair: bool) -> str:
        reasons = []
        if self.erratic[at]:
            reasons.append(_("marks erratically"))
        elif self.consistency[at] >= NOTABLY_CONSISTENT:
            reasons.append(_("marks consistently"))
        if joins:
            reasons.append(_("would link raters who cannot be compared yet"))
        elif new_pair:
            reasons.append(_("has shared no script with its raters yet"))
        if count := int(self.already_open[at]):
            load = ngettext("has %(count)s script to mark", "has %(count)s scripts to mark", count)
            reasons.append(load % {"count": count})
        else:
            reasons.append(_("has nothing else to mark"))
        return _(", and ").join(reasons)


def best_next_rater(script: Script) -> Rater | None:
    """The best of the raters to whom `assign` would give it, so one with an account."""
    exam, key = script.task.exam, key_of(script)
    run = latest_run(exam)
    adviser = Adviser(exam, [key], run_result(run) if run else None)
    ranked = adviser.ranked(key, len(adviser.spread.raters))
    return next((each.rater for each in ranked if not each.by_file), None)
