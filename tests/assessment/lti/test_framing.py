"""Frames and cookies: relaxed for a launched session, and for nothing else."""

import time
from urllib.parse import parse_qsl, urlsplit

import pytest
from django.conf import settings
from django.http import HttpResponse
from django.test import Client

from assessment.lti.checks import MIDDLEWARE, check_middleware
from assessment.lti.framing import relax
from assessment.models import LtiIdentity, LtiPlatform
from tests.assessment.lti.launching import launch, place_of, signed_launch
from tests.factories import text_of, url

IN_A_FRAME = {"Sec-Fetch-Dest": "iframe"}


@pytest.fixture
def launched(lms, lms_course, activity):
    lms_course.enrol("ann")
    return launch(Client(), lms, lms_course, "ann", activity).client


def framers(page):
    return page["Content-Security-Policy"].partition("frame-ancestors ")[2].partition(";")[0]


def test_only_its_own_platform_frames_only_a_launched_session(lms, launched, teaching):
    LtiPlatform.objects.create(issuer="other", origins=["https://other.example"], admitted=True)
    inside, local = launched.get(url("desk")), teaching.get(url("desk"))
    assert (framers(inside), inside.get("X-Frame-Options")) == (lms.address, None)
    assert "script-src 'self'" in inside["Content-Security-Policy"]
    assert (framers(local), local["X-Frame-Options"]) == ("'none'", "DENY")
    assert framers(launched.get("/sign-in/")) == "'none'"


def test_a_launch_has_partitioned_cookies_and_leaves_a_local_session_alone(
    lms, lms_course, activity, teaching, instructor
):
    lms_course.enrol("ann")
    form = signed_launch(teaching, lms, lms_course, "ann", activity)
    cookies = teaching.post(url("lti_launch"), form).cookies
    assert {"lti_evenmark_session", "lti_evenmark_csrf"} < cookies.keys()
    for name, cookie in cookies.items():
        assert name.startswith("lti_") and "SameSite=None; Partitioned; Secure" in cookie.output()
    assert cookies["lti_evenmark_session"]["httponly"]
    assert teaching.get(url("desk")).context["user"] != instructor
    del teaching.cookies["lti_evenmark_session"]
    assert teaching.get(url("desk")).context["user"] == instructor


def test_a_launched_session_still_needs_a_csrf_token(launched):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = launched.cookies
    assert strict.post(url("logout")).status_code == 403
    assert strict.post(url("logout"), {"csrfmiddlewaretoken": "a" * 32}).status_code == 302


@pytest.mark.parametrize("cause", ["suspended", "a day old", "signed out"])
def test_a_session_that_has_ended_says_so_in_the_frame(lms, launched, monkeypatch, cause):
    if cause == "suspended":
        LtiPlatform.objects.update(admitted=False)
    elif cause == "a day old":
        later = time.time() + 25 * 3600
        monkeypatch.setattr("assessment.lti.sessions.time.time", lambda: later)
    else:
        assert launched.post(url("logout"), headers=IN_A_FRAME).url == url("lti_ended")
    page = launched.get(url("desk"), headers=IN_A_FRAME, follow=True)
    assert "You are signed out" in text_of(page)
    assert framers(page) == lms.address


def test_in_a_window_of_its_own_it_is_not_asked_for_a_password(launched):
    LtiPlatform.objects.update(admitted=False)
    assert launched.get(url("desk")).url == url("lti_ended")


def new_tab(given, wanted, site="same-origin"):
    form, headers = {"pass": given, "next": wanted}, {"Sec-Fetch-Site": site}
    return Client(True).post(url("lti_tab"), form, headers=headers, follow=True)


def pass_of(client):
    return client.post(url("lti_tab_pass")).json()["pass"]


def test_a_new_tab_shares_the_frames_session_and_ends_with_it(launched):
    launched.cookies[f"lti_{settings.LANGUAGE_COOKIE_NAME}"] = "ja"
    tab = new_tab(pass_of(launched), "https://other.example/")
    assert (place_of(tab), tab["Content-Language"]) == (url("desk"), "ja")
    assert tab.context["user"] == LtiIdentity.objects.get().user
    launched.post(url("logout"))
    assert tab.client.get(url("desk")).url == url("lti_ended")


@pytest.mark.parametrize("fault", ["used", "old", "altered", "from another site", "suspended"])
def test_a_tabs_pass_works_once_at_once_and_from_evenmarks_own_page(launched, monkeypatch, fault):
    given, later = pass_of(launched) + "x" * (fault == "altered"), time.time() + 61
    if fault == "used":
        new_tab(given, url("desk"))
    elif fault == "old":
        monkeypatch.setattr("django.core.signing.time.time", lambda: later)
    LtiPlatform.objects.update(admitted=fault != "suspended")
    tab = new_tab(given, url("desk"), "cross-site" if "site" in fault else "same-origin")
    assert place_of(tab) == url("lti_ended")
    assert tab.client.get(url("desk")).status_code == 302


def test_a_session_that_no_launch_began_gets_no_pass(teaching):
    assert teaching.post(url("lti_tab_pass")).status_code == 404


def test_without_cookies_the_login_waits_for_a_new_window(lms, lms_course, platform):
    onward = Client().get(lms.login_url(lms_course, "ann")).url
    page = Client().get(onward, headers=IN_A_FRAME)
    assert (framers(page), lms.calls) == (lms.address, [])
    again = Client()
    at_the_lms = again.get(again.get(page.context["new_window"]).url).url
    assert dict(parse_qsl(urlsplit(at_the_lms).query))["login_hint"] == "ann"
    no_hope = Client().get(onward, headers={"Sec-Fetch-Dest": "document"})
    assert "keeps no cookies" in text_of(no_hope)


def test_a_refusal_shows_to_its_sender_and_holds_nothing_of_the_session(teaching):
    page = teaching.post(url("lti_login"), headers={"Origin": "https://lms.example.edu"})
    assert framers(page) == "https://lms.example.edu"
    assert [each for each in ("<form", "<a ", "<button", ">ito<") if each in page.text] == []


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, "frame-ancestors https://lms"),
        ("Frame-Ancestors 'none'; img-src *;", "img-src *; frame-ancestors https://lms"),
        ("form-action 'none'", "form-action https://back; frame-ancestors https://lms"),
        (
            "sandbox, frame-ancestors 'self'",
            "sandbox; frame-ancestors https://lms, frame-ancestors https://lms",
        ),
    ],
)
def test_a_hosts_policy_keeps_all_else(before, after):
    page = HttpResponse(headers={"Content-Security-Policy": before} if before else {})
    relax(page, ["https://lms"], "https://back")
    assert page["Content-Security-Policy"] == after


def test_a_missing_or_late_middleware_is_named(client, db, settings):
    assert check_middleware() == []
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if each != MIDDLEWARE]
    assert [each.id for each in check_middleware()] == []
    assert f"Add {MIDDLEWARE} to MIDDLEWARE" in text_of(client.get(url("lti_login")))
    settings.MIDDLEWARE = ["csp.middleware.CSPMiddleware", MIDDLEWARE]
    assert [each.id for each in check_middleware()] == ["evenmark.E020"]
