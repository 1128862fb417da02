import pytest
from django.urls import reverse
from django.utils import translation
from lxml import html

from evenmark.errors import InputError
from evenmark.models import AuditEntry, Role
from evenmark.services.audit import describe
from evenmark.services.courses import set_role
from evenmark.tables import Source
from itembank.formats import read_bank
from tests import factories


def heading(response):
    page = html.fromstring(response.text)
    return page.get("lang"), page.findtext(".//h1")


@pytest.mark.parametrize(
    ("accepted", "shown"),
    [
        ("ja-JP,ja;q=0.9,en;q=0.8", ("ja", "ログイン")),
        ("en-GB,ja;q=0.5", ("en", "Sign in")),
        ("de", ("en", "Sign in")),
    ],
)
def test_page_is_in_the_browsers_language(client, db, accepted, shown):
    assert heading(client.get(reverse("login"), headers={"Accept-Language": accepted})) == shown


def test_switch_outranks_the_browser_and_returns_to_the_same_page(client, db):
    address, japanese = f"{reverse('login')}?next=/my/", {"Accept-Language": "ja"}
    form = html.fromstring(client.get(address, headers=japanese).text).get_element_by_id(
        "languages"
    )
    (button,) = form.iter("button")
    sent = dict(form.form_values()) | {button.get("name"): button.get("value")}
    answer = client.post(form.action, sent, headers=japanese, follow=True)
    assert (button.text, answer.redirect_chain) == ("English", [(address, 302)])
    assert heading(answer) == ("en", "Sign in")


def test_history_names_a_role_in_its_readers_language(course, instructor):
    set_role(course, factories.user("mori"), Role.RATER, instructor)
    entry = AuditEntry.objects.get(action="role.given")
    assert describe(entry) == "Gave mori the role of rater"
    with translation.override("ja"):
        assert describe(entry) == "moriのロールを評価者にしました"


def test_reader_of_files_follows_the_active_language():
    with translation.override("ja"):
        (fault,) = read_bank(Source("a.gift", b"Two and two? {#four}")).faults
        with pytest.raises(InputError, match=r"^a\.giftは空です。$"):
            read_bank(Source("a.gift", b" "))
    assert (fault.place, fault.cause) == ("1行目", "正解「four」は数値ではありません。")
