from decimal import Decimal as D

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.formats.gradebooks import Entry, export
from assessment.lti import calls
from assessment.lti.members import enrol
from assessment.lti.roster import reading
from assessment.lti.roster.syncing import latest_sync, request_sync, sync_roster
from assessment.lti.values import LmsMember
from assessment.models import LtiIdentity, Marking
from evenmark.errors import InputError
from evenmark.models import Role
from evenmark.services.courses import set_role
from evenmark.tasks import run_job
from tests.exams import open_exam
from tests.factories import text_of, url
from tests.grades import mark
from tests.lms import quirks, rows
from tests.lms.platform import ASSISTANT, INSTRUCTOR, LEARNER, OBSERVER
from tests.lms.working import sync

CLASS = {"teacher": "instructor", "helper": "rater", "ann": "student", "bo": "student"}


def account(subject):
    return LtiIdentity.objects.get(subject=subject).user


def roles(course):
    held = dict(course.memberships.values_list("user", "role"))
    return {
        each.subject: held[each.user_id]
        for each in LtiIdentity.objects.all()
        if each.user_id in held
    }


@pytest.fixture
def exam(lms, there, context, course):
    there.enrol("teacher", INSTRUCTOR, "Tess")
    there.enrol("helper", ASSISTANT, "Hal")
    there.enrol("ann", LEARNER, "Ann Lee", "ann@example.org", "S1001")
    there.enrol("bo", LEARNER, "Bo Chan", "", "S1002")
    exam = open_exam(course, students=0, raters=0)
    rows.link(lms, context, exam)
    return exam


@pytest.fixture
def synced(exam, context):
    sync(context)
    return exam


def test_linking_an_exam_starts_a_sync_that_is_safe_to_repeat(exam, there, context, course):
    there.enrol("parent", OBSERVER)
    there.enrol("gone").status = "Inactive"
    assert latest_sync(context).job == request_sync(context, None)
    assert sync(context) == {"added": 4, "placed": 3, "onlookers": 1, "inactive": 1}
    assert sync(context) == {"unchanged": 4, "onlookers": 1, "inactive": 1}
    assert (roles(course), LtiIdentity.objects.count()) == (CLASS, 4)
    assert list(exam.examinees.order_by("code").values_list("code", "name", "email")) == [
        ("S1001", "Ann Lee", "ann@example.org"),
        ("S1002", "Bo Chan", ""),
    ]


def test_every_page_is_read_with_no_more_queries_for_more_people(synced, lms, there, context):
    counts = []
    for size in (5, 60):
        for number in range(size):
            there.enrol(f"{size}-{number}", name=f"Student {size} {number}")
        lms.calls.clear()
        with CaptureQueriesContext(connection) as queries:
            assert sync(context)["added"] == size
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert [path.split("/")[-1] for _method, path in lms.calls] == ["token", "members", "members"]


@pytest.mark.parametrize("status", ["Inactive", "Deleted", "unlisted"])
def test_whoever_leaves_loses_access_and_keeps_their_marks(synced, there, context, course, status):
    mark(synced, "S1001", "Hal", 3, 3)
    before = dict(there.users)
    for subject in ("ann", "helper"):
        there.users[subject].status = status
        if status == "unlisted":
            del there.users[subject]
    assert sync(context) == {"left": 2, "unchanged": 2}
    assert (roles(course).keys(), Marking.objects.count()) == ({"teacher", "bo"}, 1)
    there.users = before
    for user in before.values():
        user.status = "Active"
    assert sync(context) == {"added": 2, "unchanged": 2}
    assert Marking.objects.get().examinee.user == account("ann")


def test_a_role_that_an_instructor_changed_survives(synced, there, context, course, instructor):
    set_role(course, account("helper"), Role.INSTRUCTOR, instructor)
    set_role(course, account("bo"), None, instructor)
    there.users["ann"].roles = ASSISTANT
    assert sync(context) == {"kept": 2, "changed": 1, "unchanged": 1, "placed": 1}
    assert roles(course) == {"teacher": "instructor", "helper": "instructor", "ann": "rater"}


def test_a_course_keeps_its_last_instructor(synced, there, context, course, instructor):
    set_role(course, instructor, None, instructor)
    there.users["teacher"].status = "Inactive"
    assert sync(context) == {"unchanged": 3, "instructors_kept": 1}
    assert roles(course) == CLASS


def test_an_administrator_on_no_roster_is_not_locked_out_by_their_own_sync(synced, context, course):
    enrol(context, [LmsMember("admin", INSTRUCTOR)])
    for author in (None, account("admin")):
        assert sync(context, author) == {"unchanged": 4, "instructors_kept": 1}
    assert sync(context, account("teacher")) == {"unchanged": 4, "left": 1}


ANN = {"user_id": "ann", "roles": ["Learner"]}


@pytest.mark.parametrize(
    ("quirk", "error"),
    [
        (quirks.failing("/members", 500, page="2"), "The LMS answered 500"),
        (quirks.failing("/members", 403, page="2"), "The LMS answered 403"),
        (quirks.failing("/members", 200, page="2", body="<html>"), "could not be read"),
        (quirks.failing("/members", 200, page="2", body="[]"), "not a list of members"),
        (quirks.failing("/members", 302, Location="/keys"), "redirect"),
        (quirks.failing("/token", 401), "did not let Evenmark in"),
        (quirks.listing([]), "lists nobody"),
        (quirks.listing([ANN], Link="<?page=2>; rel=next"), "no last page"),
    ],
)
def test_a_failed_or_partial_fetch_changes_nothing(synced, lms, there, context, quirk, error):
    lms.page_size = 2
    there.users = {"new": there.enrol("new"), **there.users}
    quirks.switch_on(lms, quirk)
    assert error in sync(context)
    assert roles(context.course) == CLASS


def test_the_token_never_follows_a_link_to_another_origin(exam, lms, context):
    same_server = context.roster_url.replace("127.0.0.1", "localhost")
    quirks.switch_on(lms, quirks.listing([ANN], Link=f'<{same_server}>; rel="next"'))
    assert ("another site" in sync(context), len(lms.calls)) == (True, 2)


def test_pages_and_people_are_bounded(exam, lms, context, monkeypatch):
    lms.page_size = 1
    monkeypatch.setattr(calls, "MOST_PAGES", 3)
    assert "no last page" in sync(context)
    monkeypatch.setattr(reading, "MOST_PEOPLE", 2)
    assert sync(context) == "The LMS lists more than 2 members."


def test_nobody_is_removed_for_slipping_between_two_pages(synced, lms, there, context, course):
    def helper_leaves(request):
        if request.GET.get("page") == "2":
            there.users.pop("helper", None)

    lms.page_size = 2
    quirks.switch_on(lms, helper_leaves)
    sync(context)
    assert roles(course) == CLASS


def test_odd_entries_are_read_or_skipped_and_remove_nobody(synced, lms, context, course):
    entries = [
        {"user_id": 42, "roles": ["Learner"], "given_name": "Cy\0", "family_name": "Ito"},
        *(ANN | {"status": "Inactive"}, ANN),
        *({"user_id": "bo"}, {"roles": ["Learner"]}, None, ANN | {"user_id": "x" * 300}),
    ]
    quirks.switch_on(lms, quirks.listing(entries))
    assert sync(context) == {"added": 1, "placed": 1, "unchanged": 1, "unreadable": 4}
    assert roles(course) == CLASS | {"42": "student"}
    assert synced.examinees.get(user=account("42")).name == "Cy Ito"


def test_both_pages_start_a_sync_and_tell_its_result(synced, there, context, course, teaching):
    there.enrol("parent", OBSERVER)
    del there.users["bo"]
    people = url("people", synced)
    assert teaching.post(url("sync_roster", course), {"next": people}).url == people
    assert teaching.post(url("sync_roster", course), {"next": "//x.example"}).url == url(
        "course", course
    )
    assert "Waiting for a worker" in teaching.get(url("sync_progress", course)).text
    sync(context)
    assert teaching.get(url("sync_progress", course))["HX-Refresh"] == "true"
    for page in (people, url("course", course)):
        said = text_of(teaching.get(page))
        assert "0 added, 1 left, 3 unchanged, 1 skipped. 1 person who left has lost access" in said
        assert "1 member was skipped, as an observer" in said and "Sync now" in said


def test_a_code_that_a_sync_made_up_is_no_id_for_a_gradebook_file(synced, there, context):
    there.enrol("cy", name="Cy")
    sync(context)
    entries = [Entry(each.pk, each.code, each.name, "", 1, 1) for each in synced.examinees.all()]
    assert [each.entry.name for each in export("moodle", "", entries, "number", D(1))[2]] == ["Cy"]


def test_a_course_that_is_disconnected_meanwhile_gets_nobody(exam, context, course):
    job = latest_sync(context).job
    save = sync_roster(job, lambda stage, fraction: None)
    context.delete()
    with pytest.raises(InputError, match="disconnected"):
        save()
    run_job(job.pk)
    job.refresh_from_db()
    assert (roles(course), job.error) == ({}, "The course has been disconnected from the LMS.")


def test_an_lms_that_shares_no_roster_says_so(context, course, teaching):
    context.roster_url = ""
    context.save()
    with pytest.raises(InputError, match="does not share"):
        request_sync(context, None)
    assert "does not share its roster" in teaching.get(url("course", course)).text
