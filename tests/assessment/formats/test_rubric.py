import pytest

from assessment.formats import read_rubric
from assessment.ratings import Criterion, Rubric, Task
from evenmark.errors import InputError
from tests.assessment.formats.support import file, workbook


def rubric(text):
    return read_rubric(file(text, "rubric.csv"))


def test_criteria_and_tasks_keep_their_order_and_details():
    assert rubric(
        "Task,Criterion,Levels,Min,Max,Weight,Task weight,Optional,Description\n"
        "Talk,Style,,1,5,2,0.5,yes,How it sounds\nTalk,Pace,0 2 5,,,,,,\nEssay,style,,1,5,2,,no,"
    ) == Rubric(
        (Criterion("Style", 1, 5, 2), Criterion("Pace", 0, 5, 1, (0, 2, 5))),
        (Task("Talk", ("Style", "Pace"), 0.5, True), Task("Essay", ("Style",))),
    )


def test_a_japanese_workbook_with_a_title_and_a_total_is_read():
    rows = [["ルーブリック"], [], ["観点", "配点", "重み"], ["内容", 10, "４０％"], ["合計", 10]]
    assert read_rubric(workbook({"説明": [["メモ"]], "表": rows})) == Rubric(
        (Criterion("内容", 0, 10, 0.4),), (Task("", ("内容",)),)
    )


@pytest.mark.parametrize(
    ("cell", "levels"),
    [
        *((cell, (1, 2, 3)) for cell in ("1,2,3", "1, 2, 3", "3|2|1", "1-3", "１～３", "1 to 3")),
        *((cell, (0, 0.5, 1)) for cell in ("0;0,5;1", "0 0.5 1", "0,0.5,1")),
        ("-1-1", (-1, 0, 1)),
        ("-2 -1", (-2, -1)),
    ],
)
def test_levels_are_a_list_or_a_range(cell, levels):
    assert rubric(f"criterion\tlevels\na\t{cell}").criteria[0].levels == levels


def test_a_step_gives_levels():
    assert rubric("criterion,min,max,step\na,1,2,0.5").criteria[0].levels == (1, 1.5, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("criterion,weight\na,1", "is not a rubric"),
        ("criterion,max", "has no criteria"),
        ("criterion,levels\na,4", "row 2: “4” is not a list of levels"),
        ("criterion,levels\na,1,2,3", "row 2: “2” is under no heading"),
        ("criterion,levels\na,0-99999999", "at most 1,001 levels"),
        ("criterion,levels,max\na,1 2,3", "row 2: the min and max are not"),
        ("criterion,min,max\na,3,3", "row 2: the max must be above the min"),
        ("criterion,max,weight\na,3,-1", "row 2: the weight cannot be negative"),
        ("criterion,max,weight\na,3,0", "no criterion that carries any weight"),
        ("criterion,max,weight\na,3,60%\nb,3,", "row 3: the weight is not a percentage"),
        ("No.,criterion,max,Share\n1,a,3,2\n2,b,3,1", "the numbers under “Share”"),
        ("criterion,max\na,3\nA,4", "row 3: “A” has another scale"),
        ("task,criterion,max\nT,a,3\n,b,3", "row 3: the task is blank"),
        ("task,criterion,max,task weight\nT,a,3,1\nT,b,3,2", "row 3: the task's “weight” differs"),
        ("task,criterion,max,optional\nT,a,3,maybe", "row 2: write yes or no"),
    ],
)
def test_a_faulty_rubric_is_refused_with_its_row(text, cause):
    with pytest.raises(InputError) as caught:
        rubric(text)
    assert cause in str(caught.value)
