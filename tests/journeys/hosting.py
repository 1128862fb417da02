"""What an administrator and an instructor do once Evenmark is installed in a host project."""

import requests
from playwright.sync_api import expect

from evenmark_site.sample import sample_marks, sample_rubric
from tests.journeys.steps import PASSWORD, check, choose, follow, press
from tests.live import PATIENCE

NEW_COURSE = f"""
from campus.models import Member
from evenmark.services.courses import create_course
from evenmark.services.tokens import create_token
ito = Member.objects.create_user("ito", {PASSWORD!r})
create_course("Writing", ito)
print(create_token(ito, "Registry"))
"""


def score_an_exam_in(host, page):
    assert "no issues" in host.run("check")
    host.run("migrate")
    assert "No changes" in host.run("makemigrations", "--check", "--dry-run")
    host.run("collectstatic", "--noinput")
    token = host.run("shell", "-c", NEW_COURSE).split()[-1]
    with host.serving() as address:
        page.goto(f"{address}/tools/marking/")
        page.get_by_label("Login").fill("ito")
        page.get_by_label("Password").fill(PASSWORD)
        press(page, "Enter")
        follow(page, "Writing")
        follow(page, "Upload marks")
        choose(page, "Files of marks", "Essay.csv", sample_marks(90, seed=5).content)
        choose(page, "Rubric file", "rubric.csv", sample_rubric().content)
        press(page, "Preview")
        check(page)
        press(page, "Import the marks")
        expect(page.locator(".messagelist li")).to_have_count(1)
        expect(page.locator("main > p")).to_have_count(0)
        follow(page, "See the results")
        expect(page.get_by_role("banner")).to_contain_text("Made-up Campus")
        expect(page.locator("#scores")).to_contain_text("Student 001")
        check(page)

        follow(page, "Essay")
        follow(page, "Grades")
        follow(page, "Preview the release")
        press(page, "Release these grades")
        expect(page.get_by_role("navigation", name="Pages")).to_contain_text("1 to 50 of 90")
        check(page)

        api, headers = f"{address}/tools/marking/api/v1/", {"Authorization": f"Bearer {token}"}
        grades = requests.get(f"{api}exams/1/grades/", headers=headers, timeout=PATIENCE).json()
        assert (grades["count"], len(grades["results"])) == (90, 90)
        page.goto(api)
        expect(page.locator(".opblock-tag").first).to_be_visible()

        assert page.request.get(f"{address}/api/2024/whoami/").json() == {"login": "ito"}
        assert page.request.get(f"{address}/admin/").url.startswith(f"{address}/admin/login/")
    log = host.log.read_text()
    assert "campus: 180 markings in Essay" in log
    assert "campus: 90 grades in Essay" in log
    assert "Traceback" not in log, log
