"""Tokens, sessions and rate limits."""

import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from evenmark.api import address
from evenmark.models import ApiToken
from evenmark.services.tokens import MOST_TOKENS, create_token
from tests import factories
from tests.api.support import Caller
from tests.factories import text_of, url


def status_with(secret):
    headers = {"Authorization": f"Bearer {secret}"}
    return Client().get(address("list_own_courses"), headers=headers).status_code


@pytest.fixture
def clock(monkeypatch):
    """The limits' own, 15 s into a minute."""
    now = [6015.0]
    monkeypatch.setattr("evenmark.api.guards.time", lambda: now[0])
    return now


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked_by_its_owner_alone(teaching):
    form = {"name": "Gradebook", "days": 7}
    secret = re.search(r"evenmark_[0-9a-f]{64}", teaching.post(url("tokens"), form).text)[0]
    [row] = ApiToken.objects.values()
    assert secret[9:-4] not in f"{row} {teaching.get(url('tokens')).text} {teaching.cookies}"
    assert round((row["expires_at"] - timezone.now()) / timedelta(days=1)) == 7
    assert "already have a token with this name" in text_of(teaching.post(url("tokens"), form))
    other = Client()
    other.force_login(factories.user("kim"))
    assert (
        "Gradebook" not in other.post(url("revoke_token"), {"token": row["id"]}, follow=True).text
    )
    assert status_with(secret) == 200
    teaching.post(url("revoke_token"), {"token": row["id"]})
    assert status_with(secret) == 401


def test_an_account_has_only_so_many_tokens(teaching, instructor):
    for number in range(MOST_TOKENS):
        create_token(instructor, str(number))
    assert "Revoke one first" in text_of(teaching.post(url("tokens"), {"name": "More", "days": 0}))


def test_a_token_dies_with_its_time_or_its_account(caller, instructor):
    ApiToken.objects.update(expires_at=timezone.now())
    assert status_with(caller.secret) == 401
    ApiToken.objects.update(expires_at=None)
    assert status_with(caller.secret) == 200
    type(instructor).objects.update(is_active=False)
    assert status_with(caller.secret) == 401


def test_a_use_is_noted_but_not_written_on_every_call(caller):
    noted = []
    for _ in range(2):
        caller.ok("list_courses")
        noted.append(ApiToken.objects.get().last_used_at)
    assert noted[0] == noted[1] is not None


def test_a_session_needs_its_csrf_token_to_write_and_never_excuses_a_bad_token(course, instructor):
    client, place = Client(enforce_csrf_checks=True), address("list_courses")
    client.force_login(instructor)
    token = client.get(url("api_reference")).context["csrf_token"]

    def post(**headers):
        return client.post(place, {"name": "New"}, "application/json", headers=headers).status_code

    assert (client.get(place).status_code, post(), post(x_csrftoken=str(token))) == (200, 403, 201)
    assert post(x_csrftoken=str(token), authorization="Bearer wrong") == 401


@pytest.mark.parametrize("backend", ["locmem.LocMemCache", "dummy.DummyCache"])
def test_a_users_tokens_share_one_allowance(caller, instructor, settings, clock, backend):
    settings.EVENMARK = settings.EVENMARK | {"API_CALLS_PER_MINUTE": 2}
    settings.CACHES = {"default": {"BACKEND": f"django.core.cache.backends.{backend}"}}
    answers = [each("list_courses") for each in (caller, caller, Caller(instructor))]
    assert [each.status_code for each in answers] == [200, 200, 429]
    assert (answers[2]["Retry-After"], answers[2].json()["code"]) == ("45", "too_many_calls")
    assert Caller(factories.user("kim"))("list_own_courses").status_code == 200
    clock[0] += 45
    assert caller("list_courses").status_code == 200


def test_failures_are_limited_without_locking_out_a_good_token(caller, settings, clock):
    settings.EVENMARK = settings.EVENMARK | {"API_FAILURES_PER_MINUTE": 2}
    secrets = ["wrong", "é", "wrong", caller.secret]
    assert list(map(status_with, secrets)) == [401, 401, 429, 200]
