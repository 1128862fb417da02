import json

import pytest

from evenmark.models import Job
from evenmark.tasks import run_job
from itembank.engine.difficulty import DifficultyModel
from itembank.items import Choice, Item, ItemType
from itembank.models import BankEstimates, BankItem, ItemStatistics
from itembank.services import estimating
from itembank.services.banks import delete_bank
from itembank.services.estimates import ESTIMATE_JOB, request_estimates
from itembank.services.items import save_item, set_state
from itembank.services.parameters import item_parameters
from tests.factories import imported_bank, run_bank_jobs, text_of, url
from tests.itembank.bank.support import edit
from tests.itembank.bank.test_writing import helped

SHARES = (0.5, 0.6, 0.7, 0.8, 0.9)
RANGE = "Probably 25% to 95% will get it right."


def bank_with_shares(course, author, shares=SHARES):
    things = ("iron", "comets", "ferns", "tides", "enzymes")
    records = (
        {"stem": f"What of {thing}?", "choices": ["Yes", "No"], "answer": [0], "p_correct": share}
        for thing, share in zip(things, shares, strict=False)
    )
    bank = imported_bank(course, author, "\n".join(map(json.dumps, records)), file="known.jsonl")
    save_item(bank, None, Item("", ItemType.SHORT_ANSWER, "New?", "", (Choice("a", 1),)), 0, author)
    run_bank_jobs()
    return bank


def calibrate(item, difficulty, answers=200):
    curve = {"difficulty_sd": 0.15, "discrimination": 1.2, "discrimination_sd": 0.2}
    ItemStatistics.objects.create(
        item=item, answers=answers, share_right=0.5, difficulty=difficulty, **curve
    )


@pytest.fixture
def known(course, instructor):
    return bank_with_shares(course, instructor)


def test_new_item_has_a_range_on_its_page_and_in_the_editor(teaching, known):
    page = text_of(teaching.get(url("item", known.items.last())))
    assert f"{RANGE} This is the range of the 5 items" in page
    address = url("new_item", known)
    assert "25% to 95%" in helped(teaching, address, "Another?", "Yes", "No")["estimate"]
    assert helped(teaching, address, "Another?", "Yes")["estimate"] == ""


def test_item_that_came_with_a_share_shows_that_instead(teaching, known):
    page = text_of(teaching.get(url("item", known.items.first())))
    assert "50% got it right, according to the file" in page
    assert "Probably" not in page


def test_parameters_have_imported_and_estimated_items_and_answers_come_first(known):
    first, *_, easiest, new = known.items.all()
    found = item_parameters(known)
    assert [each.calibrated for each in found.values()] == [False] * 6
    assert found[first.pk].difficulty == 0
    assert found[easiest.pk].difficulty < found[new.pk].difficulty < 0
    assert found[new.pk].difficulty_sd > 4 * found[first.pk].difficulty_sd
    calibrate(first, 1.25)
    assert item_parameters(known)[first.pk].difficulty == 1.25


def test_calibrated_items_are_learnt_from_once_they_have_enough_answers(
    teaching, course, instructor
):
    bank = bank_with_shares(course, instructor, [None] * 5)
    *old, new = bank.items.all()
    assert not BankEstimates.objects.exists()
    for at, item in enumerate(old):
        calibrate(item, 2 + at / 10, answers=200 if at else 3)
    request_estimates(bank)
    run_bank_jobs()
    assert new.pk not in item_parameters(bank)
    ItemStatistics.objects.update(answers=200)
    request_estimates(bank)
    run_bank_jobs()
    assert item_parameters(bank)[new.pk].difficulty == pytest.approx(2.45, abs=0.1)
    assert "Probably" not in text_of(teaching.get(url("item", old[0])))


def test_estimates_go_when_too_few_known_items_are_left(teaching, known, instructor):
    first, *_, new = known.items.all()
    set_state(known, known.items.filter(pk=first.pk), BankItem.State.RETIRED, instructor)
    run_bank_jobs()
    assert {first.pk, new.pk} & item_parameters(known).keys() == set()
    assert "Probably" not in text_of(teaching.get(url("item", new)))


def test_only_a_change_to_a_known_item_fits_again(known, instructor, monkeypatch):
    fits, fit = [], DifficultyModel.fit
    monkeypatch.setattr(DifficultyModel, "fit", lambda *given: fits.append(1) or fit(*given))
    before = item_parameters(known)
    edit(known.items.last(), instructor, stem="Reworded?")
    run_bank_jobs()
    assert (fits, item_parameters(known)) == ([], before)
    edit(known.items.first(), instructor, extra={"p_correct": "0.1"})
    run_bank_jobs()
    new = known.items.last().pk
    assert (fits, item_parameters(known)[new].difficulty > before[new].difficulty) == ([1], True)


def test_change_during_a_fit_brings_another(known, monkeypatch):
    read = estimating.calibrated_parameters
    request_estimates(known)
    with monkeypatch.context() as patch:
        patch.setattr(
            estimating, "calibrated_parameters", lambda b: request_estimates(b) or read(b)
        )
        run_job(Job.objects.get(kind=ESTIMATE_JOB).pk)
    assert Job.objects.get(kind=ESTIMATE_JOB).state == Job.State.QUEUED


def test_deleting_a_bank_ends_its_job(known, instructor):
    request_estimates(known)
    delete_bank(known, instructor)
    assert not Job.objects.exists()


def test_item_whose_key_looks_wrong_shows_its_real_figures_and_no_range(teaching, known):
    new = known.items.last()
    ItemStatistics.objects.create(item=new, answers=50, share_right=0.1, key_looks_wrong=True)
    page = text_of(teaching.get(url("item", new)))
    assert ("10% of 50 students" in page, "Probably" in page) == (True, False)
