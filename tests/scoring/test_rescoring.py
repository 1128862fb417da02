"""Automatic runs, with a stand-in for the engine that returns a made-up result."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django_q.models import Schedule

from assessment.markings import group_marks
from assessment.models import Assignment, Marking
from assessment.services.dealing import Choice, deal_scripts
from assessment.services.exams import lock_exam, note_change
from assessment.services.exclusions import exclude_marking, exclude_rater
from assessment.services.marking import submit_marking
from assessment.services.releases import withdraw_release
from evenmark.errors import InputError
from evenmark.models import AuditEntry, Job
from evenmark.services.audit import signature
from evenmark.services.jobs import recover_jobs
from evenmark.tasks import run_job
from scoring.engine import api
from scoring.engine.options import Options
from scoring.models import Run
from scoring.services.rescoring import SWEEP, _on_change, sweep
from scoring.services.runs import (
    cancel_run,
    latest_run,
    request_scoring,
    run_options,
    run_ratings,
    start_run,
)
from tests.exams import assigned, handed_in, open_exam
from tests.factories import HEADER, imported, run_scoring_jobs, text_of, url
from tests.scoring.reports.made_up import small


@pytest.fixture(autouse=True)
def meanwhile(monkeypatch):
    """What happens in the middle of each of the next fits."""
    events = []

    def score(ratings, options, on_progress, anchor):
        if events:
            events.pop(0)()
        return api.Fit(replace(small(), options=options), None, None)

    monkeypatch.setattr(api, "score_ratings", score)
    return events


@pytest.fixture
def dealt(course):
    exam = open_exam(course, students=4)
    return exam, [assigned(exam, f"S{number}", "R1") for number in range(1, 5)]


def submit(assignment):
    marks = {each.pk: 2 for each in assignment.script.task.criteria.all()}
    submit_marking(assignment, marks, {}, assignment.rater.user)


def add(exam, author, row="Di,Kim,1,2\n"):
    imported(exam.course, author, HEADER + row, exam=exam)


def runs():
    return [(run.number, run.job.state) for run in Run.objects.order_by("number")]


def scored(exam):
    return sorted({key.examinee for key in group_marks(run_ratings(latest_run(exam)))})


def wait(seconds):
    Job.objects.update(finished_at=F("finished_at") - timedelta(seconds=seconds))
    sweep()


def crash():
    raise RuntimeError


def test_burst_of_imports_is_one_run_of_the_last_marks_and_no_line_of_history(exam, instructor):
    add(exam, instructor)
    add(exam, instructor, "Ed,Kim,1,2\n")
    assert (runs(), Schedule.objects.filter(func=SWEEP).count()) == ([(1, "queued")], 1)
    run_scoring_jobs()
    assert (runs(), scored(exam)) == ([(1, "done")], ["007", "Bo", "Di", "Ed"])
    assert not AuditEntry.objects.filter(action__startswith="run.").exists()


def test_change_during_a_fit_is_scored_straight_after_it(
    exam, instructor, meanwhile, django_capture_on_commit_callbacks
):
    meanwhile.append(lambda: add(exam, instructor))
    with django_capture_on_commit_callbacks(execute=True):
        run_job(Job.objects.get().pk)
    assert runs() == [(1, "done"), (2, "queued")]
    run_scoring_jobs()
    assert (runs(), Job.objects.count(), scored(exam)) == ([(2, "done")], 1, ["007", "Bo", "Di"])


def test_listener_costs_one_query_while_raters_are_at_work(dealt, django_assert_num_queries):
    submit(dealt[1][0])
    with django_assert_num_queries(1):
        _on_change(exam=dealt[0])


def test_stream_of_marks_rests_in_proportion_until_the_last_mark(dealt):
    exam, work = dealt
    submit(work[0])
    run_scoring_jobs()
    Run.objects.update(seconds=100)
    submit(work[1])
    wait(300)
    assert runs() == [(1, "done")]
    wait(101)
    assert runs() == [(1, "done"), (2, "queued")]
    run_scoring_jobs()
    submit(work[2])
    assert runs() == [(2, "done")]
    submit(work[3])
    assert runs() == [(2, "done"), (3, "queued")]
    assert request_scoring(exam).number == 3


def test_instructor_need_not_wait_for_the_rest(dealt, teaching):
    exam, work = dealt
    submit(work[0])
    run_scoring_jobs()
    submit(work[1])
    assert "will be scored again shortly" in text_of(teaching.get(url("runs", exam)))
    places = [teaching.post(url("score_now", exam)).url for _ in range(2)]
    assert places == [url("run", exam.runs.get(number=2))] * 2


def test_run_of_a_killed_worker_scores_the_marks_that_came_since(exam, instructor):
    Job.objects.update(state="running", attempt=1, heartbeat_at=timezone.now() - timedelta(days=1))
    add(exam, instructor)
    recover_jobs()
    run_scoring_jobs()
    assert (runs(), scored(exam)) == ([(1, "done")], ["007", "Bo", "Di"])


def test_failure_is_tried_again_after_a_rest_but_not_for_ever(exam, instructor, meanwhile):
    meanwhile += [crash] * 3
    run_scoring_jobs()
    assert runs() == [(1, "failed")]
    for _ in range(4):
        wait(3600)
        run_scoring_jobs()
    assert runs() == [(1, "failed"), (2, "failed"), (3, "failed")]
    add(exam, instructor)
    run_scoring_jobs()
    assert runs() == [(4, "done")]


def test_cancelled_run_is_not_started_again_until_the_marks_change(exam, instructor):
    add(exam, instructor)
    cancel_run(Run.objects.get(), instructor)
    wait(3600)
    assert runs() == [(1, "cancelled")]
    add(exam, instructor, "Ed,Kim,1,2\n")
    assert runs() == [(1, "cancelled"), (2, "queued")]


def test_no_marks_is_calm_and_its_run_number_is_not_used_again(exam, instructor, teaching):
    for marking in Marking.objects.all():
        exclude_marking(marking, "Wrong file", instructor)
    run_scoring_jobs()
    assert (runs(), Job.objects.count()) == ([], 0)
    assert "There is nothing to score yet" in text_of(teaching.get(url("runs", exam)))
    add(exam, instructor)
    assert runs() == [(2, "queued")]


def test_automatic_run_keeps_the_instructors_options_while_the_marks_allow(exam, instructor):
    chosen = Options(seed=7, random_allocation=True, reference_rater="Hart")
    start_run(exam, chosen, instructor)
    add(exam, instructor)
    run_scoring_jobs()
    assert (runs(), run_options(latest_run(exam))) == ([(1, "done"), (2, "done")], chosen)
    exclude_rater(exam.raters.get(code="Hart"), "Marked the wrong essays", instructor)
    run_scoring_jobs()
    assert run_options(latest_run(exam)) == replace(chosen, reference_rater=None)
    assert runs() == [(1, "done"), (3, "done")]


def test_dealing_decides_whether_allocation_was_random(course, instructor):
    exam = open_exam(course, students=4)
    for number in range(1, 5):
        handed_in(exam, f"S{number}")
    deal_scripts(exam, Choice(), instructor, seed=1)
    for assignment in Assignment.objects.all():
        submit(assignment)
    assert run_options(start_run(exam, Options(), instructor)).random_allocation
    add(exam, instructor, "S9,R1,1,2\n")
    run_scoring_jobs()
    assert not run_options(latest_run(exam)).random_allocation


def test_instructor_cannot_call_dealing_by_section_random(course, instructor, teaching):
    exam = open_exam(course)
    submit(assigned(exam, "S1", "R1", Assignment.Origin.CHOSEN))
    with pytest.raises(InputError, match="not at random"):
        start_run(exam, Options(random_allocation=True), instructor)
    teaching.post(url("score", exam), {"random_allocation": "on"})
    assert run_options(exam.runs.get(automatic=False)) == Options()


def test_superseded_run_leads_to_the_newer_one_but_only_for_its_course(
    exam, instructor, teaching, django_user_model
):
    run_scoring_jobs()
    old = latest_run(exam)
    add(exam, instructor)
    run_scoring_jobs()
    new = latest_run(exam)
    pages = [url("run", old), url("run_file", old, "raters.csv"), url("account", old) + "?id=Ann"]
    led_to = [url("run", new), url("run", new), url("account", new) + "?id=Ann"]
    assert [teaching.get(page).url for page in pages] == led_to
    teaching.force_login(django_user_model.objects.create_superuser("stranger"))
    assert teaching.get(pages[0]).status_code == 404


def test_release_keeps_its_run_and_stops_automatic_ones_until_it_is_withdrawn(exam, instructor):
    run_scoring_jobs()
    fields = {"frozen_rule": {}, "frozen_names": {}, "run_number": 1, **signature(instructor)}
    release = exam.releases.create(number=1, **fields)

    def change():
        with transaction.atomic():
            note_change(lock_exam(exam))
        Job.objects.exclude(kind="scoring.run").delete()
        run_scoring_jobs()

    change()
    assert runs() == [(1, "done")]
    request_scoring(exam)
    change()
    assert runs() == [(1, "done"), (2, "done")]
    change()
    withdraw_release(release, "Too early", instructor)
    run_scoring_jobs()
    assert runs() == [(1, "done"), (3, "done")]
