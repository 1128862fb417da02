from decimal import Decimal as D

import pytest

from assessment.grading import Rule
from assessment.models import Criterion, Grade, Marking
from assessment.services.assignments import withdraw
from assessment.services.bases import released_grades
from assessment.services.exams import delete_exam
from assessment.services.exclusions import exclude_marking
from assessment.services.grading import current_release, set_rule
from assessment.services.marking import pass_on
from assessment.services.people import set_state
from assessment.services.releases import withdraw_release
from assessment.services.set_grades import set_grade, undo_set_grade
from evenmark.models import AuditEntry, Job
from evenmark.services.audit import describe
from scoring.services.regrading import regrading_jobs
from scoring.services.reviewing import do_without
from scoring.tasks.regrading import regrade as work
from tests.exams import assigned
from tests.factories import text_of, url
from tests.grades import (
    fitted_exam,
    grade_of,
    mark,
    outcomes,
    regrade,
    release,
    small_exam,
    submit,
)


@pytest.fixture
def released(course, instructor):
    exam = small_exam(course)
    set_rule(exam, Rule("raw", kind="pass_mark", pass_mark=D(5)), instructor, "Agreed")
    release(exam, instructor)
    return exam


def marks_given(exam, code):
    for marking in Marking.objects.filter(examinee__exam=exam, examinee__code=code):
        yield marking.rater.code, *marking.revisions.get().marks.values()


def test_every_kind_of_change_moves_that_examinee_alone_bit_for_bit(course, instructor):
    exam, _result = fitted_exam(course, instructor)
    set_rule(exam, Rule(kind="places", places=10), instructor)
    cut = release(exam, instructor).cut
    changed = {"S32": "late", "S1": "marking", "S2": "exclusion", "S3": "state", "S4": "set"}
    others = Grade.objects.exclude(examinee__code__in=changed).order_by("pk").values()
    before = list(others.all())
    mark(exam, "S32", "R1", 4, 4)
    mark(exam, "S1", "R1", 4, 4)
    exclude_marking(Marking.objects.get(examinee__code="S2", rater__code="R3"), "Kin", instructor)
    set_state(exam.examinees.get(code="S3"), "absent", instructor)
    set_grade(exam.examinees.get(code="S4"), D(8), "Misread", instructor)
    assert regrading_jobs(exam).count() == 1
    regrade()
    assert list(others.all()) == before and len(before) == 27
    versions = released_grades(exam).filter(number=2)
    assert dict(versions.values_list("examinee__code", "cause")) == changed
    assert outcomes(exam)["S32"] == outcomes(exam)["S4"] == (8, "placed")
    assert current_release(exam).cut == cut


@pytest.mark.parametrize("score", ["adjusted", "model"])
def test_a_late_script_scores_exactly_as_its_twin_after_renamings(course, instructor, score):
    exam, _result = fitted_exam(course, instructor)
    set_rule(exam, Rule(score), instructor)
    release(exam, instructor)
    exam.tasks.update(name="Argument")
    Criterion.objects.filter(name="Content").update(name="Ideas")
    Criterion.objects.filter(name="Style").update(name="Content", weight=3)
    for old, new in [("R1", "Z"), ("R2", "R1"), ("Z", "R2")]:
        exam.raters.filter(code=old).update(code=new)
    for rater, content, style in marks_given(exam, "S6"):
        mark(exam, "S32", rater, content, style)
    regrade()
    late, twin = grade_of(exam, "S32"), grade_of(exam, "S6")
    assert (late.raw, late.score, late.value) == (twin.raw, twin.score, twin.value)
    assert late.score != late.raw


def test_a_new_rater_is_taken_as_average_even_under_an_old_raters_code(course, instructor):
    exam, _result = fitted_exam(course, instructor)
    release(exam, instructor)
    exam.raters.filter(code="R1").update(code="Harsh")
    exam.raters.create(code="R1", user=instructor)
    mark(exam, "S32", "R1", 2, 2)
    regrade()
    assert (grade_of(exam, "S32").raw, grade_of(exam, "S32").score) == (4, 4)


def test_a_late_script_has_no_grade_until_all_its_markings_are_in(client, released, instructor):
    first, second = (assigned(released, "S5", rater) for rater in ("R1", "R2"))
    submit(first, 4, 4)
    regrade()
    assert outcomes(released)["S5"] == "incomplete"
    client.force_login(first.script.examinee.user)
    assert "still being marked" in text_of(client.get(url("result", first.script.examinee)))
    release(released, instructor, "Afresh, meanwhile")
    assert outcomes(released)["S5"] == "incomplete"
    submit(second, 1, 0)
    regrade()
    assert outcomes(released)["S5"] == (D("4.5"), "failed")
    assert describe(AuditEntry.objects.first()) == (
        "Regraded Student 5 (S5) in “Essay”, from Incomplete to 4.50 (Fail). "
        "A late script was marked."
    )


@pytest.mark.parametrize(
    "give_up", [lambda row, by: withdraw([row], by), lambda row, by: do_without(row, "No time", by)]
)
def test_taking_back_the_last_open_marking_frees_a_late_grade(released, instructor, give_up):
    second = assigned(released, "S5", "R2")
    mark(released, "S5", "R1", 4, 4)
    pass_on(second, "I know this student", instructor)
    regrade()
    assert outcomes(released)["S5"] == "incomplete"
    give_up(second, instructor)
    regrade()
    assert outcomes(released)["S5"] == (8, "passed")


def test_a_set_grade_outlasts_marks_and_an_absence_until_it_is_undone(released, instructor):
    s4, seen = released.examinees.get(code="S4"), []
    for change in (
        lambda: set_grade(s4, D("5.25"), "Illness", instructor),
        lambda: mark(released, "S4", "R1", 2, 2),
        lambda: set_state(s4, "absent", instructor),
        lambda: set_state(s4, "sitting", instructor),
        lambda: undo_set_grade(s4, "No certificate", instructor),
    ):
        change()
        regrade()
        seen.append((grade_of(released, "S4").cause, grade_of(released, "S4").value))
    assert seen == [
        ("set", 5.25),
        ("marking", 5.25),
        ("state", None),
        ("state", 5.25),
        ("unset", 3),
    ]


def test_a_late_script_above_the_cut_takes_nobodys_place(teaching, course, instructor):
    exam = small_exam(course)
    set_rule(exam, Rule("raw", kind="places", places=1), instructor, "One place")
    release(exam, instructor)
    mark(exam, "S5", "R1", 4, 4)
    regrade()
    assert [outcomes(exam)[code] for code in ("S5", "S1")] == [(8, "placed"), (7, "placed")]
    assert "1 more examinee has a place" in text_of(teaching.get(url("grades", exam)))


def test_a_slow_job_never_overwrites_a_newer_grade_or_a_withdrawal(released, instructor):
    def begun():
        job = regrading_jobs(released).get(state=Job.State.QUEUED)
        Job.objects.filter(pk=job.pk).update(state=Job.State.RUNNING)
        return work(job, None)

    mark(released, "S4", "R1", 4, 4)
    save_slowly = begun()
    mark(released, "S4", "R3", 4, 4)
    regrade()
    save_slowly()
    assert (grade_of(released, "S4").number, grade_of(released, "S4").value) == (2, 6)
    mark(released, "S5", "R1", 4, 4)
    save_slowly = begun()
    withdraw_release(current_release(released), "Too early", instructor)
    save_slowly()
    assert outcomes(released) == {}


def test_marks_that_the_frozen_rubric_lacks_are_named_and_stop_nobody_else(teaching, released):
    essay, rater = released.tasks.get(), released.raters.get(code="R1")
    added = released.tasks.create(name="Oral", position=1, rubric=essay.rubric)
    added.criteria.set(essay.criteria.all())
    script = added.scripts.create(examinee=released.examinees.get(code="S4"))
    submit(script.assignments.create(rater=rater, origin="chosen"), 4, 4)
    mark(released, "S5", "R1", 3, 3)
    regrade()
    assert [outcomes(released)[code] for code in ("S4", "S5")] == [(2, "failed"), (6, "passed")]
    assert "New marks for Student 4 (S4) do not" in text_of(teaching.get(url("grades", released)))
    assert not regrading_jobs(released).filter(state=Job.State.QUEUED).exists()


def test_a_released_exam_can_be_deleted_while_a_regrading_waits(released, instructor):
    mark(released, "S5", "R1", 4, 4)
    delete_exam(released, instructor)
    regrade()
    assert not Grade.objects.exists()


def test_the_history_credits_no_person_with_a_regrade(released, teaching):
    mark(released, "S4", "R1", 2, 2)
    regrade()
    page = text_of(teaching.get(url("history", released.course)))
    assert page.count("Evenmark, automatically") == 1
