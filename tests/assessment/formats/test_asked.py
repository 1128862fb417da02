import math

import pytest

from assessment.formats import read_asked, read_rubric
from evenmark.errors import InputError
from tests.assessment.formats.support import file


def asked(text, **options):
    marks = read_asked(file(text), **options)
    assert all(math.isnan(mark.score) for mark in marks)
    return [(mark.examinee, mark.rater, mark.task, mark.criterion, mark.time) for mark in marks]


def test_rows_keep_their_order_and_their_text():
    text = "examinee,rater,task,criterion,time\n010,R2,B,c1,01\n007,R1,A,c2,1/2/2024"
    assert asked(text) == [("010", "R2", "B", "c1", "01"), ("007", "R1", "A", "c2", "1/2/2024")]


def test_examinee_and_rater_are_enough():
    assert asked("学籍番号,採点者\ne,r") == [("e", "r", "", "", "")]


def test_criteria_take_the_rubrics_spelling():
    rubric = read_rubric(file("criterion,max\nStyle,4"))
    assert asked("student,rater,item\ne,r,STYLE", rubric=rubric) == [("e", "r", "", "Style", "")]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("examinee,task\ne,A", "no column for the rater"), ("examinee,rater\ne,r\nf,", "row 3: name")],
)
def test_a_marking_needs_an_examinee_and_a_rater(text, cause):
    with pytest.raises(InputError, match=cause):
        asked(text)
