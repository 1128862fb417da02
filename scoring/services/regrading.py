"""After release: regrading just those whose marks, state or set grade have changed."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.dispatch import receiver

from assessment.models import Exam, Release
from assessment.ratings import Ratings
from assessment.services.appeals import finish_appeals
from assessment.services.bases import Basis, changed_bases
from assessment.services.exams import lock_exam
from assessment.services.frames import Frame
from assessment.services.grades import Worked, save_regrades
from assessment.services.grading import current_release, is_released
from assessment.signals import grade_set, marks_changed, scripts_withdrawn
from evenmark.models import Job
from evenmark.services.jobs import start_job
from scoring.models import Regrade
from scoring.services.working import marks_behind

JOB_KIND = "scoring.regrade"


@dataclass(frozen=True)
class Due:
    """The examinees whose released grade is behind."""

    release: Release
    frame: Frame
    bases: dict[int, Basis]
    ratings: Ratings | None
    misfits: set[int]
    """Those whose new marks the frozen rubric cannot take. Only a fresh release can grade them."""


def regrading_jobs(exam: Exam) -> QuerySet[Job]:
    return Job.objects.filter(pk__in=Regrade.objects.filter(exam=exam).values("job"))


@transaction.atomic
def request_regrading(exam: Exam) -> None:
    """Queue a job, unless one is waiting: it will find whatever has changed when it starts."""
    exam = lock_exam(exam)
    if is_released(exam) and not regrading_jobs(exam).filter(state=Job.State.QUEUED).exists():
        regrading_jobs(exam).exclude(state__in=Job.ACTIVE).delete()
        Regrade.objects.create(exam=exam, job=start_job(JOB_KIND, exam.course))


@receiver([marks_changed, grade_set, scripts_withdrawn])
def _on_change(exam: Exam, **kwargs: Any) -> None:
    """Taking back a late script's last open marking frees its grade, though no mark changes."""
    if is_released(exam):
        request_regrading(exam)


def find_due(exam: Exam) -> Due | None:
    """None unless the exam is released."""
    with transaction.atomic():
        release = current_release(lock_exam(exam))
        if release is None:
            return None
        frame, bases = Frame.from_json(release.frozen_names), changed_bases(exam)
    ratings, misfits = marks_behind(frame, bases.values())
    misfits = {pk for pk in misfits if bases[pk].follows_marks}
    fitting = {pk: basis for pk, basis in bases.items() if pk not in misfits}
    return Due(release, frame, fitting, ratings, misfits)


def save_due(due: Due, worked: dict[int, Worked]) -> None:
    exam = lock_exam(due.release.exam)
    if current_release(exam) == due.release:
        save_regrades(due.release, due.bases, worked)
        finish_appeals(exam)
