"""From an empty site to corrected grades, in a browser, with the real server and worker."""

import csv
import os
import signal
import sqlite3
from contextlib import closing, contextmanager

import openpyxl
from playwright.sync_api import expect

from assessment.formats import read_ratings, read_rubric
from evenmark_site.sample import sample_marks, sample_rubric
from scoring.engine.api import score_ratings
from tests.journeys.steps import (
    choose,
    downloaded,
    follow,
    press,
    sign_in,
    start_course,
)
from tests.live import running


def test_new_instructor_goes_from_an_empty_site_to_grades(page, tmp_path):
    marks, rubric = sample_marks(90, seed=5), sample_rubric()
    with running(tmp_path) as server:
        start_course(page, server, "Writing")

        follow(page, "Upload marks")
        choose(
            page, "Files of marks", "slip.csv", marks.content + b"Student 999,Rater A,44,1,1,1\r\n"
        )
        choose(page, "Rubric file", "rubric.csv", rubric.content)
        press(page, "Preview")
        expect(page.get_by_role("alert")).to_contain_text("row 182")
        press(page, "Discard and choose other files")
        choose(page, "Files of marks", "Essay.csv", marks.content)
        choose(page, "Rubric file", "rubric.csv", rubric.content)
        press(page, "Preview")
        press(page, "Import the marks")
        follow(page, "See the results")
        expect(page.get_by_role("heading", level=1)).to_have_text("Results")

        follow(page, "See each rater’s figures, and who is linked to whom")
        raters = page.locator("#rater-list")
        expect(raters.get_by_role("row").filter(has_text="Rater B")).to_contain_text("Harder")
        expect(raters.get_by_role("row").filter(has_text="Rater D")).to_contain_text("Kinder")
        follow(page, "Summary")
        with downloaded(page, "Scores as CSV", tmp_path).open(encoding="utf-8-sig") as file:
            grades = {row["examinee"]: float(row["adjusted_score"]) for row in csv.DictReader(file)}
        direct = score_ratings(read_ratings([marks], read_rubric(rubric)).ratings).result.scores
        assert grades == dict(zip(direct.examinees, direct.adjusted.round(6), strict=True))
        workbook = openpyxl.load_workbook(downloaded(page, "Download for Excel", tmp_path))
        assert {row[0]: row[2] for row in list(workbook.worksheets[0].values)[1:]} == grades
        assert "Rater B" in downloaded(page, "Report as one file", tmp_path).read_text("utf-8")

        scores = page.locator("#scores")
        press(scores, "Adjusted score")
        expect(scores.locator("tbody th").first).to_have_text(min(grades, key=grades.get))
        scores.get_by_role("searchbox").fill("077")
        press(scores, "Student 077")
        expect(scores.locator(".em-account")).to_contain_text(f"{grades['Student 077']:.2f}")

        results = page.url
        follow(page, "Essay")
        follow(page, "Add marks")
        late = b"Student,Rater,Argument,Evidence,Structure,Style\nLate,Rater A,3,3,3,3\n"
        choose(page, "Files of marks", "late.csv", late)
        press(page, "Preview")
        press(page, "Import the marks")
        expect(page.get_by_role("link", name="See the results")).to_be_visible()
        page.goto(results)
        expect(page.locator(".messagelist")).to_contain_text("Run 1 is no longer kept.")
        expect(page.locator("#scores")).to_contain_text("Late")
    assert "Traceback" not in server.output


def test_demo_signs_in_as_printed_and_a_waiting_run_can_be_cancelled(page, tmp_path):
    with running(tmp_path, "demo") as server:
        page.goto(server.address)
        sign_in(page, server.printed(r"Username: (\S+)"), server.printed(r"Password: (\S+)"))
        page.get_by_role("link", name="sample course, made-up data").click()
        page.get_by_role("link", name="Midterm essay").click()
        follow(page, "See the results")
        expect(page.get_by_role("heading", level=1)).to_have_text("Results")

        # With the workers frozen, the run is sure to be there still when Cancel is pressed.
        follow(page, "Analysis")
        with frozen(server, tmp_path / "data" / "demo" / "evenmark.sqlite3"):
            press(page, "Score again")
            expect(page.get_by_role("progressbar", name="Waiting for a worker")).to_be_visible()
            press(page, "Cancel")
            expect(page.locator(".notice")).to_contain_text("This run was cancelled.")
    assert [each.name for each in (tmp_path / "data").iterdir()] == ["demo"]


@contextmanager
def frozen(server, database):
    workers = server.descendants()
    # Holding the write lock keeps a worker from being frozen with it.
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        for pid in workers:
            os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGCONT)
