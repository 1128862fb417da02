"""The Scripts tab: one examinee's work, zips, and those with nothing."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from assessment.models import Batch, FormerScript, Script, ScriptFile
from assessment.services import batches
from assessment.services.scripts import scripts_to_mark
from assessment.services.storage import open_file
from evenmark.models import AuditEntry
from evenmark.services.audit import describe
from tests.exams import assigned, handed_in, open_exam
from tests.factories import text_of, url
from tests.handins import upload, zipped


@pytest.fixture
def task(course):
    return open_exam(course, students=3, raters=1).tasks.get()


def work(task):
    """The content of the files of each script that is ready to mark."""
    return {
        script.examinee.code: [open_file(file).read().decode() for file in script.files.all()]
        for script in scripts_to_mark(task.exam)
    }


def send(client, task, files, name="all.zip"):
    content = zipped(files) if isinstance(files, dict) else files
    data = {"task": task.pk, "uploads": upload(name, content)}
    return text_of(client.post(url("upload_scripts", task.exam_id), data, follow=True))


def press(client, button, **fields):
    address = url("batch", Batch.objects.latest("pk").pk)
    return text_of(client.post(address, {button: "", **fields}, follow=True))


def upload_one(client, task, code, **fields):
    address = url("work", task.exam.examinees.get(code=code).pk, task.pk)
    return text_of(client.post(address, fields, follow=True))


def mark(task, code):
    task.markings.create(examinee=task.exam.examinees.get(code=code), rater=task.exam.raters.get())


def test_a_zip_is_previewed_and_importing_again_doubles_nothing(teaching, task):
    files = {"S1/page 10.txt": "Ten", "S1/page 2.txt": "Two", "Student 2.txt": "B"}
    preview = send(teaching, task, files)
    assert "Import 2 scripts" in preview
    assert "Student 3 (S3)" in preview.split("Examinees with nothing")[-1].split("Matched")[0]
    assert work(task) == {}
    press(teaching, "import")
    assert send(teaching, task, files).count("Already imported") == 2
    press(teaching, "import")
    assert work(task) == {"S1": ["Two", "Ten"], "S2": ["B"]}
    assert (ScriptFile.objects.count(), Batch.objects.count()) == (3, 0)


def test_unmatched_files_wait_until_they_are_given_by_hand(teaching, task):
    send(teaching, task, {"S1.txt": "A", "who.txt": "C", "S2.txt": ""})
    assert "The file is empty" in press(teaching, "import")
    field = f"owner-{ScriptFile.objects.get(path='who.txt').pk}"
    assert "No examinee is called “S9”" in press(teaching, "import", **{field: "S9"})
    press(teaching, "give", **{field: "S2"})
    press(teaching, "unmatch", unmatch=task.exam.examinees.get(code="S2").pk)
    press(teaching, "import", **{field: "student 3"})
    press(teaching, "discard")
    assert work(task) == {"S1": ["A"], "S3": ["C"]}
    assert ScriptFile.objects.count() == 2


@pytest.mark.parametrize(
    ("earlier", "expected"), [("replace", ["New"]), ("add", ["Old", "New"]), ("leave", ["Old"])]
)
def test_other_work_is_changed_only_as_the_instructor_says(teaching, task, earlier, expected):
    upload_one(teaching, task, "S1", uploads=upload("a.txt", "Old"))
    mark(task, "S1")
    assert "Has other work, already marked" in send(teaching, task, {"S1.txt": "New"})
    assert "Choose what to do" in press(teaching, "import")
    assert "Give a reason" in press(teaching, "import", earlier="replace")
    press(teaching, "import", earlier=earlier, reason="Resubmitted")
    assert work(task) == {"S1": expected}
    kept = [file.name for former in FormerScript.objects.all() for file in former.files.all()]
    assert kept == (["a.txt"] if earlier == "replace" else [])


def test_a_zip_cannot_give_an_examinee_one_optional_task_too_many(teaching, task):
    exam = task.exam
    handed_in(exam, "S1")
    other = exam.tasks.create(name="Other", position=1, rubric=task.rubric, hand_in="collected")
    exam.tasks.update(optional=True)
    exam.tasks_to_choose = 1
    exam.save()
    assert "as many optional tasks" in send(teaching, other, {"S1.txt": "A", "S2.txt": "B"})
    press(teaching, "import")
    assert [each.examinee.code for each in other.scripts.all()] == ["S2"]
    assert [file.path for file in Batch.objects.get().files.all()] == ["S1.txt"]


def test_an_examinees_own_zip_is_their_folder(teaching, task):
    send(teaching, task, {"one.txt": "A"}, name="S2.zip")
    press(teaching, "import")
    assert work(task) == {"S2": ["A"]}


def test_a_bad_zip_is_refused_by_name_and_leaves_nothing(teaching, task, monkeypatch):
    good = zipped({"S1.txt": "A", "S2.txt": "Rivers bend. " * 9})
    at = good.index(b"S2.txt") + 10
    assert "“all.zip” is damaged" in send(teaching, task, good[:-30])
    assert "“all.zip” is damaged" in send(teaching, task, good[:at] + b"??" + good[at + 2 :])
    assert "no files in “all.zip”" in send(teaching, task, {"__MACOSX/._a": "x"})
    monkeypatch.setattr(batches, "MAX_UNPACKED_MEGABYTES", 1)
    assert "unpacks to more than 1 MB" in send(teaching, task, {"S1.txt": "0" * 1_000_001})
    monkeypatch.setattr(batches, "MAX_FILES", 1)
    assert "several parts" in send(teaching, task, good)
    assert (ScriptFile.objects.count(), Batch.objects.count()) == (0, 0)


def test_replacing_marked_work_needs_a_reason_and_keeps_the_old(teaching, task):
    handed_in(task.exam, "S1", "Typed first")
    mark(task, "S1")
    upload_one(teaching, task, "S1", uploads=upload("b.txt", "B"), way="replace")
    assert work(task) == {"S1": []}
    upload_one(
        teaching, task, "S1", uploads=upload("b.txt", "B"), way="replace", reason="Wrong one"
    )
    assert (work(task), Script.objects.get().text) == ({"S1": ["B"]}, "")
    assert "Typed first" in text_of(
        teaching.get(url("former_script", FormerScript.objects.get().pk))
    )
    assert describe(AuditEntry.objects.get(action="script.changed")) == (
        "Changed the marked work in Essay / Essay / Student 1 (S1). Reason: Wrong one"
    )


def test_work_that_is_taken_out_leaves_its_raters_list(teaching, task):
    assignment = assigned(task.exam, "S1", "R1")
    assert "Choose a file" in upload_one(teaching, task, "S1", way="replace")
    upload_one(teaching, task, "S1", way="remove")
    assignment.refresh_from_db()
    assert (work(task), assignment.state) == ({}, "withdrawn")


def test_those_with_nothing_are_marked_absent_and_a_late_script_brings_one_back(teaching, course):
    exam = open_exam(course, students=5, raters=1)
    task, now = exam.tasks.get(), timezone.now()
    handed_in(exam, "S1")
    mark(task, "S2")
    exam.examinees.exclude(code="S3").update(closes_at=now - timedelta(minutes=1))
    assert "Mark 2 examinees absent" in text_of(teaching.get(url("no_shows", exam.pk)))
    teaching.post(url("no_shows", exam.pk))
    upload_one(teaching, task, "S4", uploads=upload("late.txt", "Late"))
    assert [each.code for each in exam.examinees.filter(state="absent")] == ["S5"]
    assert work(task) == {"S1": [], "S4": ["Late"]}


def test_the_list_is_filtered_and_searched(teaching, task):
    script = handed_in(task.exam, "S1")
    task.scripts.create(examinee=task.exam.examinees.get(code="S2"), text="So far")

    def listed(query):
        page = teaching.get(url("scripts", task.exam_id) + query).context["page"]
        return [each.code for each in page]

    assert [listed(f"?show={each}") for each in ("handed_in", "draft", "nothing")] == [
        ["S1"],
        ["S2"],
        ["S3"],
    ]
    assert listed(f"?q={script.label.lower()}") == ["S1"]


def test_queries_do_not_grow_with_examinees(teaching, course):
    def queries(students):
        exam = open_exam(course, students, raters=0, name=f"Exam {students}")
        send(teaching, exam.tasks.get(), {f"S{n + 1}.txt": f"{n}" for n in range(students)})
        with CaptureQueriesContext(connection) as made:
            teaching.get(url("batch", Batch.objects.get().pk))
            press(teaching, "import")
        return len(made)

    assert queries(2) == queries(12)


def test_an_empty_tab_says_what_to_do_next(teaching, course):
    exam = open_exam(course, students=0, raters=0)
    assert "Add examinees." in text_of(teaching.get(url("scripts", exam)))
    exam.tasks.all().delete()
    assert "Add a task." in text_of(teaching.get(url("scripts", exam)))
