"""What the LMS says of people, as accounts, roles and places."""

import re

import pytest
from django.contrib.auth import get_user_model
from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.forms import PasswordResetForm
from django.db import connection, models
from django.db.models.signals import post_save
from django.test.utils import CaptureQueriesContext, isolate_apps

from assessment.lti.accounts import new_account
from assessment.lti.matching import match_member
from assessment.lti.members import Enrolment, enrol, present_subjects
from assessment.lti.roles import course_role
from assessment.lti.values import LmsMember
from assessment.models import LtiIdentity
from assessment.services.identities import link_people
from assessment.services.participants import add_member_as_rater
from assessment.services.removals import remove_participants, separate
from evenmark.errors import InputError
from evenmark.models import Role, shown_name
from evenmark.services.courses import create_course, set_role
from tests import factories
from tests.exams import handed_in, open_exam
from tests.lms import rows
from tests.lms.platform import ASSISTANT, INSTRUCTOR, LEARNER, MEMBERSHIP, OBSERVER, TEST_STUDENT
from tests.lms.server import running_lms

PERSON = "http://purl.imsglobal.org/vocab/lis/v2/{}/person#{}"
ANN = LmsMember("ann", LEARNER, "Ann Lee", "ann@example.org", "s1001")


@pytest.fixture
def essay(lms, context):
    exam = open_exam(context.course, students=0, raters=0)
    rows.link(lms, context, exam)
    return exam


def account(subject):
    return LtiIdentity.objects.get(subject=subject).user


def role_of(context, subject):
    found = context.course.memberships.filter(user=account(subject)).first()
    return found and found.role


def by_file(exam, code, name="", **details):
    exam.examinees.create(code=code, name=name, **details)
    link_people(exam.course)
    return exam.examinees.get(code=code)


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        (INSTRUCTOR, Role.INSTRUCTOR),
        (["Instructor"], Role.INSTRUCTOR),
        (["Learner"], Role.STUDENT),
        (ASSISTANT, Role.RATER),
        ([*LEARNER, f"{MEMBERSHIP}/Instructor#TeachingAssistantSection"], Role.RATER),
        ([f"{MEMBERSHIP}/Learner#Instructor"], Role.STUDENT),
        ([*LEARNER, PERSON.format("institution", "Instructor")], Role.STUDENT),
        ([PERSON.format("system", "Administrator"), PERSON.format("institution", "Learner")], None),
        (["https://lms.example.edu/roles#Instructor"], None),
        ([f"{MEMBERSHIP}#ContentDeveloper"], None),
        (OBSERVER, None),
        (TEST_STUDENT, None),
        ([], None),
    ],
)
def test_only_course_roles_count(roles, expected):
    assert course_role(roles) == expected


def test_each_role_gets_its_place_once(context, essay):
    people = [ANN, LmsMember("ta", ASSISTANT, "Tao"), LmsMember("prof", INSTRUCTOR)]
    people += [LmsMember("parent", OBSERVER), LmsMember("x" * 256, LEARNER)]
    assert enrol(context, people) == Enrolment(added=3, ignored=2, placed=2)
    assert enrol(context, people) == Enrolment(ignored=2)
    assert [(str(each), each.user) for each in essay.examinees.all()] == [
        ("Ann Lee (s1001)", account("ann"))
    ]
    assert [(str(each), each.user) for each in essay.raters.all()] == [("Tao", account("ta"))]
    assert present_subjects(context) == {"ann", "ta", "prof"}
    assert LtiIdentity.objects.count() == 3


def test_an_account_is_never_found_or_reset_by_its_address(context):
    local = factories.user("ann", email=ANN.email, password="plum")
    enrol(context, [ANN])
    with running_lms() as other:
        rows.admit(other)
        enrol(rows.tie(other, other.add_course(), create_course("Other", local)), [ANN])
    first, second = (each.user for each in LtiIdentity.objects.all())
    assert len({local, first, second}) == 3
    assert (first.has_usable_password(), first.email, shown_name(first)) == (False, "", "Ann Lee")
    assert list(PasswordResetForm().get_users(ANN.email)) == [local]


@isolate_apps("evenmark")
def test_a_host_that_signs_in_by_address_gets_one_that_reaches_nobody():
    class Member(AbstractBaseUser):
        email = models.EmailField(unique=True)
        USERNAME_FIELD = "email"

        class Meta:
            app_label = "evenmark_core"

    assert re.fullmatch(r"lti-[0-9a-f]{20}@lti\.invalid", new_account(Member).get_username())


def test_a_host_hears_of_each_new_account(context):
    heard = []

    def listen(instance, **details):
        heard.append(instance)

    post_save.connect(listen, get_user_model())
    enrol(context, [ANN])
    post_save.disconnect(listen, get_user_model())
    assert heard == [account("ann")]


@pytest.mark.parametrize("chosen", [Role.RATER, None])
def test_a_role_that_an_instructor_chose_stands(context, instructor, chosen):
    enrol(context, [ANN])
    set_role(context.course, account("ann"), chosen, instructor)
    for roles in (LEARNER, INSTRUCTOR, (), LEARNER):
        enrol(context, [LmsMember("ann", roles)])
        assert role_of(context, "ann") == chosen


def test_whoever_leaves_keeps_their_work_and_can_come_back(context, essay):
    enrol(context, [ANN])
    script = handed_in(essay, "s1001")
    assert (enrol(context, [LmsMember("ann")]).removed, role_of(context, "ann")) == (1, None)
    enrol(context, [ANN])
    assert (role_of(context, "ann"), essay.examinees.get().scripts.get()) == ("student", script)


def test_an_assistant_who_becomes_a_student_stops_marking(context, essay):
    enrol(context, [LmsMember("ta", ASSISTANT, "Tao")])
    enrol(context, [LmsMember("ta", LEARNER)])
    assert (essay.raters.get().user, essay.examinees.get().user) == (None, account("ta"))
    enrol(context, [LmsMember("ta", ASSISTANT)])
    assert essay.raters.get().user == account("ta")


def test_a_teacher_who_tries_the_students_view_is_afterwards_as_before(context, essay, instructor):
    enrol(context, [LmsMember("prof", INSTRUCTOR, is_launching=True)])
    add_member_as_rater(essay, account("prof"), instructor)
    for roles, sits in ((LEARNER, 1), (INSTRUCTOR, 0), (LEARNER, 1), (INSTRUCTOR, 0)):
        enrol(context, [LmsMember("prof", roles, is_launching=True)])
        marks = essay.raters.filter(user=account("prof")).count()
        assert (essay.examinees.count(), marks) == (sits, 1 - sits)


def test_the_last_instructor_can_be_demoted_but_cannot_leave(context, instructor):
    enrol(context, [LmsMember("prof", INSTRUCTOR)])
    set_role(context.course, instructor, None, instructor)
    enrol(context, [LmsMember("prof")])
    assert role_of(context, "prof") == "instructor"
    enrol(context, [LmsMember("prof", LEARNER)])
    assert role_of(context, "prof") == "student"


def test_somebody_taken_out_of_an_exam_stays_out(context, essay, instructor):
    enrol(context, [ANN])
    remove_participants(essay, essay.examinees.all(), instructor)
    assert (enrol(context, [ANN]).placed, essay.examinees.count()) == (0, 0)


@pytest.mark.parametrize(
    ("code", "name", "number", "is_her"),
    [
        ("s1001", "", "s1001", True),
        ("S1001", "Lee, Ann", "s1001", True),
        ("4711", "", "004711", True),
        ("12", "Ann Lee", "12", True),
        ("12", "", "12", False),
        ("s1001", "Bo Chen", "s1001", False),
        ("Ann Lee", "", "", False),
        ("ann@example.org", "Ann Lee", "$Person.sourcedId", False),
    ],
)
def test_only_a_number_says_who_a_student_is(context, essay, code, name, number, is_her):
    row = by_file(essay, code, name)
    enrol(context, [LmsMember("ann", LEARNER, ANN.name, ANN.email, number)])
    assert (essay.examinees.get(user=account("ann")) == row) == is_her
    assert essay.examinees.count() == 2 - is_her


def test_a_number_that_two_have_or_students_can_edit_says_nothing(context, essay):
    by_file(essay, "s1001"), by_file(essay, "s1002")
    enrol(context, [ANN, LmsMember("bo", LEARNER, number="s1001")])
    context.platform.trusts_numbers = False
    enrol(context, [LmsMember("cy", LEARNER, number="s1002")])
    assert {each.code for each in essay.examinees.filter(user=None)} == {"s1001", "s1002"}


def test_a_number_that_is_anothers_but_for_its_zeros_takes_no_place(context, essay):
    row = by_file(essay, "4711")
    zeros = LmsMember("ann", LEARNER, number="04711")
    plain = LmsMember("bo", LEARNER, number="4711")
    enrol(context, [zeros, plain])
    assert essay.examinees.get(user=account("bo")) == row


def test_names_that_a_roster_withheld_come_with_a_launch(context, essay):
    enrol(context, [LmsMember("ann", LEARNER, number="s1001"), LmsMember("7", ASSISTANT)])
    assert [shown_name(account(each)) for each in ("ann", "7")] == ["s1001", "7"]
    enrol(context, [ANN, LmsMember("7", ASSISTANT, "Tao")])
    enrol(context, [LmsMember("ann", LEARNER, number="s1001")])
    assert [shown_name(account(each)) for each in ("ann", "7")] == ["Ann Lee", "Tao"]
    for student in (essay.examinees.get(), essay.examinees.get().person):
        assert (str(student), student.email) == ("Ann Lee (s1001)", ANN.email)
    assert essay.raters.get().name == "Tao"


def test_a_name_that_an_instructor_gave_stands(context, essay):
    enrol(context, [LmsMember("ann", LEARNER, number="s1001")])
    essay.examinees.update(name="Lee, A.")
    enrol(context, [ANN])
    assert essay.examinees.values_list("name", "email").get() == ("Lee, A.", ANN.email)


def test_a_place_is_not_taken_from_another_launched_student(context, essay):
    row = by_file(essay, "s1001")
    enrol(context, [ANN])
    enrol(context, [LmsMember("ann"), LmsMember("bo", LEARNER, ANN.name, number="s1001")])
    assert essay.examinees.get(user=account("ann")) == row


def test_an_invited_student_moves_to_their_lms_account(context, essay):
    row = by_file(essay, "s1001", user=factories.user("ann"))
    assert enrol(context, [ANN]) == Enrolment(added=1, matched=1)
    assert essay.examinees.get(user=account("ann")) == row


def test_a_number_that_comes_late_mends_the_double(context, essay):
    row = by_file(essay, "s1001")
    enrol(context, [LmsMember("ann", LEARNER, ANN.name)])
    enrol(context, [ANN])
    assert list(essay.examinees.values_list("pk", "user")) == [(row.pk, account("ann").pk)]


def test_a_match_that_an_instructor_undid_is_not_made_again(context, essay, instructor):
    by_file(essay, "s1001")
    enrol(context, [ANN])
    separate(essay, essay.examinees.all(), instructor)
    enrol(context, [ANN])
    assert essay.examinees.get(code="s1001").user is None


def test_matching_by_hand_never_loses_work(context, essay, instructor):
    row = by_file(essay, "Lee A")
    enrol(context, [ANN])
    script = handed_in(essay, "s1001")
    with pytest.raises(InputError, match="Ann Lee has work or marks of their own in “Essay”"):
        match_member(context.members.get(), row.person, instructor)
    script.delete()
    match_member(context.members.get(), row.person, instructor)
    assert list(essay.examinees.values_list("code", "user")) == [("Lee A", account("ann").pk)]


def test_queries_do_not_grow_with_the_class(context, essay):
    counts = []
    for first, size in ((1000, 2), (2000, 4), (3000, 38)):
        numbers = [str(first + each) for each in range(size)]
        for number in numbers[::2]:
            by_file(essay, number)
        with CaptureQueriesContext(connection) as queries:
            enrol(context, [LmsMember(each, LEARNER, f"N{each}", "", each) for each in numbers])
        counts.append(len(queries))
    assert (counts[1], essay.examinees.exclude(user=None).count()) == (counts[2], 44)
