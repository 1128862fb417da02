import csv
import io
from dataclasses import replace
from decimal import Decimal as D

import numpy as np
import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.grading import Rule
from assessment.services.grading import grading_rule, is_released, set_rule
from assessment.services.people import set_state
from assessment.services.set_grades import set_grade
from assessment.signals import grades_released
from evenmark.errors import InputError
from evenmark.models import AuditEntry, Job
from evenmark.services.audit import describe
from scoring.services.releasing import preview_release, release_grades
from tests.exams import assigned
from tests.factories import HEADER, RUBRIC, finished_run, imported, text_of, url
from tests.grades import fitted_exam, grade_of, mark, outcomes, release, small_exam

RAW = Rule("raw", kind="pass_mark", pass_mark=D(5))


@pytest.fixture
def marked(course, instructor):
    exam = small_exam(course)
    set_rule(exam, RAW, instructor, "Agreed")
    return exam


def test_raw_scores_are_released_with_no_run_and_no_worker(marked, instructor):
    Job.objects.all().delete()
    set_state(marked.examinees.get(code="S3"), "excused", instructor)
    release(marked, instructor)
    assert outcomes(marked) == {
        "S1": (7, "passed"),
        "S2": (5, "passed"),
        "S3": "excused",
        "S4": (2, "failed"),
        "S5": "incomplete",
    }
    assert describe(AuditEntry.objects.first()) == (
        "Released the grades of “Essay”: Raw score, in points. Rounded to the nearest 0.01. "
        "The pass mark is 5."
    )


@pytest.mark.parametrize("change", ["marks", "rule", "set grade", "state", "release"])
def test_only_what_was_previewed_is_released(marked, instructor, change):
    token, s2 = preview_release(marked).token, marked.examinees.get(code="S2")
    {
        "marks": lambda: mark(marked, "S2", "R2", 2, 3),
        "rule": lambda: set_rule(marked, replace(RAW, pass_mark=D(4)), instructor, "Hard paper"),
        "set grade": lambda: set_grade(s2, D(5), "Checked", instructor),
        "state": lambda: set_state(s2, "absent", instructor),
        "release": lambda: release(marked, instructor),
    }[change]()
    with pytest.raises(InputError, match="changed after you opened the preview"):
        release_grades(marked, token, instructor, "Again")
    assert marked.releases.count() == (change == "release")


def test_a_refused_release_shows_the_new_preview_which_can_be_released(teaching, marked):
    stale = preview_release(marked).token
    mark(marked, "S5", "R1", 4, 4)
    page = teaching.post(url("release", marked), {"token": stale})
    assert "nothing was released" in text_of(page) and stale not in page.text
    teaching.post(url("release", marked), {"token": page.context["preview"].token})
    assert outcomes(marked)["S5"] == (8, "passed")


def test_a_missing_stale_or_unconverged_fit_is_not_released(course, instructor):
    exam, result = fitted_exam(course, instructor)
    unsettled = replace(result, convergence=replace(result.convergence, converged=False))
    finished_run(exam, instructor, unsettled)
    with pytest.raises(InputError, match="did not settle"):
        release(exam, instructor)
    finished_run(exam, instructor, result)
    exam.raters.filter(code="R1").update(code="Renamed")
    with pytest.raises(InputError, match="have changed since"):
        release(exam, instructor)
    exam.raters.filter(code="Renamed").update(code="R1")
    mark(exam, "S32", "R1", 2, 2)
    with pytest.raises(InputError, match="have changed since"):
        release(exam, instructor)
    exam.runs.all().delete()
    with pytest.raises(InputError, match="not been scored"):
        release(exam, instructor)
    assert not is_released(exam)


@pytest.mark.parametrize("score", ["adjusted", "model"])
def test_grades_are_the_fits_scores_and_the_incomplete_have_none(course, instructor, score):
    exam, result = fitted_exam(course, instructor)
    set_rule(exam, Rule(score), instructor)
    release(exam, instructor)
    fitted = dict(zip(result.scores.examinees, getattr(result.scores, score), strict=True))
    assert all(grade_of(exam, f"S{n}").score == fitted[f"S{n}"] for n in range(1, 31))
    assert [outcomes(exam)[code] for code in ("S31", "S32")] == ["incomplete"] * 2


def test_the_preview_lists_whose_result_the_correction_changes(teaching, course, instructor):
    exam, result = fitted_exam(course, instructor)
    set_rule(exam, Rule(step=D(1), kind="pass_mark", pass_mark=D(4)), instructor)
    assigned(exam, "S32", "R4")
    scores = result.scores
    crossing = (scores.raw >= 3.5) != (scores.adjusted >= 3.5)
    expected = {code for code, crosses in zip(scores.examinees, crossing, strict=True) if crosses}
    page = teaching.get(url("release", exam))
    assert {move.row.code for move in page.context["moves"]} == expected != set()
    assert [each.sentence for each in page.context["unfinished"]] == [
        "Markings still open: 1.",
        "Scripts handed in but not marked: 1.",
        "No grade or rank, because a mark is missing or set aside, or the number of optional "
        "tasks is wrong: S31 and S32.",
    ]


def test_the_preview_says_when_raters_are_not_linked(teaching, course, instructor):
    exam, result = fitted_exam(course, instructor)
    apart = replace(result.raters, linked_group=np.array([1, 1, 2]))
    finished_run(exam, instructor, replace(result, raters=apart, linked_groups=2))
    assert "The raters fall into 2 groups" in text_of(teaching.get(url("release", exam)))


def test_optional_tasks_of_different_sizes_are_compared_in_percent(teaching, course, instructor):
    marks = "examinee,rater,task,Content\nA,R,Long,4\nB,R,Short,4\nC,R,Long,1\nC,R,Short,1\n"
    exam = imported(course, instructor, marks, rubric="criterion,levels\nContent,0-5\n")
    exam.tasks.update(optional=True)
    exam.tasks.filter(name="Long").update(weight=2)
    exam.tasks_to_choose = 1
    exam.save()
    set_rule(exam, Rule("raw"), instructor)
    assert "in percent would compare them fairly" in text_of(teaching.get(url("release", exam)))
    set_rule(exam, Rule("raw", percent=True), instructor, "Fairer")
    release(exam, instructor)
    assert outcomes(exam) == {"A": (80, ""), "B": (80, ""), "C": "incomplete"}


def test_releasing_afresh_needs_a_reason_and_announces_who_moved(teaching, marked, instructor):
    heard = []

    def listen(grades, **kwargs):
        heard.append(sorted(each.examinee.code for each in grades))

    grades_released.connect(listen)
    release(marked, instructor)
    set_rule(marked, replace(RAW, pass_mark=D(6)), instructor, "Easy paper")
    assert outcomes(marked)["S2"] == (5, "passed")
    assert "follow the earlier one" in text_of(teaching.get(url("grades", marked)))
    moves = teaching.get(url("release", marked)).context["moves"]
    assert [(m.row.code, m.before, m.after) for m in moves] == [
        (code, "5.00 (Pass)", "5.00 (Fail)") for code in ("S2", "S3")
    ]
    with pytest.raises(InputError, match="Give a reason"):
        release(marked, instructor)
    release(marked, instructor, "New pass mark")
    assert heard == [["S1", "S2", "S3", "S4", "S5"], ["S2", "S3"]]
    history = text_of(teaching.get(url("grade_history", marked.examinees.get(code="S2"))))
    assert "2 5.00 (Fail) Released Release 2, ito: New pass mark" in history
    assert "1 5.00 (Pass) Released" in history


def test_withdrawing_needs_a_reason_and_keeps_the_history(teaching, marked, instructor):
    address = url("withdraw_release", release(marked, instructor))
    assert "4 examinees lose a released grade" in text_of(teaching.post(address, {"reason": " "}))
    assert is_released(marked)
    teaching.post(address, {"reason": "Wrong rubric"})
    assert (is_released(marked), outcomes(marked)) == (False, {})
    assert marked.examinees.get(code="S1").grades.get().value == 7
    assert grading_rule(marked) == RAW


def test_the_list_is_ranked_with_ties_and_a_search_keeps_the_rank(teaching, marked, instructor):
    set_rule(marked, Rule("raw", kind="places", places=2), instructor, "Two places")

    def listed(**query):
        rows = teaching.get(url("grades", marked), query).context["page"]
        return [(row.rank, row.code, row.result) for row in rows]

    before = listed()
    release(marked, instructor)
    assert before == listed()
    assert before == [
        (1, "S1", "Has a place"),
        (2, "S2", "Tied for the last place"),
        (2, "S3", "Tied for the last place"),
        (4, "S4", "No place"),
        (None, "S5", "Incomplete"),
    ]
    assert listed(q="student 4") == [(4, "S4", "No place")]


def test_exports_keep_text_as_text_and_states_blank(teaching, marked, instructor):
    marked.examinees.filter(code="S1").update(name="=1+1", code="007")
    unreleased = teaching.get(url("grades_file", marked, "grades.csv"))
    assert unreleased.filename == "Essay (not released) - grades.csv"
    release(marked, instructor)
    text = teaching.get(url("grades_file", marked, "grades.csv")).getvalue().decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text)))
    assert rows[1] == ["1", "007", "'=1+1", "", "Graded", "7.0", "Pass", "7.0", "8.0", ""]
    assert rows[-1] == ["", "S5", "Student 5", "", "Incomplete", "", "", "", "", ""]
    content = teaching.get(url("grades_file", marked, "grades.xlsx")).getvalue()
    cells = openpyxl.load_workbook(io.BytesIO(content)).active[2]
    assert [(c.value, c.data_type) for c in (cells[1], cells[2], cells[5])] == [
        ("007", "s"),
        ("=1+1", "s"),
        (7, "n"),
    ]


def test_queries_do_not_grow_with_the_examinees(teaching, course, instructor):
    def queries(count):
        marks = HEADER + "".join(f"E{n},R{n % 3},{n % 5},2\n" for n in range(count))
        exam = imported(course, instructor, marks, name=f"Of {count}", rubric=RUBRIC)
        set_rule(exam, RAW, instructor)
        with CaptureQueriesContext(connection) as captured:
            teaching.get(url("grades", exam))
            teaching.get(url("release", exam))
            release(exam, instructor)
            teaching.get(url("grades", exam))
            teaching.get(url("release", exam))
        return len(captured)

    assert queries(4) == queries(40)
