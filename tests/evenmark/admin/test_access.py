"""Every URL, as everybody who has no place in a course that has data in every table."""

import pytest
from django.contrib.auth import get_user_model
from django.urls import include, path, reverse

from assessment.models import Marking
from evenmark.models import CourseRow, Role
from evenmark.services.access import scoped
from evenmark.services.courses import set_role
from evenmark_site import urls as site_urls
from tests import factories
from tests.evenmark.admin.walking import (
    DESK,
    EVERY_FIELD,
    LTI,
    MODELS,
    PAGES,
    PUBLIC,
    SECRET,
    SITE_WIDE,
    TEACHING,
    address,
    all_of,
    every_row,
    of_rows,
    statuses,
    undone,
    visit,
)
from tests.factories import text_of, url

urlpatterns = [*site_urls.urlpatterns[:-1], path("lms/evenmark/", include("evenmark.urls"))]


def walk(client, pages, ids):
    """Each page's answers, none of which may leak or write anything."""
    found = {}
    for page in pages:
        with undone() as writes:
            found[page.name] = visit(client, page, ids)
        assert SECRET not in all_of(*found[page.name]), page.name
        assert not (writes and page.pattern.converters), page.name
    return found


def places(found):
    return {each.url.partition("?")[0] for answers in found.values() for each in answers}


def assert_nothing_found(client, pages, ids):
    for name, answers in walk(client, of_rows(pages), ids).items():
        assert statuses(answers) == {404}, name


def sign_in(client, own, who):
    """As one of the second course's people, or as somebody who is in no course."""
    status = {"is_staff": who == "staff", "is_superuser": who == "superuser"}
    client.force_login(own.users.get(who) or factories.user("outsider", **status))


def test_every_parameter_of_a_url_has_a_row(secret):
    assert {name for page in PAGES for name in page.pattern.converters} == secret.ids.keys()


def test_every_table_has_rows_of_both_courses(secret, own):
    for model in MODELS:
        if model.__name__ in SITE_WIDE:
            continue
        assert issubclass(model, CourseRow)
        theirs, others = (set(scoped(model, each.users["teacher"])) for each in (secret, own))
        assert theirs and not theirs & others, model
        assert theirs | others == set(model.objects.all()), model
        assert not scoped(model, secret.users["dealt"]).exists(), model


def test_an_anonymous_visitor_is_only_asked_to_sign_in(client, secret):
    assert places(walk(client, TEACHING, secret.ids)) == {url("login")}
    assert places(walk(client, DESK, secret.ids)) == {"/sign-in/"}


@pytest.mark.parametrize("who", ["no role", "staff", "dealt", "writer"])
def test_nobody_but_an_instructor_gets_past_the_guard(client, secret, own, who):
    sign_in(client, own, who)
    assert places(walk(client, TEACHING, secret.ids)) == {url("login")}


@pytest.mark.parametrize("who", ["superuser", "teacher"])
def test_whoever_may_teach_finds_nothing_of_another_course(client, secret, own, who):
    sign_in(client, own, who)
    assert_nothing_found(client, TEACHING, secret.ids)
    assert SECRET not in all_of(client.get(url("index")))


def test_teaching_one_course_opens_nothing_of_another_in_which_one_marks(client, secret, own):
    teacher = own.users["teacher"]
    get_user_model().objects.filter(pk=teacher.pk).update(is_superuser=True, is_staff=True)
    set_role(secret.course, teacher, Role.RATER, None)
    client.force_login(teacher)
    assert_nothing_found(client, TEACHING + DESK, secret.ids)


@pytest.mark.parametrize("who", ["no role", "staff", "superuser", "teacher", "dealt", "writer"])
def test_a_desk_holds_nothing_of_another_course(client, secret, own, who):
    sign_in(client, own, who)
    assert_nothing_found(client, DESK, secret.ids)
    walk(client, [each for each in DESK if not each.pattern.converters], secret.ids)


@pytest.mark.parametrize("who", ["anonymous", "superuser", "teacher", "writer"])
def test_a_public_page_opens_only_with_its_secret(client, secret, own, who):
    if who != "anonymous":
        sign_in(client, own, who)
    assert_nothing_found(client, PUBLIC, {"token": secret.ids["token"][:-1]})
    with undone() as writes:
        said = all_of(*(each for page in PUBLIC for each in visit(client, page, secret.ids)))
    assert ("hush course" in said, "hush-writer" in said, writes) == (True, False, [])


@pytest.mark.parametrize("who", ["anonymous", "staff", "teacher", "writer"])
def test_ltis_pages_give_nothing_to_whoever_is_no_administrator(client, secret, own, who):
    if who != "anonymous":
        sign_in(client, own, who)
    walk(client, LTI, secret.ids)


def test_the_sites_own_pages_give_nothing_away(client, secret):
    before = every_row()
    for page in site_urls.urlpatterns[:-1]:
        values = dict.fromkeys(page.pattern.converters, "guess")
        place = reverse(page.name, kwargs=values)
        assert SECRET not in all_of(client.get(place), client.post(place, EVERY_FIELD)), place
    assert every_row() == before


@pytest.mark.parametrize("urlconf", ["evenmark_site.urls", __name__])
def test_the_instructor_opens_every_page_and_meets_only_their_course(
    client, secret, own, settings, urlconf
):
    settings.ROOT_URLCONF = urlconf
    client.force_login(own.users["teacher"])
    for page in TEACHING:
        with undone() as writes:
            answer = client.get(f"{address(page, own.ids)}?id=Ann", follow=True)
        assert answer.status_code == (405 if answer.get("Allow") == "POST" else 200), page.name
        assert SECRET not in all_of(answer), page.name
        # A file's rendering is kept when it is first shown.
        assert not [each for each in writes if '"rendering"' not in each], page.name


def test_deactivated_instructor_sees_nothing(secret):
    teacher = get_user_model().objects.get(pk=secret.users["teacher"].pk)
    teacher.is_active = False
    assert not scoped(Marking, teacher).exists()


def test_anonymous_visitor_is_sent_to_sign_in_and_back(client, secret):
    wanted = url("exam", secret.exam)
    assert client.get(wanted, follow=True).redirect_chain[-1] == (f"/sign-in/?next={wanted}", 302)


def test_student_is_told_why_and_can_sign_out(client, secret):
    client.force_login(secret.users["writer"])
    refusal = client.get(url("exam", secret.exam), follow=True)
    assert (refusal.status_code, "not an instructor" in text_of(refusal)) == (403, True)
    client.post(url("logout"))
    assert "_auth_user_id" not in client.session


def test_expired_sign_in_reloads_a_polling_page(client, secret):
    polled = client.get(
        url("run_progress", secret.ids["run_id"]), headers={"HX-Request": "1"}, follow=True
    )
    assert polled.headers["HX-Refresh"] == "true"
