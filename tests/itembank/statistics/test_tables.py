"""Plain tables of students by items."""

import pytest

from evenmark.errors import InputError
from evenmark.tables import Table, xlsx_bytes
from itembank.formats.results.cells import Cells
from tests import factories
from tests.itembank.bank.support import edit
from tests.itembank.statistics.support import credits_of, faults_of, plan

EXPECTED = {"cell": [1, 0, 1], "gas": [0, 1]}


@pytest.mark.parametrize(
    "table",
    [
        "student,cell,gas\na,1,0\nb,0,\nc,1,1",
        "Name;Organelle;GAS;Total\na;1,0;0,0;1\nb;0,0;-;0\nc;1,0;1,0;2\nAverage;0,67;0,5;1",
        "学籍番号,cell,gas\na,○,×\nb,×,欠\nc,〇,◯",
        "student,cell,gas\na,correct,Wrong\nb,incorrect,NA\nc,RIGHT,right",
        "student,cell /4,gas (2 points)\na,4,0\nb,0,\nc,4,2",
        "student,cell,gas\na,5,0\nb,0,\nc,5,3",
        "student,cell,gas\na,100%,0%\nb,0%,\nc,100%,100%",
        "student,cell,gas\nKey,B,A\na,B,c\nb,(a),\nc,ｂ,A",
        "student,cell,gas\na,イ,ウ\nb,ア,\nc,イ,ア",
        "student,cell,gas\na,2,3\nb,1,\nc,2,1",
        "id,Which organelle carries out photosynthesis?,gas\n"
        "1,chloroplast,Argon\n2,Nucleus,\n3,Chloroplast,Oxygen",
        "Quiz 1\n\ncell,gas\n1,0\n0,\n1,1",
        "student,item,score\na,cell,1\na,gas,0\nb,cell,0\nc,cell,1\nc,gas,1\na,gas,1",
        "student,attempt,item,answer\na,2,cell,A\na,1,cell,B\na,1,gas,B\nb,1,cell,C\n"
        "c,1,cell,B\nc,1,gas,A",
    ],
)
def test_a_table_gives_the_same_credits_however_it_is_written(bank, table):
    made = plan(bank, table)
    assert (credits_of(made), faults_of(made), made.student_count) == (EXPECTED, {}, 3)


def test_a_workbook_and_shift_jis_hold_the_same_answers_as_utf_8(bank):
    header, rows = ["氏名", "cell", "gas"], [["山田", 1, 0], ["佐藤", 0, None], ["鈴木", 1, 1]]
    text = "氏名,cell,gas\n山田,1,0\n佐藤,0,\n鈴木,1,1"
    files = [text, text.encode("cp932"), xlsx_bytes([Table("Quiz", header, rows)])]
    assert len({plan(bank, each).digest for each in files}) == 1


def test_a_blank_is_wrong_only_on_request(bank):
    made = plan(bank, "student,cell,gas\na,1,0\nb,0,\nabsent,,", blank_is_wrong=True)
    assert credits_of(made) == {"cell": [1, 0], "gas": [0, 0]}


def test_points_are_a_share_of_what_the_item_is_worth(bank, cell, instructor):
    edit(cell, instructor, points=4)
    assert credits_of(plan(bank, "student,cell\na,4\nb,1\nc,0")) == {"cell": [1, 0.25, 0]}
    assert credits_of(plan(bank, "student,cell\na,1\nb,0")) == {"cell": [1, 0]}


def test_each_type_of_item_is_marked_by_its_key(bank):
    table = 'student,sun,unit,metals\na,False,Newton,AB\nb,true,joule,"A, C"\nc,F,newton,B'
    expected = {"sun": [1, 0, 1], "unit": [1, 0, 1], "metals": [1, 0, 0.5]}
    assert credits_of(plan(bank, table + "\n", cells=Cells.ANSWERS)) == expected


def test_marks_on_a_true_or_false_item_follow_the_other_columns_or_are_asked_about(bank):
    alone = "student,sun\na,○\nb,×"
    assert faults_of(plan(bank, alone)) == {"sun": "in_doubt"}
    assert credits_of(plan(bank, alone, cells=Cells.SCORES)) == {"sun": [1, 0]}
    assert credits_of(plan(bank, alone, cells=Cells.ANSWERS)) == {"sun": [0, 1]}
    assert credits_of(plan(bank, "student,sun,gas\na,○,○\nb,×,×"))["sun"] == [1, 0]
    assert credits_of(plan(bank, "student,sun,gas\na,○,ア\nb,×,イ"))["sun"] == [0, 1]


def test_numbers_that_are_both_options_and_their_places_follow_the_other_columns(bank):
    assert faults_of(plan(bank, "student,sum\na,2\nb,3")) == {"sum": "in_doubt"}
    assert credits_of(plan(bank, "student,sum,gas\na,2,2\nb,3,3"))["sum"] == [0, 1]
    assert credits_of(plan(bank, "student,sum,gas\na,2,Argon\nb,3,Oxygen"))["sum"] == [1, 0]


def test_points_on_an_unknown_scale_are_never_taken_for_options(bank):
    made = plan(bank, "student,sun,metals,cell,gas\na,0,0,2,3\nb,1,1,2,2")
    assert (credits_of(made)["cell"], faults_of(made)) == ([1, 1], {"gas": "unreadable"})


def test_students_are_not_mistaken_for_rows_of_keys_or_points(bank):
    made = plan(bank, "id,name,cell\n,Points,4\n1,Max,2\n2,Key,4\n3,Mean,0\n,Mean,2")
    assert credits_of(made) == {"cell": [0.5, 1, 0]}


def test_a_slip_among_points_does_not_turn_them_into_typed_answers(bank):
    rows = "".join(f"s{n},{n % 2},{'#REF!' if n == 5 else n % 2}\n" for n in range(6))
    made = plan(bank, f"student,cell,unit\n{rows}")
    assert (credits_of(made)["unit"], made.matches[1].unread) == ([0, 1, 0, 1, 0], [(7, "#REF!")])


def test_a_stray_cell_is_named_and_a_column_of_them_is_left_out(bank):
    rows = "".join(f"s{n},{'E' if n == 3 else 'B'},red\n" for n in range(6))
    made = plan(bank, f"student,cell,gas\n{rows}")
    assert (made.matches[0].unread, faults_of(made)) == ([(5, "E")], {"gas": "unreadable"})
    assert credits_of(made) == {"cell": [1] * 5}


def test_an_unmatched_column_can_be_corrected_or_taken_in_order(bank):
    table = "student,Q1,Q2\na,1,0\nb,0,\nc,1,1"
    assert faults_of(plan(bank, table)) == {"Q1": "no_item", "Q2": "no_item"}
    assert credits_of(plan(bank, table, items={1: "cell", 2: "plants give off"})) == EXPECTED
    assert (
        credits_of(plan(bank, table, in_order=[each.pk for each in bank.items.all()])) == EXPECTED
    )
    assert faults_of(plan(bank, table, items={1: "Which", 2: "gas"})) == {"Q1": "several_items"}
    assert faults_of(plan(bank, table, items={1: "gas", 2: "gas"})) == {"Q2": "repeated"}


def test_an_item_of_another_bank_is_never_matched(bank, course, instructor):
    other = factories.imported_bank(course, instructor, "// [id:x]\nElse? {=a ~b}", name="Other")
    made = plan(bank, "student,x\na,1", in_order=[other.items.get().pk])
    assert faults_of(made) == {"x": "no_item"}


@pytest.mark.parametrize("table", ["", "student,cell", "item,score\ncell,1"])
def test_a_file_without_answers_is_refused_by_name(bank, table):
    with pytest.raises(InputError, match=r"quiz\.csv"):
        plan(bank, table)
