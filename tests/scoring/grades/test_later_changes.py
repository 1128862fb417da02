"""Ties, weights, reviews and people, when something changes after the rule or the release."""

from decimal import Decimal as D

import pytest

from assessment.grading import Band, Rule
from assessment.models import Assignment, Marking
from assessment.services.appeals import ask_for_review, grant_appeal
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.exclusions import exclude_marking
from assessment.services.grading import current_release, grading_rule, set_rule
from assessment.services.participants import save_participant
from assessment.services.people import set_state
from assessment.services.points import scale_fault
from assessment.services.releases import withdraw_release
from assessment.services.removals import remove_participants
from assessment.services.set_grades import set_grade
from assessment.services.tasks import TaskDraft, delete_task, losses_of, save_task
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.exams import open_exam
from tests.factories import text_of, url
from tests.grades import grade_of, mark, outcomes, regrade, release, small_exam, submit

PASS_AT_FIVE = Rule("raw", kind="pass_mark", pass_mark=D(5))


@pytest.fixture
def exam(course):
    return small_exam(course)


@pytest.fixture
def tied(exam, instructor):
    """S1 has one of two places. S2 and S3 are tied for the other, with 5 points."""
    set_rule(exam, Rule("raw", kind="places", places=2), instructor, "Two")
    release(exam, instructor)
    return exam


def results(exam, *codes):
    regrade()
    return [grade_of(exam, code).result for code in codes]


def reweigh(exam, weight, author):
    task = exam.tasks.get()
    draft = TaskDraft("Essay", hand_in="either", rubric=task.rubric, weight=weight)
    save_task(exam, task, draft, author, "Agreed")


@pytest.mark.parametrize(
    ("marks", "expected"),
    [((1, 1), ["placed", "unplaced"]), ((4, 4), ["unplaced", "placed"]), ((3, 2), ["tied"] * 2)],
)
def test_another_marking_decides_a_tie_for_both(tied, marks, expected):
    mark(tied, "S3", "R3", *marks)
    assert results(tied, "S2", "S3") == expected
    other = grade_of(tied, "S2")
    assert (other.value, other.cause) == (5, "release" if "tied" in expected else "tie")


def test_a_tie_returns_if_its_winner_falls_back(tied, instructor):
    mark(tied, "S3", "R3", 4, 4)
    regrade()
    exclude_marking(Marking.objects.get(rater__code="R3"), "Kin", instructor)
    assert results(tied, "S2", "S3") == ["tied", "tied"]


def test_a_place_won_from_a_tie_is_kept(tied, instructor):
    set_state(tied.examinees.get(code="S3"), "absent", instructor)
    assert results(tied, "S2") == ["placed"]
    set_grade(tied.examinees.get(code="S4"), D(5), "Misread", instructor)
    assert results(tied, "S2", "S4") == ["placed", "placed"]


def test_a_late_script_above_the_cut_leaves_the_tie_alone(tied):
    mark(tied, "S5", "R1", 4, 4)
    assert results(tied, "S5", "S2", "S3") == ["placed", "tied", "tied"]


@pytest.mark.parametrize(
    "rule", [PASS_AT_FIVE, Rule("raw", kind="bands", bands=(Band("A", D(5)), Band("B", D(0))))]
)
def test_a_boundary_off_the_new_scale_stops_the_release(exam, instructor, rule):
    set_rule(exam, rule, instructor, "Agreed")
    reweigh(exam, 0.5, instructor)
    with pytest.raises(InputError, match="from 0 to 4, but the rule has a boundary at 5"):
        release(exam, instructor)


def test_set_grades_are_checked_against_the_new_scale(exam, instructor):
    set_grade(exam.examinees.get(code="S4"), D(6), "Illness", instructor)
    reweigh(exam, 2, instructor)
    assert "out of 8 points" in scale_fault(exam)
    reweigh(exam, 0.5, instructor)
    set_rule(exam, Rule("raw"), instructor, "No fit")
    with pytest.raises(InputError, match="those set for “S4” lie outside"):
        release(exam, instructor)


def test_a_rule_in_points_is_confirmed_once_the_top_has_moved(teaching, exam, instructor):
    set_rule(exam, PASS_AT_FIVE, instructor, "Agreed")
    reweigh(exam, 2, instructor)
    for page in ("exam", "grading", "release"):
        assert "is now out of 16" in text_of(teaching.get(url(page, exam)))
    with pytest.raises(InputError, match="save the rule to confirm"):
        release(exam, instructor)
    set_rule(exam, grading_rule(exam), instructor)
    assert "out of 16 points" in describe(AuditEntry.objects.get(action="grading.confirmed"))
    release(exam, instructor)
    assert outcomes(exam)["S2"] == (10, "passed")


@pytest.mark.parametrize(
    "rule", [Rule("raw"), Rule("raw", percent=True, kind="pass_mark", pass_mark=D(50))]
)
def test_a_rule_with_nothing_in_points_needs_no_confirming(exam, instructor, rule):
    set_rule(exam, rule, instructor, "Agreed")
    reweigh(exam, 2, instructor)
    set_grade(exam.examinees.get(code="S4"), D(12), "Illness", instructor)
    assert scale_fault(exam) == ""


def test_a_reviews_outcome_is_its_own_effect(client, exam, instructor):
    set_rule(exam, Rule("raw"), instructor, "Agreed")
    set_disclosure(exam, Disclosure(takes_appeals=True), instructor)
    release(exam, instructor)
    student = exam.examinees.get(code="S2")
    appeal = ask_for_review(student, "Please", student.user)
    withdraw_release(current_release(exam), "Wrong weight", instructor)
    reweigh(exam, 2, instructor)
    release(exam, instructor, "Mended")
    grant_appeal(appeal, {appeal.scripts.get(): exam.raters.get(code="R3")}, "", instructor)
    submit(Assignment.objects.get(state="open"), 2, 2)
    regrade()
    client.force_login(student.user)
    assert "from 10.00 to 9.00" in text_of(client.get(url("result", student)))
    client.force_login(instructor)
    assert "Before the review 10.00" in text_of(client.get(url("appeal", appeal)))


def test_somebody_added_by_mistake_after_release_can_be_removed(tied, instructor):
    save_participant(tied.examinees.model(exam=tied), instructor, code="Typo")
    regrade()
    assert outcomes(tied)["Typo"] == "incomplete"
    assert remove_participants(tied, tied.examinees.filter(code="Typo"), instructor) == 1
    with pytest.raises(InputError, match="marks or a grade"):
        remove_participants(tied, tied.examinees.filter(code="S4"), instructor, lose=1)


def test_the_number_to_answer_follows_the_optional_tasks_that_are_left(course, instructor):
    exam = open_exam(course)
    rubric = exam.tasks.get().rubric
    first, second = (
        save_task(exam, None, TaskDraft(name, rubric=rubric, optional=True), instructor)
        for name in "AB"
    )
    type(exam).objects.update(tasks_to_choose=2)
    save_task(exam, first, TaskDraft("A", rubric=rubric), instructor)
    assert type(exam).objects.get().tasks_to_choose == 1
    delete_task(second, losses_of(exam.tasks.none()), instructor)
    assert type(exam).objects.get().tasks_to_choose == 0
