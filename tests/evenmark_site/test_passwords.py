import re

import pytest

from evenmark.checks import check_setup
from evenmark.errors import InputError
from evenmark_site.mail import mail_server
from evenmark_site.management.commands.serve import largest_request
from tests import factories
from tests.factories import text_of

NEW = {"new_password1": "pear-tree-7", "new_password2": "pear-tree-7"}


@pytest.fixture
def ann(db, settings):
    settings.EVENMARK = {"URL": "https://marks.example.edu", "MAIL_FROM": "marks@example.edu"}
    return factories.user("ann", email="ann@example.edu", password="plum-tree-9")


def test_reset_link_has_the_stated_address_and_works_once(client, ann, mailoutbox):
    client.post("/reset/", {"email": "ANN@example.edu"}, headers={"Host": "localhost"})
    (message,) = mailoutbox
    path = re.search(r"\nhttps://marks\.example\.edu(/\S+)", message.body)[1]
    assert "Your desk" in text_of(client.post(client.get(path).url, NEW, follow=True))
    ann.refresh_from_db()
    assert (ann.check_password("pear-tree-7"), message.from_email) == (True, "marks@example.edu")
    assert "no longer works" in text_of(client.get(path))


def test_resets_are_limited_without_telling_who_has_an_account(client, ann, mailoutbox):
    addresses = ["ann@example.edu", "Ann@example.edu"] * 3 + ["nobody@example.edu"]
    answers = {client.post("/reset/", {"email": each}).url for each in addresses}
    assert (answers, len(mailoutbox)) == ({"/reset/sent/"}, 3)


def test_without_mail_the_page_says_to_ask_the_instructor(client, ann, settings, mailoutbox):
    settings.EVENMARK = {}
    page = text_of(client.post("/reset/", {"email": "ann@example.edu"}))
    assert ("ask your instructor for a new invitation" in page, mailoutbox) == (True, [])


def test_changing_the_address_takes_the_password(client, ann):
    client.force_login(ann)
    assert "goes to ann@example.edu. Set your address" in text_of(client.get("/my/password/"))
    seen = []
    for password in ("guess", "plum-tree-9"):
        client.post("/account/e-mail/", {"email": "new@example.edu", "password": password})
        ann.refresh_from_db()
        seen.append(ann.email)
    assert seen == ["ann@example.edu", "new@example.edu"]


@pytest.mark.parametrize(
    ("address", "server"),
    [
        (
            "smtp+tls://u:p%2Fw@m.edu?from=a+b@x.edu",
            ("m.edu", 587, "u", "p/w", True, False, "a+b@x.edu"),
        ),
        ("smtps://a@x.edu:pw@m.edu", ("m.edu", 465, "a@x.edu", "pw", False, True, "a@x.edu")),
        ("smtp://m.edu:2525?from=a@x.edu", ("m.edu", 2525, "", "", False, False, "a@x.edu")),
    ],
)
def test_mail_server_is_one_address(address, server):
    assert mail_server(address) == server


@pytest.mark.parametrize(
    "address",
    [
        "m.edu",
        "smtp://u:secret@m.edu?from=a@x.edu",
        "smtps://u:secret@m.edu",
        "smtps://u:secret/@m",
    ],
)
def test_wrong_mail_address_is_refused_without_its_password(address):
    with pytest.raises(InputError, match="EVENMARK_MAIL") as refusal:
        mail_server(address)
    assert "secret" not in str(refusal.value)


def test_mail_needs_the_sites_address(settings):
    settings.EVENMARK = {"MAIL_FROM": "marks@example.edu"}
    assert [each.id for each in check_setup()] == ["evenmark.E005"]


def test_server_admits_the_largest_script(settings):
    settings.EVENMARK = {"MAX_SCRIPT_MEGABYTES": 3000}
    assert largest_request() == 6_000_000_000
