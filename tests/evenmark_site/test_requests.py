"""What stands before the pages: the proxy's headers, the policy, health and static files."""

import os
from ipaddress import ip_network

import pytest
from django.db import OperationalError, connection
from django.db.migrations.recorder import MigrationRecorder

from evenmark_site import static_files
from evenmark_site.health import note_living_worker
from evenmark_site.proxy import behind_proxy

WELL = {"status": "ok", "database": True, "migrations": True, "broker": True, "worker": True}


@pytest.fixture
def secured(settings):
    settings.TRUSTED_PROXIES = [ip_network("127.0.0.1"), ip_network("10.0.0.0/8")]
    settings.SECURE_SSL_REDIRECT, settings.SECURE_HSTS_SECONDS = True, 60


@pytest.mark.parametrize(
    ("peer", "forwarded", "seen"),
    [
        ("127.0.0.1", "192.0.2.1", ("192.0.2.1", True)),
        ("::ffff:127.0.0.1", "2001:db8::1", ("2001:db8::1", True)),
        ("127.0.0.1", "10.9.9.9, 192.0.2.1, 10.0.0.2", ("192.0.2.1", True)),
        ("127.0.0.1", "192.0.2.1, unknown", ("127.0.0.1", True)),
        ("127.0.0.1", "", ("127.0.0.1", True)),
        ("192.0.2.1", "127.0.0.1", ("192.0.2.1", False)),
    ],
)
def test_only_a_proxy_is_believed(rf, secured, peer, forwarded, seen):
    headers = {"X-Forwarded-For": forwarded, "X-Forwarded-Proto": "https"}
    request = behind_proxy(lambda passed: passed)(rf.get("/", headers=headers, REMOTE_ADDR=peer))
    assert (request.META["REMOTE_ADDR"], request.is_secure()) == seen
    assert [name for name in request.META if "FORWARDED" in name] == []


def test_http_is_redirected_and_https_gets_hsts(client, secured, db):
    assert client.get("/sign-in/").url == "https://testserver/sign-in/"
    answer = client.get("/sign-in/", headers={"X-Forwarded-Proto": "https"})
    assert (answer.status_code, answer["Strict-Transport-Security"]) == (200, "max-age=60")


@pytest.mark.parametrize("path", ["/sign-in/", "/no-such-page/"])
def test_policy_allows_only_our_own_scripts_and_no_framing(client, db, path):
    policy = set(client.get(path)["Content-Security-Policy"].split("; "))
    assert policy >= {"default-src 'none'", "script-src 'self'", "style-src 'self'"}
    assert policy >= {"frame-ancestors 'none'", "form-action 'self'", "base-uri 'none'"}


def test_health_takes_any_host_and_plain_http_in_one_query(
    client, secured, db, django_assert_num_queries
):
    note_living_worker()
    client.get("/health/")
    with django_assert_num_queries(1):
        answer = client.get("/health/?strict", headers={"Host": "10.1.2.3:8000"})
    assert (answer.status_code, answer.json(), answer.cookies) == (200, WELL, {})


def test_without_a_worker_only_a_strict_check_fails(client, db):
    plain, strict = client.get("/health"), client.get("/health/?strict")
    assert (plain.status_code, strict.status_code) == (200, 503)
    assert plain.json() == WELL | {"status": "degraded", "worker": False}


def test_a_migration_that_is_due_is_down(client, db):
    note_living_worker()
    MigrationRecorder(connection).record_unapplied("sessions", "0001_initial")
    answer = client.get("/health/")
    expected = WELL | {"status": "down", "migrations": False}
    assert (answer.status_code, answer.json()) == (503, expected)


def test_a_database_that_is_away_is_down_and_the_cause_is_only_logged(client, db, caplog):
    def refuse(*details):
        raise OperationalError("no route to hush.example")

    with connection.execute_wrapper(refuse):
        answer = client.get("/health/")
    assert (answer.status_code, answer.json()["database"]) == (503, False)
    assert (b"hush" in answer.content, "hush" in caplog.text) == (False, True)


def test_an_upgrade_moves_every_static_file_and_keeps_the_version_before(tmp_path, monkeypatch):
    script, root, versions = tmp_path / "main.js", tmp_path / "static", []
    monkeypatch.setattr(static_files, "_sources", lambda: {"app/main.js": script})
    monkeypatch.setattr(static_files, "version", static_files.version.__wrapped__)
    for number in range(3):
        script.write_text(f"release({number})")
        static_files.collect(root)
        versions.append(static_files.version())
        os.utime(root / versions[-1], (number, number))
    kept = {each.name: (each / "app/main.js").read_text() for each in root.iterdir()}
    assert kept == {versions[1]: "release(1)", versions[2]: "release(2)"}
