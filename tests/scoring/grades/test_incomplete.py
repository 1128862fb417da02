"""Work with no mark that can be trusted has no grade, and is never taken for a zero."""

from dataclasses import replace
from decimal import Decimal as D

import pytest
from django.utils import timezone

from assessment.grading import Rule
from assessment.services.exclusions import exclude_rater
from assessment.services.feedback import working_of
from assessment.services.grading import set_rule
from assessment.services.set_grades import set_grade
from assessment.services.sitting import set_choice
from assessment.services.tasks import TaskDraft, save_task
from scoring.services.next_rater import Adviser
from scoring.services.review import Queue
from scoring.services.runs import latest_run, save_result
from tests.exams import open_exam
from tests.factories import HEADER, imported, run_scoring_jobs, text_of, url
from tests.grades import fitted_exam, grade_of, mark, outcomes, regrade, release, submit


@pytest.fixture
def extra(course, instructor):
    """An optional task, of which any number may be answered. Both have 6 points without it."""
    exam = open_exam(course, students=2, raters=3)
    draft = TaskDraft("Extra", rubric=exam.tasks.get().rubric, optional=True)
    task = save_task(exam, None, draft, instructor)
    set_rule(exam, Rule("raw"), instructor)
    mark(exam, "S1", "R1", 3, 3)
    mark(exam, "S2", "R1", 3, 3)
    return task


def answer(task):
    examinee = task.exam.examinees.get(code="S1")
    return task.scripts.create(examinee=examinee, text="More.", handed_in_at=timezone.now())


def mark_answer(script):
    rater = script.task.exam.raters.get(code="R2")
    submit(script.assignments.create(rater=rater, origin="random"), 2, 2)
    return rater


def kinds(exam, code):
    case = Queue(exam).case(exam.examinees.get(code=code).pk)
    return [each.kind for each in case.pressing]


def test_an_optional_answer_needs_marks_that_count(extra, instructor):
    exam, script = extra.exam, answer(extra)
    release(exam, instructor)
    assert outcomes(exam) == {"S1": "incomplete", "S2": (6, "")}
    rater = mark_answer(script)
    regrade()
    assert outcomes(exam)["S1"] == (10, "")
    exclude_rater(rater, "Careless", instructor)
    regrade()
    assert outcomes(exam) == {"S1": "incomplete", "S2": (6, "")}


def test_setting_an_unmarked_answer_aside_frees_the_grade(extra, instructor):
    script = answer(extra)
    release(extra.exam, instructor)
    set_choice(extra, script.examinee, False, instructor)
    regrade()
    assert outcomes(extra.exam)["S1"] == (6, "")


def test_a_late_optional_answer_leaves_the_grade_until_it_is_marked(extra, instructor):
    release(extra.exam, instructor)
    script = answer(extra)
    mark(extra.exam, "S2", "R2", 1, 1)
    regrade()
    assert outcomes(extra.exam) == {"S1": (6, ""), "S2": (4, "")}
    mark_answer(script)
    regrade()
    assert outcomes(extra.exam)["S1"] == (10, "")


def test_an_uploaded_answer_whose_rater_is_excluded_is_a_case(extra, course, instructor):
    exam = extra.exam
    imported(course, instructor, "examinee,rater,task,Content,Style\nS1,X,Extra,2,2\n", exam=exam)
    exclude_rater(exam.raters.get(code="X"), "Careless", instructor)
    assert (kinds(exam, "S1"), kinds(exam, "S2")) == (["incomplete"], [])


@pytest.fixture
def set_aside(course, instructor):
    """R1 and R2 are set aside. They alone marked S3 and S6, and R3 marked S1 beside R2."""
    exam, result = fitted_exam(course, instructor)
    raters = result.calibration["raters"] | {"is_set_aside": [True, True, False]}
    reasons = replace(result.raters, set_aside=("reversed", "constant", ""))
    calibration = result.calibration | {"raters": raters}
    save_result(latest_run(exam), replace(result, calibration=calibration, raters=reasons))
    return exam


@pytest.mark.parametrize("score", ["adjusted", "model"])
def test_work_that_only_set_aside_raters_marked_waits_for_another(set_aside, instructor, score):
    exam = set_aside
    set_rule(exam, Rule(score), instructor)
    assert kinds(exam, "S3") == ["set_aside"]
    release(exam, instructor)
    waiting = {code for code, each in outcomes(exam).items() if each == "incomplete"}
    assert waiting == {"S31", "S32", *(f"S{number}" for number in range(3, 31, 3))}
    notes = " ".join(working_of(grade_of(exam, "S1")).notes)
    assert "the correction takes them out" in notes
    assert "than average" not in notes
    mark(exam, "S3", "R3", 4, 4)
    set_grade(exam.examinees.get(code="S6"), D(5), "Read it myself", instructor)
    mark(exam, "S32", "R1", 4, 4)
    regrade()
    statuses = [grade_of(exam, code).status for code in ("S3", "S6", "S32")]
    assert statuses == ["graded", "graded", "incomplete"]
    assert "set_aside" not in kinds(exam, "S3") + kinds(exam, "S6")
    assert kinds(exam, "S32") == ["set_aside"]


def test_raw_scores_count_set_aside_marks_but_keep_the_case(teaching, set_aside, instructor):
    set_rule(set_aside, Rule("raw"), instructor)
    release(set_aside, instructor)
    assert grade_of(set_aside, "S3").status == "graded"
    assert "a rater who marks backwards" in text_of(teaching.get(url("review", set_aside)))


def test_a_rater_who_is_set_aside_is_never_suggested(set_aside):
    key = (set_aside.tasks.get().pk, set_aside.examinees.get(code="S1").pk)
    ranked = Adviser(set_aside, [key], Queue(set_aside).result).ranked(key, 9)
    assert [each.rater.code for each in ranked] == ["R4"]


@pytest.mark.parametrize("page", ["release", "grades", "review", "exam", "runs"])
def test_a_failed_run_gives_its_reason(teaching, course, instructor, page):
    rows = (f"S{n},A,{n % 5},{n % 5}\nS{n},B,{4 - n % 5},{4 - n % 5}\n" for n in range(30))
    exam = imported(course, instructor, HEADER + "".join(rows))
    run_scoring_jobs()
    said = text_of(teaching.get(url(page, exam)))
    assert "“A” and “B” put the same scripts in opposite orders" in said
