"""From the grading rule to the outcome of a student's review, in Chromium at a phone's width."""

from playwright.sync_api import expect

from assessment.models import Assignment
from tests.factories import url
from tests.grades import regrade, small_exam, submit
from tests.journeys.steps import (
    PHONE_SIZE,
    check,
    press,
    share_session,
)


def test_grades_are_released_and_one_is_reviewed(
    live_server, client, course, instructor, monkeypatch, page
):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    exam = small_exam(course)
    student = exam.examinees.get(code="S4")

    def visit(account, *address):
        client.force_login(account)
        share_session(page.context, client, live_server.url)
        page.goto(live_server.url + url(*address))

    page.set_viewport_size(PHONE_SIZE)
    visit(instructor, "grading", exam)
    page.get_by_label("Raw: the marks").check()
    expect(page.get_by_label("Pass mark")).to_be_hidden()
    page.get_by_label("Pass or fail").check()
    page.get_by_label("Pass mark").fill("4")
    page.get_by_label("a change needs a reason").fill("The faculty’s rule")
    press(page, "Save the rule")
    page.get_by_label("How the grade was worked out").check()
    expect(page.get_by_label("Last time to ask")).to_be_hidden()
    page.get_by_label("They may ask for a review").check()
    page.get_by_label("Last time to ask").fill("2099-01-31T17:00")
    press(page, "Save what students see")
    expect(page.get_by_label("Last time to ask")).to_have_value("2099-01-31T17:00")
    check(page)

    page.get_by_role("link", name="Grades", exact=True).click()
    page.get_by_role("link", name="Preview the release").click()
    check(page)
    press(page, "Release these grades")
    expect(page.get_by_role("row", name="Student 4")).to_contain_text("Fail")
    check(page)

    visit(student.user, "result", student)
    page.get_by_label("Why should it be reviewed?").fill("My second page was missed.")
    page.get_by_label("can go down as well as up").check()
    check(page)
    press(page, "Ask for a review")
    expect(page.get_by_text("waiting for your instructor")).to_be_visible()

    visit(instructor, "grades", exam)
    page.get_by_role("link", name="Student 4 (S4)").click()
    check(page)
    press(page, "Grant the review")
    expect(page.get_by_text("Being marked again")).to_be_visible()
    submit(Assignment.objects.get(origin="appeal"), 4, 3)
    regrade()

    visit(student.user, "result", student)
    expect(page.get_by_text("from 2.00 (Fail) to 4.50 (Pass)")).to_be_visible()
