"""A student sits an exam in Chromium, through the mishaps that a real sitting has."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone
from playwright.sync_api import expect

from assessment.models import Script
from tests.exams import open_exam
from tests.factories import url
from tests.handins import pdf, sound
from tests.journeys.steps import (
    PHONE_SIZE,
    axe_faults,
    sign_in,
)
from tests.live import PATIENCE, wait_for


class Sitting:
    def __init__(self, context, address, exam):
        self.context, self.address, self.exam = context, address, exam
        self.examinee = exam.examinees.get()
        self.examinee.user.set_password("river")
        self.examinee.user.save()

    def signed_in_tab(self):
        tab = self.tab()
        sign_in(tab, self.examinee.user.username, "river")
        tab.wait_for_url("**/sittings/*/tasks/*/")
        return tab

    def tab(self):
        tab = self.context.new_page()
        tab.on("dialog", lambda dialog: dialog.accept())
        tab.goto(self.address + url("sitting", self.examinee))
        return tab


@pytest.fixture
def sitting(live_server, course, monkeypatch, page):
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    # A context of its own, since refusals are expected here.
    context, faults = page.context.browser.new_context(), []
    context.set_default_timeout(PATIENCE * 1000)
    context.on("weberror", lambda error: faults.append(str(error.error)))
    yield Sitting(context, live_server.url, open_exam(course, students=1, raters=0))
    assert faults == []


def answer(tab):
    return tab.get_by_role("textbox", name="Your answer", exact=True)


def expect_state(tab, state):
    expect(tab.locator("[data-autosave]")).to_have_attribute("data-state", state)


def test_typed_text_survives_every_mishap(sitting):
    tab = sitting.signed_in_tab()
    keyboard = sitting.context.new_cdp_session(tab)
    answer(tab).focus()
    keyboard.send(
        "Input.imeSetComposition", {"text": "かわ", "selectionStart": 2, "selectionEnd": 2}
    )
    expect_state(tab, "saved")
    keyboard.send("Input.insertText", {"text": "川が𠮷"})
    expect(answer(tab)).to_have_value("川が𠮷")
    expect(tab.locator("#count")).to_have_text("Characters: 3", use_inner_text=True)

    # The save arrives, and its answer does not.
    tab.route("**/text/", lambda route: (route.fetch(), route.abort()))
    answer(tab).fill("Rivers")
    expect_state(tab, "offline")
    tab.unroute("**/text/")
    tab.route("**/text/", lambda route: route.abort())
    answer(tab).fill("Rivers bend")
    tab.reload()
    expect(answer(tab)).to_have_value("Rivers bend")
    tab.unroute("**/text/")
    expect_state(tab, "saved")
    assert Script.objects.get().text == "Rivers bend"

    Session.objects.all().delete()
    answer(tab).fill("Rivers bend slowly")
    expect_state(tab, "signedOut")
    other = sitting.signed_in_tab()
    wait_for(lambda: tab.title() and Script.objects.get().text == "Rivers bend slowly")
    other.close()

    newer = sitting.tab()
    answer(newer).fill("Newer")
    expect_state(newer, "saved")
    answer(tab).fill("Stale")
    expect(tab.get_by_label("The other text")).to_have_value("Newer")
    assert Script.objects.get().text == "Newer"
    assert axe_faults(tab) == []
    tab.get_by_role("button", name="Keep both").click()
    tab.get_by_role("button", name="Hand in").click()
    expect(tab.get_by_role("heading", name="Handed in")).to_be_visible()
    assert Script.objects.get().text == "Newer\n\nStale"
    assert tab.evaluate("Object.keys(localStorage).filter((key) => key.includes('draft'))") == []


def test_files_are_shown_on_a_phone_and_the_page_closes_by_the_servers_clock(sitting):
    tab = sitting.signed_in_tab()
    tab.set_viewport_size(PHONE_SIZE)
    answer(tab).fill("Typed before the upload")
    expect_state(tab, "saved")

    def save_meanwhile(route):
        if route.request.method == "POST":
            Script.objects.update(text="Typed during the upload", version=9)
        route.continue_()

    tab.route("**/tasks/*/", save_meanwhile)
    files = {"essay.pdf": pdf("One"), "talk.wav": sound()}
    tab.get_by_label("Add files").set_input_files(
        [{"name": name, "mimeType": "text/html", "buffer": each} for name, each in files.items()]
    )
    tab.get_by_role("button", name="Rotate").click()
    expect(tab.get_by_alt_text("Page 1")).to_have_js_property("naturalWidth", 2105)
    tab.get_by_label("Speed").select_option("1.5")
    expect(tab.locator("audio")).to_have_js_property("duration", 1)
    expect(tab.locator("audio")).to_have_js_property("playbackRate", 1.5)
    tab.get_by_role("button", name="Zoom in").click()
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    assert axe_faults(tab) == []

    # This device's clock jumps a day ahead, and the exam goes on.
    with tab.expect_response("**/clock/"):
        tab.clock.set_system_time(timezone.now() + timedelta(days=1))
    expect(tab.get_by_role("timer")).to_contain_text("0:5")
    sitting.exam.closes_at = timezone.now() - timedelta(minutes=1)
    sitting.exam.save()
    answer(tab).fill("Too late")
    expect_state(tab, "refused")
    tab.clock.set_system_time(timezone.now() + timedelta(days=2))
    expect(answer(tab)).not_to_be_editable()
    tab.reload()
    expect(tab.get_by_role("heading", name="Handed in as last saved")).to_be_visible()
    expect(tab.get_by_label("not part of your saved answer")).to_have_value("Too late")
    assert Script.objects.get().text == "Typed during the upload"
