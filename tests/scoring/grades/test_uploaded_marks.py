"""What a spreadsheet may do to grades."""

import re

import pytest

from assessment.formats import read_ratings
from assessment.grading import Rule
from assessment.services.conflicts import set_conflicts
from assessment.services.grading import set_rule
from assessment.services.imports import carry_out, plan_import
from assessment.services.people import make_peers_raters
from assessment.services.tasks import TaskDraft, save_task
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from evenmark.tables import Source
from tests.exams import open_exam
from tests.factories import HEADER, imported, text_of, uploaded, url
from tests.grades import outcomes, regrade, release, small_exam


@pytest.fixture
def exam(course, instructor):
    exam = small_exam(course)
    set_rule(exam, Rule("raw"), instructor, "Agreed")
    return exam


def away(exam):
    return dict(exam.examinees.exclude(state="sitting").values_list("code", "state"))


def test_an_upload_after_release_warns_and_takes_a_reason(teaching, exam, course, instructor):
    release(exam, instructor)
    upload = uploaded(course, instructor, HEADER + "S2,R3,1,0\n", exam=exam)
    page = teaching.get(url("preview", upload))
    assert "regraded, and students see the change at once (1): S2" in text_of(page)
    with pytest.raises(InputError, match="Give a reason"):
        carry_out(plan_import(upload), instructor)
    seen = re.search(r'name="seen" value="(\w+)"', page.text)[1]
    teaching.post(url("preview", upload), {"seen": seen, "reason": "Found late"})
    regrade()
    assert outcomes(exam)["S2"] == (3, "")
    entry = AuditEntry.objects.get(action="marks.imported_after_release")
    assert describe(entry).endswith("Reason: Found late")


def test_a_release_outdates_an_uploads_preview(exam, course, instructor):
    plan = plan_import(uploaded(course, instructor, HEADER + "S2,R3,1,0\n", exam=exam))
    release(exam, instructor)
    with pytest.raises(InputError, match="has just changed"):
        carry_out(plan, instructor)


@pytest.mark.parametrize("rater", ["S1", "Student 1"])
def test_a_peers_marks_for_their_own_work_are_refused(course, instructor, rater):
    exam = open_exam(course, raters=0)
    make_peers_raters(exam, instructor)
    with pytest.raises(InputError, match="self-marking of: “S1”"):
        imported(course, instructor, HEADER + f"S1,{rater},4,4\nS2,{rater},2,2\n", exam=exam)


def test_a_conflict_is_pointed_out_at_upload_and_at_release(teaching, exam, course, instructor):
    set_conflicts(exam.raters.get(code="R3"), [exam.examinees.get(code="S2")], [], instructor)
    upload = uploaded(course, instructor, HEADER + "S2,R3,4,4\nS3,R3,2,2\n", exam=exam)
    assert "the marks will count: “S2”." in text_of(teaching.get(url("preview", upload)))
    carry_out(plan_import(upload), instructor)
    assert "the examinee themselves: S2." in text_of(teaching.get(url("release", exam)))


@pytest.mark.parametrize(
    ("rows", "states"),
    [
        ("C,R,absent,absent\nD,R,Excused,EX\n", {"C": "absent", "D": "excused"}),
        ("C,R,,欠席\nD,,公欠,\n", {"C": "absent", "D": "excused"}),
        ("C,R,absent,excused\n", {"C": "absent"}),
        ("C,R,absent,3\nD,R,,\nE,R,N/A,未提出\n", {}),
        ("C,R,absent,absent\nC,Q,,\n", {}),
    ],
)
def test_a_state_is_read_where_it_stands_for_all_marks(rows, states):
    text = HEADER + "A,R,3,2\nB,R,1,4\n" + rows
    assert read_ratings([Source("marks.csv", text.encode())]).states == states


def test_absent_and_excused_are_previewed_and_released(teaching, course, instructor):
    text = HEADER + "A,R,3,2\nB,R,1,4\nCy,R,absent,absent\nDi,R,excused,excused\n"
    upload = uploaded(course, instructor, text)
    said = text_of(teaching.get(url("preview", upload)))
    assert "recorded as absent (1): Cy To be recorded as excused (1): Di" in said
    exam = carry_out(plan_import(upload), instructor, name="Essay")
    set_rule(exam, Rule("raw"), instructor)
    release(exam, instructor)
    assert outcomes(exam) == {"A": (5, ""), "B": (5, ""), "Cy": "absent", "Di": "excused"}
    assert plan_import(uploaded(course, instructor, text, exam=exam)).changes_nothing


def test_somebody_with_marks_is_not_made_absent(teaching, exam, course, instructor):
    text = HEADER + "S1,R1,4,4\nS2,R3,absent,absent\nStudent 5,R3,absent,absent\n"
    upload = uploaded(course, instructor, text, exam=exam)
    assert "only part of the exam (1): S2" in text_of(teaching.get(url("preview", upload)))
    carry_out(plan_import(upload), instructor)
    assert away(exam) == {"S5": "absent"}


def test_absence_from_one_task_is_not_absence_from_the_exam(course, instructor):
    exam = open_exam(course)
    save_task(exam, None, TaskDraft("Oral", rubric=exam.tasks.get().rubric), instructor)
    text = "examinee,rater,task,Content,Style\nS1,R1,Oral,3,2\nS2,R1,Oral,absent,absent\n"
    assert away(imported(course, instructor, text, exam=exam)) == {}
