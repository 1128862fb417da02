from datetime import timedelta

import pytest
from django.contrib.auth import get_user_model
from django.utils import timezone

from assessment.models import Person
from assessment.services.invitations import accept_invitation, invite
from assessment.services.participants import save_participant
from assessment.services.people import make_peers_raters
from assessment.services.removals import separate
from evenmark.admin.site import site
from evenmark.errors import InputError
from evenmark.models import Role
from evenmark.services.courses import create_course
from evenmark.tables import Source, read_sheets
from tests import exams, factories
from tests.assessment.people.support import (
    ROSTER,
    accounts,
    enrol,
    exam_with,
    joined,
    roles,
    row,
    token_for,
    trail,
)
from tests.factories import text_of, url

NEW = {"username": "ann", "password1": "plum-tree-9", "password2": "plum-tree-9"}


@pytest.fixture
def essay(course):
    return exam_with(course)


def link(exam, code):
    return url("invitation", token_for(exam, code))


def test_link_survives_looking_and_makes_one_account(client, essay, course):
    address = link(essay, "007")
    assert client.head(address).status_code == 200
    assert "invites Ann Lee (007)" in text_of(client.get(address))
    assert "too short" in text_of(client.post(address, NEW | {"password1": "a", "password2": "a"}))
    assert client.post(address, NEW).url == url("desk")
    assert (accounts(essay), roles(course)["ann"]) == ({"007": "ann"}, "student")
    client.logout()
    used = client.post(address, NEW | {"username": "second"})
    assert (used.status_code, "Ann" in used.text) == (404, False)
    ann = get_user_model().objects.exclude(username="ito").get()
    assert (ann.email, ann.is_staff) == ("", False)


def test_expired_cancelled_and_replaced_links_are_dead(teaching, essay):
    replaced, expired, cancelled = link(essay, "007"), link(essay, "008"), link(essay, "T1")
    living = link(essay, "007")
    Person.objects.filter(code="008").update(expires_at=timezone.now() - timedelta(seconds=1))
    teaching.post(url("invite_rater", row(essay, "T1")), {"action": "revoke"})
    statuses = [teaching.get(each).status_code for each in (replaced, expired, cancelled, living)]
    assert statuses == [404, 404, 404, 200]


def test_link_dies_with_a_corrected_address_or_a_removal(teaching, essay, instructor):
    misaddressed, removed = link(essay, "007"), link(essay, "008")
    save_participant(row(essay, "007"), instructor, email="ann.lee@example.edu")
    removal = {"action": "remove", "ids": row(essay, "008").pk, "seen": 0, "confirm": ""}
    teaching.post(url("change_people", essay), removal)
    assert [teaching.get(each).status_code for each in (misaddressed, removed)] == [404, 404]


def test_link_to_a_deleted_exam_admits_nobody(client, essay):
    address = link(essay, "007")
    essay.delete()
    assert client.post(address, NEW).status_code == 404


def test_one_link_serves_present_and_later_exams(course, essay, instructor):
    present = exam_with(course, name="Oral")
    assert invite(essay, essay.examinees.all(), instructor) == 2
    assert invite(present, present.examinees.all(), instructor) == 0
    joined(essay, "007", "ann")
    later = exam_with(course, "007\n008", name="Resit")
    plan = factories.plan_import(factories.uploaded(course, instructor, factories.MARKS))
    uploaded = factories.carry_out(plan, instructor, name="On paper", same_people=True)
    elsewhere = exam_with(create_course("Art", instructor))
    assert [accounts(each) for each in (essay, present, later, uploaded)] == [{"007": "ann"}] * 4
    assert accounts(elsewhere) == {}


def test_a_number_given_to_somebody_else_brings_no_account(course, essay, instructor):
    joined(essay, "007", "ann")
    afresh = exam_with(course, "007", name="Afresh", apart=True)
    renamed = exam_with(course, "ID,Name\n007,Zed", name="Renamed")
    unsure = exam_with(course, "007", name="Could be any of three")
    as_rater = exam_with(course, "Rater\n007", name="Rater 007")
    assert [accounts(each) for each in (afresh, renamed, unsure, as_rater)] == [{}] * 4


def test_a_later_roster_or_the_instructor_parts_a_number_from_its_account(course, essay):
    joined(essay, "007", "ann")
    first, second = (exam_with(course, "007", name=name) for name in "AB")
    enrol(first, "ID,Name\n007,Zed")
    separate(second, second.examinees.all(), None)
    assert [accounts(each) for each in (first, second, essay)] == [{}, {}, {"007": "ann"}]
    assert (row(first, "007").email, row(essay, "007").person.name) == ("", "Ann Lee")


def test_roster_never_finds_an_account_by_its_name_or_address(course):
    course.memberships.create(user=factories.user("007", email="ann@example.edu"), role="student")
    assert accounts(exam_with(course)) == {}


def test_signed_in_account_joins_and_keeps_its_role(client, course, essay, instructor):
    peer = exams.member(course, "peer", Role.STUDENT)
    rater = exams.member(course, "rater", Role.RATER)
    enrol(essay, "Rater\nT2")
    for account, code in ((instructor, "T1"), (peer, "T2"), (rater, "007")):
        client.force_login(account)
        assert client.post(link(essay, code), {"accept": ""}).url == url("desk")
    assert accounts(essay) == {"T1": "ito", "T2": "peer", "007": "rater"}
    assert roles(course) == {"ito": "instructor", "peer": "student", "rater": "rater"}


def test_instructor_who_tries_a_students_link_does_not_use_it_up(teaching, essay):
    address = link(essay, "007")
    assert "this link is a student’s" in text_of(teaching.post(address, {"accept": ""}))
    assert accounts(essay) == {}
    assert "Make your account" in text_of(teaching.post(address, {"sign_out": ""}, follow=True))


def test_one_account_cannot_be_two_examinees_of_an_exam(course, essay):
    ann = joined(essay, "007", "ann")
    with pytest.raises(InputError, match="already Ann Lee"):
        accept_invitation(token_for(essay, "008"), ann)
    accept_invitation(token_for(exam_with(course, "112", name="Oral"), "112"), ann)
    assert accounts(exam_with(course, "007\n112", name="Both")) == {"007": "ann"}


def test_an_account_that_is_both_becomes_a_peer_and_loses_its_own_script(course):
    exam = exams.open_exam(course, students=2, raters=1)
    exam.raters.update(user=None)
    own, other = exams.assigned(exam, "S1", "R1"), exams.assigned(exam, "S2", "R1")
    accept_invitation(token_for(exam, "R1"), row(exam, "S1").user)
    assert row(exam, "R1").peer.code == "S1"
    assert dict(row(exam, "R1").assignments.values_list("pk", "state")) == {
        own.pk: "withdrawn",
        other.pk: "open",
    }


def test_new_link_moves_the_place_and_leaves_the_old_account_alone(client, course, essay):
    old = joined(essay, "007", "old")
    theirs, password = create_course("Their own", old), old.password
    make_peers_raters(essay, None)
    address = link(essay, "007")
    assert accounts(essay) == {"007": "old"}
    client.post(address, NEW)
    old.refresh_from_db()
    assert (row(essay, "007").user.username, essay.raters.get(code="007").user.username) == (
        "ann",
        "ann",
    )
    assert roles(course) == {"ito": "instructor", "ann": "student"}
    assert (roles(theirs), old.password, old.is_active) == ({"old": "instructor"}, password, True)
    assert trail(2)[1].endswith("Ann Lee (007), in place of the account old")


def test_moving_an_instructors_marking_passes_on_no_role(course, essay, instructor):
    accept_invitation(token_for(essay, "T1"), instructor)
    joined(essay, "T1", "kim")
    assert roles(course) == {"ito": "instructor", "kim": "rater"}


def test_under_a_host_project_a_link_only_asks_to_sign_in(client, essay, monkeypatch):
    monkeypatch.setattr(site, "account_form", None)
    address = link(essay, "007")
    page = client.post(address, NEW, follow=True)
    assert f'href="/sign-in/?next={address}">Sign in to join' in page.text
    assert get_user_model().objects.count() == 1


def test_spreadsheet_of_links_holds_text_and_the_stated_address(teaching, course, settings):
    settings.EVENMARK = {"URL": "https://marks.example.edu"}
    exam = exam_with(course, ROSTER.replace("Ann Lee", "=1+1"))
    joined(exam, "008", "bo")
    teaching.post(url("invite", exam), {"action": "make"})
    (sheet,) = read_sheets(Source("", teaching.get(url("invitation_links", exam)).getvalue()))
    address = f"https://marks.example.edu/join/{row(exam, '007').person.token}/"
    assert (len(sheet), sheet.row(1)[:4]) == (2, ["007", "=1+1", "ann@example.edu", address])
