"""Previewing a deal, linking the raters and watching them mark, in Chromium at a phone's width."""

from playwright.sync_api import expect

from tests.assessment.dealing.exams import dealt, finish, ready_exam, work
from tests.factories import url
from tests.journeys.steps import PHONE_SIZE, check, share_session


def test_the_preview_follows_the_form_and_the_progress_follows_the_raters(
    live_server, teaching, course, monkeypatch, page
):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    exam = ready_exam(course)
    share_session(page.context, teaching, live_server.url)
    page.set_viewport_size(PHONE_SIZE)
    page.goto(live_server.url + url("deal", exam))
    expect(page.locator("#preview")).to_contain_text("All raters who mark are linked")
    page.get_by_label("Percentage with").fill("0")
    expect(page.locator("#preview")).to_contain_text("would fall into 3 groups")
    assert dealt(exam) == []
    check(page)

    page.get_by_role("button", name="Deal", exact=True).click()
    page.get_by_role("button", name="Add the fewest: 2 markings").click()
    expect(page.get_by_text("linked only weakly")).to_be_visible()
    check(page)
    page.get_by_role("link", name="Rater 1").focus()
    finish(work(exam, rater__code="R1")[:2])
    expect(page.get_by_text("finished 2 of 12 markings")).to_be_visible()
    expect(page.get_by_role("row", name="Rater 1")).to_contain_text("UTC")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="Reassign")).to_have_count(2)
