import io

import openpyxl
import pytest

from assessment.grids import GridRow
from assessment.models import Examinee, Marking, Revision
from assessment.services.grids import grid_of
from assessment.services.imports import carry_out, plan_import
from assessment.services.mark_sheets import blank_marks_sheet
from assessment.services.rubrics import exam_rubric
from assessment.services.tasks import TaskDraft, save_task
from assessment.services.uploads import create_upload
from evenmark.errors import InputError
from evenmark.services.audit import signature
from evenmark.tables import Source
from tests import factories
from tests.assessment.setup.support import MARKED, add_task, edit_first, levels, release, upload
from tests.exams import assigned, open_exam
from tests.factories import HEADER, marks_of, url

BOTH = "examinee,rater,task,Content,Style\nS1,R1,Essay,3,2\nS1,R2,Oral,10,4\n"


@pytest.fixture
def oral(essay, instructor):
    """Its Style is the essay's, and its Content has another scale."""
    rows = GridRow("Content", levels(10, 0)), GridRow("Style", levels(4, 3, 2, 1, 0))
    return add_task(essay, instructor, "Oral", *rows, weight=2, optional=True)


def test_like_criteria_are_one_and_namesakes_are_told_apart(essay, oral):
    rubric = exam_rubric(essay)
    assert [each.name for each in rubric.criteria] == [
        "Content (Essay rubric)",
        "Style",
        "Content (Oral)",
    ]
    assert rubric.tasks[1].criteria == ("Content (Oral)", "Style")


def test_plain_headings_reach_each_tasks_own_criteria(essay, oral, instructor):
    before = exam_rubric(essay), grid_of(oral.rubric)
    assert not upload(essay, instructor, BOTH).needs_consent
    content, style = oral.criteria.all()
    assert Revision.objects.get(marking__task=oral).marks == {str(content.pk): 10, str(style.pk): 4}
    assert marks_of(essay)["S1", "R1", "Essay"] == {"Content (Essay rubric)": 3, "Style": 2}
    assert (exam_rubric(essay), grid_of(oral.rubric)) == before
    with pytest.raises(InputError, match=r"3 is off the scale of “Content \(Oral\)”"):
        upload(essay, instructor, BOTH.replace("10", "3"))


def test_the_blank_sheet_uploads_once_filled_in(teaching, essay, oral, instructor):
    content = b"".join(teaching.get(url("marks_sheet", essay)).streaming_content)
    book = openpyxl.load_workbook(io.BytesIO(content))
    assert book.active.max_row == 7
    book.active["B6"], book.active["D6"], book.active["E6"] = "R1", 10, 1
    book.save(filled := io.BytesIO())
    held = create_upload(
        essay.course, essay, [Source("a.xlsx", filled.getvalue())], None, instructor
    )
    carry_out(plan_import(held), instructor)
    assert marks_of(essay) == {("S2", "R1", "Oral"): {"Content (Oral)": 10, "Style": 1}}


def test_a_correction_keeps_the_comments_and_closes_the_assignment(essay, instructor):
    assignment = assigned(essay, "S1", "R1")
    upload(essay, instructor)
    marking = Marking.objects.get()
    fields = {"marks": marking.revisions.get().marks, "comments": {"": "Good"}, **signature(None)}
    marking.revisions.create(number=2, **fields)
    upload(essay, instructor, HEADER + "S1,R1,4,2")
    assignment.refresh_from_db()
    assert (marking.revisions.get(number=3).comments, assignment.state) == ({"": "Good"}, "done")


def test_people_are_found_on_the_roster_by_code_or_name(essay, instructor):
    plan = upload(essay, instructor, HEADER + "student 2,Rater 1,1,1\nS1,R2,2,2")
    assert (plan.merge.new_examinees, plan.merge.new_raters) == ([], [])
    assert set(marks_of(essay)) == {("S2", "R1", "Essay"), ("S1", "R2", "Essay")}
    with pytest.raises(InputError, match="“S1” and “Student 1” are one examinee"):
        upload(essay, instructor, HEADER + "Student 1,R1,1,1\nS1,R1,2,2")


def test_marks_that_will_not_count_are_pointed_out(essay, oral, instructor):
    essay.tasks.update(optional=True)
    type(essay).objects.update(tasks_to_choose=1)
    essay.examinees.filter(code="S2").update(state=Examinee.State.EXCUSED)
    assert upload(essay, instructor, BOTH + "S2,R1,Essay,1,1").cautions == [
        "Absent or excused, so their marks are kept but do not count: “S2”.",
        "These would have marks for more optional tasks than they may answer: “S1”.",
    ]


def test_inferred_scales_widen_and_leave_the_tasks_alone(exam, instructor):
    draft = TaskDraft("Oral", rubric=exam.rubrics.get(), weight=3, optional=True)
    save_task(exam, None, draft, instructor, "Added")
    upload(exam, instructor, "examinee,rater,task,Content\nDi,Kim,Task 1,5")
    rubric = exam_rubric(exam)
    assert [(t.name, t.weight, t.optional) for t in rubric.tasks] == [
        ("Task 1", 1, False),
        ("Oral", 3, True),
    ]
    assert rubric.criteria[0].maximum == 5


def test_a_new_task_by_file_needs_a_reason(course, instructor):
    exam = factories.imported(course, instructor, "examinee,rater,task,Content\nA,R,T1,1\nB,R,T1,2")
    more = "examinee,rater,task,Content\nA,R,T2,1"
    with pytest.raises(InputError, match="Give a reason"):
        upload(exam, instructor, more)
    assert upload(exam, instructor, more, reason="Second paper").needs_reason
    assert exam.tasks.count() == 2


def test_a_released_exams_scale_does_not_widen(exam, instructor):
    release(exam)
    before = exam_rubric(exam)
    with pytest.raises(InputError, match="5 is off the scale"):
        upload(exam, instructor, HEADER + "Di,Kim,5,2")
    with pytest.raises(InputError, match="are released"):
        upload(exam, instructor, HEADER + "Di,Kim,4,2", rubric=factories.RUBRIC)
    upload(exam, instructor, HEADER + "007,Kim,2,2", reason="Mistyped")
    assert exam_rubric(exam) == before


def test_a_rubric_file_changes_a_weight_but_no_wording_or_setting(essay, rubric, instructor):
    edit_first(rubric, instructor, levels=levels(4, 3, 2, 1, 0))
    essay.tasks.update(weight=3, prompt="Why?")
    with pytest.raises(InputError, match="would wipe the wording of “Content”"):
        upload(essay, instructor, rubric="criterion,levels\nContent,0-5\nStyle,0-4")
    upload(essay, instructor, rubric="criterion,levels,weight\nContent,0-4,2\nStyle,0-4,1")
    assert grid_of(rubric).rows[0] == GridRow("Content", levels(4, 3, 2, 1, 0), weight=2)
    assert list(essay.tasks.values_list("name", "weight", "prompt")) == [("Essay", 3, "Why?")]
    with pytest.raises(InputError, match="has marks, so a file cannot change"):
        upload(essay, instructor, rubric="criterion,levels,weight\nContent,0-4,2\nStyle,0-5,1")


def test_one_file_cannot_replace_several_rubrics(essay, oral, instructor):
    with pytest.raises(InputError, match="has several rubrics"):
        upload(essay, instructor, BOTH, rubric="criterion,max\nContent,10\nStyle,4")


def test_a_grid_sent_with_marks_keeps_its_wording(course, instructor):
    grid = "Criteria,Good (3),Poor (2)\nContent,Clear,Lost\nStyle,Neat,Rough"
    exam = factories.imported(course, instructor, MARKED, rubric=grid)
    assert grid_of(exam.rubrics.get()).rows[1].levels == ((3, "Good", "Neat"), (2, "Poor", "Rough"))


def test_a_heading_of_several_tasks_needs_a_task_column(essay, oral, instructor):
    with pytest.raises(InputError, match="Several tasks have a “Content”"):
        upload(essay, instructor)


@pytest.mark.parametrize("names", [["Quality"], ["Score"], ["Total", "Time", "Grade"]])
def test_the_blank_sheet_lists_what_is_awaited_whatever_the_criteria(course, instructor, names):
    exam = open_exam(course)
    exam.tasks.all().delete()
    add_task(exam, instructor, "Oral", *(GridRow(name, levels(2, 0)) for name in names))
    assigned(exam, "S2", "R1")
    sheet = blank_marks_sheet(exam)
    assert sheet.rows == [["S2", "R1", "Oral"]]
    upload(exam, instructor, ",".join(sheet.header) + "\nS2,R1,Oral" + ",2" * len(names))
    assert marks_of(exam) == {("S2", "R1", "Oral"): dict.fromkeys(names, 2)}
