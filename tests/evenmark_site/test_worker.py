"""Jobs on the real worker, whose processes really are killed."""

import os
import signal
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path

import psutil
import pytest
from django.db import connection, transaction
from django.utils import timezone
from django_q.brokers import get_broker
from django_q.tasks import async_task

from evenmark.models import Course, Job
from evenmark.services.jobs import RUN, cancel_job, recover_jobs, start_job
from scoring.services.rescoring import SWEEP
from scoring.services.runs import latest_run
from tests.factories import HEADER, imported
from tests.live import ROOT, processes, running, wait_for

pytestmark = pytest.mark.django_db(transaction=True)
SILENCE = timedelta(hours=1)


@pytest.fixture
def serve(tmp_path, settings, monkeypatch):
    # No real wait is long enough to count as silence, however slow the machine; see `starts`.
    settings.EVENMARK = {"JOB_SILENCE_SECONDS": SILENCE.total_seconds()}
    monkeypatch.chdir(tmp_path)
    return partial(
        running,
        tmp_path,
        DJANGO_SETTINGS_MODULE="tests.evenmark_site.gated",
        PYTHONPATH=str(ROOT),
        TEST_DATABASE=str(connection.settings_dict["NAME"]),
        EVENMARK_REDIS_URL=os.environ.get("TEST_REDIS_URL", ""),
        EVENMARK_SECRET_KEY=settings.SECRET_KEY,
        EVENMARK_JOB_HEARTBEAT_SECONDS="0.1",
        EVENMARK_JOB_SILENCE_SECONDS=str(SILENCE.total_seconds()),
    )


def is_silent(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() in (psutil.STATUS_STOPPED, psutil.STATUS_ZOMBIE)
    return True


def starts():
    """The process of each attempt so far. Like a watched progress page, this recovers jobs."""
    Path("starts").touch()
    pids = [int(pid) for pid in Path("starts").read_text().split()]
    if pids and is_silent(pids[-1]):
        last = Job.objects.filter(state=Job.State.RUNNING, attempt=len(pids))
        last.update(heartbeat_at=timezone.now() - 2 * SILENCE)
    recover_jobs()
    return pids


def attempt(number):
    return wait_for(lambda: starts()[number - 1 :])[0]


def outcome(job):
    wait_for(lambda: starts() and not Job.objects.get(pk=job.pk).is_active)
    job.refresh_from_db()
    saved = Course.objects.filter(name__startswith="Saved").values_list("name", flat=True)
    return job.state, job.attempt, list(saved)


def test_job_of_a_killed_worker_is_run_again_and_saved_once(serve, course):
    with serve():
        job = start_job("gated", course)
        os.kill(attempt(1), signal.SIGKILL)
        second = attempt(2)
        Path("gate").touch()
        assert outcome(job) == ("done", 2, [f"Saved by {second}"])


def test_job_survives_a_killed_server(serve, course):
    with serve() as server:
        job = start_job("gated", course)
        attempt(1)
        orphans = server.descendants()
        server.process.kill()
        wait_for(lambda: not processes().keys() & orphans)
    Path("gate").touch()
    with serve():
        assert outcome(job) == ("done", 2, [f"Saved by {attempt(2)}"])


def test_frozen_worker_that_wakes_up_saves_nothing(serve, course):
    with serve():
        job = start_job("gated", course)
        first = attempt(1)
        # Holding the write lock here keeps the worker from being frozen with it.
        with transaction.atomic():
            Job.objects.select_for_update().get(pk=job.pk)
            os.kill(first, signal.SIGSTOP)
            wait_for(partial(is_silent, first))
        second = attempt(2)
        os.kill(first, signal.SIGCONT)
        wait_for(Path(f"left-{first}").exists)
        Path("gate").touch()
        assert outcome(job) == ("done", 2, [f"Saved by {second}"])


def test_job_that_kills_every_worker_ends_and_says_why(serve, course):
    Path("fatal").touch()
    with serve():
        job = start_job("gated", course)
        assert outcome(job) == ("failed", 3, [])
    assert job.error.startswith("The worker stopped 3 times before it could finish.")
    assert len(starts()) == 3


def test_message_delivered_again_does_not_start_a_running_job(serve, course):
    with serve():
        job = start_job("gated", course)
        first = attempt(1)
        async_task(RUN, job.pk)
        wait_for(lambda: get_broker().queue_size() == 0 and (get_broker().lock_size() or 0) <= 1)
        wait_for(lambda: Job.objects.filter(stage="waiting", fraction=0.5).exists())
        Path("gate").touch()
        assert outcome(job) == ("done", 1, [f"Saved by {first}"])


def test_cancelling_stops_the_work(serve, course):
    with serve():
        job = start_job("gated", course)
        first = attempt(1)
        cancel_job(job)
        wait_for(Path(f"left-{first}").exists)
        assert outcome(job) == ("cancelled", 1, [])


def test_sweep_on_the_worker_scores_the_marks_that_a_failed_run_left(serve, exam, instructor):
    imported(exam.course, instructor, HEADER + "Di,Kim,1,2\n", exam=exam)
    Job.objects.update(state=Job.State.FAILED, finished_at=timezone.now())
    with serve():
        async_task(SWEEP)
        run = wait_for(partial(latest_run, exam))
    exam.refresh_from_db()
    assert (run.number, run.automatic, run.is_stale) == (2, True, False)


def test_jobs_still_run_after_idle_workers_are_killed(serve, course):
    Path("gate").touch()
    with serve() as server:
        # The cluster's guard, then two workers, a monitor and a pusher.
        _, *workers, _, _ = wait_for(lambda: len(found := server.descendants()) == 5 and found)
        for pid in workers:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        wait_for(lambda: "Starting another" in server.output)
        job = start_job("gated", course)
        assert outcome(job) == ("done", 1, [f"Saved by {attempt(1)}"])


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_signal_stops_every_process_even_in_the_middle_of_a_job(serve, course, stop):
    with serve() as server:
        start_job("gated", course)
        attempt(1)
        children = server.descendants()
        server.process.send_signal(stop)
        assert server.process.wait() == 0
        wait_for(lambda: not processes().keys() & children)
        assert "Traceback" not in server.output
