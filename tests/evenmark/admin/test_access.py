"""Every URL, as everybody who should not see a course that has data in every table."""

import pytest
from django.apps import apps
from django.urls import include, path

from assessment.models import Marking
from evenmark.admin.site import site
from evenmark.models import Course, CourseRow, Role
from evenmark.services.access import scoped
from evenmark.services.courses import create_course, set_role
from itembank.models import DuplicatePair, ItemVersion
from itembank.services.acceptance import accept
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.files import keep_image
from tests import factories
from tests.factories import text_of, url
from tests.scoring.reports.made_up import small

urlpatterns = [path("lms/evenmark/", include("evenmark.urls"))]

MODELS = [model for model in apps.get_models() if model._meta.app_label.startswith("evenmark_")]
PAGES = [each for each in site.get_urls() if each.name not in ("login", "logout")]
PAGES_OF_ROWS = [each for each in PAGES if each.pattern.converters]
SECRET = "Confidential"
MARKS = (
    f"examinee,rater,{SECRET} A,{SECRET} B\n{SECRET} 1,{SECRET} R,1,2\n{SECRET} 2,{SECRET} R,2,1"
)
RUBRIC = f"criterion,levels\n{SECRET} A,1-2\n{SECRET} B,1-2"
QUESTIONS = f"$CATEGORY: {SECRET}\n\n" + "".join(
    f"// [tag:{SECRET}]\n{SECRET} {words}? {{=yes ~no}}\n\n"
    for words in ("red apples", "red apples", "green pears", "ripe pears")
)
EVERY_FIELD = {
    **{"name": "Taken", "user": "outsider", "role": "instructor", "encoding": "cp932"},
    **{"action": "retired", "whole_list": "on", "format": "gift", "import": "", "keep": "first"},
}


@pytest.fixture
def ids(instructor):
    """A value for each parameter of a URL. A new kind of parameter fails until it is listed."""
    course = create_course(f"{SECRET} course", instructor)
    exam = factories.imported(course, instructor, MARKS, name=f"{SECRET} exam", rubric=RUBRIC)
    return {
        "course_id": course.pk,
        "membership_id": course.memberships.get().pk,
        "exam_id": exam.pk,
        "marking_id": Marking.objects.first().pk,
        "upload_id": factories.uploaded(course, instructor, MARKS, file=f"{SECRET}.csv").pk,
        "run_id": factories.finished_run(exam, instructor, small()).pk,
        "name": "examinees.csv",
        **bank_ids(course, instructor),
    }


def bank_ids(course, instructor):
    bank = factories.imported_bank(course, instructor, QUESTIONS, name=f"{SECRET} bank")
    proposal = factories.organised(bank, instructor)
    accept(proposal, instructor)
    digest, extension = keep_image(bank, "figure.svg", SECRET.encode()).split(".")
    return {
        "bank_id": bank.pk,
        "item_id": bank.items.first().pk,
        "version_id": ItemVersion.objects.first().pk,
        "category_id": bank.categories.first().pk,
        "proposal_id": proposal.pk,
        "node": 1,
        "pair_id": DuplicatePair.objects.get().pk,
        "import_id": factories.bank_plan(course, QUESTIONS, file=f"{SECRET}.gift").upload.pk,
        "export_id": export_bank(bank, ExportChoices("gift"), instructor).pk,
        "digest": digest,
        "extension": extension,
    }


def address(page, ids):
    return url(page.name, *(ids[name] for name in page.pattern.converters)) + "?id=Ann"


def every_row():
    return {model: list(model.objects.order_by("pk").values()) for model in MODELS}


def visit(client, pages, ids):
    """Each page's answers to GET and POST, none of which may leak or change anything."""
    before, answers = every_row(), {}
    for page in pages:
        responses = [client.get(address(page, ids)), client.post(address(page, ids), EVERY_FIELD)]
        assert not any(SECRET.encode() in each.getvalue() for each in responses), page.name
        answers[page.name] = responses
    assert every_row() == before
    return answers


def outsider(client, ids, role=None, *, teaches=False, **status):
    user = factories.user("outsider", **status)
    if role:
        set_role(Course.objects.get(pk=ids["course_id"]), user, role, None)
    if teaches:
        create_course("Their own", user)
    client.force_login(user)
    return user


@pytest.mark.parametrize("who", ["anonymous", "no role", "staff", Role.RATER, Role.STUDENT])
def test_nobody_but_an_instructor_gets_past_the_guard(client, ids, who):
    if who != "anonymous":
        outsider(client, ids, who if who in list(Role) else None, is_staff=who == "staff")
    answers = visit(client, PAGES, ids)
    places = {each.url.partition("?")[0] for pair in answers.values() for each in pair}
    assert places == {url("login")}


@pytest.mark.parametrize("role", [None, Role.RATER, Role.STUDENT])
@pytest.mark.parametrize("is_superuser", [False, True])
def test_another_courses_instructor_finds_nothing(client, ids, role, is_superuser):
    outsider(client, ids, role, teaches=True, is_superuser=is_superuser)
    for name, responses in visit(client, PAGES_OF_ROWS, ids).items():
        assert {each.status_code for each in responses} - {405} == {404}, name
    assert SECRET not in text_of(client.get(url("index")))


@pytest.mark.parametrize("urlconf", ["evenmark_site.urls", __name__])
def test_the_courses_instructor_can_open_every_page(client, ids, instructor, settings, urlconf):
    settings.ROOT_URLCONF = urlconf
    client.force_login(instructor)
    statuses = {page.name: client.get(address(page, ids)).status_code for page in PAGES}
    posts = {"remove_member", "discard", "reading", "cancel_run", "discard_import", "add_image"}
    posts |= {"restore_version", "undo_acceptance", "undo_correction", "accept_proposal"}
    posts |= {"cancel_organising", "settle_pair"}
    assert statuses == {name: 405 if name in posts else 200 for name in statuses}


def test_every_row_belongs_to_a_course(client, ids, instructor):
    rater = outsider(client, ids, Role.RATER)
    for model in MODELS:
        assert issubclass(model, CourseRow)
        assert scoped(model, instructor).count() == model.objects.count() > 0, model
        assert not scoped(model, rater).exists(), model


def test_deactivated_instructor_sees_nothing(ids, instructor):
    instructor.is_active = False
    assert not scoped(Marking, instructor).exists()


def test_anonymous_visitor_is_sent_to_sign_in_and_back(client, ids):
    wanted = url("exam", ids["exam_id"])
    assert client.get(wanted, follow=True).redirect_chain[-1] == (f"/sign-in/?next={wanted}", 302)


def test_student_is_told_why_and_can_sign_out(client, ids):
    outsider(client, ids, Role.STUDENT)
    refusal = client.get(url("index"), follow=True)
    assert (refusal.status_code, "not an instructor" in text_of(refusal)) == (403, True)
    client.post(url("logout"))
    assert "_auth_user_id" not in client.session


def test_expired_sign_in_reloads_a_polling_page(client, ids):
    polled = client.get(
        url("run_progress", ids["run_id"]), headers={"HX-Request": "1"}, follow=True
    )
    assert polled.headers["HX-Refresh"] == "true"
