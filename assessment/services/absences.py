"""Whom an upload records as absent or excused."""

from typing import NamedTuple

from assessment.formats import Reading
from assessment.merging import Merge
from assessment.models import Exam, Examinee, Marking
from assessment.services.people import set_states
from assessment.services.scripts import HAS_WORK, answers
from evenmark.models import User


class Absences(NamedTuple):
    """Examinees' codes, in order."""

    absent: list[str]
    excused: list[str]
    doubted: list[str]
    """The files say so, but they stay sitting: they may have missed only part of the exam."""


def plan_absences(exam: Exam | None, reading: Reading, merged: Merge) -> Absences:
    """A state covers the whole exam, so it takes files that do, and no sign of any work."""
    states = {merged.codes[name]: state for name, state in reading.states.items()}
    doubted: set[str] = set()
    if exam and states:
        away = exam.examinees.exclude(state=Examinee.State.SITTING)
        for code in away.values_list("code", flat=True):
            states.pop(code, None)
        work = (Marking.objects.filter(task__exam=exam), answers(exam).filter(HAS_WORK))
        for rows in work:
            doubted.update(rows.values_list("examinee__code", flat=True))
        if any(not task.optional and task.name not in merged.tasks for task in merged.rubric.tasks):
            doubted.update(states)
    sure = sorted(states.keys() - doubted)
    return Absences(
        [code for code in sure if states[code] == Examinee.State.ABSENT],
        [code for code in sure if states[code] == Examinee.State.EXCUSED],
        sorted(states.keys() & doubted),
    )


def record_absences(exam: Exam, absences: Absences, author: User) -> int:
    """Returns how many changed. If any did, the change has been announced."""
    given = {Examinee.State.ABSENT: absences.absent, Examinee.State.EXCUSED: absences.excused}
    return sum(
        set_states(exam, exam.examinees.filter(code__in=codes), state, author)
        for state, codes in given.items()
        if codes
    )
