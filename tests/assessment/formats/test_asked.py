import math

import pytest

from assessment.formats import read_asked
from evenmark.errors import InputError
from tests.assessment.formats.support import file, read


def asked(text, **options):
    marks = read_asked(file(text), **options)
    assert all(math.isnan(mark.score) for mark in marks)
    return [(mark.examinee, mark.rater, mark.task, mark.criterion, mark.time) for mark in marks]


def test_rows_keep_their_order_and_their_text():
    text = "examinee,rater,task,criterion,time\n010,R2,B,c1,01\n007,R1,A,c2,1/2/2024"
    assert asked(text) == [("010", "R2", "B", "c1", "01"), ("007", "R1", "A", "c2", "1/2/2024")]


def test_examinee_and_rater_are_enough():
    assert asked("学籍番号,採点者\ne,r") == [("e", "r", "", "", "")]


def test_names_take_the_spelling_of_the_marks():
    ratings = read("student,rater,Style\nO'Neil,R1,4").ratings
    text = "student,rater,item\nO’Neil,Ｒ１,STYLE"
    assert asked(text, ratings=ratings) == [("O'Neil", "R1", "", "Style", "")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("Viva,", "the marks have no task “Viva”. The tasks are “Essay”, “Talk”."),
        (",Style", "name the task. The tasks are “Essay”, “Talk”."),
        ("Talk,Style", "the marks have no “Style” in the task “Talk”. They have “Pace”."),
    ],
)
def test_an_unknown_task_or_criterion_is_refused_with_its_row(row, cause):
    ratings = read("student,rater,task,item,score\ne,r,Essay,Style,1\ne,r,Talk,Pace,2").ratings
    with pytest.raises(InputError) as caught:
        asked(f"student,rater,task,item\ne,r,Essay,\ne,r,{row}", ratings=ratings)
    assert str(caught.value) == f"marks.csv, row 3: {cause}"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("examinee,task\ne,A", "no column for the rater"), ("examinee,rater\ne,r\nf,", "row 3: name")],
)
def test_a_marking_needs_an_examinee_and_a_rater(text, cause):
    with pytest.raises(InputError, match=cause):
        asked(text)
