import pytest

from evenmark.tables import Source
from itembank.formats import read_bank
from itembank.items import Image
from itembank.models import Bank, BankImport
from tests.api.support import Caller, file
from tests.factories import imported_bank, run_bank_jobs
from tests.itembank.bank.conftest import QUESTIONS
from tests.itembank.bank.support import edit, places

MORE = "\n\nWhat is the unit of power? {=watt}\n\nWhat is the unit of work? {=joule}\n"


@pytest.fixture
def caller(course, instructor):
    return Caller(instructor)


@pytest.fixture
def bank(course, instructor):
    return imported_bank(course, instructor, QUESTIONS)


def test_file_is_planned_and_then_starts_a_bank(caller, course):
    plan = caller.ok("upload_bank_file", course, file=file("a.gift", QUESTIONS + "\nOpen {=a\n"))
    assert (plan["format"], plan["new"], len(plan["faults"])) == ("gift", 3, 1)
    assert not Bank.objects.exists()
    assert caller.refused("carry_out_import", plan, revision=0).startswith("name:")
    assert caller.ok("carry_out_import", plan, revision=0, name="Made")["item_count"] == 3
    assert caller.rows("list_bank_imports", course) == []


def test_import_waits_for_a_new_plan_once_the_bank_has_changed(caller, course, bank):
    sent = file("questions.gift", QUESTIONS + MORE)
    plan = caller.ok("upload_bank_file", course, file=sent, bank=bank.pk)
    assert (plan["new"], plan["same"]) == (2, 3)
    inbox = caller.ok("create_category", bank, name="Inbox")["id"]
    assert caller("carry_out_import", plan, revision=plan["revision"]).status_code == 409
    revision = caller.ok("read_import_plan", plan)["revision"]
    caller.ok("carry_out_import", plan, revision=revision, destination=inbox, file_categories=False)
    assert places(bank)[2:] == ["Physics", "Inbox", "Inbox"]


def test_file_that_is_refused_is_not_kept(caller, course, bank):
    assert "a.xlsx" in caller.refused("upload_bank_file", course, file=file("a.xlsx", b"PK\3\4x"))
    elsewhere = {"file": file("a.gift", MORE), "destination": bank.categories.first().pk}
    assert "no such category" in caller.refused("upload_bank_file", course, **elsewhere)
    assert not BankImport.objects.exists()


def test_export_names_its_losses_and_can_hold_only_what_changed(caller, bank):
    first, _, last = bank.items.all()
    edit(last, None, images=(Image("a.png", b"dots"),))
    whole = caller.ok("create_bank_export", bank, format="gift")
    assert [(each["item"], each["whole_item"]) for each in whole["losses"]] == [(last.pk, False)]
    caller.ok("change_item", first, version=1, stem="Reworded?")
    later = caller.ok("create_bank_export", bank, format="gift", since=whole["id"])
    items = read_bank(Source(later["name"], caller.ok("read_bank_export_file", later))).items
    assert [each.stem for each in items] == ["Reworded?"]
    assert [each["item_count"] for each in caller.rows("list_bank_exports", bank)] == [1, 3]


def test_categories_are_renamed_moved_merged_and_deleted(caller, bank):
    biology, cells, physics = caller.rows("list_categories", bank)
    assert (cells["path"], cells["item_count"]) == (["Biology", "Cells"], 2)
    assert "inside itself" in caller.refused("change_category", biology, parent=cells["id"])
    moved = caller.ok("change_category", physics, name="Biology", parent=cells["id"])
    assert moved["path"] == ["Biology", "Cells", "Biology"]
    assert caller.ok("merge_category", physics, into=biology["id"])["item_count"] == 1
    caller.ok("delete_category", cells)
    assert places(bank) == ["Biology"] * 3


def test_tree_is_proposed_by_a_job_then_accepted_and_undone(caller, course, instructor):
    bank = imported_bank(course, instructor, QUESTIONS + MORE)
    before, started = places(bank), caller("start_tree", bank, levels=1)
    (tree,) = caller.rows("list_trees", bank)
    assert (started.status_code, started.json()["job"]["id"]) == (202, tree["job"])
    assert caller("list_proposed_categories", tree).status_code == 409
    assert caller("accept_tree", tree).status_code == 409
    run_bank_jobs()
    assert sum(each["item_count"] for each in caller.rows("list_proposed_categories", tree)) == 5
    proposed = ["/".join(each["path"]) for each in caller.rows("list_proposed_places", tree)]
    assert places(bank) == before
    assert caller.ok("accept_tree", tree)["accepted"]
    assert places(bank) == proposed
    caller.ok("undo_tree", bank)
    assert places(bank) == before
    assert caller.ok("cancel_job", caller.ok("start_tree", bank)["job"])["state"] == "cancelled"
