"""Files that could be read in a way that looks right, and is not. The students are made up."""

from datetime import UTC, datetime

import pytest

from tests import factories
from tests.itembank.bank.support import edit
from tests.itembank.statistics.support import credits_of, faults_of, plan
from tests.itembank.statistics.test_reports import CANVAS, ENGLISH, attempt

EXPECTED = {"cell": [1, 0], "gas": [0, 1]}


def in_order(bank, table, **choices):
    return plan(bank, table, in_order=[each.pk for each in bank.items.all()], **choices)


@pytest.mark.parametrize(
    "table",
    [
        "student,Seat,Q1,Q2\na,0,1,0\nb,1,0,1",
        "student,Seat,Room,Age,Q1a,Q1b\na,0,1,1,1,0\nb,1,0,0,0,1",
        "student,Q2,Q1\na,0,1\nb,1,0",
        "student,第２問,第１問\na,0,1\nb,1,0",
        "student,Q21 /2,Q22 /2\na,2,0\nb,0,2",
        "student,item,score\na,Q2,0\na,Q1,1\nb,Q1,0\nb,Q2,1",
    ],
)
def test_numbered_questions_take_their_items_by_number_wherever_they_stand(bank, table):
    assert credits_of(in_order(bank, table)) == EXPECTED


def test_a_question_worth_nothing_does_not_shift_the_later_ones(bank):
    rows = attempt("ann", "1.00,-,0.00") + attempt("bo", "0.00,-,1.00")
    made = in_order(bank, f"{ENGLISH},Q. 1 /1.00,Q. 2 /0.00,Q. 3 /1.00\n{rows}")
    assert credits_of(made) == {"cell": [1, 0], "sun": [0, 1]}


def test_leaving_out_a_column_too_many_puts_the_rest_in_order(bank):
    table, items = "student,Seat,First,Second\na,0,1,0\nb,1,0,1", bank.items.all()[:2]
    made = plan(bank, table, in_order=[each.pk for each in items], left_out=frozenset([1]))
    assert credits_of(made) == EXPECTED


@pytest.mark.parametrize(
    ("points", "table"),
    [
        (1, "student,cell,gas\na,0.5,0\nb,0,0.5"),
        (4, "student,cell,gas\na,2,0\nb,0,2"),
        (4, "student,cell,gas\na,1,0\nb,0,3"),
        (1, "student,cell,gas\na,4,-1\nb,-1,4"),
    ],
)
def test_an_item_without_part_marks_is_right_at_whatever_the_quiz_gave_for_it(
    bank, cell, instructor, points, table
):
    edit(cell, instructor, points=points)
    assert credits_of(plan(bank, table)) == EXPECTED


def test_a_stray_code_does_not_halve_every_right_answer(bank, cell, instructor):
    edit(cell, instructor, points=2)
    made = plan(bank, "student,cell\na,1\nb,1\nc,1\nd,1\ne,0\nf,9")
    assert (credits_of(made), made.matches[0].unread) == ({"cell": [1, 1, 1, 1, 0]}, [(7, "9")])


def test_each_row_of_a_long_table_has_its_own_maximum(bank):
    table = "student,item,score,max\na,metals,2,2\nb,metals,2,4\nc,metals,4,4\na,metals,1,4"
    made = plan(bank, table)
    assert (credits_of(made), faults_of(made)) == ({"metals": [1, 0.5, 1]}, {})


def test_small_numbers_among_chosen_letters_are_answers(course, instructor):
    questions = "// [id:p]\nChance of two heads? {#0.25}\n\n// [id:c]\nA coin has? {=Sides ~Legs}"
    bank = factories.imported_bank(course, instructor, questions)
    assert credits_of(plan(bank, "student,p,c\na,0.25,A\nb,1,B\nc,0,A"))["p"] == [1, 0, 0]


@pytest.mark.parametrize(
    ("heading", "cell"), [("id", "{n}"), ("teacher", "ito@example.org"), ("id", "quiz-7")]
)
def test_a_column_about_the_row_or_the_quiz_is_not_the_student(bank, heading, cell):
    answers = ["a,cell,1", "a,gas,0", "b,cell,0", "b,gas,1"]
    rows = "".join(f"{cell.format(n=n)},{each}\n" for n, each in enumerate(answers))
    made = plan(bank, f"{heading},student,item,score\n{rows}")
    assert (credits_of(made), made.student_count) == (EXPECTED, 2)


@pytest.mark.parametrize(
    "table",
    [
        "class,id,cell,gas\nA,1,1,0\nB,1,0,1\nA,1,1,1",
        "id,name,cell,gas\n1,Ann,1,0\n1,Bo,0,1\n1,Bo,1,1",
        "組,氏名,cell,gas\n1,佐藤,1,0\n2,佐藤,0,1\n2,佐藤,1,1",
    ],
)
def test_two_students_with_one_number_or_name_are_not_two_attempts(bank, table):
    made = plan(bank, table)
    assert (credits_of(made), made.student_count, made.results.later_attempts) == (EXPECTED, 2, 1)


@pytest.mark.parametrize(("zone", "hour"), [(" UTC", 8), ("Z", 8), (" -0500", 13), ("+02:00", 6)])
def test_a_time_keeps_the_zone_that_the_file_gives(bank, settings, zone, hour):
    settings.TIME_ZONE = "Asia/Tokyo"
    made = plan(bank, CANVAS.replace(" UTC", zone))
    assert made.taken_at == datetime(2025, 3, 3, hour, tzinfo=UTC)


def test_a_question_of_canvas_that_has_lost_its_worth_is_not_dropped(bank):
    assert plan(bank, CANVAS.replace("metals?,1.0", "metals?,")).digest == plan(bank, CANVAS).digest


def test_a_placeholder_date_is_no_time(bank):
    assert plan(bank, "student,date,cell\na,0001-01-01 00:00,1").taken_at is None


def test_another_question_with_the_same_stem_is_not_the_item(course, instructor):
    bank = factories.imported_bank(course, instructor, "Which is true? {=Cats purr ~Cats bark}")
    asked = "Which is true?: Dogs purr; Dogs bark,%s,Dogs bark"
    rows = attempt("ann", asked % "Dogs purr") + attempt("bo", asked % "Dogs bark")
    made = plan(bank, f"{ENGLISH},Question 1,Response 1,Right answer 1\n{rows}")
    assert faults_of(made) == {"Question 1": "no_item"}


@pytest.mark.parametrize(
    ("kind", "right", "other", "credit"),
    [
        ("cloze", "part 1: up; part 2: down", "part 1: down; part 2: up", 0),
        ("ordering", "egg; chick; hen", "hen; egg; chick", 0),
        ("matching", "cat -> purr; dog -> bark", "dog -> bark; cat -> purr", 1),
    ],
)
def test_right_words_in_the_wrong_places_are_wrong(course, instructor, kind, right, other, credit):
    question = f'<quiz><question type="{kind}"><idnumber>x</idnumber>'
    question += (
        "<questiontext><text>Arrange {1:SA:=up} them.</text></questiontext></question></quiz>"
    )
    bank = factories.imported_bank(course, instructor, question, file="bank.xml")
    rows = attempt("ann", f"{right},{right}") + attempt("bo", f"{other},{right}")
    made = plan(bank, f"{ENGLISH},Response 1,Right answer 1\n{rows}", items={1: "x"})
    assert credits_of(made) == {"x": [1, credit]}
