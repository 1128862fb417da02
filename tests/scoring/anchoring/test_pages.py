import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from evenmark.services.courses import create_course
from scoring.engine.anchoring.files import calibration_bytes
from scoring.engine.anchoring.values import Anchor
from scoring.services.runs import anchor_exam, latest_run, run_result
from tests import factories, grades
from tests.factories import finished_run, imported, run_scoring_jobs, text_of, url
from tests.scoring.engine.sittings import as_csv

LATE = "examinee,rater,c00,c01,c02\nLate,r0006,1,2,2\n"


@pytest.fixture
def earlier(instructor, years):
    """A run in another of the instructor's courses."""
    course = create_course("Last year", instructor)
    exam = imported(course, instructor, as_csv(years.first), name="Spring")
    return finished_run(exam, instructor, years.earlier)


@pytest.fixture
def later(course, instructor, years):
    return imported(course, instructor, as_csv(years.second), name="Autumn")


def test_exam_is_anchored_freed_and_stays_anchored(teaching, instructor, earlier, later, years):
    teaching.post(url("anchor", later), {"source": f"run-{earlier.pk}"})
    earlier.exam.delete()
    run_scoring_jobs()
    page = url("run_anchoring", latest_run(later))
    assert "r0001 now marks a script" in text_of(teaching.get(page))
    teaching.post(page, {"raters": ["r0001"]})
    run_scoring_jobs()
    assert run_result(latest_run(later)).scores.adjusted == pytest.approx(
        years.freed.scores.adjusted
    )

    imported(later.course, instructor, LATE, exam=later)
    run_scoring_jobs()
    run = latest_run(later)
    assert (run.automatic, run.anchor_name, run.freed_raters) == (True, "Spring, Run 1", ["r0001"])
    assert run_result(run).anchoring.freed == ("r0001",)
    for tab in teaching.get(url("run", run)).context["run_tabs"]:
        assert teaching.get(url(tab.page, run)).status_code == 200
    assert teaching.post(url("score", later), follow=True).context["run"].anchor_name
    assert not teaching.post(url("remove_anchor", later), follow=True).context["run"].anchor_name


def test_anchored_release_can_be_anchored_to(teaching, instructor, later, years):
    anchor_exam(later, Anchor(years.earlier.calibration), instructor)
    run_scoring_jobs()
    grades.release(later, instructor)
    resit = imported(later.course, instructor, as_csv(years.second), name="Resit")
    teaching.post(url("anchor", resit), {"source": f"release-{later.releases.get().pk}"})
    run = resit.runs.get(automatic=False)
    saved = teaching.get(url("run_calibration", latest_run(later))).getvalue()
    assert (run.anchor_name, json.loads(run.anchor)) == ("Autumn, Release 1", json.loads(saved))


def test_upload_is_checked_before_a_run_starts(teaching, exam, later, years):
    def post(exam, content):
        return teaching.post(url("anchor", exam), {"file": SimpleUploadedFile("old.json", content)})

    content = calibration_bytes(years.earlier.calibration)
    assert "old.json is cut short" in text_of(post(later, content[:-9]))
    assert "The earlier rubric has no criterion" in text_of(post(exam, content))
    assert "Choose either" in text_of(teaching.post(url("anchor", later)))
    assert post(later, content).url == url("run", later.runs.get(automatic=False))
    assert not exam.runs.filter(automatic=False).exists()


def test_another_instructors_run_is_neither_offered_nor_taken(teaching, instructor, later, years):
    owner = factories.user("other")
    exam = imported(create_course("Hush", owner), owner, as_csv(years.first), name="Hush")
    theirs, mine = (
        finished_run(exam, owner, years.earlier),
        finished_run(later, instructor, years.held),
    )
    answers = [
        teaching.post(url("anchor", later), {"source": f"run-{theirs.pk}"}),
        teaching.get(url("run_compare", mine), {"with": theirs.pk}),
    ]
    assert [(each.status_code, "Hush" in each.text) for each in answers] == [(200, False)] * 2
    assert answers[1].context["comparison"] is None
    assert (
        teaching.get(url("run_compare", mine), {"with": theirs.pk, "file": "csv"}).status_code
        == 404
    )


def test_run_is_compared_with_the_one_before_or_with_another_exams(
    teaching, instructor, earlier, later, years
):
    finished_run(later, instructor, years.held)
    run = finished_run(later, instructor, years.freed)
    page = url("run_compare", run)
    assert page in teaching.get(url("runs", later)).text
    assert "Freed raters: None in Run 1, and r0001 in Run 2." in text_of(teaching.get(page))
    across = text_of(teaching.get(page, {"with": earlier.pk}))
    assert "Raters only in Spring, Run 1: r0004 and r0005." in across
    lines = teaching.get(page, {"file": "csv"}).getvalue().decode("utf-8-sig").splitlines()
    assert lines[0].startswith("examinee,adjusted_score_1,adjusted_score_2,change,rank_1")
    assert len(lines) == 151
