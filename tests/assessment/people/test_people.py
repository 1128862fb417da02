from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.models import Script
from assessment.services.conflicts import set_conflicts
from assessment.services.invitations import invite
from assessment.services.people import make_peers_raters, set_state
from evenmark.services.courses import create_course
from tests import exams, factories
from tests.assessment.people.support import accounts, enrol, exam_with, row, trail
from tests.factories import text_of, url


@pytest.fixture
def essay(course):
    return exams.open_exam(course, students=3)


def act(client, exam, action, *codes, query="", **fields):
    data = {"action": action, "ids": [row(exam, code).pk for code in codes], **fields}
    return text_of(client.post(url("change_people", exam) + query, data, follow=True))


def states(*assignments):
    return [type(each).objects.get(pk=each.pk).state for each in assignments]


def version(exam):
    exam.refresh_from_db()
    return exam.marks_version


def test_absence_withdraws_open_scripts_and_is_audited(teaching, essay):
    dealt = [exams.assigned(essay, code, "R1") for code in ("S1", "S2", "S3")]
    assert "Done for 2 people" in act(teaching, essay, "absent", "S1", "S2")
    assert states(*dealt) == ["withdrawn", "withdrawn", "open"]
    assert trail(1) == ["Recorded Student 2 (S2) as absent from “Essay”"]
    assert "Nothing to change" in act(teaching, essay, "absent", "S1")


def test_excused_is_no_zero_and_the_marks_come_back(exam, instructor):
    marks, before = factories.marks_of(exam), version(exam)
    set_state(row(exam, "Bo"), "excused", instructor)
    assert {examinee for examinee, _ in factories.marks_of(exam)} == {"007"}
    set_state(row(exam, "Bo"), "sitting", instructor)
    assert (factories.marks_of(exam), version(exam)) == (marks, before + 2)


def test_a_whole_search_is_changed_only_after_asking(teaching, course):
    exam = exam_with(course)
    assert "Bo Chan (008)" in act(teaching, exam, "excused", query="?section=Tue", all="on")
    assert not exam.examinees.exclude(state="sitting").exists()
    act(teaching, exam, "excused", query="?section=Tue", all="on", confirm="")
    assert dict(exam.examinees.values_list("code", "state")) == {"007": "sitting", "008": "excused"}


def test_ticks_cannot_reach_another_exam(teaching, essay):
    other = exam_with(create_course("Art", factories.user("other")))
    page = act(teaching, essay, "remove", ids=[row(other, "007").pk, "x", "9" * 30], confirm="")
    assert ("Tick some people" in page, other.examinees.count()) == (True, 2)


def test_extension_is_given_checked_and_taken_back(teaching, essay):
    assert "not after it opens" in act(
        teaching, essay, "times", "S1", closes_at="2001-01-01T09:00", confirm=""
    )
    act(teaching, essay, "times", "S1", "S2", closes_at="2099-01-01T09:00", confirm="")
    act(teaching, essay, "times", "S2", confirm="")
    extended = dict(essay.examinees.exclude(closes_at=None).values_list("code", "closes_at"))
    assert extended == {"S1": datetime(2099, 1, 1, 9, tzinfo=UTC)}
    assert trail(1) == ["Gave Student 2 (S2) the usual times in “Essay”"]


def test_extension_says_when_the_script_is_already_with_a_rater(teaching, essay):
    exams.assigned(essay, "S1", "R1")
    more = {"closes_at": "2099-01-01T09:00", "confirm": ""}
    assert "does not reopen" not in act(teaching, essay, "times", "S2", **more)
    assert "this is so for 1 of them" in act(teaching, essay, "times", "S1", "S3", **more)


def test_a_changed_code_makes_runs_stale_and_a_name_does_not(teaching, exam):
    page, before = url("edit_examinee", row(exam, "Bo")), version(exam)
    teaching.post(page, {"code": "Bo", "name": "Bo Chan", "state": "sitting"})
    assert version(exam) == before
    assert "already is “007”" in text_of(teaching.post(page, {"code": "007", "state": "sitting"}))
    teaching.post(page, {"code": "008", "name": "Bo Chan", "state": "sitting"})
    assert (version(exam), ("008", "Hart") in factories.marks_of(exam)) == (before + 1, True)
    assert trail(1) == ["Changed Bo Chan (008) in “Essay”: code “Bo” → “008”"]


def test_a_refused_form_adds_nobody(teaching, essay):
    fields = {"code": "S9", "state": "sitting", "closes_at": "2001-01-01T09:00"}
    assert "not after it opens" in text_of(teaching.post(url("add_examinee", essay), fields))
    assert essay.examinees.count() == 3
    teaching.post(url("add_examinee", essay), fields | {"closes_at": ""})
    assert trail(1) == ["Added S9 to “Essay”"]


def test_nobody_with_marks_is_removed(teaching, exam):
    sure = {"confirm": "", "agreed": "on", "seen": 9}
    assert "never deleted" in act(teaching, exam, "remove", "Bo", "Cy", **sure)
    assert "never deleted" in act(teaching, exam, "remove", "Kim", kind="raters", **sure)
    assert (exam.examinees.count(), exam.raters.count()) == (3, 2)


def test_a_script_goes_only_with_consent_to_what_was_shown(teaching, essay):
    exams.handed_in(essay, "S1")
    assert "1 script would be deleted" in act(teaching, essay, "remove", "S1")
    act(teaching, essay, "remove", "S1", confirm="", seen=1)
    act(teaching, essay, "remove", "S1", confirm="", seen=0, agreed="on")
    assert Script.objects.count() == 1
    act(teaching, essay, "remove", "S1", confirm="", seen=1, agreed="on")
    assert (Script.objects.count(), essay.examinees.count()) == (0, 2)


def test_a_tasks_only_rater_stays(teaching, essay):
    essay.tasks.get().raters.add(row(essay, "R1"))
    page = act(teaching, essay, "remove", "R1", kind="raters", confirm="", seen=0)
    assert ("Nobody else may mark “Essay”" in page, essay.raters.count()) == (True, 2)


def test_new_conflict_withdraws_an_open_script(teaching, essay):
    dealt = [exams.assigned(essay, *pair) for pair in (("S1", "R1"), ("S2", "R1"), ("S1", "R2"))]
    page = url("edit_rater", row(essay, "R1"))
    assert "“S7” is not in this exam" in text_of(
        teaching.post(page, {"code": "R1", "conflicts": "S7"})
    )
    teaching.post(page, {"code": "R1", "conflicts": "student 1"})
    assert states(*dealt) == ["withdrawn", "open", "open"]
    shown = teaching.get(page).context["form"].initial["conflicts"]
    teaching.post(page, {"code": "R1", "conflicts": shown + "\r\nS3"})
    assert sorted(each.code for each in row(essay, "R1").conflicts.all()) == ["S1", "S3"]


def test_new_conflict_points_out_a_finished_marking(teaching, exam, instructor):
    set_conflicts(row(exam, "Kim"), [row(exam, "007")], [], instructor)
    page = text_of(teaching.get(url("people_raters", exam)))
    assert ("1 marking was finished" in page, "Kim marked 007" in page) == (True, True)


def test_a_sections_conflict_covers_latecomers_and_spares_named_ones(course, instructor):
    exam = exam_with(course)
    kim, bo = row(exam, "T1"), row(exam, "008")
    set_conflicts(kim, [bo], ["Tue"], instructor)
    enrol(exam, "ID,Section\n009,Tue\n010,Mon")
    assert sorted(each.code for each in kim.conflicts.all()) == ["008", "009"]
    set_conflicts(kim, list(kim.named_conflicts.all()), [], instructor)
    assert list(kim.conflicts.all()) == [bo]


def test_peers_are_made_once_of_those_who_sit(essay, instructor):
    set_state(row(essay, "S3"), "absent", instructor)
    essay.raters.create(code="S2")
    assert [make_peers_raters(essay, instructor) for _ in range(2)] == [2, 0]
    peers = essay.raters.exclude(peer=None)
    assert {each.code: each.user for each in peers} == {
        "S1": row(essay, "S1").user,
        "S2 (peer)": row(essay, "S2").user,
    }


def test_instructor_marks_as_a_new_rater_or_as_one_from_a_file(teaching, course, exam, essay_2):
    me = course.memberships.get(role="instructor").pk
    teaching.post(url("add_member_rater", exam), {"member": me, "rater": row(exam, "Kim").pk})
    teaching.post(url("add_member_rater", essay_2), {"member": me})
    assert (accounts(exam), accounts(essay_2)) == ({"Kim": "ito"}, {"Kim": "ito"})


@pytest.fixture
def essay_2(course):
    return course.exams.create(name="Second")


@pytest.mark.parametrize("page", ["people", "people_raters"])
def test_lists_ask_no_more_as_they_grow(teaching, course, instructor, page):
    counts = []
    for size in (2, 20):
        rows = "".join(f"{size}-{n},peer,A\n" for n in range(size))
        exam = exam_with(course, "ID,Role,Section\n" + rows, name=str(size))
        invite(exam, exam.examinees.all(), instructor)
        with CaptureQueriesContext(connection) as queries:
            assert teaching.get(url(page, exam)).text.count("data-copy=") == size
        counts.append(len(queries))
    assert counts[0] == counts[1]
