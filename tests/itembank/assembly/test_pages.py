import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from evenmark.tables import Source
from itembank.formats import EXPORT_FORMATS, read_bank
from itembank.models import Assembly, BankItem, ItemStatistics
from itembank.services.categories import changing_categories
from itembank.services.items import set_state
from tests.factories import imported_bank, text_of, url
from tests.itembank.assembly.support import QUESTIONS, assembled, category, finished
from tests.itembank.bank.support import edit


def ask(client, bank, *quotas, page=None, **fields):
    rows = {"form-TOTAL_FORMS": len(quotas), "form-INITIAL_FORMS": 0}
    for row, (key, count) in enumerate(quotas):
        rows |= {f"form-{row}-category": key, f"form-{row}-count": count}
    usual = {"name": "Final", "forms_wanted": 2, "length": 5}
    return client.post(page or url("new_assembly", bank), rows | usual | fields)


def calibrate(bank, **fields):
    """Each fact's two items are equally hard."""
    usual = {"answers": 90, "share_right": 0.5, "difficulty_sd": 0.1, "discrimination_sd": 0.1}
    for at, item in enumerate(bank.items.all()):
        curve = {"difficulty": (at // 2 - 5.5) / 4, "discrimination": 1}
        ItemStatistics.objects.create(item=item, **usual | curve | fields)


def test_bank_of_drafts_says_to_approve_items(teaching, course, instructor):
    drafts = imported_bank(course, instructor, QUESTIONS)
    assert "approve them" in text_of(teaching.get(url("assemblies", drafts)))
    assert "this bank has none yet" in text_of(ask(teaching, drafts))


def test_request_becomes_forms_with_nested_quotas(teaching, bank):
    ask(teaching, bank, (category(bank, "Biology"), 3), ("", ""), (category(bank, "Cells"), 1))
    assembly = Assembly.objects.get()
    assert "Waiting for a worker" in text_of(teaching.get(url("assembly", assembly)))
    page = teaching.get(url("assembly", finished(assembly)))
    assert page.context["categories"] == [
        ("Biology", 3, [3, 3]),
        ("Biology › Cells", 1, [1, 1]),
        ("Physics", None, [1, 1]),
        ("Geography", None, [1, 1]),
    ]
    assert page.context["cautions"] == []
    assert "The forms have no item in common." in page.context["findings"]


def test_shortage_is_shown_on_the_form_and_leaves_no_test(teaching, bank):
    page = ask(teaching, bank, (category(bank, "Physics"), 3), forms_wanted=3)
    assert page.context["form"].non_field_errors() == [
        "There are 6 usable items in “Physics”, and 3 forms of 3 need 9. "
        "Ask for 2 from “Physics”. Or let forms share items."
    ]
    assert not Assembly.objects.exists()


def test_half_filled_row_is_a_fault(teaching, bank):
    rows = ask(teaching, bank, (category(bank, "Physics"), ""), ("", 2)).context["rows"]
    assert [list(row.errors) for row in rows] == [["count"], ["category"]]


def test_adding_rows_keeps_what_was_typed(teaching, bank):
    physics = str(category(bank, "Physics"))
    context = ask(teaching, bank, (physics, 2), more="").context
    assert [row["category"].value() for row in context["rows"]] == [physics, None, None, None]
    assert context["form"]["name"].value() == "Final"
    assert not Assembly.objects.exists()


def test_sharing_is_announced(teaching, bank, instructor):
    page = teaching.get(url("assembly", assembled(bank, instructor, forms=3, length=10)))
    assert "6 items stand in more than one form" in page.context["cautions"][0]


def test_calibrated_forms_are_compared_in_scores_and_curves(teaching, bank, instructor):
    calibrate(bank)
    context = teaching.get(url("assembly", assembled(bank, instructor, length=12))).context
    assert context["findings"][-1].endswith("equally hard, with an average of 6.0 out of 12.")
    assert [series.name for series in context["chart"].series] == ["Form 1", "Form 2"]


def test_edited_and_retired_items_are_noticed(teaching, midterm, instructor):
    edited, retired, *_ = midterm.places.filter(form=1)
    edit(edited.item, instructor, stem="Something else")
    set_state(
        midterm.bank,
        BankItem.objects.filter(pk=retired.item_id),
        BankItem.State.RETIRED,
        instructor,
    )

    def troubles():
        return [
            row["place"].trouble for row in teaching.get(edited.get_absolute_url()).context["rows"]
        ]

    assert troubles() == ["edited", "retired", "", ""]
    assert "2 items have changed" in text_of(teaching.get(url("assemblies", midterm.bank)))
    teaching.post(url("change_place", edited), {"action": "keep"})
    assert troubles() == ["", "retired", "", ""]
    refused = teaching.post(url("export_forms", midterm), {"format": "gift"}, follow=True)
    assert "in form 1 is retired" in text_of(refused)


def test_deleted_category_is_noticed(teaching, bank, instructor):
    physics = category(bank, "Physics")
    assembly = assembled(bank, instructor, quotas=[(physics, 2)])
    with changing_categories(bank, instructor, "Deleted") as outline:
        outline.remove(physics)
    assert "The categories have changed" in text_of(teaching.get(url("assembly", assembly)))
    assert teaching.get(url("reassemble", assembly)).context["rows"].initial == []
    assert teaching.get(url("swap_item", assembly.places.first())).context["offers"]


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_forms_that_share_items_export_as_a_category_each(teaching, bank, instructor, format):
    assembly = assembled(bank, instructor, forms=3, length=10)
    made = teaching.post(url("export_forms", assembly), {"format": format}, follow=True).context[
        "made"
    ]
    items = read_bank(Source(made.name, bytes(made.content))).items
    assert sorted((item.path, item.choices[0].text) for item in items) == sorted(
        (("Midterm", f"Form {place.form}"), place.item.answer) for place in assembly.places.all()
    )


def test_one_form_exports_alone_and_is_no_export_of_the_bank(teaching, midterm):
    teaching.post(url("export_forms", midterm), {"format": "gift", "form": 2})
    made = midterm.exports.get()
    assert (made.name, made.item_count) == ("Midterm - Form 2.gift", 4)
    assert teaching.get(url("export_bank", midterm.bank)).context["form"].earlier == {}


def test_queries_do_not_grow_with_the_forms(teaching, bank, midterm, instructor):
    def queries(assembly):
        place = assembly.places.first()
        with CaptureQueriesContext(connection) as made:
            for page in (
                url("assembly", assembly),
                place.get_absolute_url(),
                url("swap_item", place),
            ):
                assert teaching.get(page).status_code == 200
        return len(made)

    assert queries(assembled(bank, instructor, forms=5, length=8, name="Long")) == queries(midterm)
