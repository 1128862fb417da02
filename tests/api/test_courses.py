"""Courses, members and jobs."""

from evenmark.models import AuditEntry
from evenmark.services.jobs import start_job
from tests import factories
from tests.api.support import Caller


def test_a_course_is_made_renamed_and_found(caller):
    made = caller("create_course", name="Logic")
    assert made.status_code == 201
    assert caller.ok("change_course", made.json(), name="Logic II")["name"] == "Logic II"
    assert [each["name"] for each in caller.rows("list_courses")] == ["Logic II", "Writing"]
    assert [each["name"] for each in caller.rows("list_courses", search="ii")] == ["Logic II"]
    assert AuditEntry.objects.first().action == "course.renamed"


def test_members_come_and_go_but_an_instructor_stays(caller, course):
    kim = factories.user("kim")
    member = caller.ok("set_member", course, username="kim", role="rater")
    assert caller.rows("list_members", course, role="rater") == [member]
    own = [{"id": course.pk, "name": "Writing", "role": "rater"}]
    assert Caller(kim).rows("list_own_courses") == own
    assert caller("remove_member", member).status_code == 204
    [last] = caller.rows("list_members", course)
    why = "A course needs an instructor. Add another one first."
    assert caller.refused("remove_member", last) == why
    assert "No account has" in caller.refused("set_member", course, username="x", role="rater")


def test_a_job_that_no_page_cancels_is_only_read(caller, course):
    job = start_job("itembank.index", course)
    [listed] = caller.rows("list_jobs", state="queued", course=course.pk)
    assert caller.ok("read_job", job) == listed
    assert (listed["kind"], listed["can_cancel"]) == ("itembank.index", False)
    assert caller.rows("list_jobs", state="done") == []
    assert caller("cancel_job", job).json()["code"] == "conflict"
