import pytest

from evenmark.errors import InputError
from evenmark.tables import Source
from itembank.formats import read_bank
from itembank.services.categories import changing_categories
from itembank.services.exports import ExportChoices, export_bank
from tests.factories import imported_bank, text_of, url
from tests.itembank.bank.support import edit


def stems(made):
    return [item.stem for item in read_bank(Source(made.name, made.content)).items]


def test_only_edited_and_moved_items_count_as_changed(bank, instructor):
    changed = ExportChoices("jsonl", changed_only=True)
    with pytest.raises(InputError, match="None of these items has changed"):
        export_bank(bank, changed, instructor)
    edit(bank.items.first(), instructor, stem="Edited")
    first = export_bank(bank, changed, instructor)
    with changing_categories(bank, instructor, "") as outline:
        outline.rename(outline.reach(["Physics"]), "Forces")
    since = ExportChoices("jsonl", changed_only=True, since=first)
    assert stems(first) == ["Edited"]
    assert stems(export_bank(bank, since, instructor)) == ["What is the unit of force?"]
    assert export_bank(bank, changed, instructor).item_count == 2


def test_retired_items_drafts_and_other_categories_are_left_out(bank, instructor):
    one, _two, three = bank.items.all()
    bank.items.filter(pk=one.pk).update(state="retired")
    bank.items.filter(pk=three.pk).update(state="approved")
    biology = bank.categories.get(name="Biology").pk
    assert stems(export_bank(bank, ExportChoices("gift", category=biology), instructor)) == [
        "Which organelle holds the chromosomes?"
    ]
    assert stems(export_bank(bank, ExportChoices("gift", approved_only=True), instructor)) == [
        "What is the unit of force?"
    ]


def test_table_of_ids_and_categories_runs_no_formula(course, instructor):
    file = "$CATEGORY: IT/In//Out\n\n// [id:007]\n::Name::@SUM(A1) {T}"
    made = export_bank(imported_bank(course, instructor, file), ExportChoices("categories"), None)
    assert made.content.decode("utf-8-sig").splitlines() == [
        "id,name,question,category,level 1,level 2",
        "007,Name,'@SUM(A1),IT/In//Out,IT,In/Out",
    ]


def test_losses_are_listed_by_item_before_the_download(teaching, bank, instructor):
    item = edit(bank.items.last(), instructor, points=2)
    page = teaching.post(url("export_bank", bank), {"format": "gift"}, follow=True)
    assert [(row, "points" in what) for row, what, _ in page.context["rows"]] == [(item, True)]
    page = teaching.post(url("export_bank", bank), {"format": "moodle"}, follow=True)
    assert "Nothing was left out" in text_of(page)
