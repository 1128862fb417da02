from dataclasses import replace

import pytest

from evenmark.tables import Source
from itembank.content import digest_of
from itembank.formats import read_bank
from itembank.items import Choice, Image, Item, ItemType, Original
from itembank.markup import plain_text
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.items import save_item
from tests.factories import imported_bank, text_of, url
from tests.itembank.bank.support import edit, latest, values_of

RICH = (
    "<p><ruby>水<rt>みず</rt></ruby>\n<math><mi>x</mi></math>"
    '<img src="images/a%20b.svg" alt=""></p> '
)
SVG = b"<svg><script>alert(1)</script></svg>"
CHOICES = {
    ItemType.CHOICE: (Choice("<b>a</b>", 1 / 3, "fine"), Choice("x&lt;y", 2 / 3), Choice("c", -1)),
    ItemType.TRUE_FALSE: (Choice("True", 0, "No."), Choice("False", 1)),
    ItemType.SHORT_ANSWER: (Choice("a<b", 1), Choice("*", 0, "Try again")),
    ItemType.NUMERICAL: (Choice("3.14", 1, tolerance=0.005),),
    ItemType.ESSAY: (),
}


def rich_item(type):
    return Item(
        *("", type, RICH, "Name", CHOICES[type], type == ItemType.CHOICE, "one<br>two", 2.5),
        tags=("a, b", "c"),
        images=(Image("a b.svg", SVG),),
        extra={"Source": "2019"},
        original=Original("moodle", "kind", "<question/>"),
    )


def opened(client, address):
    context = client.get(address).context
    rows = context["rows"]
    return values_of(context["form"], rows.management_form, *rows) | {"opened": context["opened"]}


@pytest.mark.parametrize("type", CHOICES)
def test_editing_one_box_leaves_everything_else_exactly_as_it_was(teaching, bank, instructor, type):
    row = save_item(bank, None, rich_item(type), 0, instructor)
    address = url("edit_item", row)
    values = opened(teaching, address)
    assert teaching.post(address, values).status_code == 302
    assert row.versions.count() == 1
    teaching.post(address, values | {"points": "3"})
    assert latest(row) == replace(rich_item(type), points=3)


@pytest.mark.parametrize(
    ("file", "format"),
    [
        ("moodle_xml/bank_export_all_types.xml", "moodle"),
        ("gift/bank_export_all_types.gift", "gift"),
        ("qti12/all_canvas_simple_1.2.xml", "qti"),
        ("qti22/choice_ruby.xml", "qti"),
    ],
)
def test_edit_of_an_lms_question_is_what_goes_back(teaching, course, shared, file, format):
    bank = imported_bank(course, None, (shared / "formats" / file).read_bytes(), file=file)
    rows = bank.items.exclude(type=ItemType.OTHER)
    for row in rows:
        before, address = latest(row), url("edit_item", row)
        assert (
            teaching.post(address, opened(teaching, address) | {"stem": "Redone"}).status_code
            == 302
        )
        assert latest(row) == replace(before, stem="Redone")
    made = export_bank(bank, ExportChoices(format), None)
    items = read_bank(Source(made.name, made.content)).items
    assert sum(plain_text(item.stem) == "Redone" for item in items) == len(rows)


def test_true_and_false_keep_their_feedback_when_the_answer_flips(teaching, bank, instructor):
    row = save_item(bank, None, rich_item(ItemType.TRUE_FALSE), 0, instructor)
    teaching.post(url("edit_item", row), opened(teaching, url("edit_item", row)) | {"is_true": 1})
    assert latest(row).choices == (Choice("True", 1, "No."), Choice("False", 0))


@pytest.mark.parametrize(
    ("type", "answer", "fault"),
    [
        ("choice", "a", "at least two choices"),
        ("numerical", "ten", "“ten” is not a number"),
        ("shortanswer", "", "credit of 100%"),
    ],
)
def test_item_that_cannot_be_marked_is_refused(teaching, bank, type, answer, fault):
    address = f"{url('new_item', bank)}?type={type}"
    page = teaching.post(
        address, opened(teaching, address) | {"stem": "Q", "choice-0-text": answer}
    )
    assert fault in text_of(page)
    assert bank.items.count() == 3


def test_second_of_two_editors_is_told_and_loses_nothing(teaching, bank, instructor):
    row = bank.items.first()
    values = opened(teaching, url("edit_item", row)) | {"stem": "Mine"}
    edit(row, instructor, stem="Theirs")
    page = teaching.post(url("edit_item", row), values)
    assert "Somebody changed this item" in text_of(page)
    teaching.post(url("edit_item", row), values | values_of(page.context["form"]))
    assert [each.content["stem"] for each in row.versions.all()[:2]] == ["Mine", "Theirs"]


def test_earlier_version_can_be_used_again(teaching, bank, instructor):
    row = bank.items.first()
    before = latest(row)
    edit(row, instructor, stem="Worse")
    teaching.post(url("restore_version", row.versions.get(number=1)))
    assert (latest(row), row.versions.count()) == (before, 3)


@pytest.mark.parametrize(
    ("extension", "kind"), [("svg", "image/svg+xml"), ("html", "application/octet-stream")]
)
def test_files_are_served_so_that_they_cannot_run(teaching, bank, instructor, extension, kind):
    save_item(bank, None, rich_item(ItemType.ESSAY), 0, instructor)
    headers = teaching.get(url("item_file", bank, digest_of(SVG), extension)).headers
    assert headers["Content-Type"] == kind
    assert headers["Content-Disposition"].startswith("attachment")
    assert headers["Content-Security-Policy"].startswith("sandbox;")


def test_items_text_never_runs_on_any_page(teaching, bank, instructor):
    text = '<script>evil()</script><img src=x onerror="evil()">'
    harmful = Item("", ItemType.SHORT_ANSWER, text, text, (Choice(text, 1, text),), tags=(text,))
    row = save_item(bank, None, harmful, 0, instructor)
    for page in ("item", "edit_item", "versions", "item_brief"):
        html = teaching.get(url(page, row)).text + teaching.get(url("bank", bank)).text
        assert "<script>evil" not in html
        assert 'onerror="' not in html
