import io

import openpyxl
import pytest

from assessment.formats import read_grids, read_rubric
from assessment.formats.rubrics.writing import grid_workbook
from assessment.grids import Grid, GridLevel, GridRow
from assessment.ratings import Criterion, Rubric, Task
from evenmark.errors import InputError
from evenmark.tables import Source
from tests.assessment.formats.support import file, workbook

CANVAS = "Rubric Name,Criteria Name,Criteria Description,Criteria Enable Range" + (
    ",Rating Name,Rating Description,Rating Points" * 2
)
LEVELS = (
    GridLevel(3, "Good", "Clear"),
    GridLevel(2, "Fair", "Vague"),
    GridLevel(0, "Poor", "Lost"),
)


def grid(text):
    (only,) = read_grids(file(text, "Essay.csv"))
    return only


@pytest.mark.parametrize(
    "text",
    [
        "Criteria,Good (3),Fair (2),Poor (0)\nIdeas,Clear,Vague,Lost",
        ",3 - Good,2 - Fair,0 - Poor\nIdeas,Clear,Vague,Lost",
        "Skill;Poor 0 pts;Fair 2 pts;Good 3 pts\nIdeas;Lost;Vague;Clear",
        'Category,"Good\n3","Fair\n2","Poor\n0",Score,Comments\nIdeas,Clear,Vague,Lost\nTotal,,,,/3',
        "Essay rubric\nName:,,Date:\n\nCriteria,Good,Fair,Poor\n,3,2,0\nIdeas,Clear,Vague,Lost",
        "Criteria,Ratings,,\n,Good,Fair,Poor\nPoints,3,2,0\nIdeas,Clear,Vague,Lost",
        "Criteria,Levels,,,Points\n,Good: 3,Fair: 2,Poor: 0,\nIdeas,Clear,Vague,Lost,3",
        "Criteria,3,2,0\n,Good,Fair,Poor\nIdeas,Clear,Vague,Lost",
        "Criteria,Good,Fair,Poor\nIdeas,Clear (3 pts),Vague (2 pts),Lost (0 pts)",
        "Criteria,Good,Fair,Poor\nIdeas,3 points: Clear,2 points: Vague,0 points: Lost",
        "Criteria,Good,Fair,Poor\nIdeas,Clear,Vague,Lost\n,3,2,0",
        "Criteria,Good,Fair,Poor\nIdeas,3,2,0\n,Clear,Vague,Lost",
        "No.,Criterion,Good (3),So-so (1),Fair (2),Poor (0)\n1,Ideas,Clear,N/A,Vague,Lost",
        "Poor (0),Fair (2),Good (3),Criteria\nLost,Vague,Clear,Ideas",
        "Criteria,Good,Points,Fair,Points,Poor,Points\nIdeas,Clear,3,Vague,2,Lost,0",
        "Criterion,Level,Points,Descriptor\nIdeas,Good,3,Clear\n,Fair,2,Vague\nIdeas,Poor,0,Lost",
        "Level,Ideas\nGood (3),Clear\nFair (2),Vague\nPoor (0),Lost",
        f"{CANVAS}\nEssay,Ideas,,false,Good,Clear,3,Fair,Vague,2,Poor,Lost,0",
    ],
)
def test_the_ways_that_people_draw_a_grid_read_the_same(text):
    assert grid(text) == Grid("Essay", (GridRow("Ideas", LEVELS),))


@pytest.mark.parametrize(
    "text",
    [
        'Mean,"Lost\n0 points","Clear\n2 points"\nStyle,"Rough\n0 points","Neat\n5 points"',
        'Criteria,Ratings,,Pts\nMean,"2 pts\nA","0 pts\nB",2\nStyle,"5 pts\nA","0 pts\nB",5 pts',
        "Criteria,Good (2),Poor (0)\nMean,a,b\nCriteria,Good (5),Poor (0)\nStyle,a,b",
        ",Good (2),Poor (0)\nMean,a,b\n,Good (5),Poor (0)\nStyle,a,b\nTotal,7,0",
    ],
    ids=["no headings", "points only in cells", "headings again", "headings again, no corner"],
)
def test_each_criterion_may_have_its_own_points(text):
    scales = [(row.name, row.scale.levels, row.weight) for row in grid(text).rows]
    assert scales == [("Mean", (0, 2), 1), ("Style", (0, 5), 1)]


def test_a_japanese_workbook_with_merged_headings_groups_and_a_total():
    book = openpyxl.Workbook()
    for row in [
        ["レポート評価ルーブリック"],
        ["項目", "評価観点", "評価規準", "評価基準", None, None, "配点"],
        [None, None, None, "Ａ（３点）", "Ｂ（２点）", "Ｃ（１点）"],
        ["思考", "主張", "筋が通る", "明確\n具体的", "やや曖昧", "不明", 6],
        [None, "根拠", None, "十分", "一部", "なし", 3],
        ["合計", None, None, None, None, None, 9],
    ]:
        book.active.append(row)
    for cells in ("A2:A3", "B2:B3", "C2:C3", "D2:F2", "G2:G3", "A4:A5"):
        book.active.merge_cells(cells)
    book.save(saved := io.BytesIO())
    first, second = read_grids(Source("レポート.xlsx", saved.getvalue()))[0].rows
    levels = ((3, "Ａ", "明確\n具体的"), (2, "Ｂ", "やや曖昧"), (1, "Ｃ", "不明"))
    assert first == GridRow("主張", levels, None, 2, "筋が通る")
    assert second.scale == Criterion("根拠", 1, 3, 1, (1, 2, 3))


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Criteria,Weight,4,2\nIdeas,40%,a,b", Criterion("Ideas", 2, 4, 0.4, (2, 4))),
        ("Criteria,4,2\nIdeas (40%),a,b", Criterion("Ideas", 2, 4, 0.4, (2, 4))),
        ("Criteria,4,2\nIdeas (x2),a,b", Criterion("Ideas", 2, 4, 2, (2, 4))),
        (",4,2\nIdeas (20 points),a,b", Criterion("Ideas", 2, 4, 5, (2, 4))),
        ("Criteria,Top (6-10),Low (0–5)\nIdeas,a,b", Criterion("Ideas", 0, 10)),
        ("観点,レベル2,レベル1\n内容,a,b", Criterion("内容", 1, 2, 1, (1, 2))),
        (",4,1\nIdeas,Makes 3 points,Makes 2 points", Criterion("Ideas", 1, 4, 1, (1, 4))),
        ("Criteria,5,3,1\nIdeas,Best,,Worst", Criterion("Ideas", 1, 5, 1, (1, 3, 5))),
        (f"{CANVAS}\nE,Ideas,,TRUE,Top,,10,Low,,4", Criterion("Ideas", 0, 10)),
    ],
)
def test_a_grid_gives_the_command_line_its_scales_and_weights(text, scale):
    assert read_rubric(file(text)) == Rubric((scale,), (Task("", (scale.name,)),))


@pytest.mark.parametrize(
    ("headings", "points"), [("Excellent,Good,Poor", [3, 2, 1]), ("Poor,Good,Excellent", [1, 2, 3])]
)
def test_points_are_guessed_only_where_somebody_checks_them(headings, points):
    text = f"Criteria,{headings}\nIdeas,a,b,c"
    found = grid(text)
    assert [each.points for each in sorted(found.rows[0].levels, key=lambda e: e[2])] == points
    assert "Check them" in found.notes[0]
    with pytest.raises(InputError, match="gives its levels no points"):
        read_rubric(file(text))


def test_canvas_template_with_a_short_row_and_equal_points(shared):
    path = shared / "formats/canvas_rubric/import_rubric_template.csv"
    (found,) = read_grids(Source.from_path(path))
    assert [row.scale.levels for row in found.rows] == [(0, 1, 2), (0, 1)]
    assert found.rows[1].levels[0].name.count(" / ") == 1
    assert len(found.notes) == 2


def test_several_rubrics_in_a_file_are_each_for_a_task():
    text = f"{CANVAS}\nEssay,Ideas,,,A,,2,B,,0\nTalk,Pace,,,A,,5\nEssay,Ideas,,,A,,1,B,,0"
    assert read_rubric(file(text)).tasks == (
        Task("Essay", ("Ideas", "Ideas 2")),
        Task("Talk", ("Pace",)),
    )
    sheets = {name: [["Criteria", 1, 0], [name[0], "x", "y"]] for name in ("Essay", "Talk")}
    assert [each.name for each in read_grids(workbook(sheets))] == ["Essay", "Talk"]


def test_a_list_of_criteria_becomes_a_grid():
    assert grid("criterion,levels,max,description\nIdeas,0 2,,Its claim\nStyle,,5,").rows == (
        GridRow("Ideas", (GridLevel(2), GridLevel(0)), description="Its claim"),
        GridRow("Style", span=(0, 5)),
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"{CANVAS}\nE,Ideas,,,Good,,lots", "row 2: the rating’s score “lots” is not a number"),
        (f"{CANVAS}\nE,Ideas,,,Good,,", "row 2: the rating “Good” has no points"),
        (f"{CANVAS}\nE,,,,Good,,1", "row 2: the criterion has no name"),
        ("Criteria,Good (2),Fair (1),Poor\nIdeas,a,b,c", "row 2: the level “Poor” has no points"),
        ("Criteria,2,1,Weight\nIdeas,a,b,heavy", "row 2: the weight “heavy” is not a number"),
        ("Criteria,2,1,Points\nIdeas,a,b,lots", "row 2: the max “lots” is not a number"),
        ("student,rater,Content,Style\nS1,A,1,2\nS2,A,2,3", "is not a rubric"),
        ("Criteria,2,1\nIdeas,b," + "a" * 5001, "more than 5,000 characters in a cell"),
    ],
    ids=range(8),
)
def test_a_faulty_grid_is_refused_with_its_place(text, cause):
    with pytest.raises(InputError) as caught:
        read_grids(file(text))
    assert cause in str(caught.value)


@pytest.mark.parametrize(
    ("rows", "first_heading"),
    [
        ((GridRow("=Ideas", LEVELS, None, 0.25, "One\nTwo"), GridRow("文体", LEVELS)), "Criterion"),
        ((GridRow("Ideas", LEVELS), GridRow("Ideas (20 points)", LEVELS)), "Rubric Name"),
        ((GridRow("A", LEVELS, (-1, 3), 2), GridRow("B", span=(1, 7.5))), "Rubric Name"),
    ],
)
def test_an_export_imports_back(rows, first_heading):
    content = grid_workbook(Grid("Essay", rows))
    assert read_grids(Source("Essay.xlsx", content)) == [Grid("Essay", rows)]
    assert openpyxl.load_workbook(io.BytesIO(content)).active["A1"].value == first_heading
