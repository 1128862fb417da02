"""From writing an item to a student's practice, with the real server and worker."""

import re

import numpy as np
from playwright.sync_api import expect

from evenmark.tables import Table, csv_bytes
from evenmark_site.demo import sample_bank
from itembank.formats import read_bank
from itembank.markup import plain_text
from tests.journeys.steps import PHONE_SIZE, check, choose, follow, press, sign_in, start_course
from tests.live import evenmark, running

DRAWING = b'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60"><circle r="25"/></svg>'
QUESTIONS = sample_bank("writing.gift")
BANK = "Writing skills"


def tab(page, name):
    page.get_by_role("navigation", name="This bank").get_by_role("link", name=name).click()


def test_an_item_is_written_a_form_is_assembled_and_a_student_practises(page, tmp_path):
    with running(tmp_path) as server:
        start_course(page, server, "Composition")
        password = enrol(page, tmp_path, "sam")
        import_and_approve(page)
        new_item = write_an_item(page)
        import_answers(page)
        held = assemble_a_form(page)

        page.goto(new_item)
        press(page, "Approve")
        press(page, "Open for practice")
        expect(page.get_by_text("Opened 1 item for practice.")).to_be_visible()
        student = page.context.browser.new_context().new_page()
        student.goto(server.address)
        sign_in(student, "sam", password)
        answer_the_new_item(student)

        follow(page, BANK)
        tab(page, "Student practice")
        press(page, "Open Argument")
        expect(page.get_by_role("row", name="Argument")).to_contain_text(
            "9 of 12 open · 3 held back"
        )
        practise_a_topic_on_a_phone(student, held)

        page.reload()
        expect(page.get_by_role("row", name="Argument")).to_contain_text("0% of 9 tries")
        check(page)
        press(page, "Try it as a student")
        press(page, "Practise everything")
        press(page, "I don’t know")
        follow(page, "Back to the bank")
        expect(page.get_by_role("row", name="The whole bank")).to_contain_text("10% of 10 tries")


def enrol(page, folder, name):
    password = re.search(r"Password: (\S+)", evenmark(folder, "adduser", name).stdout)[1]
    follow(page, "Members")
    page.get_by_label("Username").fill(name)
    page.get_by_label("Role", exact=True).select_option("student")
    press(page, "Save")
    follow(page, "Composition")
    return password


def import_and_approve(page):
    follow(page, "Import questions")
    choose(page, "File of questions", f"{BANK}.gift", QUESTIONS.content)
    press(page, "Preview")
    press(page, "Import")
    page.get_by_label("Tick all on this page").check()
    press(page, "Approve")
    expect(page.get_by_text("Changed 36 items.")).to_be_visible()
    expect(page.get_by_text("Updating search")).to_have_count(0)


def write_an_item(page):
    follow(page, "New item")
    page.get_by_label("Question").fill(r"Which mark joins \(n = 2\) independent clauses here? ")
    page.locator("#image").set_input_files(
        {"name": "semicolon.svg", "mimeType": "image/svg+xml", "buffer": DRAWING}
    )
    expect(page.locator("#preview img")).to_be_visible()
    page.get_by_label("Answer").first.fill("a Semicolon")
    page.get_by_label("Credit").first.fill("100")
    expect(page.locator("#alike")).to_contain_text("join two independent clauses")
    offers = page.get_by_role("group", name="Wrong choices from similar items")
    offers.get_by_role("button", name="A comma", exact=True).click()
    expect(offers).not_to_contain_text("semicolon", ignore_case=True)
    press(page, "Save")
    expect(page.locator(".question .choice")).to_have_text([re.compile("Semi"), "A comma"])
    return page.url


def import_answers(page):
    items, chance = read_bank(QUESTIONS).items, np.random.default_rng(1)
    ease = chance.normal(size=(80, 1)) - chance.normal(-0.3, 0.7, len(items))
    right = chance.logistic(size=ease.shape) < 1.5 * ease
    header = ["student", *(plain_text(item.stem) for item in items)]
    rows = [[f"s{at}", *("○" if each else "×" for each in row)] for at, row in enumerate(right)]
    follow(page, BANK)
    tab(page, "Statistics")
    follow(page, "Import answers")
    choose(page, "File of answers", "last year.csv", csv_bytes(Table("Answers", header, rows)))
    press(page, "Preview")
    press(page, "Import 2,880 answers")
    expect(page.get_by_role("columnheader", name="36 items")).to_be_visible()


def assemble_a_form(page):
    """Returns the form's questions."""
    tab(page, "Tests")
    follow(page, "Assemble a test")
    page.get_by_label("Name", exact=True).fill("Final")
    page.get_by_label("Number of forms").fill("1")
    page.get_by_label("Items in each form").fill("8")
    page.get_by_label("Category").first.select_option(label="Argument (12)")
    page.get_by_label("Items", exact=True).first.fill("3")
    press(page, "Assemble")
    follow(page, "Form 1")
    questions = page.locator("tbody a[href*='/items/']")
    expect(questions).to_have_count(8)
    return set(questions.all_inner_texts())


def answer_the_new_item(page):
    follow(page, BANK)
    press(page, "Practise everything")
    expect(page.locator("#stem img")).to_have_js_property("naturalWidth", 120)
    expect(page.locator("#stem math")).to_be_visible()
    assert "semicolon.svg" not in page.content()
    check(page)
    other_tab = page.context.new_page()
    other_tab.goto(page.url)

    page.keyboard.press(page.get_by_label("a Semicolon").input_value())
    page.keyboard.press("Enter")
    expect(page.locator("#verdict")).to_have_text("✓ Right")
    check(page)
    other_tab.get_by_label("A comma").check()
    press(other_tab, "Check")
    expect(other_tab.get_by_text("Your first answer stands.")).to_be_visible()
    other_tab.close()

    page.keyboard.press("Enter")
    expect(page.get_by_text("come round again")).to_be_visible()
    page.go_back()
    expect(page.locator("#verdict")).to_have_text("✓ Right")


def practise_a_topic_on_a_phone(page, held):
    """The student misses everything, until they have met all nine of the topic's open questions."""
    page.set_viewport_size(PHONE_SIZE)
    follow(page, "Topics and progress")
    press(page, "Practise Argument")
    met, reasons = set(), set()
    while len(met) < 9:
        met.add(page.locator("#stem").inner_text())
        reasons.update(page.locator(".reason").all_inner_texts())
        press(page, "I don’t know")
        expect(page.get_by_text("Right answer", exact=True)).to_be_visible()
        press(page, "Next question")
        assert not met & held
    assert "Another question on the point you just missed." in reasons
    follow(page, "Topics and progress")
    expect(page.get_by_role("row", name="Argument")).to_contain_text("Needs work")
    check(page)
    follow(page, "Your answers")
    expect(page.get_by_role("row").last).to_contain_text("✓ Right")
    check(page)
