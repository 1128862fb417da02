import re

import pytest

from itembank.items import Choice, Image, Item, ItemType
from itembank.models import Answer
from tests.api.support import Caller
from tests.drills import open_bank, student_in


def test_an_instructor_closes_and_opens_items(bank, instructor):
    caller, first = Caller(instructor), bank.items.first()
    physics = bank.categories.get(name="Physics").pk
    assert caller.ok("close_to_practice", bank, everything=True) == {"count": 3}
    opened = caller.ok("open_for_practice", bank, items=[first.pk])
    assert opened == {"count": 1, "drafts": 0, "unmarkable": 0}
    assert caller.rows("list_open_items", bank) == [
        {"item": first.pk, "offered": True, "held_back": False, "key_looks_wrong": False}
    ]
    caller.ok("open_for_practice", bank, category=physics)
    rows = [(each["name"], each["open"]) for each in caller.rows("list_class_progress", bank)]
    assert rows == [("", 2), ("Biology", 1), ("Biology › Cells", 1), ("Physics", 1)]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "exactly one"),
        ({"everything": False}, "exactly one"),
        ({"everything": True, "items": []}, "exactly one"),
        ({"items": [999_999]}, "not in this bank"),
        ({"category": 999_999}, "no longer exists"),
    ],
)
def test_an_unclear_request_changes_nothing(bank, instructor, body, cause):
    assert cause in Caller(instructor).refused("close_to_practice", bank, **body)
    assert bank.open_items.count() == 3


def test_a_student_practises(student, bank, course):
    caller = Caller(student)
    assert caller.rows("list_study_banks") == [
        {"id": bank.pk, "name": "Revision", "course": course.pk}
    ]
    physics = caller.rows("list_study_topics", bank)[-1]["topic"]
    turn = caller.ok("next_study_question", bank, topic=physics)
    assert (turn["question"]["stem"], turn["result"]) == ("What is the unit of force?", None)
    numbers = {each["html"]: each["number"] for each in turn["question"]["options"]}
    assert caller.refused("answer_study_question", turn, text="Newton") == "Choose an answer first."
    result = caller.ok("answer_study_question", turn, options=[numbers["Joule"]])["result"]
    assert result["verdict"] == "wrong"
    assert [each["html"] for each in result["options"] if each["right"]] == ["Newton"]
    assert caller("answer_study_question", turn, options=[numbers["Newton"]]).status_code == 409
    assert [each["credit"] for each in caller.rows("list_study_answers", bank)] == [0]
    assert caller.rows("list_study_topics", bank)[0]["to_revisit"] == Answer.objects.count() == 1
    assert Caller(student_in(course, "other"))("read_study_question", turn).status_code == 404


def test_a_questions_picture_is_fetched_with_the_same_token(student, course, instructor):
    stem, images = '<img src="images/a.svg">', (Image("a.svg", b"<svg/>"),)
    item = Item("", ItemType.SHORT_ANSWER, stem, choices=(Choice("A", 1),), images=images)
    caller = Caller(student)
    turn = caller.ok("next_study_question", open_bank(course, instructor, item))
    file = caller.client.get(re.search('src="(.*?)"', turn["question"]["stem"])[1])
    assert (file.getvalue(), file["Content-Type"]) == (b"<svg/>", "image/svg+xml")
    assert file["Content-Security-Policy"].startswith("sandbox")
