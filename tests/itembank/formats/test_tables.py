import io
import zipfile

import openpyxl
import pytest

from evenmark.errors import InputError
from itembank.formats import write_bank
from itembank.items import Choice, Image, ItemType
from tests.itembank.formats.support import (
    again,
    answers,
    choice_item,
    faults,
    lost,
    only,
    read,
    right,
    workbook,
)


@pytest.mark.parametrize(
    "table",
    [
        "Question,A,B,C,Answer\nQ?,x,y,z,B",
        "Question Text;Option 1;Option 2;Option 3;Correct Answer\nQ?;x;y;z;2",
        "question\tchoice_a\tchoice_b\tchoice_c\tcorrect\nQ?\tx\ty\tz\tY",
        "Unit 1 quiz\n\nStem (required),Answer A,Answer B,Answer C,Key\nQ?,x,y,z,(b)",
        "問題文,選択肢１,選択肢２,選択肢３,正解\nQ?,x,y,z,②",
        "問題,ア,イ,ウ,エ,正答\nQ?,x,y,z,,イ",
        "設問,選択肢,,,答え\nQ?,x,y,z,２番",
        "Question,Option,Option,Option,Answer\nQ?,x,y,z,Option B",
        "Question,Choices,Answer\nQ?,x|y|z,B) y",
        'Question,Options,Answer\nQ?,"A. x\nB. y\nC. z",B',
        "Question,Answer,Choices,\nQ?\0,B,x;y;z,",
        "Question - max 120 characters,Answer 1,Answer 2,Answer 3,Correct answer(s)\nQ?,x,y,z,2",
        "Question,B,A,C,Answer\nQ?,y,x,z,B",
        "Question,choice0,choice1,choice2,Answer\nQ?,x,y,z,1",
        "Question,A,B,C,D,Answer\nQ?,x,,y,z,C",
    ],
)
def test_usual_headings_and_answers_give_the_same_item(table):
    item = only(table)
    assert (item.stem, answers(item), item.extra) == ("Q?", [("x", 0), ("y", 1), ("z", 0)], {})


@pytest.mark.parametrize("answer", ["AC", '"A, C"', "1;3", "①③", "アとウ", "x|z", "a and c"])
def test_several_answers_make_a_multiple_response(answer):
    item = only(f"Question,A,B,C,Answer\nQ?,x,y,z,{answer}")
    assert (right(item), item.multiple) == (["x", "z"], True)


@pytest.mark.parametrize(("habit", "meant"), [("1", "4"), ("x", "2"), ("A", "2")])
def test_a_number_that_could_be_a_choice_or_its_position_follows_the_other_rows(habit, meant):
    reading = read(f"Question,A,B,C,Answer\n1+1?,8,4,2,2\nQ?,x,y,z,{habit}")
    assert [right(item) for item in reading.items] == [[meant], ["x"]]


def test_a_number_that_nothing_settles_is_reported_and_not_guessed():
    assert faults(read("Question,A,B,C,Answer\n1+1?,8,4,2,2")) == [
        (
            "row 2",
            "Its answer “2” could be a choice's number or another choice's text. "
            "Give the choice's letter.",
        )
    ]


def test_answers_that_count_from_zero_are_read_so_with_a_note():
    reading = read("Question,A,B,C,Answer\nP?,x,y,z,0\nQ?,x,y,z,2")
    assert [right(item) for item in reading.items] == [["x"], ["z"]]
    assert reading.notes == ("Answers were counted from 0, so that 1 is the second choice.",)


def test_typed_answers_do_not_sway_how_choices_are_named():
    numbers = read("Question,A,B,C,Answer\n1-1?,,,,0\nQ?,x,y,z,2")
    assert [right(item) for item in numbers.items] == [["0"], ["y"]]
    letters = read("Question,A,B,Answer\nP?,,,word\nQ?,,,word\nR?,b,a,A")
    assert right(letters.items[2]) == ["b"]


def test_a_right_answer_may_stand_beside_its_distractors():
    item = only("Question,Correct answer,Distractor 1,Distractor 2\nQ?,x,y,z")
    assert answers(item) == [("x", 1), ("y", 0), ("z", 0)]


def test_each_row_has_its_own_type():
    reading = read(
        "問題,正解,形式\n一,○,\n二,3.14 ± 0.01,\n三,CPU|ＣＰＵ,\n四,007,\n"
        "五,×,正誤問題\n六,例,論述\n七,１２,数値"
    )
    assert [(item.type.value, right(item)) for item in reading.items] == [
        ("truefalse", ["True"]),
        ("numerical", ["3.14"]),
        ("shortanswer", ["CPU", "ＣＰＵ"]),
        ("shortanswer", ["007"]),
        ("truefalse", ["False"]),
        ("essay", []),
        ("numerical", ["12"]),
    ]
    assert reading.items[1].choices[0].tolerance == 0.01
    assert reading.items[5].extra == {"Model answer": "例"}


def test_an_unknown_type_is_kept_and_goes_back_to_a_workbook():
    items = read("Type,Question,A,B,Answer\nOrdering,Sort,x,y,B then A\nMC,Q?,x,y,A").items
    assert [item.type for item in items] == [ItemType.OTHER, ItemType.CHOICE]
    assert again(items, "xlsx") == list(items)
    assert write_bank(items, "xlsx").losses == ()


def test_other_columns_are_kept_and_a_running_number_is_not_an_id():
    item = only(
        "No.,大分類,中分類,問題,問題文,正解,配点,解説,タグ,Type,,難易度\n"
        '1,情報,TCP/IP,問1,"a < b\n  なら？",真,2点,説明,基礎、頻出,recall,memo,高'
    )
    assert (item.id, item.path, item.points) == ("", ("情報", "TCP/IP"), 2)
    assert (item.stem, item.feedback, item.tags) == (
        "a &lt; b<br>  なら？",
        "説明",
        ("基礎", "頻出"),
    )
    assert item.extra == {
        "No.": "1",
        "問題": "問1",
        "Type": "recall",
        "Column K": "memo",
        "難易度": "高",
    }


@pytest.mark.parametrize(
    ("categories", "paths"),
    [
        (["A > TCP/IP", "B"], [("A", "TCP/IP"), ("B",)]),
        (["A/B", "A/C", ""], [("A", "B"), ("A", "C"), ()]),
        (["TCP/IP", "Disks", "Law"], [("TCP/IP",), ("Disks",), ("Law",)]),
    ],
)
def test_one_category_column_may_hold_a_path(categories, paths):
    reading = read("Question,Category\n" + "".join(f"Q?,{each}\n" for each in categories))
    assert [item.path for item in reading.items] == paths


def test_sheets_are_chapters_and_faults_name_their_rows():
    headings = ["Question", "A", "B", "Answer"]
    cells = [["Title"], [], headings, ["P?", 1.5, True, "A"], headings, ["Q?", "x", "y", "E"]]
    light = [headings, ["R?", "x", "y"], ["Part 2"], [None, "x", "y", "A"], ["S?", "x", "y", 2]]
    reading = read(workbook({"Read me": [["Hello"]], "Cells": cells, "Light": light}), "b.xlsx")
    assert [(item.path, right(item)) for item in reading.items] == [
        (("Cells",), ["1.5"]),
        (("Light",), ["y"]),
    ]
    assert faults(reading) == [
        ("sheet “Cells”, row 6", "Its answer “E” is not one of its choices."),
        ("sheet “Light”, row 2", "It has choices but no answer."),
        ("sheet “Light”, row 3", "“Part 2” has no answer. If it is an essay, add a Type."),
        ("sheet “Light”, row 4", "It has no question text."),
    ]
    assert reading.notes == ("The sheet “Read me” has no Question column, so is left out.",)


def test_a_table_without_headings_is_refused_with_an_example():
    with pytest.raises(InputError, match="no column headed Question or 問題文"):
        read("What?,x,y,A", "bank.csv")


def test_a_workbook_has_only_the_columns_in_use_and_no_formulas():
    item = choice_item(stem="=1&lt;2", path=("A", "B"), extra={"Year": "2020", "Topic": "t"})
    sheet = openpyxl.load_workbook(io.BytesIO(write_bank([item], "xlsx").content)).active
    assert list(zip(*sheet.values, strict=True)) == [
        ("ID", "q1"),
        ("Type", "choice"),
        ("Category 1", "A"),
        ("Category 2", "B"),
        ("Question", "=1<2"),
        ("Choice A", "this"),
        ("Choice B", "that"),
        ("Answer", "A"),
        ("Year", "2020"),
        ("Extra: Topic", "t"),
    ]
    assert {cell.data_type for cell in sheet[2]} == {"s"}


@pytest.mark.parametrize(
    "choices",
    [
        [Choice(str(40 - n), float(n == 29)) for n in range(40)],
        [Choice("B", 1.0), Choice("A")],
        [Choice("x"), Choice("y")],
        [Choice("x<br>", 1.0), Choice("y", 0.0, "No")],
    ],
)
def test_unusual_choices_survive_a_workbook(choices):
    item = choice_item(choices=tuple(choices))
    assert again([item], "xlsx") == [item]


def test_text_too_long_for_a_cell_is_listed_and_not_cut():
    assert lost(choice_item(stem="x" * 32_768), "xlsx") == [
        ("a text of more than 32,767 characters, which no cell can hold", True)
    ]


def test_a_file_with_a_part_deleted_is_reported_and_not_cut_short():
    items = [choice_item(images=(Image("a.png", bytes(30_000)),)), choice_item(id="q2")]
    book = openpyxl.load_workbook(io.BytesIO(write_bank(items, "xlsx").content))
    book["Files"].delete_rows(3)
    reading = read(workbook({sheet.title: list(sheet.values) for sheet in book}))
    assert [item.id for item in reading.items] == ["q2"]
    assert [place for place, _ in faults(reading)] == ["sheet “Questions”, row 2"]


def test_extra_columns_past_the_limit_are_listed():
    item = choice_item(extra={f"note {n}": "x" for n in range(501)})
    assert lost(item, "xlsx") == [("an extra column beyond the first 500", False)]


def test_pasted_pictures_are_said_to_be_left_out():
    file = io.BytesIO(workbook({"Sheet1": [["Question", "Answer"], ["Q?", "x"]]}))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/media/image1.png", "")
    assert read(file.getvalue()).notes == (
        "Pictures that were pasted into the workbook are left out.",
    )


def test_a_type_may_allow_several_ticks_though_one_is_right():
    item = only("Type,Question,A,B,Answer,Points\nMultiple response,Q?,x,y,A,1.5E+00")
    assert (item.multiple, answers(item), item.points) == (True, [("x", 1), ("y", -1)], 1.5)
