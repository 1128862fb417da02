"""The background job that fits the model."""

import time
from collections.abc import Callable
from functools import partial

from django.db import transaction

from assessment.models import Exam
from assessment.services.marks import counted_markings, exam_ratings
from evenmark.models import Job
from evenmark.tasks import ClaimLost, Report, register_job
from scoring.models import Run
from scoring.services.anchors import anchor_fields, chosen_anchor, run_anchor
from scoring.services.options import chosen_options, known_allocation, suited_to, with_allocation
from scoring.services.rescoring import catch_up, settle
from scoring.services.runs import (
    JOB_KIND,
    discard_run,
    run_inputs,
    run_options,
    run_ratings,
    save_result,
)


@register_job(JOB_KIND)
def fit(job: Job, report: Report) -> Callable[[], None]:
    # The engine loads numba, which web processes can do without.
    from scoring.engine.api import score_ratings

    began, run = time.monotonic(), Run.objects.filter(job=job).select_related("exam").first()
    if run is None:
        raise ClaimLost
    exam, inputs = run.exam, {}
    if not run.automatic:
        ratings, options, anchor = run_ratings(run), run_options(run), run_anchor(run)
    elif counted_markings(exam).exists():
        # No lock, which would hold up the raters. The version was read before the marks, so a
        # change made meanwhile can only make the run stale.
        ratings, known = exam_ratings(exam), known_allocation(exam)
        options = suited_to(ratings, with_allocation(chosen_options(exam), known))
        anchor = chosen_anchor(exam)
        inputs = run_inputs(ratings, options, known) | anchor_fields(anchor)
        inputs["marks_version"] = exam.marks_version
    else:
        return partial(_save_nothing, run, exam)
    fitted = score_ratings(
        ratings, options, lambda now: report(now.stage, now.fraction), anchor=anchor
    )

    def save() -> None:
        save_result(run, fitted.result, seconds=time.monotonic() - began, **inputs)
        transaction.on_commit(lambda: catch_up(exam), robust=True)

    return save


def _save_nothing(run: Run, exam: Exam) -> None:
    """The last marks were excluded while the run waited."""
    discard_run(run)
    settle(exam)
