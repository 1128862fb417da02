"""How far the marking of an exam has come."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db.models import Count, Max

from assessment.models import Assignment, Exam, Examinee, Rater, Task
from assessment.services.dealing import Choice, choice_of, without_graded
from assessment.services.spread import (
    HAS_MARKING,
    Key,
    Spread,
    finished_counts,
    is_out,
    open_assignments,
    open_counts,
    real_assignments,
    spread_out,
)


class TaskProgress(NamedTuple):
    task: Task
    scripts: int
    done: int
    left: int
    waiting: int


class RaterProgress(NamedTuple):
    rater: Rater
    done: int
    left: int
    last_active: datetime | None
    has_account: bool

    @property
    def is_out(self) -> bool:
        return is_out(self.rater)

    @property
    def needs_account(self) -> bool:
        """Not so of a rater whose marks all came by file."""
        return not (self.has_account or self.is_out) and bool(self.left or not self.done)

    @property
    def total(self) -> int:
        return self.done + self.left


@dataclass(frozen=True, eq=False)
class Progress:
    """`done` and `left` count markings; a script may have several."""

    spread: Spread
    choice: Choice | None
    tasks: list[TaskProgress]
    waiting: list[Key]
    """The scripts that are ready and have too few raters."""
    passed_on: int

    @property
    def scripts(self) -> int:
        return sum(each.scripts for each in self.tasks)

    @property
    def done(self) -> int:
        return sum(each.done for each in self.tasks)

    @property
    def left(self) -> int:
        return sum(each.left for each in self.tasks)

    @property
    def total(self) -> int:
        return self.done + self.left


def progress_of(exam: Exam) -> Progress:
    spread, choice = without_graded(spread_out(exam)), choice_of(exam)
    each = choice.raters_per_script if choice else 1
    papers = list(zip(spread.keys, spread.pool.papers, strict=True))
    waiting = [key for key, paper in papers if paper.dealable and len(paper.holders) < each]
    scripts, short = (Counter(task for task, _ in keys) for keys in (spread.keys, waiting))
    held = Counter(task for (task, _), paper in papers for _rater in paper.holders)
    awaited = open_assignments(exam).exclude(HAS_MARKING).values_list("script__task")
    left = Counter(dict(awaited.annotate(Count("pk"))))
    tasks = [
        TaskProgress(task, scripts[pk], held[pk] - left[pk], left[pk], short[pk])
        for pk, task in exam.tasks.in_bulk().items()
    ]
    passed_on = real_assignments(exam).filter(
        state=Assignment.State.PASSED_ON, script__examinee__state=Examinee.State.SITTING
    )
    return Progress(spread, choice, tasks, waiting, passed_on.count())


def progress_of_raters(spread: Spread) -> list[RaterProgress]:
    """Those with the most left come first."""
    exam = spread.exam
    done, left = finished_counts(exam), open_counts(exam)
    finished = Assignment.objects.filter(rater__exam=exam).values_list("rater")
    last = dict(finished.annotate(Max("finished_at")))
    rows = [
        RaterProgress(
            rater, done[rater.pk], left[rater.pk], last.get(rater.pk), rater.pk in spread.accounts
        )
        for rater in spread.raters
    ]
    return sorted(rows, key=lambda row: (-row.left, row.is_out, row.rater.code))
