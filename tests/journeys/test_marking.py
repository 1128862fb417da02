"""The scoring form in a browser: the keys, the phone, and the ways to lose input."""

import io
import re
import wave

import pytest
from django.contrib.sessions.models import Session
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from assessment.models import Assignment, Draft, Level, Revision, SavedComment
from assessment.services.saved_comments import save_comment
from assessment.services.scripts import attach_file
from tests.exams import assigned, handed_in, open_exam
from tests.factories import url
from tests.journeys.steps import (
    axe_faults,
    share_session,
)
from tests.live import PATIENCE, wait_for
from tests.marking import add_criterion, practice_script, revisions, state

PHONE = {"viewport": {"width": 390, "height": 760}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def jobs(transactional_db, course, monkeypatch):
    """R1's two assignments, in the order in which they come."""
    # Playwright runs an event loop in this thread, which Django takes for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    exam = open_exam(course, students=2)
    exam.tasks.update(prompt="<p>Should cities charge drivers?</p>")
    Level.objects.filter(criterion__name="Content").update(descriptor="What such work is like.")
    for code in ("S1", "S2"):
        handed_in(exam, code, "A long answer.\n" * 200)
    return sorted(
        (assigned(exam, code, "R1") for code in ("S1", "S2")), key=lambda job: job.script.label
    )


@pytest.fixture
def job(jobs):
    return jobs[0]


@pytest.fixture
def browser(job, page, live_server, client):
    """Opens tabs as the rater. Unlike `page`, they may be answered 403 or 409."""
    faults = []

    class Browser:
        def device(self, user=job.rater.user, **options):
            context = page.context.browser.new_context(base_url=live_server.url, **options)
            context.set_default_timeout(PATIENCE * 1000)
            context.on("weberror", lambda fault: faults.append(str(fault.error)))
            context.on("response", lambda got: got.status in (404, 500) and faults.append(got.url))
            client.cookies.clear()
            client.force_login(user)
            share_session(context, client, live_server.url)
            return context

        def tab(self, device=None, address=None):
            tab = (device or self.device()).new_page()
            tab.goto(address or url("mark", job))
            return tab

    yield Browser()
    assert faults == []


def button(tab, name):
    return tab.get_by_role("button", name=name, exact=True)


def expect_marks(tab, *marks):
    expect(tab.locator("[data-given]")).to_have_text(list(marks))


def expect_saving(tab, stage):
    expect(tab.locator("[data-autosave]")).to_have_attribute("data-state", stage)


def expect_page(tab, assignment):
    tab.wait_for_url(f"**{url('mark', assignment)}")


def scrolled(tab, pane):
    return tab.locator(f"[data-pane={pane}]").evaluate("pane => pane.scrollTop")


def test_every_kind_of_scale_is_marked_from_the_keyboard(jobs, job, browser):
    task = job.script.task
    add_criterion(task, "Tens", 0, 10, range(11))
    add_criterion(task, "Halves", 0, 3, [step / 2 for step in range(7)])
    add_criterion(task, "Fives", 5, 15, [5, 10, 15], weight=2)
    add_criterion(task, "Bands", 0, 20, [10, 20], ranged=True)
    tab = browser.tab()
    tab.clock.install(time=0)
    tab.clock.pause_at(10**6)
    keys = tab.keyboard
    keys.type("3\n0102,515")
    keys.insert_text("１２，５")
    expect_marks(tab, "3", "0", "10", "2.5", "15", "12.5")
    expect(tab.locator("[data-total]")).to_have_text("58")
    keys.type("\n\n")
    expect_page(tab, jobs[1])
    expect(tab.get_by_text("1 of 2 done")).to_be_visible()

    for key in ("ArrowRight", "ArrowRight", "ArrowDown", "4", "1", "2"):
        keys.press(key)
    tab.clock.run_for(1500)
    keys.type(".5")  # Late, but it still belongs to the 2.
    keys.type("12")
    expect(tab.get_by_role("radiogroup", name="Fives")).to_contain_text("No level has these")
    keys.press("Control+Enter")
    expect(tab.get_by_text("Give a mark here before you submit.")).to_have_count(2)
    expect_marks(tab, "1", "4", "1", "2.5", "–", "–")
    keys.type("5.5")
    expect_marks(tab, "1", "4", "1", "2.5", "–", "–")
    tab.clock.run_for(1500)
    keys.type("521")
    keys.press("Control+Enter")
    expect(tab.get_by_text("This is not a mark on this scale.")).to_be_visible()
    keys.type("7")
    keys.press("Control+Enter")
    expect(tab.get_by_text("You have finished all 2")).to_be_visible()
    assert revisions() == [[3, 0, 10, 2.5, 15, 12.5], [1, 4, 1, 2.5, 5, 7]]


def test_the_script_scrolls_and_plays_without_leaving_the_marks(job, browser, instructor):
    with wave.open(sound := io.BytesIO(), "wb") as recording:
        recording.setparams((1, 1, 8000, 0, "NONE", ""))
        recording.writeframes(b"\x80" * 8000 * 60)
    attach_file(job.script, ContentFile(sound.getvalue(), "talk.wav"), instructor)
    tab = browser.tab()
    tab.wait_for_function("() => document.querySelector('audio').readyState > 0")
    tab.keyboard.type("]][j")
    assert tab.locator("audio").evaluate("player => player.currentTime") == 5
    assert (scrolled(tab, "script") > 0, scrolled(tab, "marks")) == (True, 0)
    tab.keyboard.type("pkq")
    expect(tab.locator("audio")).to_have_js_property("paused", False)
    expect(tab.get_by_role("dialog")).to_contain_text("Should cities charge drivers?")
    tab.keyboard.type("1q2")
    expect_marks(tab, "2", "–")
    assert scrolled(tab, "script") == 0


def test_shortcuts_keep_out_of_typing_and_can_be_turned_off(job, browser):
    tab = browser.tab()
    tab.get_by_role("radio").first.dispatch_event("keydown", {"key": "3", "isComposing": True})
    tab.keyboard.type("cskip 3 quickly?")
    comment = tab.get_by_label("Comment on Content")
    comment.dispatch_event("keydown", {"key": "Escape", "isComposing": True})
    expect(comment).to_be_focused()
    expect(comment).to_have_value("skip 3 quickly?")
    tab.keyboard.press("Escape")
    tab.keyboard.type("?")
    tab.get_by_label("Use single-key shortcuts").uncheck()
    expect_saving(tab, "saved")
    tab.reload()
    tab.keyboard.type("3sq")
    expect_marks(tab, "–", "–")
    expect(tab.get_by_role("dialog")).to_have_count(0)
    tab.keyboard.press("ArrowDown")  # As in any radio group.
    expect_marks(tab, "1", "–")


def test_a_comment_is_saved_reused_and_removed_then_scripts_are_put_off(jobs, job, browser):
    tab = browser.tab()
    tab.keyboard.type("cGive <b>an</b> example.")
    tab.keyboard.press("Control+s")
    expect(button(tab, "Give <b>an</b> example.")).to_be_visible()
    tab.keyboard.press("Escape")
    tab.keyboard.type("s")
    expect_page(tab, jobs[1])
    tab.keyboard.type("r1r")
    tab.keyboard.press("Delete")
    expect(tab.locator("[data-insert]")).to_have_count(0)
    tab.keyboard.press("Escape")
    tab.keyboard.type("42")
    button(tab, "Submit and next").dblclick()
    expect_page(tab, job)
    assert list(Revision.objects.get().comments.values()) == ["Give <b>an</b> example."]
    assert SavedComment.objects.count() == 0
    tab.keyboard.type("iA page is missing.")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("cell", name="Passed to the instructor")).to_be_visible()
    assert Assignment.objects.get(state="passed_on").note == "A page is missing."


def test_a_draft_survives_a_dropped_connection_and_a_closed_tab(jobs, job, browser):
    device = browser.device()
    tab = browser.tab(device)
    device.set_offline(True)
    tab.keyboard.type("3")
    expect_saving(tab, "offline")
    device.set_offline(False)
    expect_saving(tab, "saved")
    assert Draft.objects.get().state == state(job, "3")

    device.set_offline(True)
    tab.keyboard.type("2oWritten on a train")
    tab.keyboard.press("Control+Enter")
    expect(tab.get_by_role("alert")).to_contain_text("did not go through")
    tab.close()
    device.set_offline(False)
    tab = browser.tab(device)
    expect_saving(tab, "saved")
    assert Draft.objects.get().state == state(job, "3", "2", overall="Written on a train")
    expect_marks(browser.tab(), "3", "2")
    assert revisions() == []


def test_a_submit_whose_answer_is_lost_counts_once(jobs, browser):
    tab = browser.tab()
    tab.route("**/submit/*", lambda route: (route.fetch(), route.abort()), times=1)
    tab.keyboard.type("32\n")
    expect(tab.get_by_role("alert")).to_contain_text("did not go through")
    tab.keyboard.press("Enter")
    expect_page(tab, jobs[1])
    assert revisions() == [[3, 2]]


def test_marks_survive_an_expired_sign_in(jobs, job, browser):
    job.rater.user.set_password("plum-tree-9")
    job.rater.user.save()
    device = browser.device()
    tab = browser.tab(device)
    Session.objects.all().delete()
    tab.keyboard.type("32\n")
    expect_saving(tab, "signedOut")
    with device.expect_page() as opened:
        tab.get_by_role("link", name="Sign in again").click()
    opened.value.locator("[name=username]").fill(job.rater.user.get_username())
    opened.value.locator("[name=password]").fill("plum-tree-9")
    opened.value.keyboard.press("Enter")
    opened.value.wait_for_url(f"**{url('desk')}")
    button(tab, "Submit and next").click()
    expect_page(tab, jobs[1])
    assert revisions() == [[3, 2]]


def test_a_stale_draft_waits_on_the_server_until_the_rater_chooses(job, browser):
    stale, newer = browser.tab(), browser.tab()
    newer.keyboard.type("44")
    expect_saving(newer, "saved")
    stale.keyboard.type("1")
    expect(stale.get_by_role("row", name="Content 4 1")).to_be_visible()
    stale.keyboard.press("Escape")
    expect(stale.get_by_role("dialog")).to_be_visible()
    assert axe_faults(stale) == []
    stale.context.close()
    assert Draft.objects.get().state == state(job, "4", "4")

    newer.reload()
    expect(newer.get_by_role("row", name="Content 4 1")).to_be_visible()
    button(newer, "Use the version set aside").click()
    expect_saving(newer, "saved")
    wait_for(lambda: not Draft.objects.get().set_aside)
    assert Draft.objects.get().state == state(job, "1")


def test_a_stale_tab_cannot_submit_over_newer_marks(jobs, job, browser):
    device = browser.device()
    stale = browser.tab(device)
    stale.keyboard.type("11")
    expect_saving(stale, "saved")
    newer = browser.tab(device)
    newer.keyboard.type("44\n")
    expect_page(newer, jobs[1])
    button(stale, "Submit and next").click()
    expect(stale.get_by_role("row", name="Style 4 1")).to_be_visible()
    assert list(Draft.objects.get().set_aside.values()) == [state(job, "1", "1")]
    button(stale, "Keep the newer version").click()
    expect_marks(stale, "4", "4")
    wait_for(lambda: not Draft.objects.get().set_aside)
    assert revisions() == [[4, 4]]


def test_a_changed_rubric_stops_the_submit_and_keeps_the_marks(jobs, browser):
    tab = browser.tab()
    Level.objects.update(descriptor="Reworded.")
    tab.keyboard.type("32\n")
    expect(tab.get_by_role("alert")).to_contain_text("The rubric has just been changed")
    tab.reload()
    expect_marks(tab, "3", "2")
    tab.keyboard.press("Control+Enter")
    expect_page(tab, jobs[1])
    assert revisions() == [[3, 2]]


def test_on_a_phone_each_pane_keeps_its_place(jobs, job, browser):
    add_criterion(job.script.task, "Bands", 0, 20, [10, 20], ranged=True)
    save_comment(job.rater, None, "Well done.")
    tab = browser.tab(browser.device(**PHONE))
    assert axe_faults(tab) == []
    tab.locator("[data-pane=script]").evaluate("pane => pane.scrollTo(0, 900)")
    button(tab, "Marks").tap()
    for name in ("Content", "Style"):
        level = tab.get_by_role("radiogroup", name=name).get_by_role("radio", name=re.compile("^3"))
        level.tap()
        assert min(level.locator("..").bounding_box()[side] for side in ("width", "height")) >= 44
    tab.get_by_text("up to 10").tap()
    button(tab, "Well done.").tap()
    place = scrolled(tab, "marks")
    assert axe_faults(tab) == []
    button(tab, "Script").tap()
    assert (scrolled(tab, "script"), scrolled(tab, "marks"), place > 0) == (900, place, True)
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    button(tab, "Submit and next").tap()
    expect_page(tab, jobs[1])
    assert (revisions(), Revision.objects.get().comments) == ([[3, 3, 10]], {"": "Well done."})


@pytest.mark.parametrize("options", [{"color_scheme": "dark"}, PHONE], ids=["dark", "phone"])
def test_practice_comes_first_and_its_pages_pass_axe(job, browser, instructor, options):
    exam = job.rater.exam
    script = practice_script(exam, instructor, 3, 2)
    tab = browser.tab(browser.device(**options), url("worklist", exam))
    assert axe_faults(tab) == []
    tab.get_by_role("link", name="Start marking").click()
    tab.wait_for_url(re.compile(r"/marking/\d+/$"))
    tab.keyboard.type("4")
    tab.keyboard.press("Control+Enter")
    assert axe_faults(tab) == []
    tab.keyboard.type("2\n")
    expect(tab.get_by_text("you were 1 point more generous")).to_be_visible()
    assert axe_faults(tab) == []
    tab = browser.tab(browser.device(instructor, **options), url("practice", exam))
    assert axe_faults(tab) == []
    tab.goto(url("practice_script", script.agreed))
    assert axe_faults(tab) == []


def test_the_form_and_its_dialogs_pass_axe_at_a_desk(browser):
    tab = browser.tab()
    for keys in ("3", "?", "?i"):
        tab.keyboard.type(keys)
        assert axe_faults(tab) == []
