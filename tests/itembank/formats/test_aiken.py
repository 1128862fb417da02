import pytest

from tests.itembank.formats.support import answers, faults, only, read, right


@pytest.mark.parametrize(
    ("text", "stem"),
    [
        ("Is a < b?\nA. no\nB. yes\nANSWER: B", "Is a &lt; b?"),
        ("Two\r\nlines\r\n\r\na) no\r\n\r\nb) yes\r\nAnswer : b) yes\r\n", "Two<br>lines"),
        ("Both?\na) p\nb) q\nA) no\nB) yes\nANSWER: B", "Both?<br>a) p<br>b) q"),
        ("E. coli?\nA) no\nB) yes\nANSWER:B", "E. coli?"),
        ("A. Smith?\nA) no\nB) yes\nANSWER: B.", "A. Smith?"),
        ("どれか。\nア．no\nイ．yes\n正解：イ", "どれか。"),
    ],
)
def test_a_question_is_read_as_people_type_it(text, stem):
    item = only(text)
    assert (item.stem, answers(item)) == (stem, [("no", 0), ("yes", 1)])


def test_a_choice_may_wrap_and_several_may_be_right():
    item = only("Which?\nA) one\nmore\nB) two\nC) three\nANSWER: A, C")
    assert (right(item), item.multiple) == (["one<br>more", "three"], True)


def test_a_missing_answer_line_does_not_swallow_the_next_question():
    reading = read("One?\nA) a\nB) b\nTwo?\nA) c\nB) d\nANSWER: A\nThree?\nA) e\nB) f\nANSWER: C")
    assert [(item.stem, right(item)) for item in reading.items] == [("Two?", ["c"])]
    assert faults(reading) == [
        ("line 1", "“One?” has no line such as “ANSWER: B” after it."),
        ("line 8", "Its answer “C” is not the letter of one of its choices."),
    ]
