from pathlib import Path

import pytest
from django.core.cache import cache
from django.db import connection

from evenmark.services.courses import create_course
from tests import factories

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="Fail any test that skips, unless it is for want of ../shared and that is absent.",
    )
    parser.addoption(
        "--database-only",
        action="store_true",
        help="Run only the tests that use a database or a browser, as for a pass on another kind.",
    )


def pytest_configure(config):
    config.addinivalue_line("markers", "only_on(vendor): about how one database behaves")


def pytest_collection_modifyitems(config, items):
    def is_wanted(item):
        if only := item.get_closest_marker("only_on"):
            return connection.vendor in only.args
        return uses_database(item) or not config.getoption("--database-only")

    config.hook.pytest_deselected(items=[each for each in items if not is_wanted(each)])
    items[:] = filter(is_wanted, items)


def uses_database(item):
    needed = {"db", "transactional_db", "django_db_setup", "live_server", "page"}
    return item.get_closest_marker("django_db") or needed & set(item.fixturenames)


def refuse_skip(report, config):
    if report.skipped and config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        reason = report.longrepr[2]
        if SHARED.is_dir() or "shared" not in reason:
            report.outcome = "failed"
            report.longrepr = f"No test may skip here. {reason}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return refuse_skip((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return refuse_skip((yield), collector.config)


@pytest.fixture(autouse=True)
def one_csrf_token(monkeypatch):
    """A random one, on every page, now and then spells a word that a test for leaks looks for."""
    monkeypatch.setattr("django.middleware.csrf._get_new_csrf_string", lambda: "a" * 32)


@pytest.fixture(autouse=True)
def empty_cache():
    """No transaction rolls it back. On Redis, this empties the queue too."""
    cache.clear()


@pytest.fixture(scope="session")
def shared():
    """The folder of other people's data that sits beside the checkout."""
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture
def instructor(db):
    return factories.user("ito")


@pytest.fixture
def course(instructor):
    return create_course("Writing", instructor)


@pytest.fixture
def exam(course, instructor):
    return factories.imported(course, instructor, factories.MARKS)


@pytest.fixture
def teaching(client, course, instructor):
    """A client that is signed in as the course's instructor."""
    client.force_login(instructor)
    return client
