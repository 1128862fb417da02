"""The demo's two exams that were run in Evenmark: one being marked, and one released."""

from datetime import timedelta
from decimal import Decimal

import numpy as np
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from assessment import grading
from assessment.models import Assignment, Exam, Examinee, Task
from assessment.services import sitting
from assessment.services.dealing import Choice, deal_scripts
from assessment.services.disclosure import Disclosure, set_disclosure
from assessment.services.exam_settings import Settings, change_settings
from assessment.services.grading import set_rule
from assessment.services.marking import pass_on
from assessment.services.people import set_state, set_times
from assessment.services.practice import offer_practice, save_practice
from assessment.services.saved_comments import save_comment
from assessment.services.scales import criteria_of
from evenmark.models import Course, Job, User
from evenmark.services.jobs import end_job
from evenmark_site.demo.pdf import typed_pdf
from evenmark_site.demo.staging import FIRST_CANDIDATE, OWN_RATER, Cast, Staged, stage_exam
from scoring.services.releasing import preview_release, release_grades
from scoring.services.runs import request_scoring
from scoring.tasks.runs import fit

SEED = 1
TWICE = Choice(raters_per_script=2)
LEFT_TO_MARK = {OWN_RATER: 5, "Rater Dice": 2}
BANDS = {"Distinction": 80, "Merit": 65, "Pass": 40, "Not yet": 0}


def add_talk(course: Course, cast: Cast) -> None:
    """A live performance, marked twice and released, with everything shown to its students."""
    talk, author = stage_exam(course, "talk.toml", Task.HandIn.LIVE, 30, cast), cast.instructor
    exam, random = talk.exam, np.random.default_rng(SEED)
    bands = tuple(grading.Band(name, Decimal(lowest)) for name, lowest in BANDS.items())
    set_rule(
        exam, grading.Rule(percent=True, step=Decimal(1), kind=grading.BANDS, bands=bands), author
    )
    set_disclosure(exam, Disclosure(True, True, True, True, takes_appeals=True), author)
    set_state(exam.examinees.latest("code"), Examinee.State.ABSENT, author)
    _close(exam, author)
    deal_scripts(exam, TWICE, author, SEED)
    deserved = {
        code: random.normal(2.5, 0.7) + random.normal(0, 0.3, len(talk.written["criteria"]))
        for code in exam.examinees.order_by("code").values_list("code", flat=True)
    }
    for code, assignment in _dealt(exam):
        talk.mark(assignment, deserved[code].tolist(), random)
    _score_now(exam)
    release_grades(exam, preview_release(exam).token, author)


def add_essay(course: Course, cast: Cast) -> None:
    """Essays that are partly marked. The demo's student has an extension, and has yet to write."""
    essay, author = stage_exam(course, "essay.toml", Task.HandIn.EITHER, 17, cast), cast.instructor
    exam = essay.exam
    set_rule(
        exam,
        grading.Rule(step=Decimal("0.5"), kind=grading.PASS_MARK, pass_mark=Decimal(8)),
        author,
    )
    student = exam.examinees.filter(code=str(FIRST_CANDIDATE))
    set_times(exam, student, None, timezone.now() + timedelta(days=30), author)
    deserved = _hand_in(essay)
    _close(exam, author)
    deal_scripts(exam, TWICE, author, SEED)
    _mark_some(essay, deserved)
    _prepare_raters(essay, author)
    request_scoring(exam)


def _hand_in(essay: Staged) -> dict[str, list[int]]:
    """Returns the marks that each candidate's essay deserves."""
    writers = essay.exam.examinees.exclude(code=str(FIRST_CANDIDATE)).order_by("code")
    deserved = {}
    for examinee, work in zip(writers, essay.written["essays"], strict=True):
        if work.get("pdf"):
            file = SimpleUploadedFile("essay.pdf", typed_pdf(work["text"]))
            sitting.upload_files(essay.task, examinee, [file])
        else:
            sitting.save_text(essay.task, examinee, work["text"], version=0)
        assert examinee.user
        sitting.hand_in(essay.task, examinee, examinee.user)
        deserved[examinee.code] = work["marks"]
    return deserved


def _mark_some(essay: Staged, deserved: dict[str, list[int]]) -> None:
    """Leave some raters their first scripts to mark, and have one script passed on."""
    random, dealt, left = np.random.default_rng(SEED), _dealt(essay.exam), []
    for rater, count in LEFT_TO_MARK.items():
        left += [each for _code, each in dealt if each.rater.code == rater][:count]
    *marked, (_code, passed) = [(code, each) for code, each in dealt if each not in left]
    for code, assignment in marked:
        essay.mark(assignment, deserved[code], random)
    assert passed.rater.user
    pass_on(passed, "I helped with a draft of this one, so should not mark it.", passed.rater.user)


def _prepare_raters(essay: Staged, author: User) -> None:
    """A practice script that all but the demo's rater have marked, and comments to reuse."""
    practice = essay.written["practice"]
    agreed, reasons = essay.keyed(practice["marks"]), essay.keyed(practice["reasons"])
    script = save_practice(essay.task, agreed, reasons, author, text=practice["text"])
    offer_practice(essay.exam.raters.all())
    random = np.random.default_rng(SEED)
    for assignment in script.assignments.exclude(rater__code=OWN_RATER).order_by("rater__code"):
        essay.mark(assignment, practice["marks"], random)
    own = essay.exam.raters.get(code=OWN_RATER)
    for criterion, written in zip(criteria_of(essay.task), essay.written["criteria"], strict=True):
        for comment in written["comments"]:
            save_comment(own, criterion, comment)


def _close(exam: Exam, author: User) -> None:
    change_settings(exam, Settings(exam.name, exam.opens_at, timezone.now()), author)
    exam.refresh_from_db()


def _dealt(exam: Exam) -> list[tuple[str, Assignment]]:
    """Each assignment with its candidate's number, in an order that chance has no part in."""
    rows = Assignment.objects.filter(rater__exam=exam).order_by("script__examinee__code", "rater")
    return [(each.script.examinee.code, each) for each in rows if each.script.examinee]


def _score_now(exam: Exam) -> None:
    """Do the worker's job, so that the grades are there at the first sign-in."""
    run = request_scoring(exam)
    assert run
    save = fit(run.job, lambda stage, fraction: None)
    end_job(Job.objects.filter(pk=run.job_id), Job.State.DONE)
    save()
