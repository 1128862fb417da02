from base64 import b64encode

import pytest

from itembank.formats.qti.originals import extras_of
from itembank.items import Choice, Fault, Image, ItemType
from tests.itembank.formats.qti.samples import blank, html, only, options, read, rule, v1, v1_item

RANGE = '<vargte respident="r">{}</vargte><varlte respident="r">{}</varlte>'


def item(**parts):
    return only(v1(v1_item(**parts)))


def credits(**parts):
    return [choice.credit for choice in item(**parts).choices]


def feedback(ident, text):
    return f'<itemfeedback ident="{ident}">{html(text)}</itemfeedback>'


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('<item ident="x"/>', "It has no <presentation>, which holds the question's text."),
        (v1_item(stem=""), "It has no question text."),
        (v1_item(rules=rule("z")), "Its right answer, “z”, is not one of its choices."),
        (v1_item(response=options("a", "a")), "Two of its choices have the same identifier."),
        (v1_item(rules=rule("a", "lots")), "The score “lots” is not a number."),
        (v1_item(points_possible="nan"), "The number of points “nan” is not a number."),
        (v1_item(response=blank("Decimal")), "The answer “a” is not a number."),
        (
            v1_item(response=blank("Decimal"), rules=rule(RANGE.format(2, 1))),
            "Its range runs backwards, from 2 to 1.",
        ),
    ],
)
def test_a_broken_question_is_reported_and_the_rest_are_read(broken, cause):
    reading = read(v1(v1_item("before"), broken, v1_item("after")))
    assert [each.id for each in reading.items] == ["before", "after"]
    assert reading.faults == (Fault("question 2 (line 3)", cause),)


def test_scores_become_shares_of_the_best():
    rules = rule("a", 4) + rule("b", 2) + rule("c", 1, "Subtract")
    assert credits(response=options("a", "b", "c", "d"), rules=rules) == [1, 0.5, -0.25, 0]


def test_ticking_everything_earns_nothing_where_only_the_right_set_scores():
    a, b, c, d = (f'<varequal respident="r">{each}</varequal>' for each in "abcd")
    rules = rule(f"<and>{a}{b}<not>{c}</not><not>{d}</not></and>")
    response = options(*"abcd", cardinality="Multiple")
    assert credits(response=response, rules=rules) == [0.5, 0.5, -0.5, -0.5]


@pytest.mark.parametrize(
    "rules",
    [rule("a", 0, "Add") + rule("b", 0), rule("a", None) + rule("b", None, shows="correct")],
)
def test_a_question_worth_nothing_keeps_its_right_answer(rules):
    assert credits(rules=rules) == [0, 1]


def test_false_before_true_is_put_in_order():
    read = item(response=options("False", "True"), rules=rule("False"))
    assert (read.type, read.choices) == (ItemType.TRUE_FALSE, (Choice("True"), Choice("False", 1)))


def test_a_declared_type_outranks_the_look_of_the_choices():
    parts = {"response": options("True", "False"), "rules": rule("True")}
    assert item(**parts, question_type="multiple_choice_question").type is ItemType.CHOICE


def test_a_range_becomes_its_middle_without_rounding():
    read = item(response=blank("Decimal"), rules=rule(RANGE.format("0.1", "0.2")))
    assert read.choices == (Choice("0.15", 1, tolerance=0.05),)


@pytest.mark.parametrize(
    "parts",
    [
        {"response": blank("Decimal"), "rules": rule('<vargte respident="r">3</vargte>')},
        {"response": blank(), "rules": rule('<varsubstring respident="r">a</varsubstring>')},
        {"response": options("a", "b", cardinality="Ordered")},
        {"response": options("a", "b") * 2},
        {"question_type": "categorization_question", "rules": rule("a", "x + y")},
    ],
)
def test_what_an_edit_would_spoil_is_kept_as_it_came(parts):
    read = item(**parts)
    assert (read.type, read.original.text) == (ItemType.OTHER, v1_item(**parts))


def test_plain_text_is_escaped_and_unescaped_markup_is_kept():
    stem = (
        "<material><mattext>\n x &lt; y\nso </mattext><matemtext>not</matemtext><matbreak/>"
        '<mattext texttype="text/html">a <b>bold</b> one</mattext></material>'
    )
    assert item(stem=stem).stem == "x &lt; y<br>so <em>not</em><br>a <b>bold</b> one"


def test_a_blank_within_a_sentence_is_shown():
    response = (
        f'<response_str ident="r"><render_fib>{html("Water is")}<response_label ident="x"/>'
        f"{html('at 0 °C.')}</render_fib></response_str>"
    )
    assert item(stem="", response=response).stem == "Water is _____ at 0 °C."


def test_an_embedded_image_becomes_a_file():
    stem = f'<material><matimage imagtype="image/png">{b64encode(b"PNG").decode()}</matimage>'
    read = item(stem=stem + "</material>")
    assert (read.stem, read.images) == (
        '<img src="images/embedded.png">',
        (Image("embedded.png", b"PNG"),),
    )


def test_feedback_goes_to_those_who_would_see_it():
    read = item(
        rules=rule("a", shows="F1") + rule("<other/>", None, shows="F2"),
        after=feedback("F1", "Yes") + feedback("F2", "No") + feedback("F3", "See page 4"),
    )
    assert [choice.feedback for choice in read.choices] == ["Yes", ""]
    assert (read.feedback, extras_of(read).wrong) == ("See page 4", "No")
