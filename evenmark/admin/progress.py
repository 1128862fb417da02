"""What a page shows of a job that is under way."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from evenmark.models import Job

LONG_WAIT = timedelta(seconds=15)


def progress_of(job: Job, stages: Mapping[str, Any]) -> dict[str, Any]:
    """The context of `evenmark/admin/progress_bar.html`. `stages` gives each stage's wording."""
    waiting = job.state == Job.State.QUEUED
    return {
        "stage": _("Waiting for a worker") if waiting else stages.get(job.stage, _("Starting")),
        "percent": int(100 * job.fraction),
        "restarted": job.attempt > (0 if waiting else 1),
        "long_wait": waiting and not job.attempt and timezone.now() - job.created_at > LONG_WAIT,
    }
