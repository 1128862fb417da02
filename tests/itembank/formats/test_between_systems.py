"""What Moodle and Canvas say in different ways."""

from dataclasses import replace

import pytest
from lxml import etree

from itembank.formats import write_bank
from itembank.formats.qti.answers import Extras
from itembank.formats.qti.canvas_item import CanvasItem
from itembank.items import Choice, ItemType
from tests.itembank.formats.support import again, choice_item, lost, only

PRODUCT = choice_item(type=ItemType.SHORT_ANSWER, choices=(Choice("2*x", 1.0),))
WILDCARD_LOSS = [("that * in its answers stands for any text", False)]


def from_canvas(item):
    xml = CanvasItem(item, Extras("Well done", "Try again"), lambda link: link, []).xml("q1")
    return only(f"<questestinterop>{xml}</questestinterop>", "quiz.xml")


def in_moodle(item):
    return etree.fromstring(write_bank([item], "moodle").content).find("question")


def test_asterisk_does_not_become_a_wildcard():
    assert in_moodle(PRODUCT).findtext("answer/text") == "2\\*x"
    assert b"=2\\\\*x" in write_bank([PRODUCT], "gift").content
    for format in ("moodle", "gift", "qti"):
        assert (again([PRODUCT], format), lost(PRODUCT, format)) == ([PRODUCT], [])


@pytest.mark.parametrize("format", ["gift", "moodle"])
def test_wildcard_stays_one_or_is_listed(format):
    (item,) = again([only("Name it {=mito* =2\\*x}")], format)
    question = in_moodle(item)
    assert question.xpath("answer/text/text()") == ["mito*", "2\\*x"]
    assert question.find("wildcards") is None
    assert lost(item, "moodle") == lost(item, "gift") == []
    assert lost(item, "qti") == lost(item, "xlsx") == WILDCARD_LOSS


def test_feedback_for_any_right_or_wrong_choice_is_carried_or_named():
    item = from_canvas(choice_item())
    said = [in_moodle(item).findtext(f"{name}feedback/text") for name in ("correct", "incorrect")]
    assert (said, lost(item, "moodle")) == (["Well done", "Try again"], [])
    assert [what for what, _ in lost(item, "gift")] == [
        "its feedback for any right answer",
        "its feedback for any wrong answer",
    ]


def test_feedback_for_any_right_or_wrong_typed_answer_goes_on_the_answers():
    question = in_moodle(from_canvas(replace(PRODUCT, choices=(Choice("x", 1.0),))))
    assert [
        (each.findtext("text"), each.get("fraction"), each.findtext("feedback/text"))
        for each in question.iter("answer")
    ] == [("x", "100", "Well done"), ("*", "0", "Try again")]
