"""Keeping an exam's results up with its marks, one run at a time.

Nothing is handed from one step to the next: `catch_up` reads what is due from the rows, so a
lost message or a killed worker only delays it until the next minute's sweep.
"""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, F, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.models import Assignment, Exam
from assessment.services.exams import lock_exam
from assessment.services.grading import is_released
from assessment.services.spread import HAS_MARKING, open_assignments
from assessment.signals import marks_changed
from evenmark.errors import InputError
from evenmark.models import Job
from evenmark.services.jobs import every_minute
from scoring.models import Rescoring, Run
from scoring.services.runs import discard_run, latest_run, request_scoring

SWEEP = "scoring.services.rescoring.sweep"
REST_PER_SECOND = 4
"""While raters are at work, scoring an exam takes at most a fifth of the time."""
SHORTEST_REST = timedelta(seconds=30)
MOST_TRIES = 3
"""On the same marks. After that, it takes a change or the instructor to start another."""


@receiver(marks_changed)
def _on_change(exam: Exam, **kwargs: Any) -> None:
    """While raters are at work this is one query, and the sweep does the rest."""
    watched = Rescoring.objects.filter(exam=exam)
    being_marked = watched.values_list(Exists(_awaited(exam)), flat=True).first()
    if being_marked is None:
        Rescoring.objects.create(exam=exam)
        every_minute(SWEEP, "score again")
    if not being_marked:
        catch_up(exam)


def sweep() -> None:
    behind = Rescoring.objects.filter(settled_version__lt=F("exam__marks_version"))
    for each in behind.exclude(exam__releases__current=True).select_related("exam"):
        catch_up(each.exam)


def catch_up(exam: Exam) -> None:
    """Delete the exam's superseded runs, and queue another if one is due."""
    # The only refusal is that the exam has just been deleted.
    with suppress(InputError), transaction.atomic():
        exam = lock_exam(exam)
        if exam.runs.filter(job__state__in=Job.ACTIVE).exists():
            return
        _discard_superseded(exam)
        if is_released(exam):
            # Left unsettled, so that scoring takes up again if the release is withdrawn.
            return
        if not is_behind(exam) or (_has_rested(exam) and request_scoring(exam) is None):
            settle(exam)


def settle(exam: Exam) -> None:
    """Note that this version of the marks needs no further run."""
    Rescoring.objects.filter(exam=exam).update(settled_version=exam.marks_version)


def is_behind(exam: Exam) -> bool:
    """Whether the marks as they stand are still to be scored without anybody's asking."""
    unsettled = Rescoring.objects.filter(exam=exam, settled_version__lt=exam.marks_version)
    if not unsettled.exists() or is_released(exam):
        return False
    states = list(_tries(exam).values_list("job__state", flat=True))
    ended = Job.State.DONE in states or states[:1] == [Job.State.CANCELLED]
    return not ended and states.count(Job.State.FAILED) < MOST_TRIES


def failure_of(exam: Exam) -> str:
    """Why the marks as they stand could not be scored; "" unless the last try to end failed."""
    ended = _tries(exam).filter(job__state__in=[Job.State.DONE, Job.State.FAILED])
    error = ended.values_list("job__error", flat=True).first()
    return _("The marks could not be scored: %(error)s") % {"error": error} if error else ""


def _has_rested(exam: Exam) -> bool:
    last = exam.runs.order_by("-job__finished_at").first()
    failures = _tries(exam).filter(job__state=Job.State.FAILED).count()
    if not (last and last.job.finished_at and (failures or _awaited(exam).exists())):
        return True
    scored = latest_run(exam)
    cost = timedelta(seconds=scored.seconds if scored else 0)
    rest = max(REST_PER_SECOND * cost, SHORTEST_REST) * (1 + failures)
    return last.job.finished_at + rest <= timezone.now()


def _tries(exam: Exam) -> QuerySet[Run]:
    return exam.runs.filter(marks_version=exam.marks_version)


def _awaited(exam: Exam) -> QuerySet[Assignment]:
    """A marking's assignment may be closed only after the change is announced."""
    return open_assignments(exam).exclude(HAS_MARKING)


def _discard_superseded(exam: Exam) -> None:
    """Keep the latest results, any that were released, and later tries on the newest marks."""
    newest, scored = exam.runs.first(), latest_run(exam)
    if newest is None:
        return
    released = exam.releases.exclude(run_number=None).values("run_number")
    spare = exam.runs.filter(automatic=True).exclude(number__in=released)
    for run in spare.exclude(pk=scored.pk if scored else 0):
        if (scored and run.number < scored.number) or run.marks_version < newest.marks_version:
            discard_run(run)
