"""report.html, opened from disk as an instructor would."""

import pytest
from playwright.sync_api import expect

from scoring.reports.account import explain
from scoring.reports.page import standalone_report
from tests.scoring.reports import made_up
from tests.scoring.reports.diagnosed import diagnosed


@pytest.fixture
def scores_of(page, tmp_path):
    def show(result, title="Essay"):
        path = tmp_path / "report.html"
        path.write_text(standalone_report(result, title), encoding="utf-8")
        page.goto(path.as_uri())
        return page.locator("#scores")

    return show


def examinees(scores):
    return scores.locator(".em-opens > th")


def test_each_account_reads_as_it_does_on_the_server(scores_of):
    for result in (made_up.small(linked_groups=2), made_up.unconverged()):
        scores = scores_of(result)
        for index, name in enumerate(result.scores.examinees):
            account = explain(result, index)
            button = scores.get_by_role("button", name=name, exact=True)
            button.press("Enter")
            expect(scores.locator(".em-account :is(p, th, td)")).to_have_text(
                [account.headline, *sum(account.lines, ()), *account.notes]
            )
            button.press("Enter")


def test_scores_sort_as_numbers_with_blanks_last(scores_of):
    scores = scores_of(made_up.small())
    scores.get_by_role("button", name="Change").click()
    expect(examinees(scores)).to_have_text(["Bo", "Ann", "Cy", "Di", "Ed"])
    scores.get_by_role("button", name="Change").click()
    expect(examinees(scores)).to_have_text(["Cy", "Ann", "Bo", "Di", "Ed"])


def test_one_examinee_is_found_among_thousands(scores_of):
    scores = scores_of(made_up.large(5000, 50))
    scores.get_by_role("button", name="Next").click()
    expect(scores.get_by_role("status")).to_have_text("26 to 50 of 5,000")
    scores.get_by_role("searchbox").fill("ｅ００４９９９")  # As a Japanese keyboard types it.
    expect(examinees(scores)).to_have_text(["E004999"])
    scores.get_by_role("searchbox").fill("nobody")
    expect(scores.get_by_role("status")).to_have_text("Nothing matches. Try fewer letters.")


def test_names_stay_text_and_numbered_ones_are_in_order(scores_of, page):
    odd = "</script><i>%(raw)s $&"
    result = made_up.small(
        scores=made_up.scores(["10", "2", odd], [9, 9, 9], [(n, 0, 9, 1) for n in range(3)]),
        raters=made_up.raters([odd, "Kim"], [1, -1], [1, 1], [("severe",), ()]),
    )
    scores = scores_of(result, title=odd)
    expect(examinees(scores)).to_have_text([odd, "2", "10"])
    examinees(scores).first.click()
    expect(scores.locator(".em-headline")).to_contain_text(f"{odd} goes up by 1.00 points")
    expect(page.locator("h1")).to_have_text(odd)
    expect(page.locator("i")).to_have_count(0)


def test_the_report_fits_a_phone(scores_of, page):
    page.set_viewport_size({"width": 360, "height": 700})
    scores = scores_of(made_up.large(100, 50))
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    grade = scores.locator("td.em-field-adjusted").first.bounding_box()
    assert grade["x"] + grade["width"] <= 360


def test_the_report_shows_one_chapter_or_one_rater_at_a_time(scores_of, page):
    scores = scores_of(diagnosed())
    expect(page.locator("#rater-list")).to_be_hidden()
    page.get_by_role("link", name="Raters", exact=True).click()
    expect(scores).to_be_hidden()
    page.locator("#rater-list").get_by_role("link", name="Kim").click()
    expect(page.locator(".em-page-title:visible")).to_have_text(["The marking of Kim"])
    expect(page.locator("#rater-list")).to_be_hidden()
    expect(page.locator("nav [aria-current]")).to_have_text("Raters")
    page.go_back()
    expect(page.locator("#rater-list")).to_be_visible()
    page.emulate_media(media="print")
    expect(scores).to_be_visible()
