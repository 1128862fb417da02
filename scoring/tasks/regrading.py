"""The background job that scores changed marks against a release's frozen calibration."""

from collections.abc import Callable
from functools import partial

from evenmark.models import Job
from evenmark.tasks import Report, register_job
from scoring.models import Regrade
from scoring.services.regrading import JOB_KIND, find_due, save_due
from scoring.services.working import counted_scores, with_scores, work_out_raw


@register_job(JOB_KIND)
def regrade(job: Job, report: Report) -> Callable[[], None]:
    row = Regrade.objects.filter(job=job).first()
    due = find_due(row.exam) if row else None
    if due is None:
        return lambda: None
    worked = work_out_raw(due.frame, due.ratings)
    if due.ratings and due.release.calibration:
        # The engine loads numba, which web processes can do without.
        from scoring.engine.api import apply_calibration

        scores = apply_calibration(due.release.calibration, due.ratings)
        counted = counted_scores(scores, due.release.rule.score)
        by_id = {int(name): score for name, score in counted.items()}
        worked = with_scores(worked, by_id, due.ratings, due.release.calibration)
    return partial(save_due, due, worked)
