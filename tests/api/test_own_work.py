"""Handing in, dealing and marking, as students and raters."""

from datetime import timedelta

import pytest
from django.utils import timezone

from assessment.grading import RAW, Rule
from assessment.models import Exam
from assessment.services.grading import set_rule
from tests import grades
from tests.api.support import Caller, faults, file
from tests.exams import assigned, handed_in, open_exam

MARKS = {"Content": 3, "Style": 2}


@pytest.fixture
def essay(course):
    return open_exam(course)


def sitting(essay, code="S1"):
    examinee = essay.examinees.get(code=code)
    return Caller(examinee.user), (examinee, essay.tasks.get())


def test_a_student_types_attaches_hands_in_and_takes_back(caller, essay):
    student, ids = sitting(essay)
    assert [each["status"] for each in student.rows("list_own_tasks", ids[0])] == ["nothing"]
    student.ok("save_own_text", *ids, text="  First.", version=0)
    assert student("save_own_text", *ids, text="Stale.", version=0).status_code == 409
    sent = [file("a.txt", "one"), file("b.txt", "two")]
    kept, dropped = student.ok("upload_own_files", *ids, files=sent)["files"]
    student.ok("remove_own_file", *ids, dropped["key"])
    answer = student.ok("hand_in_own_answer", *ids)
    assert (answer["status"], answer["text"], answer["files"]) == ("handed_in", "  First.", [kept])
    assert "Take it back" in student.refused("save_own_text", *ids, text="Late.", version=1)
    [submission] = caller.rows("list_submissions", essay, handed_in="true")
    assert caller.ok("read_submission", submission) == submission | {"text": "  First."}
    assert caller.client.get(submission["files"][0]["url"]).getvalue() == b"one"
    assert student.ok("take_back_own_answer", *ids)["status"] == "draft"
    assert caller.rows("list_submissions", essay, handed_in="true") == []


@pytest.mark.parametrize(("opens_in", "status", "listed"), [(None, 404, 0), (1, 403, 1)])
def test_a_question_is_hidden_until_the_exam_opens(essay, opens_in, status, listed):
    essay.tasks.update(prompt="The secret question")
    opens_at = opens_in and timezone.now() + timedelta(minutes=opens_in)
    Exam.objects.update(opens_at=opens_at)
    student, ids = sitting(essay)
    assert student("read_own_answer", *ids).status_code == status
    assert student("list_own_tasks", ids[0]).status_code == status
    assert len(student.rows("list_own_sittings")) == listed


def test_an_instructor_replaces_marked_work_only_with_a_reason(caller, essay):
    grades.submit(assigned(essay, "S1", "R1"), 3, 2)
    _student, ids = sitting(essay)
    more = {"replace": True}
    assert "reason" in caller.refused("upload_submission", *ids, files=file("a.txt", "x"), **more)
    new = caller.ok("upload_submission", *ids, files=file("a.txt", "x"), **more, reason="Rescan")
    assert (new["text"], [each["name"] for each in new["files"]]) == ("", ["a.txt"])


def test_scripts_are_dealt_once_and_taken_back(caller, essay):
    for code in ("S1", "S2", "S3"):
        handed_in(essay, code)
    assert caller.refused("deal_scripts", essay, raters_per_script=3)
    counts = [caller.ok("deal_scripts", essay, raters_per_script=2)["count"] for _ in range(2)]
    assert counts == [6, 0]
    first = caller.rows("list_assignments", essay, state="open")[0]
    assert caller.ok("withdraw_assignment", first)["state"] == "withdrawn"
    assert caller.ok("undo_dealing", essay)["count"] == 5
    by_hand = {name: first[name] for name in ("task", "examinee", "rater")}
    assert caller.ok("create_assignment", essay, **by_hand)["origin"] == "chosen"


@pytest.mark.parametrize(
    ("blind", "origin", "named"), [(True, "random", 0), (False, "random", 1), (False, "appeal", 0)]
)
def test_a_rater_learns_whose_script_it_is_only_where_the_page_says(
    caller, essay, blind, origin, named
):
    Exam.objects.update(blind=blind)
    assignment = assigned(essay, "S1", "R1", origin)
    caller.ok("upload_submission", *sitting(essay)[1], files=file("Student 1.txt", "work"))
    rater = Caller(assignment.rater.user)
    seen = rater.ok("read_own_assignment", assignment)
    [listed], [work] = rater.rows("list_own_assignments", essay), seen["files"]
    download = rater.client.get(f"{work['url'].partition('?')[0]}?original=true")
    texts = (seen["examinee"], listed["examinee"], work["name"], download["Content-Disposition"])
    assert ["Student 1" in each for each in texts] == [bool(named)] * 4
    assert origin not in str(seen)


def test_a_rater_submits_every_mark_against_the_work_that_they_read(caller, essay):
    assignment = assigned(essay, "S1", "R1")
    rater = Caller(assignment.rater.user)
    stamp = rater.ok("read_own_assignment", assignment)["stamp"]
    caller.ok("upload_submission", *sitting(essay)[1], files=file("more.txt", "work"))
    why = rater.refused("submit_own_marking", assignment, marks=MARKS, stamp=stamp)
    assert why.startswith("The work has just been changed.")
    read = {"stamp": rater.ok("read_own_assignment", assignment)["stamp"]}
    why = rater.refused("submit_own_marking", assignment, marks={"Content": 3}, **read)
    assert why == "“Style” has no mark yet."
    unknown = rater("submit_own_marking", assignment, marks={"X": 3}, **read)
    assert list(faults(unknown)) == ["marks.X"]
    done = rater.ok("submit_own_marking", assignment, marks=MARKS, comment="Good.", **read)
    assert (done["state"], done["marks"], done["comment"]) == ("done", MARKS, "Good.")
    assert [(each["given"], each["left"]) for each in rater.rows("list_own_exams")] == [(1, 0)]
    assert "has been marked" in caller.refused("withdraw_assignment", assignment)


def test_a_rater_passes_a_script_on(caller, essay):
    assignment = assigned(essay, "S1", "R1")
    Caller(assignment.rater.user).ok("pass_on_own_assignment", assignment, note="Blank page")
    [passed] = caller.rows("list_assignments", essay, state="passed_on")
    assert passed["note"] == "Blank page"


def test_a_student_gets_what_is_disclosed_and_only_while_it_is_released(caller, essay, instructor):
    grades.submit(assigned(essay, "S1", "R1"), 3, 2, overall="Good.")
    set_rule(essay, Rule(score=RAW, percent=True), instructor, "Agreed")
    student, (examinee, _task) = sitting(essay)

    def seen():
        answer = student("read_own_result", examinee)
        assert len(student.rows("list_own_results")) == (answer.status_code == 200)
        if answer.status_code == 404:
            return None
        result = answer.json()
        marks = [each["mark"] for task in result["tasks"] for each in task["criteria"]]
        comments = [text for task in result["tasks"] for text in task["comments"]]
        return result["grade"], marks, comments, bool(result["statement"])

    assert seen() is None
    grades.release(essay, instructor)
    assert seen() == (62.5, [], [], False)
    caller.ok("change_disclosure", essay, shows_grade=False)
    assert seen() is None
    caller.ok("change_disclosure", essay, shows_comments=True)
    assert seen() == (None, [None, None], ["Good."], False)
    caller.ok("change_disclosure", essay, shows_grade=True, shows_marks=True, shows_statement=True)
    assert seen() == (62.5, [3, 2], ["Good."], True)
    caller.ok("withdraw_release", essay.releases.get(), reason="Too soon")
    assert seen() is None
