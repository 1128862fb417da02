"""No list, and no bulk call, makes more queries for more rows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from assessment.grading import RAW, Rule
from assessment.services.collecting import upload_for
from assessment.services.grading import set_rule
from assessment.services.library import copy_rubric
from evenmark.services.courses import create_course
from evenmark.services.jobs import start_job
from tests import factories, grades
from tests.api.support import Caller, file
from tests.api.walking import ROUTES, parameters
from tests.evenmark.admin.walking import undone
from tests.exams import assigned, open_exam
from tests.scoring.reports.made_up import small

OURS = ("evenmark.api", "assessment.api", "scoring.api")


def count(caller, name, *values, **data):
    with CaptureQueriesContext(connection) as queries:
        caller.ok(name, *values, **data)
    return len(queries)


def counts(size):
    """Each list's queries, in a course that has `size` of everything."""
    teacher = factories.user(f"teacher{size}")
    course = create_course("Writing", teacher)
    exam, caller = open_exam(course, students=size, raters=size), Caller(teacher)
    task, codes = exam.tasks.get(), [f"S{n}" for n in range(1, size + 1)]
    student, rater = exam.examinees.get(code="S1"), exam.raters.get(code="R1")
    for code in codes:
        assigned(exam, code, "R1")
        upload_for(task, exam.examinees.get(code=code), [file("a.txt", code)], teacher)
        copy_rubric(task.rubric, teacher)
        start_job("itembank.index", course)
        other = open_exam(course, students=0, raters=0, name=code)
        other.examinees.create(code="S1", user=student.user)
        other.raters.create(code="R1", user=rater.user)
        assigned(other, "S1", "R1")
        extra = exam.tasks.create(name=code, position=1, rubric=task.rubric, optional=True)
        extra.criteria.set(task.criteria.all())
    caller.ok("list_courses")
    # While a marking is awaited, new marks start no run, whose queries would hide ours.
    assigned(exam, "S1", "R2")
    sending = []
    for mark in range(size):
        marks = {"rater_code": "R1", "task": task.pk, "marks": {"Content": mark, "Style": 1}}
        many = [marks | {"examinee_code": code} for code in codes]
        sending.append(count(caller, "send_markings", exam, markings=many, overwrite=True))
        run = factories.finished_run(exam, teacher, small())
    set_rule(exam, Rule(score=RAW), teacher)
    grades.release(exam, teacher)
    rows = {"course_id": course, "exam_id": exam, "run_id": run, "examinee_id": student}
    rows["marking_id"] = task.markings.first()
    found = {"new markings": sending[0], "revised markings": sending[1]}
    for route in ROUTES:
        if route.is_list and route.handler.__module__.startswith(OURS):
            own = rater if route.path.startswith("my/exams") else student
            asker = caller if route.is_for_instructors else Caller(own.user)
            values = [rows.get(name) for name in parameters(route)]
            if all(values) and asker(route.name, *values).status_code == 200:
                found[route.name] = count(asker, route.name, *values)
    return found


def test_queries_do_not_grow_with_rows(db):
    with undone():
        few = counts(2)
    many = counts(4)
    assert many == few
    assert {"list_markings", "list_own_assignments", "list_grades", "list_runs"} <= few.keys()
