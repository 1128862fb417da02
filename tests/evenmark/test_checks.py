import pytest
from django.db import connection

from evenmark.checks import check_setup


@pytest.mark.parametrize(
    ("chosen", "faults"),
    [
        ({}, []),
        ({"JOB_ATEMPTS": 2}, ["evenmark.E002"]),
        ({"JOB_ATTEMPTS": "2"}, ["evenmark.E003"]),
        ({"JOB_ATTEMPTS": 0}, ["evenmark.E003"]),
        ({"JOB_HEARTBEAT_SECONDS": 20}, ["evenmark.E004"]),
    ],
)
def test_wrong_settings_are_named(settings, chosen, faults):
    settings.EVENMARK = chosen
    assert [message.id for message in check_setup()] == faults


def test_sqlite_that_would_lock_is_named(monkeypatch):
    monkeypatch.setitem(connection.settings_dict, "OPTIONS", {})
    assert [message.id for message in check_setup()] == ["evenmark.W001"]
