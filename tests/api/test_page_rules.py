"""What a page makes its reader see or agree to, a caller has to state."""

from contextlib import contextmanager

import pytest
from django.db import connection

from assessment.models import Exam, Marking, Task
from assessment.services.disclosure import Disclosure, set_disclosure
from evenmark.api import address
from tests import factories
from tests.api.support import Caller, faults
from tests.api.test_markings import entry
from tests.exams import assigned, open_exam


@pytest.fixture
def essay(course):
    return open_exam(course)


@contextmanager
def just_before_the_write(change):
    """Somebody else's change lands as the call's first transaction begins."""
    waiting = [change]

    def intrude(execute, sql, *more):
        if sql.startswith("SAVEPOINT") and waiting:
            waiting.pop()()
        return execute(sql, *more)

    with connection.execute_wrapper(intrude):
        yield
    assert not waiting


def test_a_second_marking_by_the_same_rater_needs_overwrite(caller, essay):
    caller.ok("send_marking", essay, **entry())
    again = entry(content=0, time="10:01")
    assert list(faults(caller("send_marking", essay, **again))) == ["time"]
    caller.ok("send_marking", essay, **again, overwrite=True)
    caller.ok("send_marking", essay, **again)
    assert Marking.objects.count() == 2


def test_a_rater_must_say_which_work_and_rubric_they_read(essay):
    assignment = assigned(essay, "S1", "R1")
    blind = Caller(assignment.rater.user)("submit_own_marking", assignment, marks=entry()["marks"])
    assert list(faults(blind)) == ["stamp"]


def test_a_code_means_the_same_person_in_every_route(caller, essay):
    student, rater = "Ｓ９", "山田　太郎"
    caller.ok("send_roster", essay, examinees=[{"code": student}], raters=[{"code": rater}])
    made = caller.ok("send_marking", essay, **entry(student, rater))
    assert (made["examinee_code"], made["rater_code"]) == ("S9", "山田太郎")
    twice = caller("send_markings", essay, markings=[entry(student, rater), entry("S9", rater)])
    assert list(faults(twice)) == ["markings.1"]
    found = [
        caller.rows("list_examinees", essay, code=student),
        caller.rows("list_raters", essay, code=rater),
        caller.rows("list_markings", essay, examinee_code=student, rater_code=rater),
        caller.rows("list_grades", essay, examinee_code=student),
    ]
    assert list(map(len, found)) == [1] * 4


def test_a_code_that_somebody_has_as_written_is_theirs(caller, essay):
    wide = essay.examinees.create(code="Ｓ１")
    assert caller.ok("send_marking", essay, **entry("Ｓ１"))["examinee"] == wide.pk
    assert [row["id"] for row in caller.rows("list_examinees", essay, code="Ｓ１")] == [wide.pk]


def test_a_roster_takes_a_place_from_an_account_only_with_overwrite(caller, course):
    exams = [caller.ok("create_exam", course, name=name) for name in ("First", "Second")]
    for exam in exams:
        ann = {"code": "7", "name": "Ann Lee", "email": "ann@example.edu"}
        caller.ok("send_roster", exam, examinees=[ann])
    other = [{"code": "8"}, {"code": "7", "name": "Bo Kim", "email": "bo@example.edu"}]
    assert "“7”" in faults(caller("send_roster", exam, examinees=other))["overwrite"]
    assert [row["name"] for row in caller.rows("list_examinees", exam)] == ["Ann Lee"]
    done = caller.ok("send_roster", exam, examinees=other, overwrite=True)
    assert (done["added"], done["changed"]) == (1, 1)


def test_grades_are_deleted_only_by_stating_how_many(caller, essay):
    caller.ok("set_grade", essay.examinees.get(code="S1"), value=5, reason="Oral")
    refusal = caller("delete_exam", essay)
    assert (refusal.status_code, "grades=1" in refusal.json()["detail"]) == (409, True)
    caller.ok("delete_exam", essay, grades=1)
    assert not Exam.objects.exists()


def test_a_bank_is_deleted_only_by_stating_its_items(caller, course, instructor):
    bank = factories.imported_bank(course, instructor, "Red? {=yes ~no}\n\nRound? {=yes ~no}")
    refusal = caller("delete_bank", bank)
    assert (refusal.status_code, refusal.json()["detail"][-8:]) == (409, "?items=2")
    caller.ok("delete_bank", bank, items=2)
    assert not course.banks.exists()


def test_a_patch_does_not_show_again_what_somebody_has_just_hidden(caller, essay, instructor):
    set_disclosure(essay, Disclosure(shows_comments=True), instructor)
    with just_before_the_write(lambda: set_disclosure(essay, Disclosure(), instructor)):
        now = caller.ok("change_disclosure", essay, takes_appeals=True)
    assert (now["takes_appeals"], now["shows_comments"]) == (True, False)


def test_a_patch_keeps_a_weight_that_somebody_has_just_set(caller, essay):
    task = essay.tasks.get()
    with just_before_the_write(lambda: Task.objects.update(weight=3)):
        now = caller.ok("change_task", task, name="Renamed")
    assert (now["name"], now["weight"]) == ("Renamed", 3)


def test_a_new_criterion_can_take_the_name_of_one_that_is_renamed(caller, essay):
    rubric = caller.ok("read_rubric", essay.tasks.get().rubric)
    content, style = rubric["criteria"]
    new = {"name": "Content", "maximum": 10}
    rubric["criteria"] = [new, content | {"name": "Ideas"}, style]
    saved = caller.ok("replace_rubric", rubric, **rubric)["criteria"]
    assert [each["id"] for each in saved[1:]] == [content["id"], style["id"]]


def test_a_body_that_the_hosts_server_would_drop_is_refused(caller, essay):
    chunked = {"CONTENT_LENGTH": "", "HTTP_TRANSFER_ENCODING": "chunked"}
    place, body = address("replace_rule", essay), {"pass_mark": 5}
    answer = caller.client.put(place, body, "application/json", **chunked)
    assert (answer.status_code, "Content-Length" in str(answer.json())) == (400, True)


def test_a_tally_is_by_codes_in_any_language(caller, exam):
    caller.ok("replace_rule", exam, score="raw", pass_mark=5)
    caller.client.defaults["HTTP_ACCEPT_LANGUAGE"] = "ja"
    tally = caller.ok("preview_release", exam)["tally"]
    assert tally == {"passed": 1, "failed": 1, "absent": 1}
