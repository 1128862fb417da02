"""Practice while the bank's statistics change."""

import pytest

from evenmark.services.courses import create_course
from itembank.models import DuplicatePair
from itembank.services.estimates import estimated_parameters
from itembank.services.offering import current_offer
from itembank.services.rulings import confirm_key
from tests.api.support import Caller
from tests.drills import ask, hold, open_bank, reply
from tests.factories import run_bank_jobs, text_of, url
from tests.itembank.statistics.support import calibrate, imported, quiz_files, rekey

KEPT = "Kept from students while the key looks wrong"


@pytest.fixture
def sat(course, instructor):
    """Twelve items that a class has answered, the first with a wrong key, and one that is new."""
    _quiz, questions, answers = quiz_files()
    bank = open_bank(course, instructor, questions, "What is the unit of force? {=Newton ~Joule}")
    assert len(current_offer(bank).ids) == 13
    imported(bank, instructor, answers)
    calibrate(bank)
    return bank


def test_an_item_whose_key_looks_wrong_is_not_given_and_the_instructor_is_told(
    sat, teaching, instructor
):
    doubted, *others = sat.items.all()
    assert current_offer(sat).ids.tolist() == [each.pk for each in others]
    assert f"{KEPT} 1" in text_of(tab := teaching.get(url("bank_drills", sat)))
    assert 'name="open"' not in tab.text
    assert KEPT in text_of(teaching.get(url("item", doubted)))
    caller = Caller(instructor)
    assert caller.rows("list_class_progress", sat)[0]["key_looks_wrong"] == 1
    assert caller.rows("list_open_items", sat)[0]["key_looks_wrong"] is True


@pytest.mark.parametrize("is_confirmed", [True, False])
def test_it_returns_once_its_key_is_confirmed_or_corrected(sat, instructor, is_confirmed):
    doubted = sat.items.first()
    assert doubted.pk not in current_offer(sat)
    if is_confirmed:
        confirm_key(doubted, 1, instructor)
    else:
        rekey(doubted, instructor, 1, 0, 0, 0)
    assert doubted.pk in current_offer(sat)
    calibrate(sat)
    assert doubted.pk in current_offer(sat)


def test_a_calibration_brings_estimates_for_the_items_that_it_says_nothing_of(sat):
    before = current_offer(sat).curves.difficulty[-1]
    run_bank_jobs()
    estimates, new = estimated_parameters(sat), sat.items.last().pk
    assert estimates.keys() == {sat.items.first().pk, new}
    assert current_offer(sat).curves.difficulty[-1] == estimates[new].difficulty != before


def test_neither_answers_nor_another_courses_work_load_the_offer_again(bank, student, instructor):
    run_bank_jobs()
    hold(bank.items.first())
    offer = current_offer(bank)
    for right in (True, False, True):
        reply(ask(bank, student), right)
    elsewhere = create_course("Other", instructor)
    open_bank(elsewhere, instructor, *(f"::{n}::What is the unit of force? {{=N}}" for n in "ab"))
    run_bank_jobs()
    assert DuplicatePair.objects.count() == 1
    assert current_offer(bank) is offer
