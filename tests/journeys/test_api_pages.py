"""Making a token, and trying a call on the reference page, in Chromium."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.factories import url
from tests.journeys.steps import PHONE_SIZE, check, follow, press, share_session


def faults_in_shadow(page):
    """To preload a shadow tree's styles axe-core inlines them, which the policy forbids."""
    found = Axe().run(page, options={"preload": False}).response["violations"]
    return [(each["id"], each["nodes"][0]["target"]) for each in found]


def test_a_token_is_made_and_a_call_is_tried_with_nothing_fetched_from_elsewhere(
    live_server, teaching, course, monkeypatch, page
):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    share_session(page.context, teaching, live_server.url)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(live_server.url + url("desk"))
    follow(page, "API tokens")
    page.get_by_label("What it is for").fill("Gradebook script")
    press(page, "Make the token")
    expect(page.locator("#secret")).to_contain_text("evenmark_")
    check(page)
    press(page, "Revoke Gradebook script")
    expect(page.get_by_text("no longer works")).to_be_visible()

    follow(page, "API reference")
    page.locator("#operations-tag-courses").click()
    operation = page.locator("#operations-courses-create_course")
    operation.locator(".opblock-summary-control").click()
    press(page, "Try it out")
    operation.locator("textarea").fill('{"name": "Tried"}')
    press(page, "Execute")
    expect(operation.locator(".live-responses-table")).to_contain_text('"name": "Tried"')
    assert [each for each in fetched if not each.startswith((live_server.url, "data:"))] == []
    page.set_viewport_size(PHONE_SIZE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_SIZE["width"]
    assert faults_in_shadow(page) == []
