"""From a file of questions to an organised bank and back out, with the real server and worker."""

import os
from pathlib import Path

from playwright.sync_api import expect

from evenmark.tables import Source
from evenmark_site.demo import sample_bank
from itembank.formats import read_bank
from tests.journeys.steps import (
    choose,
    downloaded,
    follow,
    press,
    start_course,
)
from tests.live import running

DRAWING = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="120" height="60">'
    b'<script>throw new Error("ran")</script><circle cx="30" cy="30" r="25" fill="teal"/></svg>'
)
BROKEN = b"\n\nA question that never closes {=yes ~no\n"


def look(page, name):
    """The page must fit a phone. Set SCREENSHOTS to a folder to keep pictures of it."""
    for width in (375, 1200):
        page.set_viewport_size({"width": width, "height": 800})
        if folder := os.environ.get("SCREENSHOTS"):
            area = {"x": 0, "y": 0, "width": width, "height": 1400}
            page.screenshot(path=Path(folder, f"{name}-{width}.png"), full_page=True, clip=area)
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name


def tab(page, name):
    page.get_by_role("navigation", name="This bank").get_by_role("link", name=name).click()


def wait_for_indexing(page):
    expect(page.get_by_text("Updating search")).to_have_count(0)
    page.reload()


def test_keeper_imports_organises_corrects_and_exports_a_bank(page, tmp_path):
    questions = sample_bank("science.gift").content
    with running(tmp_path) as server:
        start_course(page, server, "Science")
        look(page, "course")
        import_twice(page, questions)
        organise_and_correct(page)
        use_the_map_and_duplicates(page)
        write_an_item(page)

        follow(page, "Export")
        look(page, "export")
        page.get_by_label("Format").select_option("qti")
        press(page, "Make the file")
        expect(page.get_by_role("row").filter(has_text="Match each rock")).to_contain_text("whole")
        look(page, "exported")
        follow(page, "Choose another format")
        press(page, "Make the file")
        items = read_bank(Source.from_path(downloaded(page, "Download", tmp_path))).items
        assert len(items) == 61
        assert [image.content for item in items for image in item.images] == [DRAWING]
        assert any(item.path[0] == "My own name" for item in items)

        follow(page, "Year 9")
        tab(page, "Categories")
        press(page, "Undo the acceptance")
        expect(page.get_by_text("Your earlier categories are back")).to_be_visible()
        assert "Traceback" not in server.output


def import_twice(page, questions):
    follow(page, "Import questions")
    look(page, "import")
    choose(page, "File of questions", "Year 9.gift", questions + BROKEN)
    press(page, "Preview")
    expect(page.get_by_role("alert")).to_contain_text("cannot be read")
    look(page, "preview")
    press(page, "Import")
    expect(page.get_by_text("Imported: 61 new")).to_be_visible()
    look(page, "items")
    follow(page, "Import")
    edited = questions.replace(b"orbits closest to", b"orbits nearest to")
    choose(page, "File of questions", "again.gift", edited)
    press(page, "Preview")
    look(page, "preview-again")
    press(page, "Import")
    expect(page.get_by_text("Imported: 0 new, 1 edited, 60 already")).to_be_visible()


def organise_and_correct(page):
    follow(page, "Organise this bank")
    look(page, "organise")
    press(page, "Organise")
    expect(page.get_by_role("button", name="Accept these categories")).to_be_visible()
    look(page, "proposal")
    leaves = page.locator(".leaf .name")
    count = leaves.count()
    leaves.last.click()
    look(page, "category")
    press(page, "Split")
    expect(leaves).to_have_count(count + 1)
    press(page, "Undo")
    expect(leaves).to_have_count(count)
    page.locator(".branch .name").first.click()
    page.get_by_label("Name", exact=True).fill("My own name")
    press(page, "Rename")
    press(page, "Organise again")
    expect(page.get_by_role("link", name="My own name")).to_be_visible()
    press(page, "Accept these categories")
    expect(page.get_by_text("These are now the bank’s categories")).to_be_visible()
    look(page, "categories")


def use_the_map_and_duplicates(page):
    wait_for_indexing(page)
    tab(page, "Duplicates")
    look(page, "duplicates")
    pairs = page.get_by_role("button", name="Keep both")
    count = pairs.count()
    page.get_by_role("button", name="Keep only this one").first.click()
    expect(pairs).to_have_count(count - 1)
    tab(page, "Items")
    page.get_by_role("searchbox").fill("how plants use light")
    press(page, "Search")
    expect(page.get_by_role("row").nth(1)).to_contain_text("photosynthesis")
    look(page, "search")
    tab(page, "Map")
    page.wait_for_load_state()
    item, x, y = page.evaluate("[points[0][0], ...projection()(points[0])]")
    page.locator("#map").hover(position={"x": x, "y": y})
    expect(page.locator("#pointed")).to_contain_text("photosynthesis")
    look(page, "map")
    press(page, "Zoom in")
    press(page, "Zoom in")
    look(page, "map-zoomed")
    for _ in range(3):
        press(page, "Zoom out")
    x, y = page.evaluate("projection()(points[0])")
    page.locator("#map").click(position={"x": x, "y": y})
    page.wait_for_url(f"**/items/{item}/")


def write_an_item(page):
    follow(page, "Year 9")
    follow(page, "New item")
    stem = r"Which gas is made in photosynthesis (<ruby>光合成<rt>こうごうせい</rt></ruby>), "
    page.get_by_label("Question").fill(stem + r"if \(\frac{x^2}{2} < \sqrt{y}\)? ")
    page.locator("#image").set_input_files(
        {"name": "leaf.svg", "mimeType": "image/svg+xml", "buffer": DRAWING}
    )
    expect(page.locator("#preview img")).to_have_js_property("naturalWidth", 120)
    press(page, "Add an answer")
    page.get_by_label("Answer").first.fill("Argon")
    page.get_by_label("Answer").last.fill("Oxygen")
    press(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("credit of 100%")
    page.get_by_label("Credit").last.fill("100")
    expect(page.locator("#preview .right")).to_contain_text("Oxygen")
    look(page, "editor")
    press(page, "Save")
    expect(page.locator(".question mfrac")).to_be_visible()
    expect(page.locator("#hits")).to_contain_text("Shares photosynthesis")
    page.reload()
    look(page, "item")
    with page.expect_download():
        page.evaluate("location.assign(document.querySelector('.question img').src)")
    follow(page, "Year 9")
    wait_for_indexing(page)
    tab(page, "Suggested places")
    look(page, "suggestions")
    page.get_by_label("Tick all on this page").check()
    press(page, "File the ticked items as suggested")
    expect(page.get_by_text("Filed 1 item.")).to_be_visible()
