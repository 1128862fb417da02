import json
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.grids import Grid, GridLevel, GridRow
from assessment.models import Rubric
from assessment.ratings import Criterion
from assessment.services.grids import GridError, grid_of
from assessment.services.library import StaleRubric, create_rubric, delete_rubric, save_grid
from assessment.services.rubrics import exam_rubric, is_inferred
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.assessment.setup.support import edit_first, levels, release, upload
from tests.factories import marks_of, text_of, url

GRID = b"Criteria,Good (2),Poor (0)\nContent,Clear,Lost\n"


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (GridRow("", levels(1, 0)), "Criterion 2: Give it a name."),
        (GridRow("a", levels(1, 0)), "a: An earlier criterion has this name."),
        (GridRow("B", levels(1, 1)), "B: Two levels have the same points."),
        (GridRow("B", levels(1)), "B: It needs from 2 to 1001 levels, or else a range of marks."),
        (GridRow("B", span=(3, 3)), "B: The highest mark must be above the lowest."),
        (GridRow("B", levels(9), (0, 3)), "B: Every level’s points must lie within the range."),
        (
            GridRow("B", levels(float("nan"), 0)),
            "B: All points must be numbers, of at most a million.",
        ),
        (
            GridRow("B", levels(1, 0), weight=-1),
            "B: The weight must be a number from 0 to a million.",
        ),
    ],
)
def test_a_faulty_criterion_is_named(course, instructor, row, cause):
    with pytest.raises(GridError) as caught:
        create_rubric(course, Grid("R", (GridRow("A", levels(1, 0)), row)), instructor)
    assert caught.value.faults == [(1, cause)]


def test_wording_names_and_order_change_under_marks(essay, rubric, instructor):
    upload(essay, instructor)
    content, style = grid_of(rubric).rows
    rows = (
        replace(style, name="Content"),
        replace(content, name="Style", levels=levels(4, 3, 2, 1, 0)),
    )
    save_grid(rubric, Grid("New", rows), 0, instructor)
    assert grid_of(Rubric.objects.get()) == Grid("New", rows)
    assert marks_of(essay) == {("S1", "R1", "Essay"): {"Style": 3, "Content": 2}}
    assert type(essay).objects.get().marks_version == essay.marks_version + 1


def test_a_descriptor_leaves_runs_fresh(essay, rubric, instructor):
    edit_first(rubric, instructor, description="The argument")
    essay.refresh_from_db()
    assert essay.marks_version == 0


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"levels": levels(5, 3, 2, 1, 0)}, "its points cannot change"),
        ({"span": (0, 4)}, "its points cannot change"),
        ({"id": None}, "cannot be added or removed"),
        ({"weight": 2}, "Give a reason"),
    ],
)
def test_the_scale_stays_under_marks(essay, rubric, instructor, change, cause):
    upload(essay, instructor)
    before = grid_of(rubric)
    with pytest.raises(InputError, match=cause):
        edit_first(rubric, instructor, **change)
    assert grid_of(rubric) == before


def test_a_weight_changes_with_a_reason_until_release(essay, rubric, instructor):
    upload(essay, instructor)
    edit_first(rubric, instructor, "As announced", weight=2)
    assert describe(AuditEntry.objects.first()) == (
        "Changed what counts in “Essay” after marking began, from Content ×1 to Content ×2: "
        "As announced"
    )
    release(essay)
    with pytest.raises(InputError, match="are released"):
        edit_first(rubric, instructor, "Again", weight=3)
    edit_first(rubric, instructor, name="Ideas")
    assert exam_rubric(essay).criteria[0] == Criterion("Ideas", 0, 4, 2, (0, 1, 2, 3, 4))


def test_an_inferred_rubric_is_stated_if_every_mark_fits(exam, instructor):
    rubric = exam.rubrics.get()
    with pytest.raises(InputError, match="marks that this scale lacks: 2, 4"):
        edit_first(rubric, instructor, span=None, levels=levels(5, 3, 1))
    edit_first(rubric, instructor, span=(0, 10), weight=2)
    assert (is_inferred(exam), exam_rubric(exam).criteria[0]) == (
        False,
        Criterion("Content", 0, 10, 2),
    )


def test_a_new_criterion_joins_the_tasks(essay, rubric, instructor):
    content, _style = grid_of(rubric).rows
    save_grid(rubric, Grid("R", (GridRow("Pace", levels(1, 0)), content)), 0, instructor)
    assert exam_rubric(essay).tasks[0].criteria == ("Pace", "Content")


def test_another_rubrics_criterion_is_never_taken_over(course, rubric, instructor):
    before = grid_of(rubric)
    other = create_rubric(course, before, instructor)
    save_grid(other, Grid("Other", (replace(before.rows[0], name="Mine"),)), 0, instructor)
    assert [row.name for row in grid_of(other).rows] == ["Mine"]
    assert grid_of(rubric) == before


def test_a_stale_tab_does_not_overwrite(rubric, instructor):
    opened = grid_of(rubric)
    edit_first(rubric, instructor, name="Ideas")
    with pytest.raises(StaleRubric):
        save_grid(rubric, opened, 0, instructor)
    assert grid_of(rubric).rows[0].name == "Ideas"


def test_a_rubric_in_use_cannot_be_deleted(rubric, instructor):
    with pytest.raises(InputError, match="A task is marked on this rubric"):
        delete_rubric(rubric, instructor)


def test_an_import_lands_in_the_editor_and_is_not_doubled(teaching, course):
    for _ in range(2):
        answer = teaching.post(
            url("rubrics", course), {"file": SimpleUploadedFile("Oral.csv", GRID)}
        )
    assert answer.url == url("rubric", Rubric.objects.get(exam=None))
    assert grid_of(Rubric.objects.get()).rows[0].levels[0] == GridLevel(2, "Good", "Clear")
    faulty = teaching.post(url("rubrics", course), {"file": SimpleUploadedFile("a.csv", b"a,b")})
    assert "a.csv is not a rubric" in text_of(faulty)


def test_a_copy_goes_to_the_library_under_a_free_name(teaching, rubric):
    for _ in range(2):
        teaching.post(url("copy_rubric", rubric))
    copies = [grid_of(each) for each in Rubric.objects.filter(exam=None).order_by("pk")]
    assert copies == [grid_of(rubric), replace(grid_of(rubric), name="Essay rubric 2")]


@pytest.mark.parametrize(
    "grid",
    ["", "[]", "[" * 100_000, json.dumps({"name": 1, "rows": [], "version": 0})],
    ids=range(4),
)
def test_a_garbled_save_is_refused(teaching, rubric, grid):
    faults = teaching.post(url("rubric", rubric), {"grid": grid}).json()["faults"]
    assert faults == [[None, "The rubric did not arrive whole. Save it again."]]
