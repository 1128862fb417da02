"""Where each role lands."""

import pytest
from django.contrib.auth import get_user_model

from assessment.grading import RAW, Rule
from assessment.lti.members import enrol
from assessment.lti.platforms import save_platform
from assessment.lti.values import LmsMember
from assessment.models import Exam, LtiIdentity, LtiPlatform
from assessment.services.grading import set_rule
from evenmark.models import Course
from tests import factories, grades
from tests.api.support import Caller
from tests.assessment.lti.launching import launch, place_of, signed_launch, visitor
from tests.factories import text_of, url
from tests.lms.platform import ASSISTANT, CLAIM, INSTRUCTOR, LEARNER, OBSERVER, TEST_STUDENT


@pytest.fixture
def arrive(lms, lms_course, activity):
    def as_somebody(subject, roles=LEARNER, *details, **claims):
        lms_course.enrol(subject, roles, *details)
        return visitor(lms, lms_course, subject, activity, **claims)

    return as_somebody


def test_each_role_lands_on_its_own_page(arrive):
    exam = Exam.objects.get()
    student, rater, teacher = arrive("ann"), arrive("tao", ASSISTANT), arrive("prof", INSTRUCTOR)
    assert place_of(student) == url("answer", exam.examinees.get(), exam.tasks.get())
    assert (place_of(rater), place_of(teacher)) == (url("worklist", exam), url("exam", exam))
    assert rater.client.get(url("exam", exam), follow=True).status_code == 403


@pytest.mark.parametrize(
    ("roles", "status", "said"),
    [(OBSERVER, 403, "nothing here for you"), (TEST_STUDENT, 200, "test student is not graded")],
)
def test_an_onlooker_gets_no_account(arrive, roles, status, said):
    page = arrive("other", roles)
    assert (page.status_code, said in text_of(page)) == (status, True)
    assert (LtiIdentity.objects.count(), Exam.objects.get().examinees.count()) == (0, 0)


def test_a_student_who_comes_before_any_instructor_is_told_to_come_back(lms, lms_course, platform):
    lms_course.enrol("ann")
    page = visitor(lms, lms_course, "ann", lms.add_activity(lms_course))
    assert (page.status_code, "come back by the same link" in text_of(page)) == (200, True)
    assert (Course.objects.count(), LtiIdentity.objects.count()) == (0, 0)


def test_an_exam_that_is_being_set_up_keeps_even_its_name_from_students(arrive):
    Exam.objects.update(opens_at=None, name="Surprise")
    said = text_of(arrive("ann"))
    assert ("nothing here yet" in said, "Surprise" in said) == (True, False)


def test_a_student_lands_on_the_result_of_marks_that_came_by_file(
    lms, lms_course, context, instructor
):
    marks = "examinee,rater,Content\ns1001,Kim,3\ns1002,Kim,1\ns1003,Kim,2"
    exam = factories.imported(context.course, instructor, marks)
    set_rule(exam, Rule(score=RAW), instructor, "One rater")
    grades.release(exam, instructor)
    activity = lms.add_activity(lms_course, custom={"evenmark_exam": exam.pk})
    lms_course.enrol("bo", number="s1002")
    lms_course.enrol("namesake", name="s1001")
    page = visitor(lms, lms_course, "bo", activity)
    assert place_of(page) == url("result", exam.examinees.get(code="s1002"))
    assert "no part in this exam" in text_of(visitor(lms, lms_course, "namesake", activity))


def test_pages_show_names_and_an_instructors_choice_of_role_stands(arrive, course):
    teacher = arrive("prof", INSTRUCTOR, "Pia Roth").client
    arrive("ann", LEARNER, "Ann Lee")
    membership = course.memberships.get(role="student")
    teacher.post(url("change_role", membership), {"role": "rater"})
    assert place_of(arrive("ann")) == url("worklist", Exam.objects.get())
    members, history = (text_of(teacher.get(url(name, course))) for name in ("members", "history"))
    assert "Gave Ann Lee the role of rater" in history
    assert ("Pia Roth" in members, "lti-" in members + history) == (True, False)
    found = teacher.get(url("members", course), {"q": "lee"}).context["page"]
    assert list(found) == [membership]
    teacher.post(url("remove_member", membership))
    assert "has removed you from this course" in text_of(arrive("ann"))


def test_the_next_person_at_a_browser_is_never_the_last(arrive, lms, lms_course, activity):
    client = arrive("prof", INSTRUCTOR).client
    for roles in (LEARNER, OBSERVER):
        launch(client, lms, lms_course, "prof", activity)
        lms_course.enrol("next", roles)
        launch(client, lms, lms_course, "next", activity)
        assert client.get(url("exam", Exam.objects.get())).status_code == 302


def test_launching_again_leaves_an_open_tabs_forms_working(arrive, lms, lms_course, activity):
    client = arrive("ann").client
    form = signed_launch(client, lms, lms_course, "ann", activity)
    assert "lti_evenmark_csrf" not in client.post(url("lti_launch"), form).cookies


def test_an_account_that_is_switched_off_stays_out(arrive):
    arrive("ann")
    get_user_model().objects.update(is_active=False)
    assert "Your account here is switched off" in text_of(arrive("ann"))


def test_the_lmss_language_is_followed(arrive):
    page = arrive("ann", **{f"{CLAIM}launch_presentation": {"locale": "ja-JP"}})
    assert page["Content-Language"] == "ja"


@pytest.mark.parametrize(
    ("locale", "language", "heading"),
    [("ja", "ja", "この活動は利用できません"), ("tlh", "en", "There is nothing here for you")],
)
def test_a_launch_that_ends_on_a_notice_has_the_lmss_language(arrive, locale, language, heading):
    page = arrive("mum", OBSERVER, **{f"{CLAIM}launch_presentation": {"locale": locale}})
    assert page["Content-Language"] == language
    assert heading in text_of(page)


def test_moodles_roster_that_calls_a_launched_instructor_a_learner_is_not_believed(arrive, context):
    arrive("prof", INSTRUCTOR)
    assert enrol(context, [LmsMember("prof", ["Learner"])]).changed == 0
    assert "/my/sittings/" in place_of(arrive("prof", LEARNER))


def test_canvass_roster_takes_the_course_from_an_instructor_who_is_now_a_student(arrive, context):
    teacher = arrive("prof", INSTRUCTOR).client
    enrol(context, [LmsMember("prof", LEARNER)])
    assert teacher.get(url("exam", Exam.objects.get()), follow=True).status_code == 403


def test_ids_may_come_as_numbers(arrive, context):
    claims = {"sub": 7, f"{CLAIM}resource_link": {"id": 3}}
    arrive("7", **claims, **{f"{CLAIM}lis": {"person_sourcedid": 4711}})
    examinee = Exam.objects.get().examinees.get()
    assert (examinee.code, LtiIdentity.objects.get().subject) == ("4711", "7")
    assert context.links.get().link_id == "3"


def test_only_a_variable_is_dropped_for_its_dollar(arrive):
    arrive("ann", LEARNER, "$am Lee", "", "$Person.sourcedId")
    examinee = Exam.objects.get().examinees.get()
    assert (examinee.name, examinee.code[:4]) == ("$am Lee", "LMS-")


def test_the_api_names_members_and_shuts_out_a_suspended_lms(arrive, context, course, instructor):
    arrive("prof", INSTRUCTOR, "Pia Roth")
    launched, local = Caller(LtiIdentity.objects.get().user), Caller(instructor)
    assert {each["name"] for each in launched.rows("list_members", course)} == {"ito", "Pia Roth"}
    # Every school on Canvas has the same issuer.
    LtiPlatform.objects.create(issuer=context.platform.issuer, client_id="other", admitted=True)
    for admitted, status in ((False, 401), (True, 200)):
        save_platform(context.platform, instructor, admitted=admitted)
        assert [each("list_courses").status_code for each in (launched, local)] == [status, 200]
    context.delete()
    assert launched("list_courses").status_code == 200
    LtiPlatform.objects.all().delete()
    assert launched("list_courses").status_code == 401
