"""The review queue: the examinees whom an instructor should look at, most urgent first."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from django.db.models import QuerySet
from django.utils import timezone

from assessment.grading import IN_BAND, Boundary
from assessment.models import Assignment, Exam, Examinee, Marking, SetGrade, Task
from assessment.services.bases import open_markings, optional_answers
from assessment.services.frames import Frame
from assessment.services.grading import current_release
from assessment.services.scripts import closed_before, scripts_to_mark
from assessment.services.spread import real_assignments
from scoring.models import AcceptedCase
from scoring.services.borderline import Margins
from scoring.services.evidence import Evidence, Gap, Piece, span_of
from scoring.services.runs import latest_run, run_result
from scoring.services.working import set_aside_raters

PASSED_ON, INCOMPLETE, SET_ASIDE, DISAGREEMENT, BORDERLINE, BAND = KINDS = (
    "passed_on",
    "incomplete",
    "set_aside",
    "disagreement",
    "borderline",
    "band",
)
"""Most urgent first. Nearly everybody is near a band's edge, so that alone makes no case."""


class Concern(NamedTuple):
    kind: str
    task: int | None
    """Whose script another marking would settle it; None if there is no script to mark."""
    waiting: bool = False
    calm: float = 0
    """Orders the concerns of one kind: lower is more urgent."""
    assignment: Assignment | None = None
    missing: int | None = None
    """The task that lacks marks; None if too few or too many optional ones have them."""
    gap: Gap | None = None
    boundary: Boundary | None = None


@dataclass
class Case:
    examinee: int
    concerns: list[Concern] = field(default_factory=list)
    accepted: AcceptedCase | None = None

    @property
    def pressing(self) -> list[Concern]:
        """What keeps it in the queue. A script that was passed on cannot be accepted away."""
        kinds = (PASSED_ON,) if self.accepted else KINDS[:-1]
        return [each for each in self.concerns if each.kind in kinds]

    @property
    def leading(self) -> Concern | None:
        """The concern that the next marking should answer."""
        return min(self.pressing or self.concerns, key=lambda each: each.waiting, default=None)

    @property
    def waiting(self) -> bool:
        return self.leading is not None and self.leading.waiting

    @property
    def awaits_marking(self) -> bool:
        return self.waiting and bool(self.pressing)

    @property
    def can_be_accepted(self) -> bool:
        return any(each.kind != PASSED_ON for each in self.concerns)

    def urgency(self) -> tuple[float, ...]:
        if (first := self.leading) is None:
            return (2, self.examinee)
        return (
            first.waiting,
            KINDS.index(first.kind),
            -len(self.pressing),
            first.calm,
            self.examinee,
        )


def passed_on(exam: Exam) -> QuerySet[Assignment]:
    return Assignment.objects.filter(
        rater__exam=exam,
        state=Assignment.State.PASSED_ON,
        script__examinee__state=Examinee.State.SITTING,
    )


class Queue:
    """Worked out from the rows as they stand, in a fixed number of queries."""

    def __init__(self, exam: Exam) -> None:
        self.exam, self.evidence, self.run = exam, Evidence.of(exam), latest_run(exam)
        self.result = run_result(self.run) if self.run and self.run.converged else None
        self.answered = set(map(Piece._make, optional_answers(exam)))
        self.set_aside = self._set_aside_raters()
        self.unsound = self.evidence.resting_on(self.set_aside)
        unmarked = {each.examinee for each in self.answered if not self.evidence.raters(each)}
        unsound = {each.examinee for each in self.unsound}
        self.margins = Margins.of(exam, self.result, unmarked, unsound)
        rows = open_markings(exam).values_list("script__examinee", "script__task", "origin")
        self.open: dict[Piece, set[str]] = defaultdict(set)
        for examinee, task, origin in rows:
            self.open[Piece(examinee, task)].add(origin)

    @cached_property
    def cases(self) -> list[Case]:
        """Everybody with a concern, even if it is accepted or only a band's edge."""
        by_hand = set(SetGrade.objects.filter(examinee__exam=self.exam).values_list("examinee"))
        found: dict[int, Case] = {}
        lacking = (self._passed_on, self._incomplete, self._set_aside)
        for source in (*lacking, self._disagreements, self._borderline):
            for examinee, concern in source():
                if concern.kind == PASSED_ON or (examinee,) not in by_hand:
                    found.setdefault(examinee, Case(examinee)).concerns.append(concern)
        for row in AcceptedCase.objects.filter(examinee__exam=self.exam):
            if row.examinee_id in found and row.stamp == self.evidence.stamp(row.examinee_id):
                found[row.examinee_id].accepted = row
        return sorted(found.values(), key=Case.urgency)

    def case(self, examinee: int) -> Case:
        return next((each for each in self.cases if each.examinee == examinee), Case(examinee))

    @cached_property
    def _passed(self) -> dict[Assignment, Piece]:
        rows = passed_on(self.exam).select_related("rater", "script").defer("script__text")
        return {
            each: Piece(each.script.examinee_id or 0, each.script.task_id)
            for each in rows.order_by("finished_at", "pk")
        }

    def _passed_on(self) -> Iterator[tuple[int, Concern]]:
        for place, (assignment, piece) in enumerate(self._passed.items()):
            yield piece.examinee, Concern(PASSED_ON, piece.task, calm=place, assignment=assignment)

    def _incomplete(self) -> Iterator[tuple[int, Concern]]:
        """Of the tasks whose marking has begun. Whoever is still writing lacks nothing yet."""
        exam, marks, passed = self.exam, self.evidence.marks, set(self._passed.values())
        begun = self._begun_tasks()
        if not begun:
            return
        handed_in = set(scripts_to_mark(exam).values_list("examinee", "task"))
        writing = self._still_writing()
        sitting = exam.examinees.filter(state=Examinee.State.SITTING).values_list("pk", flat=True)
        tasks = [task for task in self.evidence.tasks.values() if task.weight > 0]
        optional = {task.pk for task in tasks if task.optional}
        for examinee in sorted(sitting):
            chosen = 0
            for task in tasks:
                piece = Piece(examinee, task.pk)
                # A live task's empty script says nothing of what was chosen.
                live = task.hand_in == Task.HandIn.LIVE
                exists = piece in marks or (piece in handed_in and not (live and task.optional))
                exists |= piece in self.answered
                coming = self.open.get(piece, set())
                chosen += task.optional and (exists or bool(coming) or piece in passed)
                due = exists or not (task.optional or examinee in writing)
                asked = Assignment.Origin.EXTRA in coming
                in_hand = piece in passed or (coming and not asked)
                if due and task.pk in begun and not in_hand and self.evidence.unmarked(piece):
                    script = task.pk if exists or live else None
                    yield examinee, Concern(INCOMPLETE, script, asked, not exists, missing=task.pk)
            choice_due = exam.tasks_to_choose and optional & begun and examinee not in writing
            if choice_due and chosen != exam.tasks_to_choose:
                yield examinee, Concern(INCOMPLETE, None, calm=1)

    def _set_aside_raters(self) -> set[int]:
        """By the latest fit, and by the one that released grades follow."""
        found = set()
        if names := set_aside_raters(self.result.calibration if self.result else None):
            found |= set(self.exam.raters.filter(code__in=names).values_list("pk", flat=True))
        release = current_release(self.exam)
        if release and (names := set_aside_raters(release.calibration)):
            frozen = Frame.from_json(release.frozen_names).raters
            found |= {pk for pk, name in frozen.items() if name in names}
        return found

    def _set_aside(self) -> Iterator[tuple[int, Concern]]:
        for piece in self.unsound:
            yield piece.examinee, Concern(SET_ASIDE, piece.task, piece in self.open)

    def _begun_tasks(self) -> set[int]:
        """A deal that was undone is no beginning."""
        given = real_assignments(self.exam).exclude(returnable=True).values_list("script__task")
        marked = Marking.objects.filter(task__exam=self.exam).values_list("task")
        return {task for (task,) in given.union(marked)}

    def _still_writing(self) -> set[int]:
        timed = self.exam.examinees.all()
        if self.exam.closes_at is None:
            timed = timed.exclude(closes_at=None)
        closed = timed.filter(closed_before(self.exam, timezone.now()))
        return set(timed.exclude(pk__in=closed).values_list("pk", flat=True))

    def _disagreements(self) -> Iterator[tuple[int, Concern]]:
        for piece, gap in self.evidence.disagreements().items():
            calm = gap.limit / gap.unexplained
            yield (
                piece.examinee,
                Concern(DISAGREEMENT, piece.task, piece in self.open, calm, gap=gap),
            )

    def _borderline(self) -> Iterator[tuple[int, Concern]]:
        awaited = {piece.examinee for piece in self.open}
        for examinee, own in self.margins.intervals.items():
            if (boundary := self.margins.spanned(examinee)) is not None:
                kind = BAND if boundary.result.startswith(IN_BAND) else BORDERLINE
                calm = abs(own.score - boundary.points) / (own.upper - own.lower)
                task = self.least_sure(examinee)
                yield examinee, Concern(kind, task, examinee in awaited, calm, boundary=boundary)

    def least_sure(self, examinee: int) -> int | None:
        """The task on which one more marking would take most from the doubt in their score."""
        gains = {
            pk: worth**2 / (raters * (raters + 1))
            for pk, worth in self._worth.items()
            if (raters := len(self.evidence.raters(Piece(examinee, pk))))
        }
        return max(gains, key=gains.__getitem__, default=None)

    @cached_property
    def _worth(self) -> dict[int, float]:
        return {pk: task.weight * span_of(task) for pk, task in self.evidence.tasks.items()}
