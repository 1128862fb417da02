import pytest

from assessment.dealing.chance import is_steered
from assessment.dealing.deal import deal
from assessment.models import Assignment, Marking
from assessment.services.assignments import assign, dealt_at_random, eligible_raters
from assessment.services.conflicts import set_conflicts
from assessment.services.dealing import Choice, deal_scripts, deal_waiting, undo_dealing
from assessment.services.links import link_raters
from assessment.services.redealing import drop_out, reassign, share_out
from tests.assessment.dealing.exams import finish, new_rater, rater, ready_exam, version, work
from tests.assessment.dealing.pools import pool_of
from tests.exams import handed_in

Origin = Assignment.Origin


@pytest.fixture
def exam(course, instructor):
    """Dealt at random to three raters, with four scripts still to come."""
    exam = ready_exam(course, 12, 3, late=4)
    assert not dealt_at_random(exam)
    deal_scripts(exam, Choice(), instructor, seed=1)
    assert dealt_at_random(exam)
    return exam


def come_late(exam):
    for number in range(13, 17):
        handed_in(exam, f"S{number}")


def test_it_stays_random_through_links_reviews_late_scripts_and_changes_of_raters(exam, instructor):
    finish(work(exam, rater__code="R1")[:2])
    before = version(exam)
    assert link_raters(exam, instructor) == 2
    for origin, script in ((Origin.EXTRA, "S1"), (Origin.APPEAL, "S2")):
        script = handed_in(exam, script)
        assign(script, eligible_raters(script)[0], origin, instructor)
    drop_out(rater(exam, "R2"), instructor, seed=1)
    share_out(new_rater(exam, "R4"), instructor, seed=1)
    handed_in(exam, "S13")
    deal_waiting(exam, instructor, seed=1)
    assert (dealt_at_random(exam), version(exam)) == (True, before)


def test_one_script_moved_by_hand_ends_it_and_asks_for_a_new_run(exam, instructor):
    before = version(exam)
    reassign(work(exam, rater__code="R1")[0], rater(exam, "R2"), instructor)
    assert not dealt_at_random(exam)
    assert version(exam) > before


def test_a_marking_that_was_never_dealt_ends_it_for_as_long_as_it_counts(exam):
    who = work(exam, rater__code="R1")[0].script.examinee
    Marking.objects.create(task=exam.tasks.get(), examinee=who, rater=rater(exam, "R2"))
    assert not dealt_at_random(exam)
    Marking.objects.update(excluded=True)
    assert dealt_at_random(exam)


def test_a_review_of_a_script_that_was_never_dealt_ends_it(exam, instructor):
    assign(handed_in(exam, "S13"), rater(exam, "R1"), Origin.EXTRA, instructor)
    assert not dealt_at_random(exam)


def test_a_rater_who_joined_late_and_got_only_late_scripts_ends_it(exam, instructor):
    new_rater(exam, "R4")
    come_late(exam)
    before = version(exam)
    deal_waiting(exam, instructor)
    assert work(exam, rater__code="R4").count() == 4
    assert (dealt_at_random(exam), version(exam)) == (False, before + 1)


def test_a_rater_who_marks_only_what_others_passed_on_ends_it(exam, instructor):
    passed = work(exam)[0]
    work(exam, pk=passed.pk).update(state="withdrawn")
    assign(passed.script, new_rater(exam, "Senior"), Origin.EXTRA, instructor)
    assert not dealt_at_random(exam)


@pytest.mark.parametrize("declared_first", [True, False])
def test_two_tutors_who_may_not_mark_their_own_sections_are_not_random(
    course, instructor, declared_first
):
    exam = ready_exam(course, 12, 2)
    if not declared_first:
        deal_scripts(exam, Choice(), instructor, seed=1)
    for code, section in (("R1", "A"), ("R2", "B")):
        set_conflicts(rater(exam, code), [], [section], instructor)
    if declared_first:
        deal_scripts(exam, Choice(), instructor, seed=1)
    assert not dealt_at_random(exam)
    for code in ("R1", "R2"):
        set_conflicts(rater(exam, code), [], [], instructor)
    assert not dealt_at_random(exam)
    undo_dealing(exam, instructor)
    deal_scripts(exam, Choice(), instructor, seed=1)
    assert dealt_at_random(exam)


def test_dealing_by_section_is_not_random(course, instructor):
    exam = ready_exam(course, 4, 2)
    exam.raters.update(sections=["A", "B"])
    deal_scripts(exam, Choice(by_section=True), instructor)
    assert not dealt_at_random(exam)


@pytest.mark.parametrize(
    ("raters", "conflicts", "room", "steered"),
    [
        (4, {0: [0], 1: [2], 2: [2]}, 100, False),
        (100, {who: [who] for who in range(100)}, 100, False),
        (20, {who: [who // 5] for who in range(100)}, 100, False),
        (4, {who: [who // 25] for who in range(100)}, 100, True),
        (20, {who: list(range(1, 20)) for who in range(5)}, 100, True),
        (3, {who: [1, 2] for who in range(3)}, [3, 100, 100], True),
    ],
)
def test_conflicts_steer_a_deal_when_they_decide_much_of_any_raters_share(
    raters, conflicts, room, steered
):
    pool = pool_of(100, raters, conflicts=conflicts, room=room)
    assert is_steered(pool, deal(pool, 1, 0, 1).given) == steered
