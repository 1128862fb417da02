"""Rubrics, exams, tasks and people."""

import pytest

from assessment.models import Exam
from tests import factories
from tests.api.support import Caller, faults, file
from tests.exams import handed_in, open_exam

LEVELS = [{"points": 2, "name": "Good"}, {"points": 0, "name": "Poor"}]
CRITERIA = [{"name": "Content", "levels": LEVELS, "weight": 2}, {"name": "Style", "maximum": 10}]


@pytest.fixture
def rubric(caller, course):
    return caller.ok("create_rubric", course, name="Essay", criteria=CRITERIA)


def test_a_rubric_that_was_read_can_be_sent_back_once(caller, rubric):
    scales = [(each["ranged"], each["minimum"], each["maximum"]) for each in rubric["criteria"]]
    assert scales == [(False, 0, 2), (True, 0, 10)]
    rubric["criteria"][0]["name"] = "Ideas"
    assert caller.ok("replace_rubric", rubric, **rubric) == rubric | {"version": 1}
    assert caller("replace_rubric", rubric, **rubric).status_code == 409


def test_a_rubrics_faults_name_their_criteria(caller, course):
    criteria = [CRITERIA[0], {"name": "Style", "levels": LEVELS[:1]}]
    assert faults(caller("create_rubric", course, name="Bad", criteria=criteria)) == {
        "criteria.1": "Style: It needs from 2 to 1001 levels, or else a range of marks."
    }


def test_a_rubric_goes_out_as_a_file_and_comes_back_undoubled(caller, course, rubric):
    workbook = file("Essay.xlsx", caller.ok("export_rubric", rubric))
    assert caller.ok("import_rubrics", course, file=workbook)["rubrics"] == [rubric]
    caller.ok("delete_rubric", rubric)
    assert caller.rows("list_rubrics", course) == []


def test_a_change_touches_only_what_was_sent(caller, course, rubric):
    exam = caller.ok("create_exam", course, name="Mid", blind=False, opens_at="2030-01-01T09:00+09")
    assert exam["opens_at"] == "2030-01-01T00:00:00Z"
    assert caller.ok("change_exam", exam, name="Midterm") == exam | {"name": "Midterm"}
    rater = caller.ok("create_rater", exam, code="Kim")
    more = {"weight": 3, "optional": True, "raters": [rater["id"]], "hand_in": "files"}
    task = caller.ok("create_task", exam, name="One", rubric=rubric["id"], **more)
    assert (task["criteria"], task["raters"]) == (["Content", "Style"], [rater["id"]])
    assert caller.ok("change_task", task, prompt="Why?") == task | {"prompt": "Why?"}
    [copy] = caller.rows("list_rubrics", course, in_library="false")
    assert (copy["id"], copy["exam"]) == (task["rubric"], exam["id"])
    assert "must close after" in caller.refused("change_exam", exam, closes_at="2029-01-01T00:00Z")


def test_work_and_marks_are_deleted_only_by_stating_how_many(caller, exam):
    task = exam.tasks.get()
    for route, row in (("delete_exam", exam), ("delete_task", task)):
        refusal = caller(route, row, markings=3)
        assert refusal.status_code == 409
        assert "add ?scripts=0&markings=4" in refusal.json()["detail"]
    caller.ok("delete_exam", exam, markings=4)
    assert not Exam.objects.exists()


def test_an_examinee_with_work_is_removed_only_by_agreeing(caller, course):
    script = handed_in(open_exam(course), "S1")
    assert caller("remove_examinee", script.examinee).status_code == 409
    assert caller("remove_examinee", script.examinee, unmarked=1).status_code == 204


def test_a_roster_adds_and_updates_and_is_safe_to_repeat(caller, course):
    exam = caller.ok("create_exam", course, name="Mid")
    people = {"examinees": [{"code": "007", "section": "A"}], "raters": [{"code": "Kim"}]}
    assert caller.ok("send_roster", exam, **people) == {"added": 2, "changed": 0, "notes": []}
    assert caller.ok("send_roster", exam, **people) == {"added": 0, "changed": 0, "notes": []}
    listed = file("class.csv", "ID,Name\n007,Ann\n008,Bo\n")
    done = caller.ok("upload_roster", exam, file=listed, lists="examinees")
    assert (done["added"], done["changed"]) == (1, 1)
    [ann] = caller.rows("list_examinees", exam, search="ann")
    assert (ann["code"], ann["section"], ann["has_account"]) == ("007", "A", False)
    twice = [{"code": "1"}, {"code": " 1 "}]
    assert list(faults(caller("send_roster", exam, examinees=twice))) == ["examinees.1.code"]


def test_a_refused_change_to_an_examinee_keeps_none_of_it(caller, course):
    examinee = open_exam(course).examinees.get(code="S1")
    caller.refused("change_examinee", examinee, name="Ann", closes_at="2001-01-01T00:00Z")
    assert caller.ok("read_examinee", examinee)["name"] == "Student 1"


def test_a_field_that_cannot_be_set_is_refused_and_not_ignored(caller, course):
    rater = open_exam(course).raters.first()
    assert list(faults(caller("change_rater", rater, excluded=True))) == ["excluded"]


def test_conflicts_are_set_among_the_exams_own_examinees(caller, course):
    exam, other = open_exam(course), open_exam(course, name="Other")
    rater, own = exam.raters.get(code="R1"), [exam.examinees.get(code="S2").pk]
    assert caller.ok("change_rater", rater, conflicts=own)["conflicts"] == own
    assert caller.ok("change_rater", rater, conflict_sections=["B"])["conflicts"] == own
    strangers = [other.examinees.first().pk]
    assert list(faults(caller("change_rater", rater, conflicts=strangers))) == ["conflicts"]


def test_an_invitation_works_once(caller, course):
    exam = caller.ok("create_exam", course, name="Mid")
    examinee = caller.ok("create_examinee", exam, code="007")
    invitation = caller.ok("invite_examinee", examinee)
    assert invitation["link"].endswith(factories.url("invitation", invitation["token"]))
    ann, bo = Caller(factories.user("ann")), Caller(factories.user("bo"))
    joined = ann.ok("accept_invitation", token=invitation["token"])
    assert joined == {"course": course.pk, "code": "007"}
    assert "used or cancelled" in bo.refused("accept_invitation", token=invitation["token"])
    assert caller.ok("read_examinee", examinee)["has_account"]
