"""Calls to a platform: signed, paged, and limited."""

import gzip
import itertools

import pytest
import requests
from django.http import HttpResponse, HttpResponseRedirect, StreamingHttpResponse
from pylti1p3.names_roles import NamesRolesProvisioningService

from assessment.lti import http
from assessment.lti.connections import connector
from assessment.lti.http import AnswerRefused, LimitedSession, is_safe_address, origin_of
from evenmark.errors import InputError


def test_a_paged_roster_is_read_with_one_token(lms, lms_course, context):
    lms.page_size = 2
    for subject in "abcde":
        lms_course.enrol(subject)
    place = {"context_memberships_url": context.roster_url}
    members = NamesRolesProvisioningService(connector(context.platform), place).get_members()
    assert [each["user_id"] for each in members] == list("abcde")
    assert [method for method, _path in lms.calls] == ["POST", "GET", "GET", "GET"]


def test_a_suspended_platform_is_not_called(platform):
    platform.admitted = False
    with pytest.raises(InputError, match="suspended Test LMS"):
        connector(platform)


def test_an_answer_is_measured_after_it_is_unpacked(lms):
    packed = gzip.compress(b"0" * 100_000)
    lms.intercept = lambda request: HttpResponse(packed, headers={"Content-Encoding": "gzip"})
    with pytest.raises(AnswerRefused, match="larger than 1,000 bytes"):
        LimitedSession(1000).get(lms.address)
    assert len(LimitedSession().get(lms.address).content) == 100_000


def test_an_answer_that_goes_on_meets_the_deadline(lms, monkeypatch):
    monkeypatch.setattr(http, "DEADLINE_SECONDS", -1)
    lms.intercept = lambda request: StreamingHttpResponse(itertools.repeat(b"0", 100))
    with pytest.raises(requests.Timeout):
        LimitedSession().get(lms.address)


def test_a_redirect_is_not_followed(lms):
    lms.intercept = lambda request: HttpResponseRedirect(f"{lms.address}/elsewhere")
    with pytest.raises(AnswerRefused, match="redirect"):
        LimitedSession().get(f"{lms.address}/keys")
    assert lms.calls == [("GET", "/keys")]


@pytest.mark.parametrize(
    ("address", "origin", "is_safe"),
    [
        ("https://LMS.example.edu:443/moodle?a=1", "https://lms.example.edu", True),
        ("https://lms.example.edu:8443", "https://lms.example.edu:8443", True),
        ("http://localhost:8080/", "http://localhost:8080", True),
        ("http://lms.example.edu", "http://lms.example.edu", False),
        ("https://lms.example.edu\\@other.example", "", False),
        ("https://*.example.edu", "", False),
        ("https://lms.example.edu; script-src *", "", False),
        ("https://lms.example.edu:port", "", False),
        ("javascript:run()", "", False),
    ],
)
def test_an_address_is_read_as_a_browser_reads_it(address, origin, is_safe):
    assert (origin_of(address), is_safe_address(address)) == (origin, is_safe)
