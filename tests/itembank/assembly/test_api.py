import pytest

from evenmark.tasks import run_job
from itembank.services.holding import held_items
from tests.api.support import Caller
from tests.itembank.assembly.support import category
from tests.itembank.bank.support import edit


@pytest.fixture
def caller(instructor):
    return Caller(instructor)


def test_a_test_is_assembled_changed_exported_and_ended(caller, bank):
    quotas = [{"category": category(bank, "Physics"), "count": 2}]
    started = caller.ok(
        "create_assembly", bank, name="Final", forms=2, length=3, quotas=quotas, seed=7
    )
    [test] = caller.rows("list_assemblies", bank)
    assert (test["met"], caller.rows("list_assembled_forms", test)) == (None, [])
    run_job(started["job"]["id"])
    usual = {"share": True, "allow_related": False}
    assert caller.ok("read_assembly", test)["met"] == usual | {
        "forms": 2,
        "length": 3,
        "quotas": quotas,
        "seed": 7,
    }

    place = caller.client.get(started["result"]).json()["results"][1]["places"][0]
    offer = caller.rows("list_replacements", place)[0]["id"]
    caller.ok("swap_item", place, item=offer)
    run_job(caller.ok("reassemble", test, forms=2, length=5)["job"]["id"])
    places = caller.rows("list_assembled_forms", test)[1]["places"]
    assert (len(places), [each["item"] for each in places if each["pinned"]]) == (5, [offer])

    made = caller.ok("create_forms_export", test, format="gift", form=2)
    assert caller.ok("read_bank_export_file", made).count(b"{") == 5
    assert caller.ok("hold_items", test, holds_items=False)["holds_items"] is False
    assert not held_items(bank).exists()
    caller.ok("delete_assembly", test)
    assert caller.rows("list_assemblies", bank) == []


def test_pin_and_edit_show_in_the_place(caller, midterm, instructor):
    def first():
        place = caller.rows("list_assembled_forms", midterm)[0]["places"][0]
        return place["pinned"], place["trouble"]

    place = midterm.places.first()
    edit(place.item, instructor, stem="Something else")
    assert first() == (False, "edited")
    caller.ok("pin_item", place, pinned=True)
    caller.ok("keep_edited_item", place)
    assert first() == (True, "")


def test_refusal_says_what_to_relax(caller, bank):
    why = caller.refused("create_assembly", bank, name="Final", forms=5, length=6, share=False)
    assert why.endswith("5 forms of 6 need 30. Ask for a length of 4. Or let forms share items.")


def test_job_can_be_cancelled(caller, bank):
    job = caller.ok("create_assembly", bank, name="Final", forms=1, length=2)["job"]
    assert caller.ok("cancel_job", job)["state"] == "cancelled"
