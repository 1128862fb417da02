import io
from datetime import timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.core.management import CommandError, call_command
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils.http import urlsafe_base64_encode

from assessment.services.invitations import invite_again, link_of
from evenmark_site import limits
from evenmark_site.models import Attempt
from tests import factories
from tests.exams import open_exam
from tests.factories import text_of

RIGHT = "plum-tree-9"
ADMITTED, WRONG, REFUSED = 302, 200, 429


@pytest.fixture
def ann(db):
    return factories.user("ann", password=RIGHT)


def answer(password, name="ann", address="192.0.2.1", browser=None):
    form = {"username": name, "password": password}
    return (browser or Client()).post("/sign-in/", form, REMOTE_ADDR=address)


def tries(*passwords, **details):
    return [answer(each, **details).status_code for each in passwords]


def test_sixth_guess_is_refused_even_if_right_and_alike_for_a_missing_account(ann):
    for name in ("ann", "nobody"):
        assert tries(*"abcde", RIGHT, name=name) == [WRONG] * 5 + [REFUSED]
        assert "Try again in 10 minutes" in text_of(answer(RIGHT, name))


def test_refused_guesses_do_not_lengthen_the_wait(ann):
    tries(*"abcde")
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(minutes=9))
    assert "Try again in 1 minute," in text_of(answer("f"))
    Attempt.objects.update(expires_at=F("expires_at") - timedelta(minutes=1))
    assert (tries(RIGHT), Attempt.objects.count()) == ([ADMITTED], 0)


def test_signing_in_forgets_the_slips_before(ann):
    assert tries(*"abcd", RIGHT, *"abcd", RIGHT) == ([WRONG] * 4 + [ADMITTED]) * 2


def test_a_classroom_is_not_shut_out_together_but_spraying_is_slowed(ann, monkeypatch):
    monkeypatch.setattr(limits, "SPRAYING", 10)
    for name in ("bo", "cy"):
        tries(*"abcde", name=name)
    assert tries("slip", RIGHT) == [WRONG, ADMITTED]
    assert tries(*"abc", name="di") == [WRONG, WRONG, REFUSED]


def test_a_stranger_shuts_out_neither_another_address_nor_a_familiar_browser(ann):
    own = Client()
    tries(RIGHT, browser=own)
    tries(*"abcde")
    assert tries(RIGHT, address="192.0.2.2") == [ADMITTED]
    for last in range(10, 14):
        tries(*"abcde", address=f"192.0.2.{last}")
    assert tries(RIGHT, address="192.0.2.2") == [REFUSED]
    assert tries(RIGHT, browser=own) == [ADMITTED]


def by_invitation(browser, course, instructor):
    examinee = open_exam(course, students=0, raters=0).examinees.create(code="S1")
    form = {"username": "bo", "password1": RIGHT, "password2": RIGHT}
    browser.post(link_of(invite_again(examinee, instructor)), form)


def by_reset(browser, course, instructor):
    user = factories.user("bo", password="forgotten")
    secrets = urlsafe_base64_encode(b"%d" % user.pk), default_token_generator.make_token(user)
    page = browser.get(reverse("password_reset_confirm", args=secrets)).url
    browser.post(page, {"new_password1": RIGHT, "new_password2": RIGHT})


@pytest.mark.parametrize("sign_in", [by_invitation, by_reset])
def test_every_way_of_signing_in_makes_the_browser_familiar(sign_in, course, instructor):
    sign_in(own := Client(), course, instructor)
    own.post(factories.url("logout"))
    assert tries(*"abcde", RIGHT, name="bo") == [WRONG] * 5 + [REFUSED]
    assert tries(RIGHT, name="bo", browser=own) == [ADMITTED]


def test_a_browser_is_familiar_only_to_its_own_account(ann):
    factories.user("bo", password=RIGHT)
    bos = Client()
    tries(RIGHT, name="bo", browser=bos)
    tries(*"abcde")
    assert tries(RIGHT, browser=bos) == [REFUSED]


@pytest.mark.parametrize(
    "disguise", [{"name": " ａｎｎ "}, {"address": "2001:db8::2"}], ids=["spelling", "same /64"]
)
def test_a_disguise_gains_no_guess(ann, disguise):
    usual = {"address": "2001:db8::1"}
    tries(*"abcde", **usual)
    assert tries(RIGHT, **usual | disguise) == [REFUSED]


def test_a_guess_counts_while_it_is_being_checked(ann, rf):
    tries(*"abcd")
    with limits.guessing(rf.get("/", REMOTE_ADDR="192.0.2.1"), "ann"):
        assert tries("e") == [REFUSED]


def test_administrator_unlocks(ann):
    tries(*"abcde")
    call_command("unlock", "ann", stdout=(printed := io.StringIO()))
    assert printed.getvalue() == "ann can sign in. Wrong passwords forgotten: 5.\n"
    assert tries(RIGHT) == [ADMITTED]
    with pytest.raises(CommandError, match="no account named anne"):
        call_command("unlock", "anne")


@pytest.mark.parametrize(
    ("path", "field"), [("/my/password/", "old_password"), ("/account/e-mail/", "password")]
)
def test_other_pages_that_ask_for_the_password_are_limited(client, ann, path, field):
    client.force_login(ann)
    rest = {"new_password1": "pear-tree-7", "new_password2": "pear-tree-7", "email": "a@x.edu"}
    pages = [text_of(client.post(path, rest | {field: each})) for each in (*"abcde", RIGHT)]
    assert ["Too many wrong passwords" in each for each in pages] == [False] * 5 + [True]
    ann.refresh_from_db()
    assert (ann.check_password(RIGHT), ann.email) == (True, "")
