"""From a roster to a student on their desk, in Chromium."""

from playwright.sync_api import expect

from tests.assessment.people.support import ROSTER
from tests.journeys.steps import (
    PHONE_SIZE,
    check,
    fill_new_account,
    follow,
    press,
    start_course,
)
from tests.live import running


def test_roster_leads_to_a_students_desk(page, tmp_path):
    page.set_viewport_size(PHONE_SIZE)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with running(tmp_path) as server:
        start_course(page, server, "Writing")
        follow(page, "Make an exam")
        page.get_by_label("Name of the exam").fill("Essay")
        page.keyboard.press("Enter")
        page.get_by_label("Stages of the exam").get_by_role("link", name="People").click()

        follow(page, "Add from a roster")
        page.get_by_label("Or paste a list").fill(ROSTER)
        press(page, "Preview")
        check(page)
        press(page, "Import the roster")
        page.get_by_label("Tick this whole page").check()
        expect(page.get_by_label("Ann Lee (007)", exact=True)).to_be_checked()
        page.get_by_label("Ann Lee (007)", exact=True).uncheck()
        page.get_by_label("What to do with the ticked").select_option("absent")
        press(page, "Apply")
        expect(page.get_by_role("row", name="Bo Chan")).to_contain_text("Absent")

        press(page, "Make 2 links")
        press(page, "Copy the link of Ann Lee (007)")
        expect(page.locator("#copied")).to_have_text("Copied")
        link = page.evaluate("navigator.clipboard.readText()")
        check(page)
        page.goto(link)
        press(page, "Use another account")
        fill_new_account(page, "ann")
        check(page)
        press(page, "Make the account and join")
        expect(page.get_by_text("You have joined Writing.")).to_be_visible()
        page.goto(server.address)
        expect(page.get_by_role("heading", level=1)).to_have_text("Your desk")
        check(page)
