"""Anchoring an exam, freeing a rater and comparing the two runs, in Chromium."""

from playwright.sync_api import expect

from scoring.engine.anchoring.files import calibration_bytes
from tests.factories import imported, run_scoring_jobs, url
from tests.journeys.steps import check, choose, downloaded, follow, press, share_session
from tests.scoring.engine.sittings import as_csv, two_years


def test_instructor_anchors_frees_a_rater_and_sees_what_that_changed(
    live_server, course, instructor, teaching, monkeypatch, page, tmp_path
):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    years = two_years()
    exam = imported(course, instructor, as_csv(years.second))
    share_session(page.context, teaching, live_server.url)

    def score(button):
        check(page)
        press(page, button)
        expect(page.get_by_role("heading", level=1)).to_have_text("Scoring")
        address = page.url
        page.goto("about:blank")  # Its polling would share the test's database connection.
        run_scoring_jobs()
        page.goto(address)

    page.goto(live_server.url + url("runs", exam))
    follow(page, "Anchor to an earlier sitting")
    choose(page, "Or a calibration.json", "2025.json", calibration_bytes(years.earlier.calibration))
    score("Anchor and score")
    follow(page, "Anchoring")
    expect(page.get_by_role("row").filter(has_text="Has changed")).to_contain_text("r0001")
    page.get_by_label("r0001").check()
    score("Score again with these raters freed")
    follow(page, "Compare")
    expect(page.get_by_text("Freed raters: None in Run 1, and r0001 in Run 2.")).to_be_visible()
    check(page)
    page.goto(downloaded(page, "Report as one file", tmp_path).as_uri())
    expect(page.get_by_role("heading", level=1)).to_have_text("Run 1 and Run 2")
    check(page)
