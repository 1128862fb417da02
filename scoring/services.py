"""Starting, cancelling and reading scoring runs."""

from dataclasses import asdict
from importlib.metadata import version

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.ratings import Ratings
from assessment.services.exams import lock_exam
from assessment.services.marks import exam_ratings
from evenmark.errors import InputError
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import cancel_job, start_job
from scoring.archive import Unreadable, pack, unpack
from scoring.engine.options import ONE_DIMENSIONAL_MODELS, Options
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
    if options.model in ONE_DIMENSIONAL_MODELS and options.dimensions not in (None, 1):
        raise InputError(_("This model has one dimension."))
    reference = options.reference_rater
    if reference is not None and not exam.raters.filter(code=reference).exists():
        raise InputError(_("This exam has no rater named “%(name)s”.") % {"name": reference})
    for run in exam.runs.filter(job__state__in=Job.ACTIVE, marks_version=exam.marks_version):
        if run_options(run) == options:
            return run
    run = Run.objects.create(
        exam=exam,
        number=exam.runs.count() + 1,
        job=start_job(JOB_KIND, exam.course),
        author=author,
        options=asdict(options),
        marks_version=exam.marks_version,
        ratings=pack(exam_ratings(exam)),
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
