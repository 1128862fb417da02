"""From registering an LMS to grades in its gradebook, in a frame with third-party cookies blocked.

The LMS is tests/lms at 127.0.0.1. Evenmark is the real server and worker, at localhost.
"""

import subprocess
import sys
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.journeys.steps import PASSWORD, axe_faults, check, choose, follow, press, sign_in
from tests.live import PATIENCE, running, site_environment, wait_for
from tests.lms.platform import ASSISTANT, INSTRUCTOR, LEARNER, OBSERVER
from tests.lms.server import framed, registration_query, running_lms

RUBRIC = b"criterion,levels\nArgument,0-4\nStyle,0-4\n"
BLOCKING = {
    "enableThirdPartyCookieRestriction": True,
    "disableThirdPartyCookieMetadata": True,
    "disableThirdPartyCookieHeuristics": True,
}


@pytest.fixture
def lms():
    with running_lms() as started:
        started.page_size = 2
        yield started


@pytest.fixture
def show(page, lms):
    """Shows an address in the LMS's frame, in a browser of somebody's own."""

    def in_a_frame(address):
        tab = page.context.browser.new_context().new_page()
        tab.set_default_timeout(PATIENCE * 1000)
        tab.context.new_cdp_session(tab).send("Network.setCookieControls", BLOCKING)
        tab.goto(framed(lms, address))
        return tab.frame("tool")

    return in_a_frame


def test_an_exam_goes_from_the_lms_to_its_gradebook(page, lms, show, tmp_path):
    course = lms.add_course("Writing")
    course.enrol("pia", INSTRUCTOR, "Pia Roth")
    course.enrol("tao", ASSISTANT, "Tao Wen")
    course.enrol("ann", LEARNER, "Ann Lee", number="s1001")
    course.enrol("bo", LEARNER, "Bo Chen", number="s1002")
    course.enrol("parent", OBSERVER, "Olga Lee")

    def launch(subject):
        return show(lms.login_url(course, subject, *course.activities.values()))

    with running(tmp_path) as server:
        make_an_administrator(tmp_path)
        register(page, lms, show, server.address.replace("127.0.0.1", "localhost"))
        add_the_activity(launch("pia"))
        teacher = launch("pia")
        assert_third_party_cookies_are_blocked(teacher)
        see_the_roster(teacher)
        arrived(launch("parent"), "There is nothing here for you")
        arrived(launch("ann"), "There is nothing here yet")
        set_the_exam(teacher)
        sit(after_an_outage(launch("ann")))
        [activity] = course.activities.values()
        sit(without_cookies(show, lms.login_url(course, "bo", activity)))
        deal(teacher)
        mark(launch("tao"), {"Ann": "43", "Bo": "12"})
        assert course.scores == []

        release(teacher)
        wait_for(lambda: len(course.scores) == 2)
        sent = {
            (item, each["userId"], each["scoreGiven"], each["scoreMaximum"])
            for item, each in course.scores
        }
        assert sent == {(activity.line_item, "ann", 7, 8), (activity.line_item, "bo", 3, 8)}
        leave_the_frame(teacher)
        student = launch("ann")
        arrived(student, "Finals")
        expect(student.locator("main")).to_contain_text("7.00 / 8")
        assert "/results/" in student.url
        student.get_by_role("button", name="日本語").click()
        expect(student.locator("html")).to_have_attribute("lang", "ja")
        student.locator("#logout-form button").click()
        student.wait_for_url("**/lti/ended/")
    assert "Traceback" not in server.output


def arrived(frame, heading):
    expect(frame.get_by_role("heading", name=heading, level=1)).to_be_visible()
    assert axe_faults(frame) == [], frame.url


def open_tab(frame, name):
    follow(frame.get_by_label("Stages of the exam"), name)


def make_an_administrator(folder):
    command = ["createsuperuser", "--noinput", "--username=ito", "--email=ito@example.org"]
    variables = site_environment(folder, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    subprocess.run([sys.executable, "-m", "evenmark_site.cli", *command], env=variables, check=True)


def register(page, lms, show, site):
    page.goto(f"{site}/sign-in/")
    sign_in(page, "ito")
    follow(page, "LMS connections")
    follow(page, "Register an LMS by hand")
    for summary in page.locator("main summary").all():
        summary.click()
    check(page)
    follow(page, "Cancel")
    page.get_by_label("Name", exact=True).fill("Campus")
    page.get_by_label("Address of the LMS").fill(lms.address)
    page.get_by_label("No: match students").check()
    press(page, "Make a registration link")
    link = page.locator(".lti-copy code").inner_text()
    check(page)
    frame = show(f"{link}&{registration_query(lms)}")
    arrived(frame, "Evenmark is registered")
    press(frame, "Back to the LMS")
    expect(frame.page).to_have_title("org.imsglobal.lti.close")
    page.reload()
    expect(page.get_by_role("row", name="Campus")).to_contain_text("Admitted")
    check(page)


def add_the_activity(frame):
    arrived(frame, "Welcome to Evenmark")
    press(frame, "Start the course")
    arrived(frame, "Choose an exam")
    frame.get_by_label("Name of the new exam").fill("Finals")
    press(frame, "Use this exam")
    expect(frame.get_by_role("heading", name="Added Finals")).to_be_visible()


def assert_third_party_cookies_are_blocked(frame):
    arrived(frame, "Finals")
    frame.evaluate("document.cookie = 'ordinary=1; SameSite=None; Secure'")
    frame.evaluate("document.cookie = 'partitioned=1; SameSite=None; Secure; Partitioned'")
    kept = frame.evaluate("document.cookie")
    assert ("ordinary" in kept, "partitioned" in kept) == (False, True)


def see_the_roster(frame):
    """Linking the exam has started a sync, of three pages."""
    follow(frame, "Writing")
    expect(frame.get_by_text("Last synced")).to_be_visible()
    follow(frame, "LMS connection")
    arrived(frame, "LMS connection")
    follow(frame, "Writing")
    follow(frame, "Members")
    arrived(frame, "Members")
    names = frame.get_by_role("rowheader")
    expect(names).to_have_text(["Pia Roth", "Tao Wen", "Ann Lee", "Bo Chen"])
    follow(frame, "Writing")


def set_the_exam(frame):
    follow(frame, "Rubrics")
    choose(frame, "Spreadsheet, or Canvas", "Essay rubric.csv", RUBRIC)
    press(frame, "Import and check")
    press(frame, "Save the rubric")
    follow(frame, "Writing")
    follow(frame, "Finals")
    follow(frame, "Settings")
    frame.get_by_label("Opens").fill("2020-01-01T09:00")
    press(frame, "Save")
    open_tab(frame, "Tasks")
    follow(frame, "Add a task")
    frame.get_by_label("Question", exact=True).fill("Should homework be abolished?")
    frame.get_by_label("Handing in").select_option("either")
    frame.get_by_label("Rubric", exact=True).select_option(label="Essay rubric")
    press(frame, "Save the task")
    open_tab(frame, "Grading")
    frame.get_by_role("radio", name="Raw: the marks").check()
    press(frame, "Save the rule")
    expect(frame.locator(".messagelist")).to_be_visible()


def without_cookies(show, login):
    """The frame as Safari leaves it: the login's cookie was never kept."""
    onward = requests.get(login, allow_redirects=False, timeout=PATIENCE).next.url
    frame = show(onward)
    arrived(frame, "Open Evenmark in a new window")
    with frame.page.context.expect_page() as opened:
        follow(frame, "Open Evenmark")
    opened.value.set_default_timeout(PATIENCE * 1000)
    return opened.value


def after_an_outage(frame):
    """The frame has no storage, so it must not promise to keep a copy."""
    expect(frame.get_by_text("Should homework be abolished?")).to_be_visible()
    frame.wait_for_load_state()
    frame.page.context.set_offline(True)
    frame.get_by_role("textbox", name="Your answer", exact=True).fill("A first try")
    expect(frame.locator("[data-autosave]")).to_contain_text("Keep this page open")
    frame.page.context.set_offline(False)
    return frame


def sit(student):
    expect(student.get_by_text("Should homework be abolished?")).to_be_visible()
    name = student.locator("#user-tools strong").inner_text()
    student.wait_for_load_state()
    student.get_by_role("textbox", name="Your answer", exact=True).fill(f"Made up by {name}.")
    expect(student.locator("[data-autosave]")).to_have_attribute("data-state", "saved")
    press(student, "Hand in")
    expect(student.get_by_role("heading", name="Handed in")).to_be_visible()


def deal(frame):
    open_tab(frame, "Marking")
    follow(frame, "Deal the scripts")
    frame.get_by_label("Raters for each script").fill("1")
    frame.get_by_label("Percentage with").fill("0")
    press(frame, "Deal")
    expect(frame.get_by_text("Dealt at random")).to_be_visible()


def mark(frame, keys):
    arrived(frame, "Your marking: Finals")
    follow(frame, "Start marking")
    for done in range(len(keys)):
        expect(frame.get_by_text(f"{done} of {len(keys)} done")).to_be_visible()
        frame.wait_for_load_state()
        essay = frame.get_by_text("Made up by")
        essay.click()
        frame.page.keyboard.type(keys[essay.inner_text().split()[3].title()])
        frame.page.keyboard.press("Control+Enter")
    expect(frame.get_by_text("You have finished")).to_be_visible()


def release(frame):
    open_tab(frame, "Grades")
    follow(frame, "Preview the release")
    press(frame, "Release these grades")


def leave_the_frame(frame):
    """By a download, with the attribute that a script's file has and without, and by a new tab."""
    link = frame.locator("a[href$='grades.csv']").first
    for _attribute in ("without", "with"):
        with frame.page.expect_download() as saving:
            link.evaluate("link => link.click()")
        assert "Ann Lee" in Path(saving.value.path()).read_text()
        link.evaluate("link => link.download = ''")
    with frame.page.context.expect_page() as opened:
        frame.get_by_role("link", name="Writing", exact=True).click(button="middle")
    tab = opened.value
    tab.set_default_timeout(PATIENCE * 1000)
    expect(tab.get_by_role("heading", name="Writing", level=1)).to_be_visible()
    press(tab, "Sign out")
    arrived(tab, "You are signed out")
    frame.evaluate("location.reload()")
    arrived(frame, "You are signed out")
