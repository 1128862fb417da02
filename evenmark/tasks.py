"""What a worker does with a job: claim it, keep its heartbeat, and commit its result once."""

import logging
import threading
from collections.abc import Callable

from django.db import DatabaseError, InterfaceError, OperationalError, connection, transaction
from django.db.models import QuerySet
from django.db.models.functions import Now
from django.utils import translation
from django.utils.translation import gettext as _
from django_q.exceptions import TimeoutException

from evenmark.conf import setting
from evenmark.errors import InputError
from evenmark.models import Job
from evenmark.services.jobs import end_job

logger = logging.getLogger(__name__)

Report = Callable[[str, float], None]
"""Takes the stage and the fraction done. Raises when the work should stop."""
Work = Callable[[Job, Report], Callable[[], object]]
"""Does a job without writing anything, and returns the step that saves its result."""

KINDS: dict[str, Work] = {}


def register_job(kind: str) -> Callable[[Work], Work]:
    """Name the function that does jobs of this kind."""

    def register(work: Work) -> Work:
        KINDS[kind] = work
        return work

    return register


class ClaimLost(Exception):
    """The job was cancelled, or given to another worker."""


class Heartbeat(threading.Thread):
    """Writes a sign of life and the progress, even while the work is too busy to report."""

    def __init__(self, claim: QuerySet[Job]) -> None:
        super().__init__(daemon=True)
        self.claim = claim
        self.progress = ("", 0.0)
        self.stopped = threading.Event()

    def report(self, stage: str, fraction: float) -> None:
        if self.stopped.is_set():
            raise ClaimLost
        self.progress = (stage, fraction)

    def run(self) -> None:
        while not self.stopped.wait(setting("JOB_HEARTBEAT_SECONDS")):
            stage, fraction = self.progress
            try:
                if not self.claim.update(heartbeat_at=Now(), stage=stage, fraction=fraction):
                    self.stopped.set()
            except DatabaseError:
                logger.exception("A job's heartbeat could not be written.")
                connection.close()
        connection.close()


def run_job(job_id: int) -> None:
    """Do the job, unless another worker has it or it has ended."""
    waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
    job = waiting.first()
    if job is None or not waiting.filter(attempt=job.attempt).update(
        state=Job.State.RUNNING, attempt=job.attempt + 1, heartbeat_at=Now()
    ):
        return
    claim = Job.objects.filter(pk=job_id, state=Job.State.RUNNING, attempt=job.attempt + 1)
    with translation.override(job.language or None):
        _work(job, claim)


def _work(job: Job, claim: QuerySet[Job]) -> None:
    heartbeat = Heartbeat(claim)
    heartbeat.start()
    try:
        save = KINDS[job.kind](job, heartbeat.report)
        if connection.connection and not connection.in_atomic_block and not connection.is_usable():
            connection.close()  # The database was restarted meanwhile. The result is still good.
        with transaction.atomic():
            if end_job(claim, Job.State.DONE):
                save()
    except ClaimLost:
        logger.info("Job %s was cancelled or taken over.", job)
    except (InterfaceError, OperationalError):
        # A restart or a deadlock is no fault of the job's. It falls silent, and is sent again.
        logger.exception("Job %s lost the database.", job)
    except InputError as error:
        end_job(claim, Job.State.FAILED, str(error))
    except TimeoutException:
        end_job(claim, Job.State.FAILED, _("It took longer than this server allows."))
        raise
    except Exception:
        logger.exception("Job %s failed.", job)
        end_job(claim, Job.State.FAILED, _("Evenmark met a fault. The server's log has details."))
    finally:
        heartbeat.stopped.set()
        heartbeat.join()
