"""The rubric editor and the tasks around it, in a browser."""

import re

from playwright.sync_api import expect

from tests.journeys.steps import (
    check,
    choose,
    follow,
    press,
    start_course,
)
from tests.live import running

CANVAS = b"""Rubric Name,Criteria Name,Rating Name,Rating Points,Rating Name,Rating Points
Essay,Ideas,Good,5,Poor,0
Talk,Pace,Even,2,Rushed,0
"""


def criteria(page):
    return page.get_by_label("Name of the criterion").evaluate_all("all => all.map(e => e.value)")


def test_an_instructor_writes_a_task_and_its_rubric(page, tmp_path):
    with running(tmp_path) as server:
        start_course(page, server, "Writing")
        follow(page, "Make an exam")
        page.get_by_label("Name of the exam").fill("Finals")
        page.get_by_label("Opens").fill("2030-06-01T09:00")
        press(page, "Save")
        check(page)
        follow(page, "Next: Tasks")
        follow(page, "Add a task")
        page.get_by_label("Question", exact=True).fill("Should homework be abolished?")
        press(page, "Save the task")
        total, editor = page.locator("#total"), page.url
        expect(total).to_have_text("3")

        # From the keyboard: a new criterion takes the levels of the one above.
        page.get_by_role("button", name="Add a criterion").press("Enter")
        for text in ("Style", "Enter", "How it reads", "Tab", "2"):
            (page.keyboard.press if text in ("Enter", "Tab") else page.keyboard.type)(text)
        expect(total).to_have_text("9")
        style = page.get_by_role("group", name="Style")
        style.get_by_label("Move the criterion up").press("Enter")
        expect(style.get_by_label("Move the criterion up")).to_be_focused()
        style.get_by_role("button", name="Remove the criterion").click()
        press(page, "Undo")
        assert criteria(page) == ["Style", "Quality"]

        # A refusal, and then a dropped connection, leave what was typed.
        style.get_by_label("points").first.fill("2")
        press(page, "Save the rubric")
        expect(page.get_by_role("alert")).to_have_text(
            "Style: Two levels have the same points.", use_inner_text=True
        )
        check(page)
        style.get_by_label("points").first.fill("３，５")
        page.context.set_offline(True)
        press(page, "Save the rubric")
        expect(page.get_by_role("alert")).to_contain_text("could not be reached")
        page.context.set_offline(False)
        cookies = page.context.cookies()
        page.context.clear_cookies(name=re.compile("session"))
        press(page, "Save the rubric")
        expect(page.get_by_role("alert")).to_contain_text("you are signed out")
        page.context.add_cookies(cookies)
        press(page, "Save the rubric")
        expect(page.get_by_role("row", name="Task 1")).to_contain_text("10")
        check(page)

        # A file fills the grid. Meanwhile the rubric is saved elsewhere, so this tab keeps a copy.
        page.goto(editor)
        with page.expect_popup() as opened:
            page.evaluate("open(location.href)")
        opened.value.get_by_label("Name of the rubric").fill("Newer")
        press(opened.value, "Save the rubric")
        expect(opened.value.get_by_role("row", name="Newer")).to_be_visible()
        with page.expect_file_chooser() as chooser:
            press(page, "Fill in from a spreadsheet")
        chooser.value.set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": CANVAS})
        page.get_by_label("The file has several rubrics").select_option("Talk")
        assert criteria(page) == ["Pace"]
        press(page, "Save the rubric")
        press(page, "Keep mine as a copy in the library")
        expect(page.get_by_role("row", name="Talk")).to_be_visible()
        check(page)

        choose(page, "Spreadsheet, or Canvas", "a.csv", CANVAS)
        press(page, "Import and check")
        expect(total).to_have_text("5")
