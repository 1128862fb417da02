import pytest

from evenmark.admin.site import site
from evenmark.models import Membership, Role
from evenmark.services.courses import create_course
from tests import exams, factories
from tests.factories import text_of, url


@pytest.fixture
def student(client, course):
    account = exams.member(course, "ann", Role.STUDENT)
    account.set_password("plum-tree-9")
    account.save()
    client.force_login(account)
    return account


def test_student_who_signs_in_lands_on_their_desk(client, student):
    client.logout()
    page = client.post("/sign-in/", {"username": "ann", "password": "plum-tree-9"}, follow=True)
    assert (page.redirect_chain[-1][0], page.status_code) == (url("desk"), 200)
    assert "Writing There is nothing for you yet" in text_of(page)
    assert "Courses" not in text_of(page)


def test_instructors_page_still_refuses_a_student(client, student, course):
    assert client.get(url("course", course), follow=True).status_code == 403


def test_desk_shows_the_panels_of_the_users_own_courses(client, student, monkeypatch):
    create_course("Confidential", factories.user("other"))
    panels = [lambda request, member: f"For {member}", lambda request, member: ""]
    monkeypatch.setitem(site._panels, Membership, panels)
    page = text_of(client.get(url("desk")))
    assert ("Writing For ann (Student)" in page, "Confidential" in page) == (True, False)


def test_instructor_has_a_way_to_the_desk_and_back(teaching, course):
    assert f'href="{url("desk")}"' in teaching.get(url("index")).text
    assert f'href="{url("course", course)}"' in teaching.get(url("desk")).text


def test_student_changes_their_password_and_signs_out(client, student):
    new = {"new_password1": "pear-tree-7", "new_password2": "pear-tree-7"}
    assert client.post(url("password_change"), new | {"old_password": "guess"}).status_code == 200
    page = client.post(url("password_change"), new | {"old_password": "plum-tree-9"}, follow=True)
    student.refresh_from_db()
    assert ("has been changed" in text_of(page), student.check_password("pear-tree-7")) == (
        True,
        True,
    )
    client.post(url("logout"))
    assert client.get(url("desk")).url == f"/sign-in/?next={url('desk')}"
