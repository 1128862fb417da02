import re
from datetime import timedelta
from decimal import Decimal as D

import pytest
from django.test import Client
from django.utils import timezone

from assessment.grading import Rule
from assessment.models import Appeal, Assignment
from assessment.services.appeals import ask_for_review, decline_appeal, grant_appeal
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.grading import current_release, set_rule
from assessment.services.marking import pass_on
from assessment.services.releases import withdraw_release
from assessment.services.set_grades import set_grade
from evenmark.errors import InputError
from tests.factories import imported, text_of, url
from tests.grades import grade_of, mark, outcomes, regrade, release, small_exam, submit

EVERYTHING = Disclosure(True, True, True, True, True)
ASKING = {"reason": "Page two was missed.", "understood": "on"}
PARTS = {
    "grade": "88%",
    "result": r"\bPass\b",
    "marks": "3.5 / 4",
    "comments": "Well argued.",
    "statement": "87.50%",
    "review": "Ask for a review",
}


@pytest.fixture
def essay(course, instructor):
    exam = small_exam(course)
    set_rule(exam, Rule("raw", True, D(1), kind="pass_mark", pass_mark=D(60)), instructor, "Agreed")
    set_disclosure(exam, EVERYTHING, instructor)
    return exam


@pytest.fixture
def s1(essay):
    return essay.examinees.get(code="S1")


@pytest.fixture
def student(s1):
    client = Client()
    client.force_login(s1.user)
    return client


def seen(student, s1):
    pages = student.get(url("result", s1)).text + student.get(url("desk")).text
    return {part for part, pattern in PARTS.items() if re.search(pattern, pages)}


def test_nothing_shows_before_release_or_after_withdrawal(essay, student, s1, instructor):
    assert seen(student, s1) == set()
    student.post(url("result", s1), ASKING)
    assert not Appeal.objects.exists()
    release(essay, instructor)
    assert seen(student, s1) == set(PARTS)
    withdraw_release(current_release(essay), "Too early", instructor)
    assert seen(student, s1) == set()


@pytest.mark.parametrize(
    ("shown", "parts"),
    [
        (Disclosure(), {"grade", "result"}),
        (Disclosure(shows_grade=False), set()),
        (Disclosure(shows_grade=False, shows_comments=True), {"comments"}),
        (Disclosure(shows_marks=True), {"grade", "result", "marks"}),
        (Disclosure(shows_statement=True), {"grade", "result", "statement"}),
    ],
)
def test_students_see_just_what_the_exam_allows(essay, student, s1, instructor, shown, parts):
    release(essay, instructor)
    set_disclosure(essay, shown, instructor)
    assert seen(student, s1) == parts


def test_the_page_names_no_rater_and_is_nobody_elses(essay, student, s1, instructor):
    essay.raters.filter(code="R1").update(code="Quillfeather", name="Ottoline", email="o@q.example")
    set_grade(s1, D(90), "Ottoline misread it", instructor)
    release(essay, instructor)
    page = student.get(url("result", s1))
    assert not [each for each in ("Quillfeather", "Ottoline", "o@q", "rater1") if each in page.text]
    assert "Your instructor set this grade" in page.text and "87.50%" not in page.text
    assert "A clear case. Well argued. Style Vivid." in text_of(page)
    assert student.get(url("result", essay.examinees.get(code="S2"))).status_code == 404


def test_marks_and_comments_are_those_of_the_grades_version(essay, student, s1, instructor):
    release(essay, instructor)
    before = text_of(student.get(url("result", s1)))
    mark(essay, "S1", "R3", 0, 2, overall="<b>Thin.</b>")
    assert text_of(student.get(url("result", s1))) == before
    regrade()
    page = student.get(url("result", s1))
    assert "Content 2.33 / 4 Style 3 / 4" in text_of(page) and "&lt;b&gt;Thin." in page.text


def test_a_review_is_asked_granted_marked_and_its_outcome_shown(
    teaching, essay, student, s1, instructor
):
    release(essay, instructor)
    student.post(url("result", s1), {"reason": "Not told that it can fall"})
    student.post(url("result", s1), ASKING)
    assert "only once" in text_of(student.post(url("result", s1), ASKING))
    appeal, fresh = Appeal.objects.get(), essay.raters.get(code="R3")
    for page in ("exam", "grades"):
        said = text_of(teaching.get(url(page, essay)))
        assert "1 request for a review is waiting for you Student 1 (S1): Page two" in said
    field = f"script{appeal.scripts.get().pk}"
    form = teaching.get(url("appeal", appeal)).context["form"]
    assert (list(form.fields[field].queryset), form[field].value()) == ([fresh], fresh.pk)
    teaching.post(url("appeal", appeal), {field: fresh.pk, "reply": "We will look again."})
    assert "a fresh rater is marking" in text_of(student.get(url("result", s1)))
    submit(fresh.assignments.get(origin="appeal"), 0, 0)
    regrade()
    said = text_of(student.get(url("result", s1)))
    assert "your grade went from 88% (Pass) to 58% (Fail)" in said and "look again" in said
    assert grade_of(essay, "S1").cause == "appeal"
    assert "Finished" in text_of(teaching.get(url("appeals", essay)))


def test_a_review_is_declined_only_with_a_reply_and_only_once(
    teaching, essay, student, s1, instructor
):
    release(essay, instructor)
    address = url("appeal", ask_for_review(s1, "Please", s1.user))
    assert "Tell the student why" in text_of(teaching.post(address, {"decline": ""}))
    teaching.post(address, {"decline": "", "reply": "Both raters agree."})
    assert "answered already" in text_of(teaching.post(address, {"reply": "Granted"}))
    said = text_of(student.get(url("result", s1)))
    assert "Your request was declined. Your instructor’s reply Both raters agree." in said


def test_a_request_after_the_deadline_is_refused_and_its_words_kept(essay, student, s1, instructor):
    release(essay, instructor)
    late = Disclosure(takes_appeals=True, appeals_until=timezone.now() - timedelta(minutes=1))
    set_disclosure(essay, late, instructor)
    said = text_of(student.post(url("result", s1), ASKING))
    assert "time to ask for a review has passed" in said and ASKING["reason"] in said
    assert not Appeal.objects.exists()


def test_a_review_needs_a_fresh_rater_and_comes_back_if_it_loses_one(teaching, essay, instructor):
    release(essay, instructor)
    s4, raters = essay.examinees.get(code="S4"), {each.code: each for each in essay.raters.all()}
    appeal = ask_for_review(s4, "Please", s4.user)
    script = appeal.scripts.get()
    for chosen in ({}, {script: raters["R2"]}):
        with pytest.raises(InputError):
            grant_appeal(appeal, chosen, "", instructor)
    grant_appeal(appeal, {script: raters["R3"]}, "", instructor)
    with pytest.raises(InputError, match="answered already"):
        decline_appeal(appeal, "No", instructor)
    pass_on(Assignment.objects.get(origin="appeal"), "I taught them", instructor)
    assert "Needs another rater" in text_of(teaching.get(url("appeals", essay)))
    grant_appeal(appeal, {script: raters["R1"]}, "", instructor)
    submit(Assignment.objects.get(origin="appeal", state="open"), 4, 4)
    regrade()
    assert (Appeal.objects.get().state, outcomes(essay)["S4"]) == ("finished", (63, "passed"))


def test_a_review_of_a_spreadsheets_two_tasks_counts_only_when_both_are_marked(course, instructor):
    marks = "examinee,rater,task,Content,Style\nA,R,One,1,1\nA,R,Two,1,1\n"
    exam = imported(course, instructor, marks, rubric="criterion,levels\nContent,0-4\nStyle,0-4\n")
    set_rule(exam, Rule("raw"), instructor)
    set_disclosure(exam, EVERYTHING, instructor)
    release(exam, instructor)
    appeal = ask_for_review(exam.examinees.get(), "Please", instructor)
    fresh = exam.raters.create(code="Ito", user=instructor)
    grant_appeal(appeal, dict.fromkeys(appeal.scripts.all(), fresh), "", instructor)
    steps = []
    for assignment in fresh.assignments.all():
        submit(assignment, 3, 3)
        regrade()
        steps.append((Appeal.objects.get().state, grade_of(exam, "A").value))
    assert steps == [("granted", 4), ("finished", 8)]
