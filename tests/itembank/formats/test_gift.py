from dataclasses import replace

import pytest

from itembank.formats import write_bank
from itembank.items import Choice, Image, Item, ItemType
from tests.itembank.formats.support import again, answers, choice_item, faults, lost, only, read


def text_of(*items):
    return write_bank(items, "gift").content.decode()


@pytest.mark.parametrize(
    ("gift", "stem", "expected"),
    [
        ("Is a < b? {=yes ~no}", "Is a &lt; b?", [("yes", 1), ("no", 0)]),
        ("It {~is =was} so.", "It _____ so.", [("is", 0), ("was", 1)]),
        (r"1 \= \{1\}\: C\:\\new {=a\#b ~c\~d}", r"1 = {1}: C:\new", [("a#b", 1), ("c~d", 0)]),
        ("Pick {~%33.33333%a ~%-100%b}", "Pick", [("a", 1 / 3), ("b", -1)]),
        ("Name {=a<b =%50%c}", "Name", [("a<b", 1), ("c", 0.5)]),
        ("\u3000Indented {F}", "\u3000Indented", [("True", 0), ("False", 1)]),
        ("Two\nlines {#=5 ~#No}", "Two<br>lines", [("5", 1), ("*", 0)]),
    ],
)
def test_text_and_answers_are_read(gift, stem, expected):
    item = only(gift)
    assert (item.stem, answers(item)) == (stem, expected)


def test_a_range_becomes_its_middle_and_a_tolerance():
    assert only("How much? {#0.1..0.2}").choices == (Choice("0.15", 1.0, "", 0.05),)


def test_the_first_true_false_feedback_is_for_the_wrong_answer():
    item = only("So? {FALSE#wrong#right####general}")
    assert [choice.feedback for choice in item.choices] == ["wrong", "right"]
    assert item.feedback == "general"


def test_ids_and_tags_come_from_comments_and_a_category_needs_no_blank_line():
    item = only("$CATEGORY: top/A\n// [id:q\\]1] [tag:x] [tag:y z]\n::Name:: Why? {}")
    assert (item.id, item.tags, item.name, item.path) == ("q]1", ("x", "y z"), "Name", ("A",))


def test_each_broken_question_is_reported_and_the_rest_are_read():
    reading = read("A {=a ~b\n\nB {T}\n\n// note\nC {T}\nD {F}\n\nE {#x}\n\nF {=a -> b}\n\nG {~a}")
    assert [item.stem for item in reading.items] == ["B"]
    assert [(place, cause.split(".")[0]) for place, cause in faults(reading)] == [
        ("line 1", "Its braces do not pair up"),
        ("line 6", "It has two sets of answers"),
        ("line 9", "The answer “x” is not a number"),
        ("line 11", "A matching question needs two or more pairs such as “=cat -> kitten”"),
        ("line 13", "A choice question needs at least two choices"),
    ]


def test_an_item_is_written_as_moodle_reads_it():
    item = choice_item(
        name="a:b",
        stem="x = {1}",
        choices=(Choice("%5% off", 1.0, "Good"), Choice("[b]")),
        feedback="Why",
        path=("A",),
        tags=("t",),
    )
    assert text_of(item) == (
        "$CATEGORY: $course$/top/A\n\n// [id:q1] [tag:t]\n::a\\:b::[html]x \\= \\{1\\}{\n"
        "\t=[html]%5% off#Good\n\t~[html][b]\n\t####Why\n}\n\n"
    )


def test_a_matching_question_goes_back_unchanged_and_also_becomes_moodle_xml():
    gift = "::M:: Match {\n=cat -> kitten\n=<b>dog</b> -> pup → <pup>\n= -> calf\n}"
    item = replace(only(gift), path=("New",))
    assert text_of(item) == f"$CATEGORY: $course$/top/New\n\n{gift}\n\n"
    (in_xml,) = again([item], "moodle")
    assert (in_xml.original.type, in_xml.choices) == ("matching", item.choices)
    assert again([in_xml], "gift")[0].choices == item.choices


def test_markdown_stays_markdown_in_the_fields_that_were_not_edited():
    item = only("[markdown]**Why**? {=*a* ~b}")
    edited = replace(item, choices=(item.choices[0], Choice("<i>c</i>")))
    assert text_of(edited) == "[markdown]**Why**?{\n\t=*a*\n\t~[html]<i>c</i>\n}\n\n"


def test_an_arrow_never_turns_a_short_answer_into_matching():
    lone = Item("", ItemType.SHORT_ANSWER, "Code?", choices=(Choice("p->x", 1.0),))
    assert again([lone], "gift") == [lone]
    in_feedback = replace(lone, choices=(Choice("x", 1.0, "a -> b"),))
    assert again([in_feedback], "gift")[0].choices == (Choice("x", 1.0, "a -&gt; b"),)
    assert lost(replace(lone, choices=lone.choices * 2), "gift") == [
        ("a short-answer question with “->” in one of several answers", True)
    ]


def test_points_and_sound_files_are_listed_as_lost():
    item = choice_item(stem='<a href="images/a.mp3">Hear</a>', images=(Image("a.mp3", b"1"),))
    assert lost(replace(item, points=2.0), "gift") == [
        ("its points", False),
        ("a file that is not an image in the text", False),
    ]
