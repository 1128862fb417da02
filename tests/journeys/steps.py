"""What every journey does: pressing things, signing in, and checking a page."""

from axe_playwright_python.sync_playwright import Axe

PASSWORD = "plum-tree-9"
PHONE_SIZE = {"width": 390, "height": 800}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def choose(page, label, name, content):
    page.get_by_label(label).set_input_files(
        {"name": name, "mimeType": "text/csv", "buffer": content}
    )


def downloaded(page, link, folder):
    with page.expect_download() as started:
        follow(page, link)
    path = folder / started.value.suggested_filename
    started.value.save_as(path)
    return path


def fill_new_account(page, username):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)


def start_course(page, server, name):
    """Make the first account of an empty site, from the link that the server printed."""
    page.goto(server.printed(r"open (\S+)\n"))
    fill_new_account(page, "ito")
    page.get_by_label("Name of your course").fill(name)
    press(page, "Start")


def sign_in(page, username, password=PASSWORD):
    page.get_by_label("Username").fill(username)
    page.get_by_label("Password", exact=True).fill(password)
    press(page, "Sign in")


def share_session(context, client, address):
    """Sign the browser in as whoever Django's test client is."""
    cookies = client.cookies.values()
    context.add_cookies([{"name": c.key, "value": c.value, "url": address} for c in cookies])


def axe_faults(page):
    """Every fault that axe-core finds, however slight, with the first place that has it."""
    page.wait_for_load_state()
    found = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["target"]) for each in found]


def check(page):
    """The page has no fault for axe-core at its present size, and fits a phone."""
    assert axe_faults(page) == [], page.url
    size = page.viewport_size
    page.set_viewport_size(PHONE_SIZE)
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE_SIZE["width"], page.url
    page.set_viewport_size(size)
