"""Launches that must not get in, and what each tells an administrator."""

import json
import time
from copy import deepcopy

import jwt
import pytest
from django.core.cache import cache
from django.http import HttpResponse, JsonResponse
from django.test import Client

from assessment.models import LtiIdentity, LtiPlatform
from tests.assessment.lti.launching import launch, signed_launch
from tests.factories import text_of, url
from tests.lms.platform import CLAIM, key_pair

ABSENT = object()


@pytest.fixture
def form(client, lms, lms_course, activity):
    lms_course.enrol("ann")
    return signed_launch(client, lms, lms_course, "ann", activity)


def altered(form, changes, key="first", algorithm="RS256"):
    header = {"kid": jwt.get_unverified_header(form["id_token"])["kid"]}
    claims = jwt.decode(form["id_token"], options={"verify_signature": False}) | changes
    kept = {name: value for name, value in claims.items() if value is not ABSENT}
    secret = {"RS256": key_pair(key)[0], "HS256": "guess" * 8, "none": None}[algorithm]
    token = jwt.PyJWS().encode(json.dumps(kept).encode(), secret, algorithm, header)
    return form | {"id_token": token}


def refusal(client, form):
    accounts = LtiIdentity.objects.count()
    page = client.post(url("lti_launch"), form)
    assert (page.status_code, LtiIdentity.objects.count()) == (400, accounts)
    assert not [name for name, cookie in page.cookies.items() if "session" in name and cookie.value]
    assert not [value for value in form.values() if len(value) > 40 and value[-20:] in page.text]
    return text_of(page)


def gets_in(client, form):
    return client.post(url("lti_launch"), form).status_code == 302


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"exp": 1_000_000}, "seconds ago. If all do, set both servers’ clocks."),
        ({"iat": 9_000_000_000}, "seconds in the future"),
        ({"nbf": 9_000_000_000}, "seconds in the future"),
        ({"exp": ABSENT}, "not a valid LTI 1.3 message (exp)"),
        ({"exp": float("nan")}, "(exp)"),
        ({"iat": "today"}, "(iat)"),
        ({"iss": "https://other.example"}, "from the issuer “https://other.example”"),
        ({"aud": "other", "azp": ABSENT}, "meant for “other”, not “evenmark-client”"),
        ({"aud": ["evenmark-client", "other"], "azp": "other"}, "meant for “other”"),
        ({"aud": ["evenmark-client", "other"], "azp": ABSENT}, "Correct the client ID"),
        ({"aud": []}, "Correct the client ID"),
        ({"nonce": "another"}, "“nonce” is not that of its login"),
        ({f"{CLAIM}deployment_id": "7"}, "The deployment “7” is not admitted"),
        ({f"{CLAIM}deployment_id": ABSENT}, "(deployment_id)"),
        ({f"{CLAIM}version": "1.1"}, "expected 1.3.0"),
        ({f"{CLAIM}message_type": "DataPrivacyLaunchRequest"}, "(message_type)"),
        ({f"{CLAIM}message_type": "LtiDeepLinkingRequest"}, "Missing Deep Linking Settings"),
        ({f"{CLAIM}roles": "Instructor"}, "(roles)"),
        ({f"{CLAIM}resource_link": "one"}, "not a valid LTI 1.3 message"),
        ({f"{CLAIM}context": ABSENT}, "outside any course"),
        ({f"{CLAIM}context": {"id": "a\0"}}, "(context.id)"),
        ({"sub": ABSENT}, "(sub)"),
        ({"sub": True}, "(sub)"),
        ({"sub": "s" * 256}, "(sub)"),
    ],
)
def test_a_well_signed_launch_with_a_wrong_claim_is_refused(client, form, changes, message):
    assert message in refusal(client, altered(form, changes))


def test_small_differences_that_the_specification_allows_get_in(client, form):
    changes = {"aud": ["other", "evenmark-client"], "iat": time.time() + 30, "name": "A\0\ud800"}
    assert gets_in(client, altered(form, changes))


def test_a_claim_that_is_null_counts_as_absent(client, form):
    names = ["azp", "nbf", "name", "email", f"{CLAIM}lis", f"{CLAIM}launch_presentation"]
    assert gets_in(client, altered(form, dict.fromkeys(names)))


@pytest.mark.parametrize(
    ("signing", "message"),
    [
        ({"key": "second"}, "signature fits no key at http://127.0.0.1"),
        ({"algorithm": "none"}, "not signed with RSA"),
        ({"algorithm": "HS256"}, "not signed with RSA"),
    ],
)
def test_a_wrong_signature_is_refused_and_leaves_no_trace(client, form, signing, message):
    assert message in refusal(client, altered(form, {f"{CLAIM}deployment_id": "7"}, **signing))
    assert LtiPlatform.objects.get().waiting_deployment_ids == []
    assert gets_in(client, form)


@pytest.mark.parametrize("token", ["", "a.b.c", "W10.W10.", "e30.e30", "." * 200_000])
def test_a_malformed_token_is_refused(client, form, token):
    assert "(id_token)" in refusal(client, form | {"id_token": token})


def test_a_launch_works_once_whatever_the_cache_holds(client, form):
    copy = Client()
    copy.cookies = deepcopy(client.cookies)
    cache.clear()
    assert gets_in(client, form)
    cache.clear()
    assert "used already" in refusal(copy, form)
    assert "used already" in refusal(Client(), form)


def test_a_launch_cannot_be_finished_in_another_browser(form):
    assert "began in another browser" in refusal(Client(), form)


def test_a_state_must_be_evenmarks_own_and_fresh(client, form, monkeypatch):
    assert "no “state” that Evenmark made" in refusal(client, form | {"state": f"2{form['state']}"})
    later = time.time() + 601
    monkeypatch.setattr("django.core.signing.time.time", lambda: later)
    assert "has expired" in refusal(client, form)


def test_the_lmss_own_refusal_is_passed_on_as_text(client, form):
    said = {"state": form["state"], "error": "login_required", "error_description": "<b>Gone"}
    assert "would not sign the launch (login_required <b>Gone)" in refusal(client, said)


def test_a_suspended_platform_is_refused_at_login_and_at_launch(client, form, lms, lms_course):
    LtiPlatform.objects.update(admitted=False)
    assert "suspended" in refusal(client, form)
    assert "suspended" in client.get(lms.login_url(lms_course, "ann")).text
    assert lms.calls == []


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"iss": "https://other.example"}, "No LMS is registered with the issuer"),
        ({"client_id": "other"}, "and the client ID “other”"),
        ({"iss": "\0"}, "no usable “iss”"),
        ({"login_hint": ""}, "no usable “iss”"),
        ({"login_hint": "h" * 9000}, "too long"),
    ],
)
def test_a_wrong_login_is_refused(client, platform, asked, message):
    page = client.post(url("lti_login"), {"iss": platform.issuer, "login_hint": "1"} | asked)
    assert (page.status_code, message in text_of(page)) == (400, True)


def test_keys_are_kept_and_fetched_again_after_a_rotation(client, lms, lms_course, activity):
    lms_course.enrol("ann")
    for key in ("first", "first", "second", "second"):
        lms.use_key(key)
        assert launch(client, lms, lms_course, "ann", activity).status_code == 200
    assert lms.calls == [("GET", "/keys")] * 2


def test_forged_launches_cannot_make_the_server_keep_fetching_keys(client, lms, form):
    for _try in range(4):
        refusal(client, altered(form, {}, key="second"))
    assert lms.calls == [("GET", "/keys")] * 2


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (HttpResponse("private words", status=503), "/keys (HTTP 503)"),
        (HttpResponse("private words"), "/keys (JSONDecodeError)"),
        (HttpResponse(" " * 600_000), "larger than 500,000 bytes"),
        (JsonResponse({"keys": [1, {"kty": "oct"}]}), "There is no RSA key at"),
        (JsonResponse({"keys": [{"kty": "RSA", "n": 1}]}), "fits no key"),
    ],
)
def test_a_key_set_that_cannot_be_read_is_named(client, lms, form, answer, message):
    lms.intercept = lambda request: answer
    said = refusal(client, form)
    assert (message in said, "private" in said) == (True, False)
