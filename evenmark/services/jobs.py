"""Starting, cancelling and recovering background jobs.

A queue may lose a message or deliver it twice, so a message only says "look at this row".
Heartbeats go by the database's clock, which all machines share.
"""

import time
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django_q.models import Schedule
from django_q.tasks import async_task

from evenmark.conf import setting
from evenmark.models import Course, Job

RUN = "evenmark.tasks.run_job"
RECOVER = "evenmark.services.jobs.recover_jobs"
LONG_LOCK_SECONDS = 0.5


@transaction.atomic
def start_job(kind: str, course: Course) -> Job:
    """Queue a job of a registered kind. Workers hear of it once the transaction commits."""
    job = Job.objects.create(kind=kind, course=course, language=translation.get_language() or "")
    every_minute(RECOVER, "recover jobs")
    _send(job.pk)
    return job


def every_minute(function: str, purpose: str) -> None:
    """Have the workers call the function with this dotted name, unless they do already."""
    if not Schedule.objects.filter(func=function).exists():
        Schedule.objects.create(
            name=f"Evenmark: {purpose}", func=function, schedule_type=Schedule.MINUTES, minutes=1
        )


def cancel_job(job: Job) -> bool:
    """End the job, unless it has ended. Its worker stops at its next report and saves nothing."""
    return end_job(Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE), Job.State.CANCELLED)


def end_job(claim: QuerySet[Job], state: Job.State, error: str = "") -> bool:
    """Put the job in a final state in one statement, if the query still finds it."""
    return bool(claim.update(state=state, error=error, finished_at=timezone.now()))


def recover_jobs() -> None:
    """Send again each job whose worker died or whose message may be lost; give up on a killer."""
    cutoff = Now() - timedelta(seconds=setting("JOB_SILENCE_SECONDS"))
    silent = Job.objects.filter(state__in=Job.ACTIVE, heartbeat_at__lt=cutoff)
    if not silent.exists():
        return
    asked_at = time.monotonic()
    with transaction.atomic():
        if time.monotonic() - asked_at > LONG_LOCK_SECONDS:
            # A huge import held SQLite's one lock, so healthy jobs could not write heartbeats.
            silent.update(heartbeat_at=Now())
        for job in silent:
            with translation.override(job.language or None):
                _recover(job, silent.filter(pk=job.pk, attempt=job.attempt))


def _recover(job: Job, still_silent: QuerySet[Job]) -> None:
    if job.attempt >= setting("JOB_ATTEMPTS"):
        why = _(
            "The worker stopped %(attempts)d times before it could finish. It may have run "
            "out of memory, or the server may have been restarted each time."
        )
        end_job(still_silent, Job.State.FAILED, why % {"attempts": job.attempt})
    elif still_silent.update(state=Job.State.QUEUED, heartbeat_at=Now(), stage="", fraction=0):
        _send(job.pk)


def _send(job_id: int) -> None:
    # The limit travels with the message, since a host's own limit is usually a minute.
    limit = int(setting("JOB_TIME_LIMIT_SECONDS"))
    # If the broker is down the job stays queued, and `recover_jobs` sends it later.
    transaction.on_commit(
        lambda: async_task(RUN, job_id, timeout=limit, save=False, ack_failure=True), robust=True
    )
