import threading
import time
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone, translation
from django_q.brokers import get_broker
from django_q.exceptions import TimeoutException
from django_q.models import Schedule
from django_q.signing import SignedPackage

from evenmark import tasks
from evenmark.errors import InputError
from evenmark.models import Course, Job
from evenmark.services.jobs import LONG_LOCK_SECONDS, RECOVER, cancel_job, recover_jobs, start_job


@pytest.fixture
def job(course):
    return start_job("test", course)


@pytest.fixture
def run(job, monkeypatch):
    """Runs the job with this work, and returns its state and error."""

    def run(work):
        monkeypatch.setitem(tasks.KINDS, "test", work)
        tasks.run_job(job.pk)
        job.refresh_from_db()
        return job.state, job.error

    return run


def save():
    Course.objects.create(name="Saved")


def saves():
    return Course.objects.filter(name="Saved").count()


def raising(error):
    def step(*args):
        raise error

    return step


def fall_silent(job, **fields):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(days=1), **fields)


def test_finished_job_is_not_run_again(run):
    assert [run(lambda job, report: save) for _ in range(2)] == [("done", "")] * 2
    assert saves() == 1


def test_job_cancelled_while_waiting_never_starts(run, job):
    assert cancel_job(job)
    assert run(raising(AssertionError())) == ("cancelled", "")


def test_job_cancelled_at_the_last_moment_saves_nothing(run):
    assert run(lambda job, report: cancel_job(job) and save) == ("cancelled", "")
    assert saves() == 0


def test_finished_job_cannot_be_cancelled(run, job):
    run(lambda job, report: save)
    assert not cancel_job(job)


def test_worker_whose_job_was_taken_over_saves_nothing(run, job):
    def overtaken(job, report):
        fall_silent(job)
        recover_jobs()
        assert run(lambda job, report: save) == ("done", "")
        return save

    run(overtaken)
    assert (saves(), job.attempt) == (1, 2)


def test_failed_save_leaves_nothing_behind(run):
    def half_save():
        save()
        raise OSError("disk full at /secret/path")

    fault = "Evenmark met a fault. The server's log has details."
    assert run(lambda job, report: half_save) == ("failed", fault)
    assert saves() == 0


def test_fault_in_the_input_is_shown_as_it_is(run):
    assert run(raising(InputError("Too few marks."))) == ("failed", "Too few marks.")


def test_job_past_the_time_limit_ends(run, job):
    with pytest.raises(TimeoutException):
        run(raising(TimeoutException()))
    job.refresh_from_db()
    assert (job.state, job.error) == ("failed", "It took longer than this server allows.")


def test_lost_message_is_sent_again_but_not_at_every_look(job, django_capture_on_commit_callbacks):
    fall_silent(job)
    with django_capture_on_commit_callbacks(execute=True):
        recover_jobs()
        recover_jobs()
    assert get_broker().queue_size() == 1
    assert SignedPackage.loads(get_broker().dequeue()[0][1])["args"] == (job.pk,)


def test_job_with_a_heartbeat_is_left_alone(job):
    Job.objects.update(state="running", attempt=3)
    recover_jobs()
    assert Job.objects.get().state == "running"


@pytest.mark.only_on("sqlite")
@pytest.mark.django_db(transaction=True)
def test_silence_behind_a_long_import_is_not_taken_for_death(job):
    fall_silent(job, state="running", attempt=1)
    waiting = threading.Event()

    def notice_begin(execute, sql, *args):
        if sql.startswith("BEGIN"):
            waiting.set()
        return execute(sql, *args)

    def look():
        with connection.execute_wrapper(notice_begin):
            recover_jobs()
        connection.close()

    with transaction.atomic():
        (looker := threading.Thread(target=look)).start()
        assert waiting.wait(60)
        time.sleep(2 * LONG_LOCK_SECONDS)
    looker.join()
    recover_jobs()
    assert Job.objects.get().state == "running"


def test_recovery_is_scheduled_once(job, course):
    start_job("test", course)
    assert list(Schedule.objects.values_list("func", "minutes")) == [(RECOVER, 1)]


def test_job_fails_in_the_language_of_whoever_started_it(course, monkeypatch):
    with translation.override("ja"):
        job = start_job("test", course)
    monkeypatch.setitem(tasks.KINDS, "test", raising(KeyError()))
    with translation.override("en"):
        tasks.run_job(job.pk)
        assert translation.get_language() == "en"
    job.refresh_from_db()
    assert job.error == "Evenmarkでエラーが発生しました。詳細はサーバーのログに記録されています。"
