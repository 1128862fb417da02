"""The review queue in Chromium, on an exam that came from a spreadsheet."""

from playwright.sync_api import expect

from tests.factories import url
from tests.journeys.steps import (
    PHONE_SIZE,
    check,
    share_session,
)
from tests.scoring.review.support import from_file

ROWS = "Ann,Kim,1,1\nAnn,Lee,9,9\nBo,Kim,5,\nCy,Mo,5,5\n"


def test_instructor_asks_for_all_and_excludes_a_marking_on_a_phone(
    live_server, course, instructor, teaching, monkeypatch, page
):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    exam = from_file(course, instructor, ROWS)
    share_session(page.context, teaching, live_server.url)
    page.set_viewport_size(PHONE_SIZE)

    def give_reason(button):
        check(page)
        page.get_by_label("Reason").fill("Second opinion")
        page.get_by_role("button", name=button).click()

    page.goto(live_server.url + url("review", exam))
    page.get_by_label("Tick all on this page").check()
    give_reason("Ask the suggested raters")
    expect(page.locator(".messagelist")).to_have_text("Asked for 2 markings.")
    expect(page.locator("tbody .next")).to_have_text(["Waiting for a marking"] * 2)

    page.get_by_role("link", name="Ann").click()
    page.get_by_role("row", name="Lee").get_by_role("link", name="Exclude").click()
    give_reason("Exclude")
    expect(page.get_by_role("row", name="Lee")).to_contain_text("Excluded")
    give_reason("Do without this marking")
    expect(page.locator("tbody th")).to_have_text(["Bo"])
