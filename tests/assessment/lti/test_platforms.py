"""Admitting an LMS, by a link or by hand."""

import json
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import Permission
from django.http import HttpResponse, JsonResponse
from django.test import Client
from django.utils import timezone

from assessment.lti import registration
from assessment.models import LtiKey, LtiPlatform, LtiRegistrationLink
from tests import factories
from tests.assessment.lti.launching import visitor
from tests.factories import text_of, url
from tests.lms.server import TOOL_CONFIGURATION, configuration, registration_query, running_lms


@pytest.fixture
def admin(db):
    """Somebody with the permission, who is no superuser and teaches nothing."""
    user, client = factories.user("root"), Client()
    user.user_permissions.add(Permission.objects.get(codename="change_ltiplatform"))
    client.force_login(user)
    return client


@pytest.fixture
def link(admin, lms):
    fields = {"name": "Campus", "origin": f"{lms.address}/my/", "trusts_numbers": "False"}
    admin.post(url("lti_platforms"), fields)
    return f"{url('lti_register')}?key={LtiRegistrationLink.objects.get().token}"


def by_hand(lms, **changes):
    addresses = {"keys_url": "keys", "token_url": "token", "login_url": "auth"}
    fields = {name: f"{lms.address}/{path}" for name, path in addresses.items()}
    fields |= {"name": "Campus", "issuer": lms.address, "origins": f"{lms.address}/my/"}
    return fields | {"client_id": lms.client_id, "trusts_numbers": "True"} | changes


def test_the_key_is_made_once_and_only_its_public_half_is_served(client, db):
    [key] = client.get(url("lti_keys")).json()["keys"]
    assert key.keys() == {"kty", "kid", "n", "e", "alg", "use"}
    assert (client.get(url("lti_keys")).json()["keys"], LtiKey.objects.count()) == ([key], 1)


def test_a_link_registers_its_lms_once(client, lms, link):
    page = client.get(f"{link}&{registration_query(lms)}")
    assert page["Content-Security-Policy"].endswith(f"frame-ancestors {lms.address}")
    made = LtiPlatform.objects.get()
    assert (made.name, made.client_id, made.deployment_ids) == (
        "Campus",
        lms.client_id,
        ["deployment-1"],
    )
    assert (made.admitted, made.trusts_numbers, made.origins) == (True, False, [lms.address])
    assert lms.tool["redirect_uris"] == ["http://testserver/lti/launch/"]
    assert lms.tool[TOOL_CONFIGURATION]["messages"][0]["type"] == "LtiDeepLinkingRequest"
    assert "used, cancelled or expired" in text_of(client.get(f"{link}&{registration_query(lms)}"))
    assert lms.calls == [("GET", "/openid-configuration"), ("POST", "/register")]


@pytest.mark.parametrize("fault", ["guessed", "expired", "cancelled"])
def test_without_a_live_link_nothing_is_fetched(client, admin, lms, link, fault):
    if fault == "expired":
        LtiRegistrationLink.objects.update(expires_at=timezone.now())
    if fault == "cancelled":
        admin.post(url("lti_platforms"), {"cancel": link.partition("=")[2]})
    page = client.get(f"{link}{'0' * (fault == 'guessed')}&{registration_query(lms)}")
    assert (page.status_code, lms.calls, LtiPlatform.objects.count()) == (400, [], 0)


def test_a_link_fetches_only_from_the_lms_it_was_made_for(client, lms, link):
    with running_lms() as other:
        page = client.get(f"{link}&{registration_query(other)}")
    assert (other.calls, f"made for {lms.address}" in text_of(page)) == ([], True)
    assert "It has not been used" in text_of(client.get(link))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"issuer": "https://other.example"}, "calls itself “https://other.example”"),
        ({"jwks_uri": None}, "no usable “jwks_uri”"),
        ({"authorization_endpoint": "javascript:run()"}, "no usable “authorization_endpoint”"),
        (None, "(HTTP 500)"),
    ],
)
def test_a_failed_registration_says_why_and_keeps_the_link(client, lms, link, changes, message):
    offer = JsonResponse(configuration(lms) | changes) if changes else HttpResponse(status=500)
    lms.intercept = lambda request: offer
    assert message in text_of(client.get(f"{link}&{registration_query(lms)}"))
    lms.intercept = lambda request: None
    assert "Evenmark is registered" in text_of(client.get(f"{link}&{registration_query(lms)}"))


def test_hosted_canvas_registers_from_its_shared_address(client, link, monkeypatch):
    canvas, calls = "https://canvas.instructure.com", []
    offer = configuration(SimpleNamespace(address=canvas)) | {"authorization_server": "canvas"}

    def answer(method, address, token, body=None):
        calls.append((method, token))
        return {"client_id": "1007"} if body else offer

    monkeypatch.setattr(registration, "call_for_json", answer)
    client.get(f"{link}&openid_configuration={canvas}/configuration&registration_token=leave")
    made = LtiPlatform.objects.get()
    assert (made.issuer, made.deployment_ids, made.token_audience) == (canvas, [], "")
    assert calls == [("GET", "leave"), ("POST", "leave")]


def test_a_platform_is_registered_by_hand_and_its_keys_are_tried(admin, lms):
    page = admin.get(url("lti_new_platform"))
    assert json.loads(page.context["canvas"])["public_jwk_url"] == "http://testserver/lti/keys/"
    fields = by_hand(lms, deployment_ids="1, 2 1", keys_url=f"{lms.address}/wrong")
    assert "/wrong (HTTP 404)" in text_of(admin.post(url("lti_new_platform"), fields, follow=True))
    made = LtiPlatform.objects.get()
    assert (made.admitted, made.deployment_ids, made.origins) == (True, ["1", "2"], [lms.address])
    assert "registered already" in text_of(admin.post(url("lti_new_platform"), fields))


@pytest.mark.parametrize("field", ["origins", "keys_url", "token_url", "login_url"])
def test_an_address_needs_tls(admin, lms, field):
    page = admin.post(url("lti_new_platform"), by_hand(lms, **{field: "ftp://127.0.0.1"}))
    assert list(page.context["form"].errors) == [field]


def test_a_new_deployment_waits_for_an_administrator(admin, lms, lms_course, platform):
    LtiPlatform.objects.update(deployment_ids=[])
    lms_course.enrol("ann")
    assert visitor(lms, lms_course, "ann").status_code == 400
    assert "deployment deployment-1 is not admitted" in text_of(admin.get(url("lti_platforms")))
    admin.post(url("lti_change_platform", platform), {"deployment": "deployment-1"})
    assert visitor(lms, lms_course, "ann").status_code == 200


def test_a_platform_with_courses_can_be_suspended_but_keeps_its_issuer(admin, lms, context):
    platform = context.platform
    moved = admin.post(url("lti_platform", platform), by_hand(lms, issuer="https://new.example"))
    assert "known by this issuer" in text_of(moved)
    admin.post(url("lti_change_platform", platform), {"remove": ""})
    admin.post(url("lti_change_platform", platform), {"admitted": "no"})
    assert list(LtiPlatform.objects.values_list("issuer", "admitted")) == [(lms.address, False)]


def test_only_an_administrator_reaches_these_pages(admin, teaching, lms, platform, link):
    pages = [url("lti_platforms"), url("lti_new_platform"), url("lti_platform", platform)]
    fields = by_hand(lms, client_id="mine", admitted="no")
    for page in [*pages, url("lti_change_platform", platform)]:
        assert teaching.post(page, fields).status_code == 404
        assert Client().post(page, fields).url.startswith("/sign-in/")
    assert list(LtiPlatform.objects.values_list("client_id", "admitted")) == [(lms.client_id, True)]
    homes = (each.get(url("index"), follow=True).text for each in (admin, teaching))
    assert [url("lti_platforms") in each for each in homes] == [True, False]
