"""Every page that an exam's people open, with a few of everything and then with more."""

import pytest
from django.db import connection
from django.test import Client

from assessment.models import AgreedMarks, Assignment, Batch, Examinee, Roster, ScriptFile
from assessment.services.appeals import ask_for_review
from assessment.services.collecting import upload_for
from assessment.services.invitations import invite
from assessment.services.library import copy_rubric
from assessment.services.marking import pass_on
from assessment.services.saved_comments import save_comment
from evenmark.models import Role
from tests import grades
from tests.evenmark.admin.walking import DESK, TEACHING, address, undone
from tests.exams import assigned, member
from tests.handins import upload

OF_EXAMS = [page for page in TEACHING + DESK if not page.callback.__module__.startswith("itembank")]


def grow(world, numbers):
    """For each number, a rater and three students, whose scripts are in every state."""
    exam, teacher = world.exam, world.users["teacher"]
    task, dealt = exam.tasks.get(), exam.raters.get(pk=world.ids["rater_id"])
    practice = AgreedMarks.objects.get(pk=world.ids["agreedmarks_id"]).script
    for n in numbers:
        rater = exam.raters.create(code=f"R{n}", user=member(exam.course, f"r{n}", Role.RATER))
        grades.submit(practice.assignments.create(rater=rater, origin="practice"), 1, 2)
        for kind in "ABC":
            account = member(exam.course, f"{kind}{n}", Role.STUDENT)
            examinee = exam.examinees.create(code=f"{kind}{n}", user=account, section=f"Group {n}")
            upload_for(task, examinee, [upload("essay.txt", "An essay")], teacher)
        grades.mark(exam, f"A{n}", rater.code, 0, 0, overall="Thin.")
        grades.mark(exam, f"A{n}", dealt.code, 4, 4)
        grades.mark(exam, "mine-writer", rater.code, n % 5, 2, overall="Sound.")
        pass_on(assigned(exam, f"B{n}", rater.code), "Unreadable", rater.user)
        assigned(exam, f"B{n}", dealt.code)
        waiting = exam.examinees.create(code=f"D{n}", email=f"d{n}@example.org")
        for whose in (waiting, None):
            batch = Batch.objects.get(pk=world.ids["batch_id"])
            ScriptFile.objects.create(exam=exam, batch=batch, examinee=whose, path=f"{n}", size=1)
        save_comment(dealt, None, f"Comment {n}")
        copy_rubric(task.rubric, teacher)
        exam.course.exams.create(name=f"Exam {n}")
    invite(exam, exam.examinees.filter(user=None), teacher)
    listed = "".join(f"N{n},Name {n}\n" for n in range(numbers.stop))
    Roster.objects.filter(exam=exam).update(content=f"ID,Name\n{listed}".encode())


def release(world):
    teacher, exam = world.users["teacher"], world.exam
    Assignment.objects.filter(rater__exam=exam).exclude(state="done").update(state="withdrawn")
    grades.release(exam, teacher)
    for examinee in Examinee.objects.filter(exam=exam, code__startswith="A"):
        ask_for_review(examinee, "Too low", examinee.user)


def counts(world):
    clients = {who: Client() for who in ("teacher", "dealt", "writer")}
    for who, client in clients.items():
        client.force_login(world.users[who])
    found = {}
    for page in OF_EXAMS:
        for who in ("dealt", "writer") if page in DESK else ("teacher",):
            asked = []
            with connection.execute_wrapper(lambda run, *query: asked.append(1) or run(*query)):  # noqa: B023
                status = clients[who].get(address(page, world.ids)).status_code
            if status == 200:
                found[page.name, who] = len(asked)
    return found


@pytest.mark.parametrize("released", [False, True])
def test_no_page_of_an_exam_asks_more_as_it_grows(own, released):
    measured = []
    for numbers in (range(1), range(1, 3)):
        grow(own, numbers)
        with undone():
            if released:
                release(own)
            measured.append(counts(own))
    few, more = measured
    assert len(few) > 70
    assert {page: (few[page], count) for page, count in more.items() if count > few[page]} == {}
