"""From an empty course to a student's reviewed grade, with the real server and worker.

Everything is done through the pages, and each page on the way is checked with axe-core.
"""

import re
from decimal import Decimal

import pytest
from playwright.sync_api import expect

from tests.handins import zipped
from tests.journeys.steps import (
    PHONE_SIZE,
    check,
    choose,
    fill_new_account,
    follow,
    press,
    start_course,
)
from tests.live import PATIENCE, running

RUBRIC = b"""Criterion,Excellent (4),Good (3),Fair (2),Weak (1),Missing (0)
Argument,Compelling,Reasoned,Stated,Muddled,None
Style,Exact,Clear,Vague,Garbled,Unreadable
"""
STUDENT = "1001"
MARKS = {
    # The keys that each rater presses. Kind slips on the student's essay, and gives it nothing.
    STUDENT: {"Harsh": "33", "Kind": "00", "Fresh": "44"},
    "1002": {"Harsh": "01", "Kind": "12"},
    "1003": {"Harsh": "11", "Kind": "22"},
    "1004": {"Harsh": "21", "Kind": "32"},
    "1005": {"Harsh": "22", "Kind": "33"},
    "1006": {"Harsh": "32", "Kind": "43"},
}
RATERS = ("Harsh", "Kind", "Fresh")
ESSAY = "Made-up essay number {}."


@pytest.fixture
def new_device(page):
    """Opens a browser of somebody's own, on which nothing may go wrong either."""
    faults = []

    def open_device(**options):
        context = page.context.browser.new_context(**options)
        context.set_default_timeout(PATIENCE * 1000)
        context.on("weberror", lambda fault: faults.append(str(fault.error)))
        context.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        return context.new_page()

    yield open_device
    assert faults == []


def test_an_exam_goes_from_an_empty_course_to_a_reviewed_grade(page, new_device, tmp_path):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    with running(tmp_path) as server:
        start_course(page, server, "Writing")
        set_the_task(page)
        set_the_rule(page)
        links = invite_everybody(page)
        student = join(new_device(viewport=PHONE_SIZE), links, STUDENT)
        raters = {name: join(new_device(), links, name) for name in ("Harsh", "Kind")}
        sit(student)
        collect_and_deal(page)
        for name, rater in raters.items():
            mark_all(rater, name, len(MARKS))
        expect(page.get_by_text("Every script that is in has been marked")).to_be_visible()
        exclude_the_slip(page)

        follow(student, "Your desk")
        expect(student.get_by_role("heading", name="Results")).to_have_count(0)
        grade = release(page)
        read_the_statement(student, grade)
        ask_for_a_review(student)
        fresh = join(new_device(), links, "Fresh")
        others = grant_the_review(page)
        mark_all(fresh, "Fresh", 1)

        reload_until(student, f"your grade went from {grade} (Pass) to")
        assert working(student)["Raw score, out of 8"] == 7
        check(student)
        open_tab(page, "Grades")
        expect(page.get_by_role("row", name=STUDENT)).to_contain_text("regraded")
        assert grades_of_others(page) == others
    assert "Traceback" not in server.output


def open_tab(page, name):
    follow(page.get_by_label("Stages of the exam"), name)


def reload_until(page, text):
    """For what the worker brings to a page that does not refresh itself."""
    for _ in range(PATIENCE * 2):
        page.reload()
        if page.get_by_text(text).count():
            return
        page.wait_for_timeout(500)
    pytest.fail(f"“{text}” never came: {page.locator('main').inner_text()}")


def set_the_task(page):
    check(page)
    follow(page, "Rubrics")
    check(page)
    choose(page, "Spreadsheet, or Canvas", "Essay rubric.csv", RUBRIC)
    press(page, "Import and check")
    expect(page.locator("#total")).to_have_text("8")
    check(page)
    press(page, "Save the rubric")
    expect(page.get_by_role("row", name="Essay rubric")).to_be_visible()

    follow(page, "Writing")
    follow(page, "Make an exam")
    page.get_by_label("Name of the exam").fill("Finals")
    page.get_by_label("Opens").fill("2020-01-01T09:00")
    check(page)
    press(page, "Save")
    check(page)
    follow(page, "Next: Tasks")
    follow(page, "Add a task")
    page.get_by_label("Question", exact=True).fill("Should homework be abolished?")
    page.get_by_label("Handing in").select_option("either")
    page.get_by_label("Rubric", exact=True).select_option(label="Essay rubric")
    check(page)
    press(page, "Save the task")
    expect(page.get_by_role("row", name="Essay rubric")).to_contain_text("8")
    check(page)


def set_the_rule(page):
    open_tab(page, "Grading")
    page.get_by_label("In steps of").select_option(label="0.1")
    page.get_by_label("Pass or fail").check()
    page.get_by_label("Pass mark").fill("4")
    press(page, "Save the rule")
    for shown in ("by criterion", "comments", "How the grade was worked", "ask for a review"):
        page.get_by_role("checkbox", name=shown).check()
    press(page, "Save what students see")
    check(page)


def invite_everybody(page):
    """Returns the links of the student and the raters. The others stay candidate numbers."""
    rows = [f"{code},examinee" for code in MARKS] + [f"{name},rater" for name in RATERS]
    open_tab(page, "People")
    follow(page, "Add from a roster")
    choose(page, "Roster file", "roster.csv", "\n".join(["ID,Role", *rows]).encode())
    check(page)
    press(page, "Preview")
    check(page)
    press(page, "Import the roster")
    press(page, "Make 6 links")
    links = {STUDENT: copied_link(page, STUDENT)}
    check(page)
    follow(page, "Raters (3)")
    press(page, "Make 3 links")
    check(page)
    return links | {name: copied_link(page, name) for name in RATERS}


def copied_link(page, person):
    page.evaluate("navigator.clipboard.writeText('')")
    press(page, f"Copy the link of {person}")
    return page.wait_for_function("() => navigator.clipboard.readText()").json_value()


def join(device, links, person):
    device.goto(links[person])
    fill_new_account(device, f"user-{person}")
    check(device)
    press(device, "Make the account and join")
    expect(device.get_by_text("You have joined Writing.")).to_be_visible()
    return device


def sit(student):
    check(student)
    follow(student, "Finals")
    expect(student.get_by_text("Should homework be abolished?")).to_be_visible()
    student.get_by_role("textbox", name="Your answer", exact=True).fill(ESSAY.format(1))
    expect(student.locator("[data-autosave]")).to_have_attribute("data-state", "saved")
    check(student)
    press(student, "Hand in")
    expect(student.get_by_role("heading", name="Handed in")).to_be_visible()
    check(student)


def collect_and_deal(page):
    essays = {f"{code}.txt": ESSAY.format(number) for number, code in enumerate(MARKS, 1)}
    del essays[f"{STUDENT}.txt"]
    open_tab(page, "Scripts")
    follow(page, "Upload scripts")
    choose(page, "A zip, or several files", "essays.zip", zipped(essays))
    check(page)
    press(page, "Preview")
    check(page)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("row", name="Handed in")).to_have_count(6)
    check(page)

    open_tab(page, "Marking")
    follow(page, "Deal the scripts")
    page.get_by_label("Raters for each script").fill("2")
    page.get_by_label("Percentage with").fill("0")
    check(page)
    press(page, "Deal")
    expect(page.get_by_text("Dealt at random: 2 raters for each script.")).to_be_visible()
    check(page)


def mark_all(rater, name, count):
    """Blind, and from the keyboard: only its text tells which essay this is."""
    follow(rater, "Your desk")
    check(rater)
    follow(rater, "Start marking")
    check(rater)
    for done in range(count):
        expect(rater.get_by_text(f"{done} of {count} done")).to_be_visible()
        rater.wait_for_load_state()
        text = rater.locator("body").inner_text()
        code = list(MARKS)[int(re.search(ESSAY.format(r"(\d)"), text)[1]) - 1]
        assert not re.search(rf"\b{code}\b", text + rater.url)
        rater.keyboard.type(MARKS[code][name])
        rater.keyboard.type("oWell argued." if (code, name) == (STUDENT, "Harsh") else "")
        rater.keyboard.press("Control+Enter")
    expect(rater.get_by_text("You have finished")).to_be_visible()
    check(rater)


def exclude_the_slip(page):
    open_tab(page, "Review")
    expect(page.get_by_role("row", name="Raters disagree")).to_contain_text(STUDENT)
    check(page)
    follow(page, STUDENT)
    expect(page.get_by_text(ESSAY.format(1))).to_be_visible()
    check(page)
    follow(page.get_by_role("row", name="Kind"), "Exclude")
    page.get_by_label("Reason").fill("These marks were meant for a blank script.")
    check(page)
    press(page, "Exclude")
    expect(page.get_by_role("row", name="Kind")).to_contain_text("Excluded")


def release(page):
    """Nobody has asked for scoring: the worker does it. Returns the student's grade."""
    open_tab(page, "Grades")
    follow(page, "Preview the release")
    page.wait_for_url("**/release/")
    reload_until(page, "Release these grades")
    check(page)
    press(page, "Release these grades")
    expect(page.get_by_text("regrades that examinee alone")).to_be_visible()
    check(page)
    return page.get_by_role("row", name=STUDENT).locator("strong").inner_text()


def working(student):
    """The statement's amounts, by what it calls them."""
    rows = student.get_by_role("table").filter(has_text="Raw score").get_by_role("row")
    lines = (line.split("\t") for line in rows.all_inner_texts())
    return {name: Decimal(amount.replace("−", "-")) for name, amount in lines}


def read_the_statement(student, grade):
    student.reload()
    follow(student.get_by_role("row", name=f"{grade} (Pass)"), "Finals")
    expect(student.get_by_role("blockquote")).to_have_text("Well argued.")
    expect(student.get_by_role("row", name="Argument")).to_contain_text("3 / 4")
    raw, correction, adjusted, rounding, final = working(student).values()
    assert (raw, raw + correction, adjusted + rounding) == (6, adjusted, final)
    # Only the harsh rater's marks count, and that rater is about a point below the pair's mean.
    assert 0 < correction < 2
    assert final == Decimal(grade)
    assert not re.search("|".join(RATERS), student.content())
    check(student)


def ask_for_a_review(student):
    student.get_by_label("Why should it be reviewed?").fill("My conclusion was overlooked.")
    student.get_by_label("can go down as well as up").check()
    press(student, "Ask for a review")
    expect(student.get_by_text("waiting for your instructor")).to_be_visible()


def grades_of_others(page):
    rows = page.locator("tbody tr").filter(has_not_text=STUDENT)
    expect(rows).to_have_count(5)
    return rows.locator("th, strong").all_inner_texts()


def grant_the_review(page):
    """Returns the others' grades, as they were before it."""
    others = grades_of_others(page)
    page.reload()
    follow(page, "Requests for a review")
    check(page)
    follow(page, STUDENT)
    expect(page.get_by_role("blockquote")).to_have_text("My conclusion was overlooked.")
    check(page)
    press(page, "Grant the review")
    expect(page.get_by_text("Being marked again")).to_be_visible()
    return others
