"""Marked exams, for tests of grades."""

from functools import cache

import numpy as np

from assessment.models import Assignment
from assessment.services.bases import released_grades
from assessment.services.marking import submit_marking
from assessment.services.marks import exam_ratings
from evenmark.models import Job
from evenmark.tasks import run_job
from scoring.engine.options import Options
from scoring.services.regrading import JOB_KIND
from scoring.services.releasing import preview_release, release_grades
from tests.exams import assigned, open_exam
from tests.factories import HEADER, finished_run, imported

_fits = {}


def submit(assignment, content, style, **comments):
    first, second = assignment.script.task.criteria.order_by("position")
    keys = {"overall": "", "on_style": second.pk}
    words = {keys[name]: text for name, text in comments.items()}
    submit_marking(assignment, {first.pk: content, second.pk: style}, words, assignment.rater.user)


def mark(exam, examinee, rater, content, style, origin=Assignment.Origin.RANDOM, **comments):
    submit(assigned(exam, examinee, rater, origin), content, style, **comments)


def small_exam(course):
    """Raw scores of 7, 5, 5 and 2 out of 8. S5 has no marks, and R3 has marked nothing."""
    exam = open_exam(course, students=5, raters=3)
    mark(exam, "S1", "R1", 4, 4, overall="Well argued.", on_style="Vivid.")
    mark(exam, "S1", "R2", 3, 3, overall="A clear case.")
    mark(exam, "S2", "R1", 3, 2)
    mark(exam, "S3", "R2", 2, 3)
    mark(exam, "S4", "R2", 1, 1)
    return exam


@cache
def _sheet():
    """R1 is harsh and R3 kind. S1 to S30 are each marked twice; S31 has only Content."""
    random, lines = np.random.default_rng(4), [HEADER]
    for number in range(1, 31):
        ability = random.normal(2, 0.8)
        for rater in (number % 3, (number + 1) % 3):
            marks = np.rint(ability + (rater - 1) + random.normal(0, 0.4, 2)).clip(0, 4)
            lines.append(f"S{number},R{rater + 1},{marks[0]:g},{marks[1]:g}\n")
    return "".join(lines) + "S31,R1,4,\n"


def fitted_exam(course, author):
    """With a real fit, which is made only once. S32 has no marks, and R4 has marked nothing."""
    from scoring.engine.api import score_ratings

    exam = open_exam(course, students=32, raters=4)
    imported(course, author, _sheet(), exam=exam)
    exam.refresh_from_db()
    if not _fits:
        _fits["result"] = score_ratings(exam_ratings(exam), Options(dimensions=1)).result
    Job.objects.filter(state=Job.State.QUEUED).delete()
    finished_run(exam, author, _fits["result"])
    return exam, _fits["result"]


def release(exam, author, reason=""):
    return release_grades(exam, preview_release(exam).token, author, reason)


def regrade():
    """Be the worker, for regrading only."""
    while job := Job.objects.filter(kind=JOB_KIND, state=Job.State.QUEUED).first():
        run_job(job.pk)
    assert not Job.objects.filter(state=Job.State.FAILED).exists()


def grade_of(exam, code):
    return released_grades(exam).get(examinee__code=code)


def outcomes(exam):
    """By code, each released grade with its result, or the state in its place."""
    return {
        each.examinee.code: each.status if each.value is None else (each.value, each.result)
        for each in released_grades(exam).select_related("examinee")
    }
