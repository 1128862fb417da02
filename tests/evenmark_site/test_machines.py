"""A web server and two workers, each with its own folder, that share PostgreSQL and Redis."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import psycopg
import pytest
import redis

from tests.live import ROOT, evenmark, running, wait_for

KEY = "the key that the machines share"
START = """
from evenmark.services.jobs import start_job
course, _ = Course.objects.get_or_create(name="Writing")
for _ in range({}):
    start_job("gated", course)
"""
# A job's silence is feigned, and the minute's sweep is called by hand, so that nothing is timed.
RECOVER = """
from evenmark.services.jobs import recover_jobs
Job.objects.filter(state="queued").update(heartbeat_at="2020-01-01T00:00Z")
recover_jobs()
"""


@pytest.fixture(scope="module")
def site(services, tmp_path_factory):
    """All three start at the same moment on an empty database, so all three try to migrate."""
    postgres, queue = services
    variables = {
        "EVENMARK_DATABASE_URL": postgres.new_database(),
        "EVENMARK_REDIS_URL": queue.url,
        "EVENMARK_SECRET_KEY": KEY,
        "EVENMARK_WORKERS": "1",
        "EVENMARK_JOB_SILENCE_SECONDS": "3600",
        "DJANGO_SETTINGS_MODULE": "tests.evenmark_site.gated",
        "PYTHONPATH": str(ROOT),
    }
    folders = [tmp_path_factory.mktemp("machine") for _ in range(3)]
    with ExitStack() as stack:

        def start(folder, command):
            return stack.enter_context(running(folder, command, **variables))

        with ThreadPoolExecutor() as pool:
            web, *_ = pool.map(start, folders, ["serve --no-worker", "worker", "worker"])
        yield SimpleNamespace(web=web, folder=folders[0], workers=folders[1:], variables=variables)


@pytest.fixture(autouse=True)
def no_jobs(site):
    ask(site, "DELETE FROM evenmark_core_job RETURNING id")
    ask(site, "DELETE FROM evenmark_core_course RETURNING id")
    for folder in site.workers:
        (folder / "starts").write_text("")
        (folder / "gate").unlink(missing_ok=True)


def ask(site, sql):
    with psycopg.connect(site.variables["EVENMARK_DATABASE_URL"]) as database:
        return database.execute(sql).fetchall()


def run(site, code):
    done = evenmark(site.folder, "shell", "-c", code, **site.variables)
    assert done.returncode == 0, done.stderr


def starts(site):
    return [len((folder / "starts").read_text().split()) for folder in site.workers]


def finish(site):
    """Each job's state and attempts once none is active, and how many results were saved."""
    for folder in site.workers:
        (folder / "gate").touch()
    wait_for(lambda: not ask(site, "SELECT 1 FROM evenmark_core_job WHERE finished_at IS NULL"))
    saved = ask(site, "SELECT 1 FROM evenmark_core_course WHERE name LIKE 'Saved%'")
    return ask(site, "SELECT state, attempt FROM evenmark_core_job"), len(saved)


def health(site):
    status, body, _ = site.web.get("/health/")
    return status, json.loads(body)["status"]


def test_two_workers_share_a_queue_and_run_each_job_once_though_it_is_sent_twice(site):
    run(site, START.format(20) + RECOVER)
    wait_for(lambda: starts(site) == [1, 1])
    assert finish(site) == ([("done", 1)] * 20, 20)
    assert (sum(starts(site)), site.web.descendants()) == (20, [])


def test_jobs_outlive_a_restart_of_the_database_and_of_redis(site, services):
    postgres, queue = services
    run(site, START.format(10))
    wait_for(lambda: starts(site) == [1, 1] and health(site) == (200, "ok"))
    seen = []
    for service in (postgres, queue):
        service.stop()
        try:
            seen.append(health(site))
        finally:
            service.start()
    assert seen == [(503, "down"), (200, "degraded")]
    assert redis.from_url(queue.url).keys("*:q") == []
    # More requests than the server has threads, each of which had a connection.
    assert {site.web.get("/welcome/guess/")[0] for _ in range(20)} == {404}
    run(site, RECOVER)
    assert finish(site) == ([("done", 1)] * 10, 10)


def test_a_machine_with_another_secret_key_is_refused(site, tmp_path):
    done = evenmark(tmp_path, "worker", **site.variables | {"EVENMARK_SECRET_KEY": ""})
    assert (done.returncode, "used with another secret key" in done.stderr) == (2, True)
