"""Starting, cancelling and reading scoring runs."""

from dataclasses import asdict
from importlib.metadata import version

from django.db import transaction
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.ratings import Ratings
from assessment.services.exams import lock_exam
from assessment.services.marks import exam_ratings
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import cancel_job, start_job
from scoring.archive import Unreadable, pack, unpack
from scoring.engine.checks import check_options
from scoring.engine.marks import Marks
from scoring.engine.options import Options
from scoring.engine.results import Result
from scoring.models import Run

JOB_KIND = "scoring.run"
STARTED = register_action("run.started", gettext_lazy("Started run %(number)s of “%(subject)s”"))
CANCELLED = register_action(
    "run.cancelled", gettext_lazy("Cancelled run %(number)s of “%(subject)s”")
)


@transaction.atomic
def start_run(exam: Exam, options: Options, author: User) -> Run:
    """Queue a run on the marks as they stand. If that very run is under way, return it."""
    exam = lock_exam(exam)
    for run in exam.runs.filter(job__state__in=Job.ACTIVE, marks_version=exam.marks_version):
        if run_options(run) == options:
            return run
    ratings = exam_ratings(exam)
    check_options(options, Marks.of(ratings), ratings.raters)
    run = Run.objects.create(
        exam=exam,
        number=exam.runs.count() + 1,
        job=start_job(JOB_KIND, exam.course),
        author=author,
        options=asdict(options),
        marks_version=exam.marks_version,
        ratings=pack(ratings),
    )
    record(exam.course, author, STARTED, exam, number=run.number, options=run.options)
    return run


@transaction.atomic
def cancel_run(run: Run, author: User) -> bool:
    """Cancel the run, unless it has ended."""
    cancelled = cancel_job(run.job)
    if cancelled:
        record(run.exam.course, author, CANCELLED, run.exam, number=run.number)
    return cancelled


def latest_run(exam: Exam) -> Run | None:
    """The newest run that has a result. It may be stale, or unconverged."""
    return exam.runs.filter(job__state=Job.State.DONE).first()


def save_result(run: Run, result: Result) -> None:
    Run.objects.filter(pk=run.pk).update(
        result=pack(result),
        converged=result.convergence.converged,
        engine_version=version("evenmark"),
    )


def run_options(run: Run) -> Options:
    return Options(**run.options)


def run_ratings(run: Run) -> Ratings:
    return unpack(run.ratings, Ratings)


def run_result(run: Run) -> Result | None:
    """The result, converged or not, if there is one that this version of Evenmark can read."""
    try:
        return None if run.result is None else unpack(run.result, Result)
    except Unreadable:
        return None
