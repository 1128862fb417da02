"""The editor's help, as it follows the typing in a browser."""

import pytest
from playwright.sync_api import expect

from evenmark_site.demo import sample_bank
from tests.factories import imported_bank, run_bank_jobs, url
from tests.journeys.steps import check, press, share_session
from tests.journeys.test_bank import look

REPEATED = "Which organelle stores the cell's sap? {=Vacuole ~Ribosome ~Golgi body ~Lysosome}"


@pytest.fixture
def editor(live_server, course, instructor, teaching, monkeypatch, page):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    questions = sample_bank("science.gift").content + b"\n\n" + REPEATED.encode()
    bank = imported_bank(course, instructor, questions)
    run_bank_jobs()
    share_session(page.context, teaching, live_server.url)
    page.goto(live_server.url + url("new_item", bank))
    return page


def test_author_is_warned_of_a_duplicate_and_adds_offered_choices(editor):
    page, stem = editor, editor.get_by_label("Question")
    stem.fill("Which organelle stores the cell’s sap")
    expect(page.locator("#repeats")).to_contain_text("nearly the same")
    expect(page.locator("#spoken")).to_contain_text("Warning")
    expect(stem).to_be_focused()

    page.get_by_label("Credit").first.fill("100")
    page.get_by_label("Answer").first.fill("the vacuole")
    page.get_by_label("Feedback", exact=True).nth(1).fill("Kept for an answer to come")
    for name in ("Ribosome", "Golgi body", "Lysosome"):
        press(page, name)
    page.keyboard.press("Enter")  # The button has kept the focus, and adds its choice only once.
    typed = page.locator("#choices [name$=text]").evaluate_all("all => all.map(box => box.value)")
    assert typed == ["the vacuole", "", "Ribosome", "Golgi body", "Lysosome"]
    expect(page.locator("#preview")).to_contain_text("Lysosome")
    check(page)
    look(page, "writing")
    press(page, "Save")
    expect(page.locator(".question .choice")).to_have_count(4)


def test_help_waits_for_an_input_method_and_a_failure_loses_nothing(editor):
    page, asked = editor, []
    page.clock.install()
    page.on("request", lambda each: 'name="help"' in (each.post_data or "") and asked.append(each))
    page.get_by_label("Question").focus()
    keyboard = page.context.new_cdp_session(page)
    keyboard.send("Input.imeSetComposition", {"text": "さ", "selectionStart": 1, "selectionEnd": 1})
    page.clock.run_for(5000)
    expect(page.locator("#preview")).to_contain_text("さ")
    assert asked == []

    page.route("**/new/", lambda route: route.abort())
    keyboard.send("Input.insertText", {"text": "細胞"})
    page.clock.run_for(5000)
    expect(page.locator("#alike")).to_contain_text("could not be fetched")
    assert len(asked) == 1
    expect(page.get_by_label("Question")).to_have_value("細胞")


def test_leaving_asks_first_once_something_is_typed(editor):
    page, asked = editor, []
    page.on("dialog", lambda dialog: asked.append(dialog.type) or dialog.dismiss())
    page.get_by_role("link", name="Short answer").click()
    page.get_by_label("Question").press_sequentially("Why?")
    page.get_by_role("link", name="Essay").click(no_wait_after=True)
    press(page, "Save")
    expect(page.get_by_role("alert")).to_be_visible()
    page.get_by_label("Question").click()
    page.get_by_role("link", name="Essay").click(no_wait_after=True)
    expect(page.get_by_label("Question")).to_have_value("Why?")
    assert asked == ["beforeunload"] * 2
