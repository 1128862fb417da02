import pytest

from evenmark.services.courses import create_course
from itembank.items import Choice, Image, Item, ItemType
from itembank.services.items import save_item
from tests.api.support import Caller
from tests.factories import imported_bank, run_bank_jobs, user
from tests.itembank.bank.conftest import QUESTIONS
from tests.itembank.bank.support import latest, places
from tests.itembank.bank.test_estimates import bank_with_shares

CHOICES = [{"text": "Chloroplast", "credit": 1}, {"text": "Vacuole"}]
STEM = "Which organelle carries out photosynthesis?"


@pytest.fixture
def caller(course, instructor):
    return Caller(instructor)


@pytest.fixture
def bank(course, instructor):
    return imported_bank(course, instructor, QUESTIONS)


@pytest.fixture
def foreign(db):
    return imported_bank(create_course("Other", user("other")), None, QUESTIONS)


def ids(rows):
    return [row["id"] for row in rows]


def test_bank_is_started_renamed_counted_and_deleted(caller, course, bank):
    made = caller.ok("create_bank", course, name="New")
    assert "has a bank called" in caller.refused("change_bank", made, name=bank.name)
    assert caller.ok("change_bank", made, name="Algae")["name"] == "Algae"
    assert [row["item_count"] for row in caller.rows("list_banks", course=course.pk)] == [0, 3]
    caller.ok("delete_bank", made)
    assert ids(caller.rows("list_banks")) == [bank.pk]


def test_item_is_written_filed_and_approved_in_one_call(caller, bank):
    physics = bank.categories.get(name="Physics").pk
    sent = {"stem": "Why?", "choices": CHOICES, "tags": ["a", "a"]}
    made = caller.ok("create_item", bank, **sent, category=physics, state="approved")
    assert (made["state"], made["category"], made["answer"]) == ("approved", physics, "Chloroplast")
    choices = (Choice("Chloroplast", 1), Choice("Vacuole"))
    assert latest(bank.items.last()) == Item("", ItemType.CHOICE, "Why?", "", choices, tags=("a",))


@pytest.mark.parametrize(
    ("sent", "why"),
    [
        ({"choices": CHOICES[:1]}, "at least two"),
        ({"choices": [CHOICES[1]] * 2}, "credit of 100%"),
        ({"choices": [CHOICES[0], {"text": " "}]}, "needs some text"),
        ({"choices": CHOICES, "stem": " "}, "Write the question"),
        ({"choices": CHOICES, "type": "essay"}, "no choices"),
        ({"choices": CHOICES, "type": "numerical"}, "not a number"),
        ({"choices": CHOICES * 2, "type": "truefalse"}, "two choices"),
        ({"choices": CHOICES, "type": "shortanswer", "multiple": True}, "Only a multiple"),
    ],
)
def test_item_that_could_not_be_marked_is_refused(caller, bank, sent, why):
    assert why in caller.refused("create_item", bank, **{"stem": "Why?"} | sent)


def test_false_sent_before_true_keeps_its_meaning(caller, bank):
    choices = [{"text": "False", "credit": 1}, {"text": "True"}]
    caller.ok("create_item", bank, stem="The sun is a planet.", type="truefalse", choices=choices)
    made = caller.ok("create_bank_export", bank, format="gift")
    assert "The sun is a planet.{\n\tFALSE" in caller.ok("read_bank_export_file", made).decode()


def test_edit_keeps_what_was_not_sent_and_a_stale_one_changes_nothing(caller, bank, instructor):
    item = Item("", ItemType.ESSAY, " <p>Draw</p>\n", images=(Image("a b.png", b"dots"),), points=4)
    row = save_item(bank, None, item, 0, instructor)
    content = caller.ok("read_item", row)["content"]
    same = {name: content[name] for name in content.keys() - {"type", "files", "extra"}}
    assert caller.ok("change_item", row, version=1, **same)["version"] == 1
    assert caller.refused("change_item", row, stem="x").startswith("version:")
    assert caller.ok("change_item", row, version=1, stem="Sketch")["content"]["points"] == 4
    assert caller.ok("read_item_file", row, name=content["files"][0]) == b"dots"
    assert caller("change_item", row, version=1, stem="Late", state="retired").status_code == 409

    versions = caller.rows("list_item_versions", row)
    assert [each["content"]["stem"] for each in versions] == ["Sketch", item.stem]
    restored = caller.ok("restore_item_version", versions[1])
    assert (restored["version"], restored["state"], latest(row)) == (3, "draft", item)


def test_filters_narrow_the_list(caller, bank, foreign):
    first, second, third = ids(rows := caller.rows("list_items", bank))
    caller.ok("change_item", third, version=1, tags=["si"], category=None, state="retired")
    for query, expected in [
        ({"category": bank.categories.get(name="Biology").pk}, [first, second]),
        ({"category": foreign.categories.first().pk}, []),
        ({"unfiled": "true"}, [third]),
        ({"state": "draft", "search": "ＣＨＲＯＭＯ organelle"}, [second]),
        ({"type": "shortanswer", "tag": "si", "export_id": rows[2]["export_id"]}, [third]),
    ]:
        assert ids(caller.rows("list_items", bank, **query)) == expected, query


def test_listing_takes_no_more_queries_for_more_items(caller, bank, django_assert_max_num_queries):
    caller.rows("list_items", bank)
    with django_assert_max_num_queries(99) as one:
        caller.rows("list_items", bank, page_size=1)
    with django_assert_max_num_queries(len(one)):
        caller.rows("list_items", bank)


def test_ids_of_another_bank_change_nothing(caller, bank, foreign):
    own, before = ids(caller.rows("list_items", bank)), places(bank)
    strange, category = foreign.items.first().pk, foreign.categories.first().pk
    assert "not in this bank" in caller.refused(
        "change_items", bank, items=[*own, strange], category=None
    )
    assert "no such" in caller.refused("change_items", bank, items=own, category=category)
    assert "no such" in caller.refused(
        "create_item", bank, stem="?", type="essay", category=category
    )
    assert caller("help_to_write", bank, stem="?", item=strange).status_code == 404
    assert places(bank) == before == places(foreign)
    caller.ok("change_items", bank, items=own[1:], category=None, state="approved")
    assert places(bank) == ["Biology/Cells", "", ""]
    assert ids(caller.rows("list_items", bank, state="approved")) == own[1:]


def test_similar_items_search_and_duplicates_follow_the_index(caller, bank, foreign):
    first, second, third = ids(caller.rows("list_items", bank))
    copy = caller.ok("create_item", bank, stem=STEM, choices=CHOICES)["id"]
    assert caller("list_similar_items", copy).status_code == 409
    run_bank_jobs()
    similar = caller.rows("list_similar_items", copy, everywhere="true")
    assert [each["item"]["id"] for each in similar[:2]] == [first, second]
    assert {each["item"]["bank"] for each in similar} == {bank.pk}
    found = caller.rows("search_bank", bank, text="force", everywhere="true")
    assert [each["item"]["id"] for each in found] == [third]

    (pair,) = caller.rows("list_duplicates", bank)
    assert "not one of" in caller.refused("settle_duplicates", pair, retire=third)
    caller.ok("settle_duplicates", pair, retire=copy)
    assert ids(caller.rows("list_items", bank, state="retired")) == [copy]


def test_draft_gets_duplicates_and_wrong_choices(caller, bank):
    run_bank_jobs()
    first = bank.items.first().pk
    found = caller.ok("help_to_write", bank, stem=STEM, choices=CHOICES[:1])
    assert [each["item"]["id"] for each in found["duplicates"]] == [first]
    assert "Vacuole" in [each["text"] for each in found["choices"]]
    assert found["estimate"] is None
    assert caller.ok("help_to_write", bank, stem=STEM, item=first)["duplicates"] == []


def test_difficulty_is_imported_or_estimated(caller, course, instructor):
    bank = bank_with_shares(course, instructor)
    known, new = (
        caller.ok("read_item_difficulty", i) for i in (bank.items.first(), bank.items.last())
    )
    assert known == {"imported_share": 0.5, "estimate": None}
    assert (new["imported_share"], new["estimate"]["imported_items"]) == (None, 5)
    assert new["estimate"]["share"] == pytest.approx(0.7, abs=0.03)
    draft = caller.ok("help_to_write", bank, stem="Another?", choices=CHOICES)
    assert draft["estimate"] == new["estimate"]
