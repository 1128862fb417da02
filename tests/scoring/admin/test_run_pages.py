import csv
import io
from datetime import timedelta

import openpyxl
import pytest
from django.utils import timezone

from assessment.markings import group_marks
from evenmark.models import Job
from scoring import archive
from scoring.engine.options import Options
from scoring.models import Run
from scoring.services.runs import run_options, run_ratings, start_run
from tests import factories
from tests.factories import HEADER, text_of, url
from tests.scoring.reports.made_up import small, unconverged


@pytest.fixture
def queued(exam, instructor):
    return start_run(exam, Options(), instructor)


@pytest.fixture
def run(exam, instructor):
    return factories.finished_run(exam, instructor, small())


def add_a_mark(exam, author):
    factories.imported(exam.course, author, HEADER + "Di,Kim,1,2\n", exam=exam)


def test_instructor_need_choose_nothing_and_a_double_click_starts_one_run(teaching, exam):
    places = [teaching.post(url("score", exam)).url for _ in range(2)]
    assert places == [url("run", Run.objects.get())] * 2
    assert run_options(Run.objects.get()) == Options()


def test_choices_are_recorded_and_offered_for_the_next_run(teaching, exam):
    chosen = {"model": "yagi-uto", "dimensions": 2, "reference_rater": "Kim", "seed": 0}
    teaching.post(url("score", exam), chosen | {"random_allocation": "on"})
    assert run_options(Run.objects.get()) == Options(**chosen, random_allocation=True)
    said = "Yagi and Uto; Dimensions: 2; Dealt at random; Against Kim; Seed 0"
    assert said in text_of(teaching.get(url("runs", exam)))
    assert chosen.items() <= teaching.get(url("score", exam)).context["form"].initial.items()


@pytest.mark.parametrize(
    ("chosen", "fault"),
    [
        ({"reference_rater": "Lee"}, "The reference rater “Lee” has given no marks."),
        ({"model": "grm", "dimensions": 2}, "number of dimensions must be"),
        ({"dimensions": 3}, "number of dimensions must be"),
        ({"model": "magic"}, "Select a valid choice."),
        ({"seed": -1}, "greater than or equal to 0"),
    ],
)
def test_impossible_choice_is_refused_at_once(teaching, exam, chosen, fault):
    assert fault in text_of(teaching.post(url("score", exam), chosen))
    assert not Run.objects.filter(automatic=False).exists()


def test_run_keeps_the_marks_as_they_stood(queued, exam, instructor):
    add_a_mark(exam, instructor)
    kept = group_marks(run_ratings(Run.objects.get(pk=queued.pk)))
    assert sorted({key.examinee for key in kept}) == ["007", "Bo"]


def test_progress_is_shown_and_the_page_reloads_at_the_end(teaching, queued):
    assert "Waiting for a worker" in text_of(teaching.get(url("run", queued)))
    Job.objects.update(state="running", attempt=1, stage="sampling", fraction=0.426)
    assert text_of(teaching.get(url("run_progress", queued))) == "Measuring each rater · 42%"
    Job.objects.update(state="done")
    assert teaching.get(url("run_progress", queued)).headers["HX-Refresh"] == "true"


def test_watching_a_run_recovers_it_from_a_dead_worker(teaching, queued):
    Job.objects.update(state="running", attempt=1, heartbeat_at=timezone.now() - timedelta(days=1))
    teaching.get(url("run_progress", queued))
    assert "this run has begun again" in text_of(teaching.get(url("run_progress", queued)))


def test_cancelled_run_says_so_and_has_no_files(teaching, queued):
    assert "was cancelled" in text_of(teaching.post(url("cancel_run", queued), follow=True))
    assert teaching.get(url("run_file", queued, "report.html")).status_code == 404


def test_failed_run_says_why(teaching, queued):
    Job.objects.update(state="failed", error="Too few marks.")
    assert "This run failed Too few marks." in text_of(teaching.get(url("run", queued)))


def test_downloads_hold_the_scores(teaching, run):
    response = teaching.get(url("run_file", run, "examinees.csv"))
    name = "Essay - Run 1 - examinees.csv"
    assert response.headers["Content-Disposition"] == f'attachment; filename="{name}"'
    first = next(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
    assert (first["examinee"], float(first["adjusted_score"])) == ("Ann", 12.9)
    content = teaching.get(url("run_file", run, "results.xlsx")).getvalue()
    sheet = openpyxl.load_workbook(io.BytesIO(content)).worksheets[0]
    assert [cell.value for cell in sheet[2][:3]] == ["Ann", 12, 12.9]
    assert teaching.get(url("run_file", run, "other.csv")).status_code == 404


def test_exams_name_cannot_break_a_downloads_name(teaching, run, exam):
    exam.name = '../小論文 "1"\r\nX: y'
    exam.save()
    response = teaching.get(url("run_file", run, "report.html"))
    assert response.filename == ".._小論文 _1___X_ y - Run 1 - report.html"
    assert response.headers["Content-Disposition"].startswith("attachment; filename*=utf-8''")


def test_account_shows_one_examinee_alone(teaching, run):
    page = text_of(teaching.get(url("account", run), {"id": "Ann"}))
    assert ("Adjusted score 12.90" in page, "Bo" in page) == (True, False)
    unknown = teaching.get(url("account", run), {"id": "Zed"}, follow=True)
    assert "This run has no examinee “Zed”." in text_of(unknown)


def test_changed_marks_are_noticed_wherever_the_scores_go(teaching, run, exam, instructor):
    def notices():
        pages = [url("run", run), url("account", run) + "?id=Ann"]
        name = teaching.get(url("run_file", run, "results.xlsx")).filename
        said = ["have changed since" in text_of(teaching.get(page)) for page in pages]
        earlier = "See the earlier results" in text_of(teaching.get(url("exam", exam)))
        return [*said, earlier, "out of date" in name]

    assert notices() == [False] * 4
    add_a_mark(exam, instructor)
    assert notices() == [True] * 4


def test_unconverged_run_is_never_offered_as_grades(teaching, exam, instructor):
    run = factories.finished_run(exam, instructor, unconverged())
    page = text_of(teaching.get(url("run", run)))
    assert ("No grades" in page, "Download for Excel" in page) == (True, False)
    files = ("results.xlsx", "examinees.csv", "raters.csv")
    assert [teaching.get(url("run_file", run, name)).status_code for name in files] == [404] * 3
    assert "The last run gave no grades" in text_of(teaching.get(url("exam", exam)))


def test_result_from_another_version_asks_for_a_new_run(teaching, run, monkeypatch):
    monkeypatch.setattr(archive, "FORMAT_VERSION", 2)
    assert "this version cannot read" in text_of(teaching.get(url("run", run)))
