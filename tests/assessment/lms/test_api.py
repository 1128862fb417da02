import pytest

from evenmark.api import address
from tests.api.support import Caller
from tests.grades import release
from tests.lms.working import send, sync


@pytest.fixture
def caller(instructor):
    return Caller(instructor)


def test_a_sync_is_a_job_whose_outcome_can_be_read(caller, there, context, course):
    there.enrol("ann")
    assert caller.ok("read_roster_sync", course) == {
        "lms": "Test LMS",
        "job": None,
        "outcome": None,
    }
    answer = caller("sync_roster", course)
    assert (answer.status_code, answer.json()["result"]) == (
        202,
        address("read_roster_sync", course),
    )
    sync(context)
    read = caller.ok("read_roster_sync", course)
    assert (read["job"]["id"], read["outcome"]["added"]) == (answer.json()["job"]["id"], 1)


def test_a_course_with_no_lms_is_told_so(caller, essay, course):
    for name, row in (("sync_roster", course), ("read_passback", essay)):
        assert caller.refused(name, row) == "This course did not come from an LMS."


def test_each_grades_state_is_listed_and_failures_are_resent(caller, linked, there, instructor):
    assert caller.refused("resend_grades", linked) == "There is nothing to send."
    release(linked, instructor)
    del there.users["s2"]
    send()
    counts = {"waiting": 0, "sent": 2, "failed": 1, "no_account": 1, "nothing": 1}
    assert caller.ok("read_passback", linked)["counts"] == counts
    (failed,) = caller.rows("list_deliveries", linked, state="failed")
    assert [failed[name] for name in ("code", "value", "out_of")] == ["S2", 5, 8]
    there.enrol("s2")
    for everybody, scores in ((False, 3), (True, 6)):
        assert caller("resend_grades", linked, everybody=everybody).status_code == 202
        send()
        assert len(there.scores) == scores


def test_a_gradebook_file_and_those_whom_it_leaves_out(caller, essay, instructor):
    assert "not released" in caller.refused("download_gradebook", essay, "moodle")
    essay.examinees.filter(code="S1").update(email="one@example.org")
    release(essay, instructor)
    file = caller.ok("download_gradebook", essay, "moodle", match="email", out_of=100)
    assert file.decode("utf-8-sig").splitlines()[1:] == ["one@example.org,Student 1,87.5"]
    left_out = caller.rows("list_unmatched_students", essay, "moodle", match="email")
    assert [each["code"] for each in left_out] == ["S2", "S3", "S4"]
    assert "cannot find" in caller.refused("download_gradebook", essay, "moodle", match="canvas_id")
    assert caller("download_gradebook", essay, "other").status_code == 404
