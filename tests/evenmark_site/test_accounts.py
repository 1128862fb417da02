import io

import pytest
from django.contrib.auth import authenticate, get_user_model
from django.core.management import CommandError, call_command
from django.template.loader import render_to_string

from evenmark.models import Course
from evenmark.services.access import scoped
from evenmark_site.welcome import welcome_token
from tests import factories
from tests.factories import text_of, url

FIRST = {"username": "ito", "password1": "plum-tree-9", "password2": "plum-tree-9", "course": "Art"}


def test_welcome_link_makes_one_account_and_then_closes(client, db):
    link = f"/welcome/{welcome_token()}/"
    assert "This course has no exams yet" in text_of(client.post(link, FIRST, follow=True))
    assert client.post(link, FIRST | {"username": "late"}).status_code == 404
    user = get_user_model().objects.get()
    assert (user.username, user.is_staff) == ("ito", False)


def test_the_first_account_admits_an_lms_and_so_may_whoever_is_named(client, db):
    client.post(f"/welcome/{welcome_token()}/", FIRST)
    assert "LMS connections" in text_of(client.get(url("index")))
    assert client.get(url("lti_platforms")).status_code == 200
    client.force_login(factories.user("kim"))
    assert client.get(url("lti_platforms")).status_code == 404
    for options, status in (((), 200), (("--remove",), 404)):
        call_command("administrator", "kim", *options)
        assert client.get(url("lti_platforms")).status_code == status
    with pytest.raises(CommandError, match="There is no account named kym"):
        call_command("administrator", "kym")


def test_welcome_page_needs_the_secret(client, db):
    assert client.post("/welcome/guess/", FIRST).status_code == 404
    assert not get_user_model().objects.exists()


@pytest.mark.django_db(transaction=True)
def test_adduser_prints_a_password_that_works_and_never_resets_one():
    printed = io.StringIO()
    call_command("adduser", "ito", "--course", "Art", stdout=printed)
    with pytest.raises(CommandError, match="already exists"):
        call_command("adduser", "ito")
    user = authenticate(username="ito", password=printed.getvalue().split()[3])
    assert [course.name for course in scoped(Course, user)] == ["Art"]


@pytest.mark.parametrize("name", ["400", "403", "403_csrf", "404", "500"])
def test_error_pages_need_no_request_and_no_database(name):
    assert "Go to your courses" in render_to_string(f"{name}.html")
