import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evenmark.errors import InputError
from evenmark.services.courses import create_course
from itembank.formats import EXPORT_FORMATS
from itembank.services.banks import create_bank
from itembank.services.exports import ExportChoices, export_bank
from itembank.services.imports import carry_out
from tests.factories import bank_plan, imported_bank, text_of, url
from tests.itembank.bank.support import edit, latest, places


def outcomes(bank, text, **plan):
    return [str(each.outcome) for each in bank_plan(bank.course, text, bank=bank, **plan).entries]


def lines(*records):
    return "\n".join(json.dumps({"choices": ["a", "b"], "answer": [0], **r}) for r in records)


def test_file_without_ids_does_not_double_the_bank(bank, instructor, questions):
    imported_bank(bank.course, instructor, questions, bank=bank, file="renamed.gift")
    assert [item.version for item in bank.items.all()] == [1, 1, 1]
    assert places(bank) == ["Biology/Cells", "Biology/Cells", "Physics"]


def test_edit_without_an_id_becomes_a_version(bank, instructor, questions):
    edited = questions.replace("carries out", "does") + "\nWho wrote Emma? {=Austen}"
    assert outcomes(bank, edited, file="v2.gift") == ["edited", "same", "same", "new"]
    assert outcomes(bank, edited, edits_as_new=True) == ["new", "same", "same", "new"]
    imported_bank(bank.course, instructor, edited, bank=bank)
    assert [each.content["stem"] for each in bank.items.first().versions.all()] == [
        "Which organelle does photosynthesis?",
        "Which organelle carries out photosynthesis?",
    ]


def test_lookalike_from_another_file_replaces_nothing(bank):
    assert outcomes(bank, "What is the unit of forces? {=newton}", file="other.gift") == ["new"]


def test_new_variant_beside_its_original_is_new(bank, questions):
    assert outcomes(bank, questions + "\nWhat is the unit of forces? {=newton}")[2:] == [
        "same",
        "new",
    ]


def test_copies_within_a_file_are_kept_and_not_doubled(course, instructor):
    twice = "Two? {=yes}\n\nTwo? {=yes}"
    assert outcomes(imported_bank(course, instructor, twice), twice) == ["same", "same"]


def test_id_follows_a_rewritten_question(course, instructor):
    bank = imported_bank(course, instructor, lines({"id": "007", "stem": "Old"}), file="a.jsonl")
    file = lines({"id": "8", "stem": "Old!"}, {"id": "007", "stem": "Wholly different"})
    assert outcomes(bank, file, file="a.jsonl") == ["new", "edited"]


def test_two_files_that_both_count_from_one_do_not_overwrite_each_other(course, instructor):
    def numbered(*stems):
        return lines(*({"id": str(n), "stem": stem} for n, stem in enumerate(stems, 1)))

    bank = imported_bank(course, instructor, numbered("Who wrote Emma?", "Define irony", "Scan it"))
    second = ["What is an ion?", "Balance the equation", "Name a noble gas"]
    imported_bank(course, instructor, numbered(*second), bank=bank, file="b.jsonl")
    assert [item.version for item in bank.items.all()] == [1] * 6
    imported_bank(course, instructor, numbered(*second[:2], "New"), bank=bank, file="c.jsonl")
    assert [item.version for item in bank.items.all()] == [1] * 5 + [2]


def test_old_file_does_not_undo_an_edit(bank, instructor, questions):
    item = edit(bank.items.first(), instructor, stem="Mended")
    assert outcomes(bank, questions) == ["older", "same", "same"]
    imported_bank(bank.course, instructor, questions, bank=bank)
    assert latest(item).stem == "Mended"


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_own_export_comes_back_as_the_same_items(bank, instructor, format):
    made = export_bank(bank, ExportChoices(format), instructor)
    imported_bank(bank.course, instructor, made.content, bank=bank, file=made.name)
    assert [item.version for item in bank.items.all()] == [1, 1, 1]


@pytest.mark.parametrize(("keep", "place"), [(True, "Physics/Waves"), (False, "Physics")])
def test_files_categories_do_not_override_the_destination(bank, instructor, keep, place):
    choices = {"destination": bank.categories.get(name="Physics").pk, "file_categories": keep}
    file = "$CATEGORY: $course$/top/Waves\n\nIs light a wave? {T}"
    imported_bank(bank.course, instructor, file, bank=bank, file="b.gift", **choices)
    assert places(bank)[3] == place


def test_known_items_move_only_when_asked(bank, instructor, questions):
    refiled = questions.replace("Physics", "Forces")
    imported_bank(bank.course, instructor, refiled, bank=bank)
    assert places(bank)[2] == "Physics"
    imported_bank(bank.course, instructor, refiled, bank=bank, move_known=True)
    assert places(bank)[2] == "Forces"


def test_plan_is_carried_out_once_and_only_on_the_bank_that_it_saw(bank, instructor):
    first, second = (bank_plan(bank.course, "New? {T}", bank=bank) for _ in range(2))
    carry_out(first, instructor)
    with pytest.raises(InputError, match="imported already"):
        carry_out(first, instructor)
    with pytest.raises(InputError, match="has changed"):
        carry_out(second, instructor)
    assert bank.items.count() == 4


def test_preview_names_each_fault_and_imports_nothing(teaching, course):
    upload = bank_plan(course, "Good? {T}\n\nBad? {=yes").upload
    said = text_of(teaching.get(url("bank_preview", upload)))
    assert "New 1 Cannot be read 1" in said
    assert "line 3" in said
    assert not course.banks.exists()


def test_file_can_go_only_into_a_bank_of_its_course(teaching, bank, instructor):
    elsewhere = create_bank(create_course("Another", instructor), "Other", instructor)
    for target in (elsewhere, bank):
        file = SimpleUploadedFile("a.gift", b"New? {T}")
        teaching.post(url("import_bank", bank.course), {"file": file, "bank": target.pk})
    assert [upload.bank for upload in bank.course.bank_imports.all()] == [bank]


def test_every_shared_file_imports_once_and_every_item_opens(teaching, course, instructor, shared):
    folders = ("aiken", "gift", "moodle_xml", "qti*")
    for path in sorted(p for each in folders for p in (shared / "formats").glob(f"{each}/*")):
        plan = bank_plan(course, path.read_bytes(), file=path.name)
        if plan.entries:
            bank = carry_out(plan, instructor, f"{path.parent.name} {path.name}")
            assert set(outcomes(bank, path.read_bytes(), file=path.name)) == {"same"}, path
            assert teaching.get(url("item", bank.items.last())).status_code == 200
