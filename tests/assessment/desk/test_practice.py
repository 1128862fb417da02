import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from assessment.models import AgreedMarks, Assignment, Marking, PracticeAttempt, Script
from tests.exams import assigned, handed_in, open_exam
from tests.factories import text_of, url
from tests.marking import add_criterion, keyed, practice_script, send, state


@pytest.fixture
def exam(course):
    return open_exam(course, students=2)


def arrive(client, exam, code="R1"):
    """Sign in as the rater, and return the assignment that "continue" leads to."""
    client.force_login(exam.raters.get(code=code).user)
    return client.get(url("mark_next", exam), follow=True).context.get("assignment")


def fields(task, *marks, **others):
    return {f"mark-{key}": mark for key, mark in keyed(task, *marks).items()} | others


def test_a_rater_meets_practice_first_and_sees_the_agreed_marks_only_after(
    client, exam, instructor
):
    add_criterion(exam.tasks.get(), "Ideas", 0, 10, weight=2)
    real, script = assigned(exam, "S1", "R1"), practice_script(exam, instructor, 3, 2, 7.25)
    job = arrive(client, exam)
    assert (job.script, job.origin) == (script, "practice")
    before = [client.get(address).text for address in (url("mark", job), url("worklist", exam))]
    before.append(send(client, "submit", job, state(job, "1")).text)
    assert not any(secret in page for page in before for secret in ("7.25", "but thin"))

    assert send(client, "submit", job, state(job, "1", "2", "7"), 1).json()["next"] == url(
        "mark", job
    )
    page = text_of(client.get(url("mark", job)))
    assert "you were 2.5 points harder than the agreed marks. You matched 1 of the 3." in page
    assert "Content You 1 Agreed 3 Your mark is 2 points harder Sound, but thin." in page
    assert arrive(client, exam) == real
    exam.refresh_from_db()
    assert (Marking.objects.count(), exam.marks_version) == (0, 0)


def test_practice_cannot_be_done_again_or_passed_on(client, exam, instructor):
    practice_script(exam, instructor, 3, 2)
    job = arrive(client, exam)
    assert "real script" in send(client, "pass", job, state(job), note="No").json()["error"]
    for _double_click in range(2):
        assert "next" in send(client, "submit", job, state(job, "2", "3")).json()
    assert "finished" in send(client, "submit", job, state(job, "3", "2"), 1).json()["error"]
    assert PracticeAttempt.objects.get().marks == keyed(job.script.task, 2, 3)
    assert "shared the points out differently" in client.get(url("mark", job)).text


def test_practice_is_only_for_those_who_may_mark_the_task(client, exam, instructor):
    practice_script(exam, instructor, 3, 2)
    exam.tasks.get().raters.add(exam.raters.get(code="R2"))
    assert arrive(client, exam, "R1") is None
    assert arrive(client, exam, "R2").origin == "practice"


def test_a_peer_sees_no_model_answer_before_being_dealt_a_script(client, exam, instructor):
    practice_script(exam, instructor, 3, 2)
    student = exam.examinees.get(code="S1")
    exam.raters.create(code="Peer", user=student.user, peer=student)
    assert arrive(client, exam, "Peer") is None
    assigned(exam, "S2", "Peer")
    assert arrive(client, exam, "Peer") is None
    handed_in(exam, "S1")
    assert arrive(client, exam, "Peer").origin == "practice"


def test_the_instructor_uploads_changes_and_deletes_one(teaching, exam):
    task, file = exam.tasks.get(), SimpleUploadedFile("sample.txt", b"From a file.")
    teaching.post(url("practice_add", task), fields(task, "3", "2", files=file, reason="Fair."))
    agreed = AgreedMarks.objects.get()
    assert (agreed.marks, agreed.reasons) == (keyed(task, 3, 2), {"": "Fair."})
    assert "From a file." in teaching.get(url("practice_script", agreed)).text
    change = fields(task, "4", "2", text="Typed.", remove=agreed.script.files.get().pk)
    teaching.post(url("practice_script", agreed), change)
    script = Script.objects.get()
    assert (script.text, script.files.count(), script.examinee) == ("Typed.", 0, None)
    assert "Essay 6 / 8" in text_of(teaching.get(url("practice", exam)))
    teaching.post(url("practice_delete", agreed))
    assert (Script.objects.count(), Assignment.objects.count()) == (0, 0)


@pytest.mark.parametrize(
    ("text", "mark", "error"),
    [(" ", "5", "Write the script"), ("Kept", "11", "from 0 to 10"), ("Kept", "", "required")],
)
def test_a_faulty_practice_script_is_refused_whole(teaching, exam, text, mark, error):
    task = exam.tasks.get()
    add_criterion(task, "Ideas", 0, 10)
    page = teaching.post(url("practice_add", task), fields(task, "3", "2", mark, text=text))
    assert error in text_of(page)
    assert f"{text}</textarea>" in page.text
    assert Script.objects.count() == 0


def test_the_instructor_sees_how_each_rater_did(client, exam, instructor):
    first = practice_script(exam, instructor, 3, 2)
    practice_script(exam, instructor, 3, 2)
    for marks in (("4", "2"), ("4", "4")):
        job = arrive(client, exam)
        send(client, "submit", job, state(job, *marks))
    client.force_login(instructor)
    page = text_of(client.get(url("practice", exam)))
    assert "Rater 1 (R1) 2 1 of 4 2 points more generous Rater 2 (R2) 0 Has not practised" in page
    assert "Agreed 3 2 Rater 1 (R1) 4 (+1)" in text_of(
        client.get(url("practice_script", first.agreed))
    )
    add_criterion(exam.tasks.get(), "Ideas", 0, 10)
    assert "set its marks again" in text_of(client.get(url("practice", exam)))
