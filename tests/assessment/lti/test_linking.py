"""Connecting courses and choosing exams."""

import time
from unittest import mock

import jwt
import pytest

from assessment.lti.claims import LINKING
from assessment.models import Exam, LtiContext, LtiLink
from assessment.services.identities import link_people
from evenmark.models import Course, Role
from evenmark.services.courses import set_role
from tests import factories
from tests.assessment.lti.launching import place_of, submit, visitor
from tests.factories import text_of, url
from tests.lms.platform import ASSISTANT, CLAIM, INSTRUCTOR


@pytest.fixture
def teach(lms, lms_course, platform):
    def arrive(activity=None, course=lms_course, **claims):
        course.enrol("prof", INSTRUCTOR, "Pia Roth")
        return visitor(lms, course, "prof", activity, **claims)

    return arrive


def code_for(teaching, course):
    return teaching.get(url("lti_connection", course)).context["code"]


def test_a_deep_link_makes_the_course_the_exam_and_a_column(lms, lms_course, teach):
    page = submit(submit(teach(), name="Prose"), name="Essay", points="40")
    [activity] = lms.accept_deep_link(lms_course, page.context["answer"])
    exam, column = Exam.objects.get(), lms_course.line_items[activity.line_item]
    assert (exam.course.name, column["label"], column["scoreMaximum"]) == ("Prose", "Essay", 40)
    claims = jwt.decode(page.context["answer"], options={"verify_signature": False})
    assert claims["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
    assert f"form-action 'self' {lms.address};" in page["Content-Security-Policy"]
    assert place_of(teach(activity)) == url("exam", exam)
    assert LtiLink.objects.get().line_item_url == column["id"]


def test_a_deep_link_can_lead_to_an_existing_exam(lms, lms_course, activity, teach):
    page = submit(teach(), exam=Exam.objects.get().pk, name="Unused", points="100")
    [added] = lms.accept_deep_link(lms_course, page.context["answer"])
    assert (added.custom, Exam.objects.count()) == (activity.custom, 1)


def test_only_an_instructor_is_asked_for_a_deep_link(lms, lms_course, context, teach):
    lms_course.enrol("tao", ASSISTANT)
    page, theirs = visitor(lms, lms_course, "tao"), teach().wsgi_request.get_full_path()
    assert (page.status_code, page.client.get(theirs).status_code) == (403, 404)


def test_a_deep_link_goes_back_only_to_a_web_address(context, teach):
    asked = {
        "accept_types": ["ltiResourceLink"],
        "accept_presentation_document_targets": ["iframe"],
    }
    asked["deep_link_return_url"] = "javascript:run()"
    with mock.patch("tests.lms.platform._Launch.set_dl") as set_dl:
        page = teach(**{LINKING: asked, f"{CLAIM}message_type": "LtiDeepLinkingRequest"})
    assert (set_dl.called, "(deep_link_return_url)" in text_of(page)) == (True, True)


def test_a_plain_link_asks_once_which_exam_it_is(lms, lms_course, activity, teach):
    plain, exam = lms.add_activity(lms_course, "Essay"), Exam.objects.get()
    assert "already has an exam named “Essay”" in text_of(submit(teach(plain), name="Essay"))
    page = submit(teach(plain), exam=exam.pk)
    assert place_of(page) == place_of(teach(plain)) == url("exam", exam)
    page.client.post(url("lti_unlink", LtiLink.objects.get()))
    assert place_of(teach(plain)) == url("lti_choose")


def test_a_copied_course_never_leads_into_the_originals_exam(lms, activity, teach):
    original, copy = Exam.objects.get(), lms.add_course("Writing, next year")
    teach(activity)
    copy.activities[activity.id] = activity
    copy.enrol("ann")
    page = teach(activity, copy)
    assert "course" not in page.context["existing"].fields
    page = submit(page, name=copy.title)
    assert "copied from another course" in text_of(page)
    assert "nothing here yet" in text_of(visitor(lms, copy, "ann", activity))
    submit(page, exam=original.pk, name="Essay")
    assert "/my/" not in place_of(visitor(lms, copy, "ann", activity))
    assert (original.examinees.count(), Exam.objects.first().examinees.count()) == (0, 1)


def test_a_code_connects_an_existing_course_once(lms, teaching, course, teach):
    code = code_for(teaching, course)
    assert place_of(submit(teach(), code=code)) == url("lti_choose")
    assert (LtiContext.objects.get().course, Course.objects.count()) == (course, 1)
    assert course.memberships.filter(role=Role.INSTRUCTOR).count() == 2
    teaching.post(url("lti_connection", course), {"understood": "on"})
    assert "incomplete, used or over an hour old" in text_of(submit(teach(), code=code))
    submit(teach(), course=course.pk)
    assert LtiContext.objects.get().course == course


@pytest.mark.parametrize("fault", ["guessed", "old", "its maker has left"])
def test_without_a_good_code_no_course_is_taken(
    teaching, course, instructor, teach, monkeypatch, fault
):
    with monkeypatch.context() as patch:
        then = time.time() - 3601 * (fault == "old")
        patch.setattr("django.core.signing.time.time", lambda: then)
        code = code_for(teaching, course) + "x" * (fault == "guessed")
    if fault == "its maker has left":
        set_role(course, factories.user("successor"), Role.INSTRUCTOR, instructor)
        set_role(course, instructor, None, instructor)
    assert "Copy a new one" in text_of(submit(teach(), code=code, course=course.pk))
    assert not LtiContext.objects.exists()


def test_an_instructor_matches_somebody_whom_a_file_only_names(lms, lms_course, activity, teaching):
    exam = Exam.objects.get()
    row = exam.examinees.create(code="Lee, Zoe")
    link_people(exam.course)
    for subject, name in (("ann", "Ann Bell"), ("zoe", "Zoe Lee"), ("bo", "Bo Lee")):
        lms_course.enrol(subject, name=name)
        visitor(lms, lms_course, subject, activity)
    lms_course.enrol("prof", INSTRUCTOR, "Pia Lee")
    visitor(lms, lms_course, "prof", activity)
    [person] = teaching.get(url("lti_connection", exam.course)).context["page"]
    offered = list(teaching.get(url("lti_match", person)).context["page"])
    assert [each.name for each in offered] == ["Zoe Lee", "Bo Lee", "Ann Bell"]
    done = teaching.post(url("lti_match", person), {"member": offered[0].pk}, follow=True)
    assert (list(done.context["page"]), exam.examinees.count()) == ([], 3)
    assert place_of(visitor(lms, lms_course, "zoe", activity)) == url(
        "answer", row, exam.tasks.get()
    )
    again = teaching.post(url("lti_match", person), {"member": offered[1].pk})
    assert "has just been matched" in text_of(again)
