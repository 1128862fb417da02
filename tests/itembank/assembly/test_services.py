import pytest

from evenmark.errors import InputError
from evenmark.models import AuditEntry, Job
from evenmark.services.audit import describe
from evenmark.services.courses import create_course
from evenmark.tasks import KINDS
from itembank.models import Assembly, BankItem, DuplicatePair
from itembank.services.assemblies import (
    ASSEMBLE_JOB,
    cancel_assembling,
    create_assembly,
    delete_assembly,
)
from itembank.services.banks import delete_bank
from itembank.services.blueprints import Blueprint
from itembank.services.holding import held_items, set_holding
from itembank.services.items import set_state
from itembank.services.swapping import accept_edit, replacements_for, set_pinned, swap_item
from tests.factories import imported_bank, run_bank_jobs
from tests.itembank.assembly.support import (
    approved_bank,
    assembled,
    assembled_again,
    category,
    finished,
    keys,
)
from tests.itembank.bank.support import edit, latest


def layout(assembly):
    return list(assembly.places.values_list("form", "item"))


def test_no_form_asks_one_fact_twice(bank, instructor):
    assembly = assembled(bank, instructor, length=12)
    assert (len(set(keys(assembly, 1))), len(set(keys(assembly, 2))), assembly.shared) == (
        12,
        12,
        0,
    )


def test_only_approved_items_are_picked(bank, instructor):
    set_state(bank, bank.items.exclude(category__name="Physics"), BankItem.State.DRAFT, instructor)
    assert sorted(keys(assembled(bank, instructor, length=3), 1)) == [
        "electron",
        "ohm",
        "seismograph",
    ]


def test_same_seed_gives_the_same_forms(midterm, instructor):
    assert layout(assembled(midterm.bank, instructor, name="Again")) == layout(midterm)


def test_assembling_again_keeps_pins(midterm, instructor):
    before, place = layout(midterm), midterm.places.last()
    set_pinned(place, True, instructor)
    again = assembled_again(midterm, instructor)
    assert list(again.places.filter(pinned=True).values_list("form", "item")) == [
        (2, place.item_id)
    ]
    assert layout(again) != before
    with pytest.raises(InputError, match="pinned in form 2"):
        assembled_again(again, instructor, forms=1)
    set_state(
        again.bank, again.bank.items.filter(pk=place.item_id), BankItem.State.RETIRED, instructor
    )
    with pytest.raises(InputError, match="no longer approved"):
        assembled_again(again, instructor)


def test_failed_request_leaves_the_earlier_forms(midterm, instructor):
    before, again = layout(midterm), assembled_again(midterm, instructor, length=13)
    assert "Ask for a length of 12." in again.job.error
    assert (layout(again), again.met["length"], again.asked["length"]) == (before, 4, 13)


def test_cancelled_job_saves_nothing(bank, instructor, monkeypatch):
    assembly, work = (
        create_assembly(bank, "Final", Blueprint(2, 4), instructor),
        KINDS[ASSEMBLE_JOB],
    )

    def cancelled_late(job, report):
        save = work(job, report)
        cancel_assembling(assembly, instructor)
        return save

    monkeypatch.setitem(KINDS, ASSEMBLE_JOB, cancelled_late)
    assert (finished(assembly).job.state, layout(assembly)) == (Job.State.CANCELLED, [])


def test_deleting_the_bank_ends_the_job(bank, instructor):
    create_assembly(bank, "Final", Blueprint(2, 4), instructor)
    delete_bank(bank, instructor)
    assert not Job.objects.filter(kind=ASSEMBLE_JOB).exists()


def test_category_of_another_bank_is_refused(bank, course, instructor):
    foreign = category(approved_bank(course, instructor, name="Other"), "Physics")
    with pytest.raises(InputError, match="not in this bank"):
        assembled(bank, instructor, quotas=[(foreign, 1)])
    assert not Assembly.objects.exists()


def test_swap_takes_only_what_keeps_every_demand(bank, instructor):
    assembly = assembled(bank, instructor, forms=1, quotas=[(category(bank, "Physics"), 3)])
    place, other, _ = assembly.places.filter(item__category__name="Physics")
    twin = bank.items.exclude(pk=place.item_id).get(answer=place.item.answer)
    assert (replacements_for(place), replacements_for(place, "nile")) == ([twin], [])
    clashing = bank.items.exclude(pk=other.item_id).get(answer=other.item.answer)
    for barred in (clashing, bank.items.filter(answer="Nile").first(), other.item):
        with pytest.raises(InputError, match="cannot take this place"):
            swap_item(place, barred.pk, instructor)
    swap_item(place, twin.pk, instructor)
    place.refresh_from_db()
    assert (place.item, place.pinned) == (twin, True)


def test_item_edited_since_assembling_is_not_offered(midterm, instructor):
    place = midterm.places.first()
    best = replacements_for(place)[0]
    edit(best, instructor, stem=midterm.places.all()[1].item.excerpt)
    assert best not in replacements_for(place)


def test_edit_that_repeats_another_item_of_the_form_cannot_be_kept(midterm, instructor):
    place, other, *_ = midterm.places.all()
    edit(place.item, instructor, stem=other.item.excerpt, choices=latest(other.item).choices)
    run_bank_jobs()
    with pytest.raises(InputError, match="now seems to test the same knowledge"):
        accept_edit(place, instructor)


def test_exam_cannot_be_over_before_it_has_forms(bank, instructor):
    with pytest.raises(InputError, match="not ready"):
        set_holding(create_assembly(bank, "Final", Blueprint(2, 4), instructor), False, instructor)


def test_items_are_held_until_the_exam_is_over(midterm, instructor):
    bank = midterm.bank
    assert sorted(held_items(bank).values_list("pk", flat=True)) == sorted(
        i for _, i in layout(midterm)
    )
    set_holding(midterm, False, instructor)
    assert not held_items(bank).exists()
    assert (
        describe(AuditEntry.objects.latest("pk"))
        == "Said that “Midterm” is over, which frees its items"
    )
    with pytest.raises(InputError, match="exam is over"):
        set_pinned(midterm.places.first(), True, instructor)
    set_holding(midterm, True, instructor)
    assert held_items(bank).count() == 8
    delete_assembly(midterm, instructor)
    assert not held_items(bank).exists()


def test_copies_of_a_held_item_are_held_within_the_course(course, instructor):
    exam, apart = "Which gland secretes insulin? {=pancreas ~liver}\n\n", "Which river? {=Nile}"
    bank = approved_bank(course, instructor, exam)
    assembled(bank, instructor, forms=1, length=1)
    imported_bank(course, instructor, exam.lower() + apart, bank=bank, file="more.gift")
    drill = imported_bank(course, instructor, exam + apart, name="Drill")
    elsewhere = imported_bank(create_course("Other", instructor), instructor, exam)
    run_bank_jobs()
    DuplicatePair.objects.update(dismissed=True)
    held = [[item.answer for item in held_items(each)] for each in (bank, drill, elsewhere)]
    assert held == [["pancreas", "pancreas"], ["pancreas"], []]


def test_text_that_asks_nothing_is_never_picked(course, instructor):
    bank = approved_bank(course, instructor, "Answer all of these.\n\nWhich river? {=Nile}")
    with pytest.raises(InputError, match="There is 1 usable item in the bank"):
        assembled(bank, instructor, forms=1, length=2)


def test_replacement_never_repeats_an_item_that_was_edited_in_the_form(midterm, instructor):
    place, other, *_ = midterm.places.all()
    best = replacements_for(place)[0]
    edit(other.item, instructor, stem=best.excerpt, choices=latest(best).choices)
    run_bank_jobs()
    with pytest.raises(InputError, match="cannot take this place"):
        swap_item(place, best.pk, instructor)
