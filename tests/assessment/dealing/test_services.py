from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Barrier

import pytest
from django.db import connection

from assessment.models import Assignment, Draft, Marking, Task
from assessment.services.assignments import assign, close_marked, eligible_raters, withdraw
from assessment.services.dealing import (
    Choice,
    Outcome,
    deal_scripts,
    deal_waiting,
    plan_deal,
    undo_dealing,
)
from assessment.services.marking import pass_on
from assessment.services.progress import progress_of
from assessment.services.redealing import deal_away, drop_out, reassign, rejoin, share_out
from evenmark.errors import InputError
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.assessment.dealing.exams import dealt, finish, loads, new_rater, rater, ready_exam, work
from tests.exams import assigned, handed_in, open_exam
from tests.factories import imported

FIFTH = Choice(1, 20)


def marked_by_file(exam, examinee, code):
    who = exam.examinees.get(code=examinee)
    return Marking.objects.create(task=exam.tasks.get(), examinee=who, rater=rater(exam, code))


def test_a_deal_is_what_its_preview_showed_and_a_second_adds_nothing(course, instructor):
    exam = ready_exam(course)
    plan = plan_deal(exam, FIFTH, seed=5)
    assert dealt(exam) == []
    assert deal_scripts(exam, FIFTH, instructor, seed=5) == Outcome(12, [])
    assert dealt(exam) == [(f"S{paper + 1}", f"R{at + 1}") for paper, at in plan.deal.given]
    assert [paper for paper, _ in plan.deal.given] != sorted(paper for paper, _ in plan.deal.given)
    assert deal_scripts(exam, FIFTH, instructor) == deal_waiting(exam, instructor) == Outcome(0, [])
    assert [describe(each) for each in AuditEntry.objects.filter(action="exam.dealt")] == [
        "Dealt “Essay” at random (raters a script: 1, and one more for 20%; markings: 12; seed 5)"
    ]


def test_a_live_task_waits_without_rows_and_is_dealt_for_those_who_sit(course, instructor):
    exam = open_exam(course, 4, 2, hand_in=Task.HandIn.LIVE)
    exam.examinees.filter(code="S4").update(state="absent")
    assert (len(progress_of(exam).waiting), exam.tasks.get().scripts.count()) == (3, 0)
    deal_scripts(exam, Choice(), instructor)
    assert sorted(who for who, _ in dealt(exam)) == ["S1", "S2", "S3"]


def test_an_optional_task_that_uploaded_marks_show_was_not_chosen_is_not_waiting(
    course, instructor
):
    marks = "examinee,rater,task,Content\nAl,Hart,Poem,1\nBo,Hart,Story,2\nCy,Hart,Poem,3\n"
    exam = imported(course, instructor, marks)
    exam.tasks.update(optional=True)
    assert progress_of(exam).waiting == []
    new_rater(exam, "Kim")
    deal_scripts(exam, Choice(2), instructor)
    assert sorted(work(exam).values_list("script__examinee__code", "script__task__name")) == [
        ("Al", "Poem"),
        ("Bo", "Story"),
        ("Cy", "Poem"),
    ]
    assert [each.scripts.count() for each in exam.examinees.all()] == [1, 1, 1]


def test_late_scripts_keep_the_share_and_move_nothing(course, instructor):
    exam = ready_exam(course, late=5)
    deal_scripts(exam, FIFTH, instructor, seed=1)
    before = dealt(exam)
    for number in range(11, 16):
        handed_in(exam, f"S{number}")
    assert deal_waiting(exam, instructor, seed=2) == Outcome(6, [])
    assert dealt(exam)[:12] == before
    assert {who for who, _ in dealt(exam)[12:]} == {"S11", "S12", "S13", "S14", "S15"}
    assert loads(exam) == {"R1": 6, "R2": 6, "R3": 6}


def test_marks_from_a_spreadsheet_count_unless_they_are_excluded(course, instructor):
    exam = ready_exam(course, 3, 2)
    marked_by_file(exam, "S1", "R1")
    Marking.objects.filter(pk=marked_by_file(exam, "S2", "R1").pk).update(excluded=True)
    deal_scripts(exam, Choice(), instructor)
    assert sorted(dealt(exam)) == [("S2", "R2"), ("S3", "R2")]
    marked_by_file(exam, "S3", "R2")
    assert (close_marked(exam), dealt(exam, state="done")) == (1, [("S3", "R2")])


def test_a_deal_that_cannot_be_completed_says_what_to_relax_and_deals_nothing(course, instructor):
    exam = ready_exam(course, 6, 3)
    exam.raters.update(capacity=2)
    exam.raters.filter(code="R3").update(user=None)
    exam.examinees.get(code="S1").conflicted_raters.set(exam.raters.all())
    with pytest.raises(InputError) as refusal:
        deal_scripts(exam, Choice(), instructor)
    assert str(refusal.value).splitlines() == [
        "Conflicts of interest or own work leave too few raters for: S1. Remove a conflict, add a "
        "rater, or ask for fewer raters a script.",
        "Nothing is dealt to raters with no account: Rater 3 (R3). Invite them first.",
        "There is no room for 1 marking. Raise the capacity of Rater 1 (R1), Rater 2 (R2) by 1 in "
        "all, add a rater, or ask for fewer markings.",
    ]
    assert (dealt(exam), progress_of(exam).choice) == ([], None)


def test_only_eligible_raters_are_offered_or_can_be_given_a_script(course, instructor):
    exam = ready_exam(course, 2, 9)
    script, who = handed_in(exam, "S1"), exam.examinees.get(code="S1")
    changes = [{"peer": who}, {"user": None}, {"capacity": 0}, {"dropped_out": True}]
    for number, change in enumerate(changes, 1):
        exam.raters.filter(code=f"R{number}").update(**change)
    rater(exam, "R5").conflicts.add(who)
    assigned(exam, "S1", "R6")
    assigned(exam, "S2", "R8")
    script.task.raters.set(exam.raters.exclude(code="R7"))
    assert [each.code for each in eligible_raters(script)] == ["R9", "R8"]
    causes = ["own work", "no account", "no room", "no longer", "conflict", "already", "task’s"]
    for number, cause in enumerate(causes, 1):
        with pytest.raises(InputError, match=cause):
            assign(script, rater(exam, f"R{number}"), Assignment.Origin.EXTRA, instructor)
    stranger = open_exam(course, 0, 1, name="Other").raters.get()
    with pytest.raises(InputError, match="not a rater of this exam"):
        assign(script, stranger, Assignment.Origin.EXTRA, instructor)


def test_a_script_passed_on_waits_holds_up_no_other_and_never_returns(course, instructor):
    exam = ready_exam(course, 1, 1, late=1)
    deal_scripts(exam, Choice(), instructor)
    passed = work(exam).get()
    pass_on(passed, "I know the handwriting.", passed.rater.user)
    handed_in(exam, "S2")
    assert len(progress_of(exam).waiting) == 2
    withdraw([passed], instructor)
    outcome = deal_waiting(exam, instructor)
    assert dealt(exam) == [("S2", "R1")]
    assert outcome.obstacles[0].startswith("Too few raters are left for: S1.")


def test_by_section_each_rater_gets_their_own_and_a_section_without_one_is_named(
    course, instructor
):
    exam = ready_exam(course, 4, 2)
    exam.raters.filter(code="R1").update(sections=["A"])
    with pytest.raises(InputError, match=r"their section may mark: S3 \(B\), S4 \(B\)"):
        deal_scripts(exam, Choice(by_section=True), instructor)
    exam.raters.filter(code="R2").update(sections=["B"])
    exam.examinees.filter(code="S4").update(section="B, Rowing")
    deal_scripts(exam, Choice(by_section=True), instructor)
    assert sorted(dealt(exam)) == [("S1", "R1"), ("S2", "R1"), ("S3", "R2"), ("S4", "R2")]


def test_a_drop_outs_open_work_goes_to_the_others_and_nothing_else_moves(course, instructor):
    exam = ready_exam(course, 15, 3)
    deal_scripts(exam, FIFTH, instructor, seed=1)
    finish(work(exam, rater__code="R1")[:2])
    kept = set(work(exam).exclude(rater__code="R1", state="open").values_list("pk", "state"))
    numbers = Counter(who for who, _ in dealt(exam))
    assert drop_out(rater(exam, "R1"), instructor, seed=1) == Outcome(4, [])
    assert kept <= set(work(exam).values_list("pk", "state"))
    assert loads(exam) == {"R1": 2, "R2": 8, "R3": 8}
    assert Counter(who for who, _ in dealt(exam)) == numbers
    assert drop_out(rater(exam, "R1"), instructor) == Outcome(0, [])


@pytest.mark.parametrize("excluded", [False, True])
def test_work_is_dealt_away_before_or_after_an_exclusion(course, instructor, excluded):
    exam = ready_exam(course, 4, 2)
    deal_scripts(exam, Choice(), instructor)
    exam.raters.filter(code="R1").update(excluded=excluded)
    assert deal_away(rater(exam, "R1"), instructor) == Outcome(2, [])
    assert loads(exam) == {"R2": 4}


def test_work_that_nobody_could_take_returns_to_a_rater_who_comes_back(course, instructor):
    exam = ready_exam(course, 3, 2)
    deal_scripts(exam, Choice(2), instructor)
    draft = Draft.objects.create(assignment=work(exam, rater__code="R1")[0], state={}, pending=True)
    assert drop_out(rater(exam, "R1"), instructor).count == 0
    assert len(progress_of(exam).waiting) == 3
    rejoin(rater(exam, "R1"), instructor)
    assert deal_waiting(exam, instructor) == Outcome(3, [])
    assert work(exam, state="open", draft=draft).count() == 1


def test_a_new_rater_takes_a_fair_part_of_what_nobody_has_started(course, instructor):
    exam = ready_exam(course, 20, 2)
    deal_scripts(exam, FIFTH, instructor, seed=1)
    finish(work(exam, rater__code="R1")[:3])
    started = list(work(exam, rater__code="R2")[:7])
    Draft.objects.bulk_create(Draft(assignment=each, state={}, pending=True) for each in started)
    assert share_out(new_rater(exam, "R3"), instructor, seed=1) == 7
    assert loads(exam, state="open") == {"R1": 7, "R2": 7, "R3": 7}
    assert list(work(exam, rater__code="R2")) == started
    assert share_out(rater(exam, "R3"), instructor) == 0
    assert undo_dealing(exam, instructor) == 14
    assert loads(exam) == {"R1": 3, "R2": 7}


def test_a_script_that_cannot_be_reassigned_stays_where_it_is(course, instructor):
    exam = ready_exam(course, 1, 3)
    first = assigned(exam, "S1", "R1")
    rater(exam, "R2").conflicts.set(exam.examinees.all())
    with pytest.raises(InputError, match="conflict"):
        reassign(first, rater(exam, "R2"), instructor)
    assert dealt(exam) == [("S1", "R1")]
    second = reassign(first, rater(exam, "R3"), instructor)
    finish([second])
    with pytest.raises(InputError, match="in the meantime"):
        reassign(second, rater(exam, "R1"), instructor)
    assert (withdraw([second], instructor), dealt(exam)) == (0, [("S1", "R3")])


@pytest.mark.django_db(transaction=True)
def test_two_deals_at_once_double_nothing(course, instructor):
    exam, together = ready_exam(course), Barrier(2)

    def click(seed):
        together.wait()
        with closing(connection):
            return deal_scripts(exam, FIFTH, instructor, seed).count

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(click, (1, 2))) == [0, 12]
    assert loads(exam) == {"R1": 4, "R2": 4, "R3": 4}
