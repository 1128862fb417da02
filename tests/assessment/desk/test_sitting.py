from datetime import timedelta

import pytest
from django.utils import timezone

from assessment.models import Examinee, FileChunk, Script, Task
from assessment.services.scripts import add_live_scripts, scripts_to_mark
from assessment.services.sitting import receipt_of
from evenmark.models import AuditEntry
from tests.exams import open_exam
from tests.factories import text_of, url
from tests.handins import upload


class Student:
    def __init__(self, client, exam):
        self.client, self.exam, self.row = client, exam, exam.examinees.get(code="S1")
        self.task = exam.tasks.get()
        client.force_login(self.row.user)

    def address(self, name, task=None):
        return url(name, self.row.pk, (task or self.task).pk)

    def sees(self, task=None):
        return text_of(self.client.get(self.address("answer", task), follow=True))

    def types(self, text, version=0, task=None):
        body = {"version": version, "state": {"text": text}}
        response = self.client.post(self.address("save_answer", task), body, "application/json")
        return response.status_code, response.json()

    def presses(self, button, task=None, **fields):
        data = {button: "", **fields}
        return text_of(self.client.post(self.address("answer", task), data, follow=True))

    @property
    def script(self):
        return Script.objects.get(examinee=self.row, task=self.task)


@pytest.fixture
def student(client, course):
    exam = open_exam(course, students=2, raters=1)
    exam.tasks.update(prompt="<p>Why do rivers bend?</p>")
    return Student(client, exam)


def move(row, **seconds):
    for name, offset in seconds.items():
        setattr(row, name, timezone.now() + timedelta(seconds=offset))
    row.save()


def optional_tasks(exam, count, hand_in=Task.HandIn.TEXT):
    exam.tasks_to_choose = 1
    exam.save()
    same = {"rubric": exam.rubrics.get(), "optional": True, "hand_in": hand_in}
    return [exam.tasks.create(name=f"Q{n}", position=n, **same) for n in range(1, count + 1)]


@pytest.mark.parametrize(
    "change",
    [{"state": "absent"}, {"state": "excused"}, {"opens_at": timezone.now() + timedelta(days=1)}],
)
def test_nothing_of_a_task_shows_to_one_who_may_not_sit(student, change):
    assert "Why do rivers bend?" in student.sees()
    Examinee.objects.filter(pk=student.row.pk).update(**change)
    assert "rivers" not in student.sees() + student.presses("hand_in", text="Early")
    assert student.types("Early") == (422, {"error": "This exam is not open to you."})
    assert not Script.objects.exists()


def test_an_exam_with_no_opening_time_is_not_shown(student, client):
    assert "Exams to sit" in text_of(client.get(url("desk")))
    student.exam.opens_at = None
    student.exam.save()
    assert "Essay" not in text_of(client.get(url("desk")))
    assert client.get(student.address("answer"), follow=True).status_code == 404


def test_another_students_answer_is_not_found(student, client):
    client.force_login(student.exam.examinees.get(code="S2").user)
    assert client.get(student.address("answer")).status_code == 404
    assert client.post(student.address("save_answer")).status_code == 404


def test_a_stale_tab_cannot_overwrite_and_keeps_its_text(student):
    assert student.types("Newer") == (200, {"version": 1})
    assert student.types("Stale") == (409, {"version": 1, "state": {"text": "Newer"}})
    page = student.presses("hand_in", text="Stale", version=0)
    assert all(each in page for each in ("changed in another tab", "Stale", "Newer"))
    assert (student.script.text, student.script.handed_in_at) == ("Newer", None)


def test_text_is_stored_as_any_database_can_hold_it(student, client):
    student.types("\n一\r\n二\0\ud83d")
    assert student.script.text == "\n一\n二?"
    assert student.types("x" * 200_001, 1)[0] == 422
    for body in ("[", "[]", '{"version": "1", "state": {"text": 2}}', "[" * 100_000):
        assert (
            client.post(student.address("save_answer"), body, "application/json").status_code == 400
        )


def test_a_save_in_flight_is_taken_and_then_the_draft_counts(student):
    move(student.exam, closes_at=-1)
    assert student.types("Just in time")[0] == 200
    assert not scripts_to_mark(student.exam).exists()
    move(student.exam, closes_at=-11)
    assert student.types("Too late", 1)[0] == 422
    assert [each.text for each in scripts_to_mark(student.exam)] == ["Just in time"]
    assert "Handed in as last saved" in student.sees()


def test_an_extension_keeps_a_draft_open_and_unmarked(student, client):
    move(student.exam, closes_at=-60)
    move(student.row, closes_at=600)
    assert student.types("Extra time")[0] == 200
    assert not scripts_to_mark(student.exam).exists()
    assert "(your own times)" in student.sees()
    assert 0 < client.get(url("clock", student.row.pk)).json()["seconds"] <= 600


def test_blank_text_is_not_work(student):
    assert "nothing to hand in" in student.presses("hand_in", text=" \n　", version=0)
    move(student.exam, closes_at=-60)
    assert not scripts_to_mark(student.exam).exists()


def test_handing_in_gives_a_receipt_and_can_be_undone_until_marking_begins(student):
    page = student.presses("hand_in", text="First", version=0)
    first = receipt_of(student.script)
    assert first in page
    assert student.script.label not in page
    assert AuditEntry.objects.get(action="script.handed_in").details == {"receipt": first}
    assert student.types("Second", 1)[0] == 422
    student.presses("take_back")
    assert not scripts_to_mark(student.exam).exists()
    assert first not in student.presses("hand_in", text="Second", version=1)
    student.script.assignments.create(rater=student.exam.raters.get(), origin="random")
    assert "Marking has begun" in student.presses("take_back")
    assert [each.text for each in scripts_to_mark(student.exam)] == ["Second"]


def test_files_are_added_once_and_removed(student):
    for _ in range(2):
        student.presses("save", files=[upload("a.txt", "A"), upload("b\u202e.txt", "B")])
    assert [file.name for file in student.script.files.all()] == ["a.txt", "b.txt"]
    student.presses("remove", remove=student.script.files.first().pk)
    assert [bytes(each.content) for each in FileChunk.objects.all()] == [b"B"]
    assert "“c.txt” is empty" in student.presses("save", files=upload("c.txt", ""))
    many = [upload(f"{number}.txt", f"{number}") for number in range(50)]
    assert "50 files at most" in student.presses("save", files=many)
    assert FileChunk.objects.count() == 1


def test_a_task_takes_only_its_own_kind_of_work(student):
    student.exam.tasks.update(hand_in=Task.HandIn.TEXT)
    assert "not answered in that way" in student.presses("save", files=upload("a.txt", "A"))
    student.exam.tasks.update(hand_in=Task.HandIn.COLLECTED)
    assert student.types("Typed")[0] == 422


def test_only_so_many_optional_tasks_count_and_a_change_of_mind_loses_nothing(student):
    first, second = optional_tasks(student.exam, 2)
    student.types("On the first", task=first)
    assert "first set aside the answer to: Q1" in student.types("Second", task=second)[1]["error"]
    assert "On the first" in student.presses("set_aside", first)
    assert student.types("On the second", task=second)[0] == 200
    assert "first set aside the answer to: Q2" in student.presses("choose", first)
    move(student.exam, closes_at=-60)
    assert [each.text for each in scripts_to_mark(student.exam)] == ["On the second"]


def test_a_live_task_is_everybodys_unless_it_is_a_choice(student):
    student.exam.tasks.update(hand_in=Task.HandIn.LIVE)
    first, second = optional_tasks(student.exam, 2, Task.HandIn.LIVE)
    student.presses("choose", second)
    student.presses("choose", first)
    for _ in range(2):
        add_live_scripts(student.exam)
    found = scripts_to_mark(student.exam).values_list("examinee__code", "task__name")
    assert sorted(found) == [("S1", "Essay"), ("S1", "Q2"), ("S2", "Essay")]
