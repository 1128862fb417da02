import json

import pytest

from itembank.formats import write_bank
from itembank.items import ItemType
from tests.itembank.formats.support import answers, faults, only, read, right

RECORD = {
    "id": "q1",
    "stem": "a < b <p>?",
    "choices": ["2", "1", "x"],
    "answer": [1],
    "path": ["A"],
}


def line(**changes):
    return json.dumps(RECORD | changes) + "\n"


def test_text_is_plain_unless_marked_as_html():
    assert only(line()).stem == "a &lt; b &lt;p&gt;?"
    assert only(line(stem="<b>x</b>", html=True)).stem == "<b>x</b>"


def test_a_record_goes_back_as_it_came_with_its_type_and_extra_keys():
    extra = {"p_correct": 0.39, "code": "007"}
    written = write_bank([only(line(**extra))], "jsonl").content
    assert json.loads(written) == RECORD | {"type": "choice"} | extra


@pytest.mark.parametrize("answer", [[1], 1, 1.0, "B", ["b"], "1"])
def test_the_answer_is_an_index_a_letter_or_a_text(answer):
    assert right(only(line(answer=answer))) == ["1"]


def test_where_several_are_right_ticking_everything_does_not_win():
    item = only(line(answer=[0, 2]))
    assert (item.multiple, answers(item)) == (True, [("2", 0.5), ("1", -0.5), ("x", 0.5)])


@pytest.mark.parametrize(
    ("answer", "kind", "expected"),
    [
        (False, ItemType.TRUE_FALSE, ["False"]),
        (0, ItemType.NUMERICAL, ["0"]),
        (["a<b", "007"], ItemType.SHORT_ANSWER, ["a<b", "007"]),
        (None, ItemType.ESSAY, []),
    ],
)
def test_without_choices_the_answer_gives_the_type(answer, kind, expected):
    item = only(line(choices=None, answer=answer))
    assert (item.type, right(item)) == (kind, expected)


def test_a_json_array_is_read_too():
    reading = read(json.dumps([RECORD, {"question": "Why?"}, 5], indent=1), "bank.json")
    assert [item.stem for item in reading.items] == ["a &lt; b &lt;p&gt;?", "Why?"]
    assert faults(reading) == [("line 20", "It is not an object with a “stem”.")]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ('{"stem": "cut', "It is not valid JSON"),
        (line(stem=" "), "It has no question text."),
        (line(answer=[3]), "Its answer “3” is not one of its 3 choices."),
        (line(answer=[-1]), "Its answer “-1” is not one of its 3 choices."),
        (line(choices="a"), "Its “choices” should be a list of texts."),
        (line(credits=[1]), "It has 3 choices, but 1 values in “credits”."),
        (line(points=float("nan")), "The points “NaN” is not a number."),
        (line(type="quiz"), "Its type “quiz” is none of choice, truefalse,"),
        (line(stem="\ud83d"), "It holds half of a character"),
        (line(images={"../a.png": ""}), "Its file's name “../a.png” leads outside its folder."),
        (line(stem="<div>" * 10_001, html=True), "It has more than 10,000 HTML tags."),
        (line(path=["a"] * 51), "Its category is more than 50 levels deep."),
        (line(choices=["a"] * 1001), "It has more than 1,000 choices."),
        ('{"x":' + "[" * 20 + "]" * 20 + "}", "It is nested more than 20 levels deep."),
        ('{"x":' + "[" * 100_000, "It is nested more than 20 levels deep."),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_line_is_reported_and_the_rest_are_read(broken, cause):
    reading = read(line() + "\n" + broken.strip() + "\n" + line(id="q2"))
    assert [item.id for item in reading.items] == ["q1", "q2"]
    assert [(place, text[: len(cause)]) for place, text in faults(reading)] == [("line 3", cause)]
