import os
import runpy
import sys

import pytest

from evenmark.errors import InputError
from evenmark_site.redis_cache import OptionalRedisCache
from tests.live import evenmark

POSTGRES = "postgresql://evenmark:hush@db.invalid/marks"
REDIS = "redis://:hush@queue.invalid/2"


@pytest.fixture
def settings_with(monkeypatch, tmp_path):
    """Read the settings afresh. That connects to nothing."""

    def read(**variables):
        for name in [each for each in os.environ if each.startswith("EVENMARK_")]:
            monkeypatch.delenv(name)
        for name, value in ({"DATA_DIR": str(tmp_path)} | variables).items():
            monkeypatch.setenv(f"EVENMARK_{name}", value)
        return runpy.run_module("evenmark_site.settings", alter_sys=False)

    monkeypatch.delitem(sys.modules, "evenmark_site.settings")
    return read


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("WORKERS", each) for each in ("two", "0", "1.5", "²")),
        *(("MAX_UPLOAD_MEGABYTES", each) for each in ("50MB", "-1", "nan", "inf")),
        *(("URL", each) for each in ("marks.edu", "https://", "https://a.edu/x", "http://a:99999")),
        *(("TIME_ZONE", each) for each in ("Tokyo", "Asia", "../x")),
        *(("DATABASE_URL", each) for each in ("hush", "mysql://u:hush@h/d", "postgres://u:hush@h")),
        ("DATABASE_URL", "postgresql://u:hush/x@h/d"),
        *(("REDIS_URL", each) for each in ("hush", "redis://:hush@h:x", "redis://:hush@h?no=1")),
        ("PROXY", "nginx"),
        ("DEBUG", "maybe"),
        ("DATA_DIR", __file__),
        ("DATABSE_URL", POSTGRES),
        ("REDIS", REDIS),
    ],
)
def test_a_wrong_variable_is_named_without_its_password(settings_with, name, value):
    with pytest.raises(InputError, match=f"EVENMARK_{name}") as refusal:
        settings_with(**{name: value})
    assert "hush" not in str(refusal.value)


def test_a_wrong_variable_is_one_line_and_status_2(tmp_path):
    done = evenmark(tmp_path, "serve", "--port", 0, EVENMARK_WORKERS="two")
    line = "evenmark: EVENMARK_WORKERS must be a whole number from 1 to 999, not 'two'.\n"
    assert (done.returncode, done.stdout, done.stderr) == (2, "", line)


def test_a_database_that_is_away_is_one_line_and_status_2(tmp_path):
    url = f"postgresql://u:hush@/marks?host={tmp_path}"
    done = evenmark(tmp_path, "migrate", EVENMARK_DATABASE_URL=url)
    assert (done.returncode, done.stderr.count("\n"), "hush" in done.stderr) == (2, 1, False)
    assert done.stderr.startswith("evenmark: The database cannot be used: ")


def test_what_kubernetes_sets_is_no_misspelling(settings_with):
    found = settings_with(PORT="tcp://10.0.0.1:80", SERVICE_HOST="10.0.0.1", SERVICE_PORT="80")
    assert found["EVENMARK"] == {"URL": ""}


@pytest.mark.parametrize(
    ("module", "variable", "extra"),
    [
        ("psycopg", {"DATABASE_URL": POSTGRES}, "postgresql"),
        ("redis", {"REDIS_URL": REDIS}, "redis"),
    ],
)
def test_a_missing_driver_names_its_extra(settings_with, monkeypatch, module, variable, extra):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"pip install 'evenmark\[{extra}\]'"):
        settings_with(**variable)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({}, ("sqlite3", "FileBasedCache", False)),
        ({"DATABASE_URL": POSTGRES}, ("postgresql", "DatabaseCache", False)),
        (
            {"DATABASE_URL": POSTGRES, "REDIS_URL": REDIS},
            ("postgresql", "OptionalRedisCache", True),
        ),
        (
            {"DATABASE_URL": POSTGRES, "REDIS_URL": REDIS, "DEMO": "1"},
            ("sqlite3", "FileBasedCache", False),
        ),
    ],
)
def test_stores_follow_the_variables_but_never_for_the_demo(settings_with, variables, expected):
    found = settings_with(**variables)
    names = found["DATABASES"]["default"]["ENGINE"], found["CACHES"]["default"]["BACKEND"]
    assert (*(each.split(".")[-1] for each in names), "redis" in found["Q_CLUSTER"]) == expected


@pytest.mark.parametrize(
    ("url", "origin", "proxies"),
    [
        (
            "HTTPS://Marks.example.edu:443/",
            "https://marks.example.edu",
            ["127.0.0.1/32", "::1/128"],
        ),
        ("http://marks.example.edu:8000", "http://marks.example.edu:8000", []),
    ],
)
def test_a_proxy_is_assumed_only_for_https(settings_with, url, origin, proxies):
    found = settings_with(URL=url)
    assert found["CSRF_TRUSTED_ORIGINS"] == [origin]
    assert list(map(str, found["TRUSTED_PROXIES"])) == proxies
    secure = bool(proxies)
    assert (found["SECURE_SSL_REDIRECT"], found["SECURE_HSTS_SECONDS"] > 0) == (secure, secure)


def test_the_cache_is_empty_while_redis_is_away(tmp_path):
    cache = OptionalRedisCache(f"unix://{tmp_path}/absent", {})
    cache.set("key", 1)
    assert (cache.get("key"), cache.get("key", 2), cache.add("key", 1, 60)) == (None, 2, True)


def test_deployment_check_is_clean_with_an_https_address(tmp_path):
    arguments = "check", "--deploy", "--fail-level", "WARNING"
    done = evenmark(tmp_path, *arguments, EVENMARK_URL="https://marks.example.edu")
    assert done.stdout + done.stderr == "System check identified no issues (2 silenced).\n"
