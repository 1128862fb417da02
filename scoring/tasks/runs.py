"""The background job that fits the model."""

from collections.abc import Callable
from functools import partial

from evenmark.models import Job
from evenmark.tasks import Report, register_job
from scoring.models import Run
from scoring.services.runs import JOB_KIND, run_options, run_ratings, save_result


@register_job(JOB_KIND)
def fit(job: Job, report: Report) -> Callable[[], None]:
    # The engine loads numba, which web processes can do without.
    from scoring.engine.api import score_ratings

    run = Run.objects.get(job=job)
    fitted = score_ratings(
        run_ratings(run), run_options(run), lambda now: report(now.stage, now.fraction)
    )
    return partial(save_result, run, fitted.result)
