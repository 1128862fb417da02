"""What each examinee's grade rests on, and whose has changed since their grade was made."""

from collections import defaultdict
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Max, QuerySet

from assessment.models import Assignment, Exam, Examinee, Grade, Marking, Revision, SetGrade
from assessment.services.marks import counted_markings
from assessment.services.scripts import IS_LIVE, scripts_to_mark

SITTING = Examinee.State.SITTING


class Basis(NamedTuple):
    """Given a release, a grade is a function of this alone."""

    state: str
    revisions: tuple[tuple[int, int], ...] = ()
    """A marking's id and its latest revision's, for each marking that counts, in order."""
    answered: tuple[int, ...] = ()
    """The ids of the optional tasks that they answered, without whose marks they are incomplete."""
    set_value: Decimal | None = None
    set_reason: str = ""

    @property
    def follows_marks(self) -> bool:
        return self.state == SITTING and self.set_value is None


def read_bases(exam: Exam) -> dict[int, Basis]:
    """By examinee's id. Hold the exam's lock, or they may be of two moments."""
    latest = Revision.objects.filter(marking__in=counted_markings(exam))
    rows = latest.values_list("marking__examinee", "marking").annotate(Max("pk"))
    revisions = defaultdict(list)
    for examinee, marking, revision in rows.order_by("marking"):
        revisions[examinee].append((marking, revision))
    by_hand = SetGrade.objects.filter(examinee__exam=exam, examinee__state=SITTING)
    values = {pk: rest for pk, *rest in by_hand.values_list("examinee", "value", "reason")}
    answered = defaultdict(list)
    for examinee, task in sorted(optional_answers(exam)):
        answered[examinee].append(task)
    return {
        pk: Basis(state, tuple(revisions[pk]), tuple(answered[pk]), *values.get(pk, ()))
        for pk, state in exam.examinees.order_by("pk").values_list("pk", "state")
    }


def optional_answers(exam: Exam) -> set[tuple[int, int]]:
    """Examinees and the optional tasks that they answered, by id, whether or not a mark counts.

    Empty if the exam says how many to answer, since that number then shows what is missing.
    """
    if exam.tasks_to_choose:
        return set()
    tasks = exam.tasks.filter(optional=True, weight__gt=0)
    # A live task's empty script says nothing of what was chosen.
    handed_in = scripts_to_mark(exam).filter(task__in=tasks).exclude(IS_LIVE)
    marked = Marking.objects.filter(task__in=tasks, examinee__state=SITTING)
    awaited = open_markings(exam).filter(script__task__in=tasks)
    return {
        *handed_in.values_list("examinee", "task"),
        *marked.values_list("examinee", "task"),
        *awaited.values_list("script__examinee", "script__task"),
    }


def released_grades(exam: Exam) -> QuerySet[Grade]:
    return Grade.objects.filter(examinee__exam=exam, current=True)


def released_bases(exam: Exam) -> dict[int, Basis]:
    fields = ("examinee", "status", "revisions", "answered", "value", "set_reason")
    rows = released_grades(exam).values_list(*fields)
    return {
        pk: Basis(
            status if status in Examinee.State else SITTING,
            tuple(map(tuple, revisions)),
            tuple(answered),
            value if reason else None,
            reason,
        )
        for pk, status, revisions, answered, value, reason in rows
    }


def open_markings(exam: Exam) -> QuerySet[Assignment]:
    """The markings that are still to come and would count, and those passed to the instructor."""
    return Assignment.objects.filter(
        rater__exam=exam,
        state__in=[Assignment.State.OPEN, Assignment.State.PASSED_ON],
        rater__excluded=False,
        script__examinee__state=SITTING,
    )


def held_back(exam: Exam) -> set[int]:
    """The examinees with a late script or a review that is still being marked.

    A late script is one of which their released grade has no marks.
    """
    waiting = open_markings(exam)
    grades = released_grades(exam).filter(examinee__in=waiting.values("script__examinee"))
    graded = {
        (pk, cell[0]) for pk, marks in grades.values_list("examinee", "marks") for cell in marks
    }
    return {
        pk
        for pk, task, origin in waiting.values_list("script__examinee", "script__task", "origin")
        if origin == Assignment.Origin.APPEAL or (pk, task) not in graded
    }


def changed_bases(exam: Exam) -> dict[int, Basis]:
    """The examinees who are due a new version of their grade, with what it is to rest on.

    Those who are held back keep the marks that they had, though a state or set grade applies.
    A late answer to an optional task leaves the grade standing until it is marked.
    """
    released, held = released_bases(exam), held_back(exam)
    changed = {}
    for pk, basis in read_bases(exam).items():
        before = released.get(pk)
        if pk in held:
            basis = basis._replace(revisions=before.revisions if before else ())
        if before and basis.revisions == before.revisions:
            still = tuple(task for task in before.answered if task in basis.answered)
            basis = basis._replace(answered=still)
        if basis != before:
            changed[pk] = basis
    return changed
