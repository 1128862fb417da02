import re
from html import unescape

import pytest

from evenmark.models import Course
from itembank.models import BankItem
from itembank.services.items import set_state
from tests.factories import imported_bank, run_bank_jobs, url

CELLS = r"""
Which organelle carries out photosynthesis in plant cells? {=Chloroplast ~Vacuole ~All of the above}

[html]Which organelle of plant cells stores water? {=Vacuole ~<i>Chloroplasts</i> ~Golgi body}

[html]Which organelle of animal cells makes proteins? {=Ribosome ~<b>Lyso</b>some
~<img src\="x.png" alt\="Centriole"> ~&lt;script&gt;x}

What is the unit of force? {=dyne}
"""
STEM = "Which organelle carries out photosynthesis in plant cells?"


@pytest.fixture
def cells(course, instructor):
    bank = imported_bank(course, instructor, CELLS, name="Cells")
    run_bank_jobs()
    return bank


def helped(client, address, stem, *choices, where="here"):
    """The first choice is the right one."""
    rows = {f"choice-{at}-text": text for at, text in enumerate(choices)}
    counts = {"choice-TOTAL_FORMS": 4, "choice-INITIAL_FORMS": 0, "choice-0-percent": 100}
    form = {"help": where, "stem": stem, "based_on": 0, "points": 1}
    return client.post(address, form | rows | counts).json()


def linked(html):
    return [int(pk) for pk in re.findall(r"/items/(\d+)/", html)]


def offered(parts):
    return {unescape(text) for text in re.findall('data-choice="([^"]*)"', parts["offers"])}


def test_near_duplicate_is_named_before_and_after_its_answer_is_typed(teaching, cells):
    first, address = cells.items.first(), url("new_item", cells)
    for choices in ((), ("the chloroplast",)):
        parts = helped(teaching, address, STEM.upper(), *choices)
        assert linked(parts["repeats"]) == [first.pk]
        assert first.pk not in linked(parts["alike"])
        assert parts["spoken"].startswith("Warning")
    assert helped(teaching, address, STEM.replace("carries", "never carries"))["repeats"] == ""


def test_an_article_before_a_short_answer_does_not_hide_a_duplicate(teaching, cells):
    parts = helped(teaching, url("new_item", cells), "What is the unit of force?", "The dyne")
    assert linked(parts["repeats"]) == [cells.items.last().pk]


def test_offers_keep_their_markup_and_leave_out_pictures_and_what_is_there(teaching, cells):
    stem = "In which organelle of plant cells does photosynthesis happen?"
    parts = helped(teaching, url("new_item", cells), stem, "<b>chloroplast</b>", "vacuoles")
    assert {"Golgi body", "<b>Lyso</b>some"} <= offered(parts)
    assert offered(parts) <= {"Golgi body", "<b>Lyso</b>some", "Ribosome", "<script>x"}
    assert "<script>" not in "".join(parts.values())


def test_asking_for_help_saves_nothing(teaching, cells):
    helped(teaching, url("new_item", cells), "Whole and valid?", "Yes", "No")
    assert cells.items.count() == 4


def test_item_is_not_its_own_duplicate_and_a_retired_one_is_nobodys(teaching, cells, instructor):
    first = cells.items.first()
    assert helped(teaching, url("edit_item", first), STEM, "Chloroplast")["repeats"] == ""
    set_state(cells, cells.items.filter(pk=first.pk), BankItem.State.RETIRED, instructor)
    assert helped(teaching, url("new_item", cells), STEM, "Chloroplast")["repeats"] == ""


def test_help_comes_only_from_the_users_own_banks(teaching, cells, bank):
    imported_bank(
        Course.objects.create(name="Another's"), None, STEM + " {=Chloroplast ~Secretosome}"
    )
    run_bank_jobs()
    address = url("new_item", bank)
    here, everywhere = (
        helped(teaching, address, STEM, "Chloroplast", where=where)
        for where in ("here", "everywhere")
    )
    own = {*cells.items.values_list("pk", flat=True), *bank.items.values_list("pk", flat=True)}
    assert cells.items.first().pk not in linked(here["repeats"])
    assert cells.items.first().pk in linked(everywhere["repeats"])
    assert set(linked("".join(everywhere.values()))) <= own
    assert "Secretosome" not in "".join(everywhere.values())


@pytest.mark.parametrize("stem", ["", "?", "\0", "9" * 50_000, "(" * 5000, "一" * 5000], ids=len)
def test_odd_text_finds_nothing(teaching, cells, stem):
    parts = helped(teaching, url("new_item", cells), stem, stem)
    assert (parts["repeats"], offered(parts)) == ("", set())
