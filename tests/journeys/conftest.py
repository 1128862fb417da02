import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.live import PATIENCE

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
BROWSERS = ("chromium", "chromium-browser", "google-chrome")


@pytest.fixture
def page():
    """A tab in Chromium. A script error or a missing file on any page fails the test.

    So does a breach of the content security policy, in any tab or frame of this browser.
    The policy forbids eval, so give `wait_for_function` a function: "() => ready".
    """
    browser_path = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser_path is None:
        pytest.skip("Chromium is not on the PATH")
    faults = []

    def note_breach(message):
        if "Content Security Policy" in message.text:
            faults.append(f"{message.location['url']}: {message.text}")

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=browser_path, args=QUIET, timeout=PATIENCE * 1000
        )
        browser.on("context", lambda context: context.on("console", note_breach))
        page = browser.new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("response", lambda answer: answer.status < 400 or faults.append(answer.url))
        yield page
        browser.close()
    assert faults == []
