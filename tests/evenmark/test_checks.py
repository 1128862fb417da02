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


urlpatterns = []


@pytest.mark.parametrize(
    ("name", "value", "faults"),
    [
        ("USE_TZ", False, ["evenmark.E008"]),
        ("Q_CLUSTER", {}, ["evenmark.E009"]),
        ("Q_CLUSTER", {"sync": True}, ["evenmark.W002"]),
        ("Q_CLUSTER", {"scheduler": False}, ["evenmark.W003"]),
        ("TEMPLATES", [], ["evenmark.E010"]),
        ("EVENMARK", {"BASE_TEMPLATE": "missing.html"}, ["evenmark.E011"]),
        ("EVENMARK", {"BASE_TEMPLATE": "admin/base.html"}, ["evenmark.E011"]),
        ("ROOT_URLCONF", __name__, ["evenmark.E012", "evenmark.W004"]),
        ("LOGIN_URL", "/accounts/login/", ["evenmark.W004"]),
        ("LOGIN_URL", "/sign-in/", []),
        ("LOGIN_URL", "https://sso.example.edu/", []),
    ],
)
def test_a_hosts_wrong_set_up_is_named(settings, name, value, faults):
    setattr(settings, name, value)
    assert [message.id for message in check_setup()] == faults
