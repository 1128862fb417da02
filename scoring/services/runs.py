"""Starting, cancelling and reading scoring runs."""

from contextlib import suppress
from dataclasses import asdict, replace
from importlib.metadata import version
from typing import Any

from django.db import transaction
from django.db.models import Max, ProtectedError, RestrictedError
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.ratings import Ratings
from assessment.services.exams import lock_exam
from assessment.services.marks import counted_markings, exam_ratings
from evenmark.models import Job, User
from evenmark.services.audit import record, register_action
from evenmark.services.jobs import cancel_job, start_job
from scoring.archive import Unreadable, pack, unpack
from scoring.engine.anchoring.design import Design
from scoring.engine.anchoring.values import Anchor
from scoring.engine.checks import check_options
from scoring.engine.marks import Marks
from scoring.engine.options import DEFAULT_MODEL, Options
from scoring.engine.results import Result
from scoring.models import Run, SupersededRun
from scoring.services.anchors import anchor_fields, chosen_anchor, run_anchor
from scoring.services.options import (
    check_allocation,
    chosen_options,
    known_allocation,
    suited_to,
    with_allocation,
)

JOB_KIND = "scoring.run"
STARTED = register_action("run.started", gettext_lazy("Started run %(number)s of “%(subject)s”"))
CANCELLED = register_action(
    "run.cancelled", gettext_lazy("Cancelled run %(number)s of “%(subject)s”")
)


@transaction.atomic
def start_run(exam: Exam, options: Options, author: User) -> Run:
    """Queue a run on the marks as they stand. If that very run is under way, return it."""
    exam = lock_exam(exam)
    return _start(exam, options, chosen_anchor(exam), author)


@transaction.atomic
def anchor_exam(exam: Exam, anchor: Anchor | None, author: User) -> Run:
    """Start a run on the anchor's scale, or with None on its own. Later runs do the same."""
    exam = lock_exam(exam)
    options = suited_to(exam_ratings(exam), chosen_options(exam))
    return _start(exam, with_allocation(options, known_allocation(exam)), anchor, author)


def _start(exam: Exam, options: Options, anchor: Anchor | None, author: User) -> Run:
    if anchor:
        options = replace(options, model=DEFAULT_MODEL, dimensions=None)
    known, kept = known_allocation(exam), anchor_fields(anchor)
    check_allocation(options, known)
    options = with_allocation(options, known)
    under_way = exam.runs.filter(job__state__in=Job.ACTIVE, marks_version=exam.marks_version)
    for run in under_way.filter(automatic=False):
        if run_options(run) == options and anchor_fields(run_anchor(run)) == kept:
            return run
    ratings = exam_ratings(exam)
    check_options(options, Marks.of(ratings), ratings.raters)
    if anchor:
        Design.of(ratings, anchor, options.random_allocation)
    run = _queue(
        exam, automatic=False, author=author, **run_inputs(ratings, options, known), **kept
    )
    details = {"anchor": anchor.name, "freed": run.freed_raters} if anchor else {}
    record(exam.course, author, STARTED, exam, number=run.number, options=run.options, **details)
    return run


@transaction.atomic
def request_scoring(exam: Exam) -> Run | None:
    """The run that has scored the marks as they stand, or will; None if no marks count.

    If need be it is queued at once, even after release, and its worker copies the marks.
    """
    exam = lock_exam(exam)
    for run in exam.runs.filter(job__state__in=Job.ACTIVE):
        if not run.is_stale or (run.automatic and run.job.state == Job.State.QUEUED):
            return run
    if (latest := latest_run(exam)) and not latest.is_stale:
        return latest
    if not counted_markings(exam).exists():
        return None
    return _queue(exam, automatic=True, options={}, ratings=b"")


def _queue(exam: Exam, **fields: Any) -> Run:
    """An automatic run under way would only be superseded, so the new one takes its place."""
    fields |= {"job": start_job(JOB_KIND, exam.course), "marks_version": exam.marks_version}
    automatic = exam.runs.filter(automatic=True, job__state__in=Job.ACTIVE).first()
    if automatic and cancel_job(automatic.job):
        exam.runs.filter(pk=automatic.pk).update(**fields)
        automatic.job.delete()
        return exam.runs.get(pk=automatic.pk)
    numbered = (exam.runs, SupersededRun.objects.filter(exam=exam))
    last = max(rows.aggregate(last=Max("number", default=0))["last"] for rows in numbered)
    return Run.objects.create(exam=exam, number=last + 1, **fields)


def run_inputs(ratings: Ratings, options: Options, known: bool | None) -> dict[str, Any]:
    """The fields from which a run can be repeated."""
    return {"ratings": pack(ratings), "options": asdict(options), "dealt_at_random": bool(known)}


@transaction.atomic
def cancel_run(run: Run, author: User) -> bool:
    """Cancel the run, unless it has ended. No automatic one follows until the marks change."""
    exam = lock_exam(run.exam)
    cancelled = cancel_job(run.job)
    if cancelled:
        exam.runs.filter(pk=run.pk, automatic=True).update(marks_version=exam.marks_version)
        record(exam.course, author, CANCELLED, exam, number=run.number)
    return cancelled


def discard_run(run: Run) -> None:
    """Delete the run, unless something such as a release refers to it."""
    with suppress(ProtectedError, RestrictedError), transaction.atomic():
        SupersededRun.objects.create(exam_id=run.exam_id, former_id=run.pk, number=run.number)
        run.delete()


def latest_run(exam: Exam) -> Run | None:
    """The newest run that has a result. It may be stale, or unconverged."""
    return exam.runs.filter(job__state=Job.State.DONE).first()


def save_result(run: Run, result: Result, **fields: Any) -> None:
    Run.objects.filter(pk=run.pk).update(
        result=pack(result),
        converged=result.convergence.converged,
        engine_version=version("evenmark"),
        **fields,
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
