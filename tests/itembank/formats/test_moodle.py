from dataclasses import replace

import pytest
from lxml import etree

from itembank.formats import write_bank
from itembank.items import Choice, Image, Item, ItemType, Original
from tests.itembank.formats.support import (
    PNG,
    again,
    answers,
    choice_item,
    faults,
    lost,
    only,
    read,
)

TWO = '<answer fraction="100"><text>a</text></answer><answer fraction="0"><text>b</text></answer>'
ONE = '<answer fraction="100"><text>5</text></answer>'
HINT = '<hint format="html"><text>Look again</text><clearwrong/></hint>'
UNITS = "<units><unit><multiplier>1</multiplier><unit_name>cm</unit_name></unit></units>"


def question(kind, rest="", stem="Which?", format="html"):
    text = f'<questiontext format="{format}"><text><![CDATA[{stem}]]></text></questiontext>'
    return f'<question type="{kind}"><name><text>Q</text></name>{text}{rest}</question>\n'


def quiz(*questions):
    return f"<quiz>\n{''.join(questions)}</quiz>"


def written(*items):
    return etree.fromstring(write_bank(items, "moodle").content)


@pytest.mark.parametrize(
    ("kind", "rest", "setting", "loss"),
    [
        (
            "multichoice",
            TWO,
            "<shuffleanswers>true</shuffleanswers>",
            "the shuffling of its choices",
        ),
        ("multichoice", TWO, "<penalty>0.1</penalty>", "its penalty for a wrong try"),
        ("multichoice", TWO, HINT, "its hints"),
        ("shortanswer", ONE, "<usecase>1</usecase>", "that upper and lower case differ"),
        ("numerical", ONE, UNITS, "its units"),
        (
            "essay",
            "",
            '<graderinfo format="html"><text>Two reasons</text></graderinfo>',
            "its notes for graders",
        ),
    ],
)
def test_a_setting_survives_an_edit(kind, rest, setting, loss):
    item = only(quiz(question(kind, rest + setting)))
    edited = replace(item, stem="Edited", choices=item.choices[::-1], points=3.0)
    kept = written(edited).findall(f"question/{etree.fromstring(setting).tag}")
    assert [etree.tostring(each, with_tail=False).decode() for each in kept] == [setting]
    assert again([edited], "moodle") == [edited]
    assert lost(replace(edited, points=1.0), "gift") == [(loss, False)]


def test_a_change_of_type_keeps_hints_and_lists_the_settings_that_no_longer_apply():
    item = only(quiz(question("numerical", ONE + UNITS + HINT)))
    edited = replace(item, type=ItemType.SHORT_ANSWER)
    assert [each.tag for each in written(edited).iter("units", "hint")] == ["hint"]
    assert lost(edited, "moodle") == [("the Moodle settings of the type that it had before", False)]


def test_each_broken_question_is_reported_and_the_rest_are_read():
    reading = read(
        quiz(
            question("multichoice", ONE),
            question("numerical", ONE.replace("5", "five")),
            question("essay"),
            question("shortanswer", ONE.replace("100", "150")),
            question("truefalse", TWO.replace("100", "0")),
            question("essay", '<generalfeedback><text/><file name="a">*</file></generalfeedback>'),
            '<question type="essay"/>',
        )
    )
    assert [item.type for item in reading.items] == [ItemType.ESSAY]
    assert faults(reading) == [
        ("question 1, line 2", "A choice question needs at least two choices."),
        ("question 2, line 3", "The answer “five” is not a number."),
        ("question 4, line 5", "An answer's credit is not between −100% and 100%."),
        (
            "question 5, line 6",
            "A true/false question needs one right and one wrong answer, not “a, b”.",
        ),
        ("question 6, line 7", "Its file “a” is damaged."),
        ("question 7, line 8", "It has no <questiontext>."),
    ]


@pytest.mark.parametrize(
    ("format", "text", "html"),
    [
        ("plain_text", "a <b> c\nd", "a &lt;b&gt; c<br>d"),
        ("moodle_auto_format", "a<b & <b>c</b> d\ne", "a&lt;b &amp; <b>c</b> d<br>e"),
        ("moodle_auto_format", "if a<b and c>d", "if a&lt;b and c&gt;d"),
        ("moodle_auto_format", "A List<String> <i>x</i>", "A List&lt;String&gt; <i>x</i>"),
        ("html", "<p>a\nb</p>", "<p>a\nb</p>"),
    ],
)
def test_each_text_format_becomes_html(format, text, html):
    assert only(quiz(question("essay", stem=text, format=format))).stem == html


def test_markdown_goes_back_as_markdown_until_it_is_edited():
    item = only(quiz(question("essay", stem="**a**\n\n- b < c", format="markdown")))
    field = written(item).find("question/questiontext")
    assert (field.get("format"), field[0].text) == ("markdown", "**a**\n\n- b < c")
    assert written(replace(item, stem="New")).find(".//questiontext").get("format") == "html"


def test_two_fields_may_each_have_their_own_file_of_one_name():
    options = "".join(
        f'<answer fraction="{credit}"><text>&lt;img src="@@PLUGINFILE@@/a%20b.png?time=1"></text>'
        f'<file name="a b.png" path="/" encoding="base64">{content}</file></answer>'
        for credit, content in [(100, "MQ=="), (0, "Mg==")]
    )
    item = only(quiz(question("multichoice", options)))
    assert item.images == (Image("a b-2.png", b"2"), Image("a b.png", b"1"))
    assert answers(item) == [
        ('<img src="images/a%20b.png?time=1">', 1.0),
        ('<img src="images/a%20b-2.png?time=1">', 0.0),
    ]


def test_a_file_is_written_inside_every_field_that_shows_it():
    html = '<img src="images/d/a.png">'
    item = choice_item(stem=html, feedback=html, images=(Image("d/a.png", PNG),))
    assert [
        (file.getparent().tag, file.getparent()[0].text, file.get("path"), file.get("name"))
        for file in written(item).iter("file")
    ] == [
        ("questiontext", '<img src="@@PLUGINFILE@@/d/a.png">', "/d/", "a.png"),
        ("generalfeedback", '<img src="@@PLUGINFILE@@/d/a.png">', "/d/", "a.png"),
    ]


def test_credits_are_only_those_that_moodle_accepts():
    item = choice_item(choices=(Choice("a", 2 / 3), Choice("b", 0.37), Choice("c", 0.01)))
    fractions = [answer.get("fraction") for answer in written(item).iter("answer")]
    assert fractions == ["66.66667", "40", "5"]
    assert lost(item, "moodle") == [
        ("an exact credit, rounded to the nearest that Moodle allows", False)
    ]


def test_unfiled_questions_go_first_so_that_they_join_no_category():
    items = [choice_item(id="filed", path=("a/b", "/c")), choice_item(id="unfiled")]
    assert written(*items).findtext("question/category/text") == "$course$/top/a//b/ //c"
    assert again(items, "moodle") == items[::-1]


def test_a_question_without_a_name_is_listed_in_moodle_by_its_opening_words():
    assert written(choice_item(stem="<p>Why <b>so</b>?</p>")).findtext(".//name/text") == "Why so?"


def test_a_cloze_question_is_searched_by_its_text_and_keeps_new_tags():
    item = only(quiz(question("cloze", stem="Go to {1:MC:=Kyoto#Yes~%50%Nara} now.")))
    assert (item.stem, answers(item)) == ("Go to _____ now.", [("Kyoto", 1.0), ("Nara", 0.5)])
    (back,) = again([replace(item, id="c1", tags=("trip",))], "moodle")
    assert (back.id, back.tags, back.choices) == ("c1", ("trip",), item.choices)
    assert lost(item, "gift") == [("a “cloze” question, which only its own format can hold", True)]


@pytest.mark.parametrize(
    ("item", "what", "whole"),
    [
        (choice_item(stem="a\x0bb"), "control characters, which became spaces", False),
        (choice_item(id="x" * 101), "an id of more than 100 characters", False),
        (choice_item(extra={"Year": "2020"}), "the column “Year”", False),
        (choice_item(choices=(Choice("a", 1), Choice("b"), Choice(""))), "a blank choice", False),
        (choice_item(choices=(Choice("a", 1),)), "a question with too few answers", True),
        (
            Item("", ItemType.OTHER, "x", original=Original("moodle", "stack", "</quiz>")),
            "a question whose Moodle XML is damaged",
            True,
        ),
    ],
)
def test_what_moodle_cannot_take_is_listed_and_the_file_stays_sound(item, what, whole):
    assert lost(item, "moodle") == [(what, whole)]
    assert len(written(item)) == (0 if whole else 1)


def test_bad_xml_costs_only_its_own_question():
    reading = read(
        quiz(
            question("essay", "\n<generalfeedback><text>a&nbsp;b</text></generalfeedback>"),
            question("essay", stem="</question><question type='essay'>"),
            f"<!-- {question('essay').strip()} -->\n",
            question("essay").replace("</question>", ""),
            question("plugin", "<part><question>inner</question></part>", stem="Last"),
        ).removesuffix("</quiz>")
    )
    assert [item.stem for item in reading.items] == ["</question><question type='essay'>", "Last"]
    places, causes = zip(*faults(reading), strict=True)
    assert places == ("question 1, line 2", "question 3, line 6", "the end")
    assert causes[0].startswith("It is not well-formed XML: Entity 'nbsp' not defined, line 3")
