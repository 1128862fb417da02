"""Rows for tests, made through the services that the pages use."""

import html

from django.contrib.auth import get_user_model
from django.urls import reverse
from django.utils.html import strip_tags

from assessment.markings import group_marks
from assessment.services.imports import carry_out, plan_import
from assessment.services.marks import exam_ratings
from assessment.services.uploads import create_upload
from evenmark.models import Job
from evenmark.tables import Source
from evenmark.tasks import run_job
from itembank.engine.options import Options as BankOptions
from itembank.services import imports
from itembank.services.proposals import current_proposal, start_organising
from scoring.engine.options import Options
from scoring.services.rescoring import sweep
from scoring.services.runs import save_result, start_run

HEADER = "examinee,rater,Content,Style\n"
MARKS = HEADER + "007,Hart,3,2\n007,Kim,4,4\nBo,Hart,1,2\nBo,Kim,2,\nCy,Kim,absent,absent\n"
RUBRIC = "criterion,levels,weight\nContent,0-5,2\nStyle,0-4,1\n"


def user(name, **fields):
    return get_user_model().objects.create_user(name, **fields)


def uploaded(course, author, text, *, exam=None, rubric=None, file="essay.csv"):
    rubric = rubric and Source("rubric.csv", rubric.encode())
    return create_upload(course, exam, [Source(file, text.encode())], rubric, author)


def imported(course, author, text, *, name="Essay", consent=False, reason="A late file", **upload):
    plan = plan_import(uploaded(course, author, text, **upload))
    return carry_out(plan, author, name=name, consent=consent, reason=reason)


def marks_of(exam):
    """The marks as they stand, by (examinee, rater) and any task and time."""
    grouped = group_marks(exam_ratings(exam))
    return {tuple(filter(None, key)): marks for key, marks in grouped.items()}


def finished_run(exam, author, result):
    """A run that holds this result, without the wait for a fit."""
    run = start_run(exam, Options(), author)
    save_result(run, result)
    Job.objects.filter(pk=run.job_id).update(state=Job.State.DONE)
    return exam.runs.get(pk=run.pk)


def run_scoring_jobs():
    """Be the worker and its sweep, until scoring has nothing left that is due."""
    waiting = Job.objects.filter(kind__startswith="scoring", state=Job.State.QUEUED)
    sweep()
    while job := waiting.first():
        run_job(job.pk)
        sweep()


def bank_plan(course, text, *, bank=None, file="questions.gift", **choices):
    content = text if isinstance(text, bytes) else text.encode()
    upload = imports.hold_file(course, bank, Source(file, content))
    return imports.plan_import(upload, imports.ImportChoices(**choices))


def imported_bank(course, author, text, *, name="Questions", **plan):
    return imports.carry_out(bank_plan(course, text, **plan), author, name)


def run_bank_jobs():
    """Be the worker, until the item banks have nothing left to do."""
    while job := Job.objects.filter(kind__startswith="itembank", state=Job.State.QUEUED).first():
        run_job(job.pk)
    assert not Job.objects.filter(state=Job.State.FAILED).exists()


def organised(bank, author, *, keep_corrections=True, **options):
    start_organising(bank, BankOptions(**options), author, keep_corrections=keep_corrections)
    run_bank_jobs()
    return current_proposal(bank)


def url(name, *args):
    return reverse(f"evenmark:{name}", args=[getattr(each, "pk", each) for each in args])


def text_of(response):
    """What a page says, without its markup."""
    return " ".join(html.unescape(strip_tags(response.text.replace("><", "> <"))).split())
