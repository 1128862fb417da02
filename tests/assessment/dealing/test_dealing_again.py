"""Dealing what is late, passed on or taken back, before and after release."""

from decimal import Decimal

import pytest

from assessment.grading import Rule
from assessment.models import Marking
from assessment.services.allocations import deal_by_file
from assessment.services.assignments import left_to_chance, withdraw
from assessment.services.conflicts import set_conflicts
from assessment.services.dealing import Choice, deal_scripts, deal_waiting, undo_dealing
from assessment.services.grading import set_rule
from assessment.services.links import link_raters
from assessment.services.marking import pass_on
from assessment.services.people import set_state
from assessment.services.progress import progress_of
from evenmark.errors import InputError
from evenmark.tables import Source
from scoring.engine.options import Options
from scoring.services.options import known_allocation
from scoring.services.runs import start_run
from tests.assessment.dealing.exams import dealt, finish, new_rater, rater, ready_exam, work
from tests.exams import handed_in
from tests.factories import url
from tests.grades import outcomes, regrade, release


def released(course, instructor, choice):
    """Ten scripts graded on one marking each, the rest taken back, and S11 handed in late."""
    exam = ready_exam(course, 10, 3, late=1)
    set_rule(exam, Rule("raw"), instructor)
    deal_scripts(exam, choice, instructor, seed=1)
    finish({each.script_id: each for each in work(exam)}.values())
    undo_dealing(exam, instructor)
    release(exam, instructor)
    handed_in(exam, "S11")
    return exam


@pytest.mark.parametrize(
    ("choice", "count"), [(Choice(1, 20), 1), (Choice(1, 60), 2), (Choice(2), 2)]
)
def test_after_release_only_the_late_script_is_dealt(course, instructor, choice, count):
    exam = released(course, instructor, choice)
    assert len(progress_of(exam).waiting) == 1
    assert deal_waiting(exam, instructor, seed=1).obstacles == []
    assert [code for code, _rater in dealt(exam, state="open")] == ["S11"] * count


def test_after_release_neither_a_file_nor_a_link_reaches_a_graded_script(
    teaching, course, instructor
):
    exam = released(course, instructor, Choice())
    assert link_raters(exam, instructor) == 0
    assert "cannot be compared" not in teaching.get(url("progress", exam)).text
    rows = b"Examinee,Rater\nS1,R1\nS1,R2\nS11,R1"
    deal_by_file(exam, Source("dealing.csv", rows), instructor)
    assert dealt(exam, state="open") == [("S11", "R1")]


@pytest.mark.parametrize("by_file", [False, True])
def test_a_deal_replaces_what_was_passed_on_and_the_grade_follows(course, instructor, by_file):
    exam = released(course, instructor, Choice())
    deal_by_file(exam, Source("first.csv", b"Examinee,Rater\nS11,R1"), instructor)
    pass_on(work(exam, state="open").get(), "I know them", instructor)
    if by_file:
        deal_by_file(exam, Source("second.csv", b"Examinee,Rater\nS11,R2"), instructor)
    else:
        deal_waiting(exam, instructor)
    finish(work(exam, state="open"))
    regrade()
    assert (dealt(exam, state="passed_on"), outcomes(exam)["S11"][0]) == ([], Decimal(4))


@pytest.mark.parametrize("each", [1, 2])
@pytest.mark.parametrize("how", ["passed on", "taken back", "absent"])
def test_a_newcomer_who_gets_only_picked_scripts_is_no_fair_draw(course, instructor, how, each):
    exam = ready_exam(course, 16, 2)
    deal_scripts(exam, Choice(each), instructor, seed=1)
    for picked in [work(exam, script__examinee__code=f"S{n}")[0] for n in (1, 2, 3)]:
        if how == "passed on":
            pass_on(picked, "Off topic", instructor)
        elif how == "taken back":
            withdraw([picked], instructor)
        else:
            set_state(picked.script.examinee, "absent", instructor)
            set_state(picked.script.examinee, "sitting", instructor)
    new_rater(exam, "New")
    deal_waiting(exam, instructor, seed=1)
    assert {code for code, _rater in dealt(exam, rater__code="New")} == {"S1", "S2", "S3"}
    assert known_allocation(exam) is False


def test_a_second_rater_for_every_script_leaves_it_random(course, instructor):
    exam = ready_exam(course, 12, 2)
    deal_scripts(exam, Choice(), instructor, seed=1)
    new_rater(exam, "New")
    deal_scripts(exam, Choice(2), instructor, seed=1)
    assert known_allocation(exam) is True


def test_a_steered_deal_cannot_be_stated_random(course, instructor):
    exam = ready_exam(course, 8, 2)
    for code, section in (("R1", "A"), ("R2", "B")):
        set_conflicts(rater(exam, code), [], [section], instructor)
    deal_scripts(exam, Choice(), instructor, seed=1)
    finish(work(exam))
    with pytest.raises(InputError, match="steered the deal"):
        start_run(exam, Options(random_allocation=True), instructor)


def test_only_the_instructor_can_speak_for_marks_that_were_never_dealt(course, instructor):
    exam = ready_exam(course, 8, 2, late=1)
    deal_scripts(exam, Choice(), instructor, seed=1)
    outsider, who = exam.raters.create(code="External"), exam.examinees.get(code="S9")
    Marking.objects.create(task=exam.tasks.get(), examinee=who, rater=outsider)
    assert left_to_chance(exam) is None
