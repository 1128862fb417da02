"""Every page, under a host project's own settings."""

import re

import pytest
from django.conf import global_settings

from tests.evenmark.admin.walking import DESK, PUBLIC, TEACHING, address, undone
from tests.live import ROOT

FOR_MACHINES = re.compile(
    r"""\s(?!aria-label|aria-valuetext|title|alt|data-label)([\w:-]+)="([^"]*\d[.,]?\d[^"]*)\""""
)
VISITS = [("teacher", TEACHING), ("dealt", DESK), ("writer", DESK + PUBLIC)]


def shown(client, own, who, pages):
    client.force_login(own.users[who])
    found = {}
    for page in pages:
        with undone():
            answer = client.get(f"{address(page, own.ids)}?id=Ann", follow=True)
        if answer.status_code == 200 and answer["Content-Type"].startswith("text/html"):
            found[page.name] = answer.getvalue().decode()
    assert found
    return found


def shapes(html):
    """Each attribute that holds a number, with the digits made alike, since clocks move."""
    found = FOR_MACHINES.findall(html)
    return {(name, re.sub(r"\w+", "0", value)) for name, value in found if "," in value}


@pytest.mark.parametrize(("who", "pages"), VISITS)
def test_a_hosts_number_formats_stay_out_of_ids_and_coordinates(client, own, settings, who, pages):
    plain = shown(client, own, who, pages)
    settings.LANGUAGES, settings.LANGUAGE_CODE = global_settings.LANGUAGES, "de"
    settings.USE_THOUSAND_SEPARATOR = True
    for name, html in shown(client, own, who, pages).items():
        assert shapes(html) == shapes(plain[name]), name
        assert not re.findall(r".{30}\b80\d[.,]\d{3}\b", html), name


@pytest.mark.parametrize(("who", "pages"), VISITS)
def test_every_page_but_the_scoring_form_is_in_the_hosts_template(
    client, own, settings, who, pages
):
    plain = shown(client, own, who, pages)
    engine = settings.TEMPLATES[0]
    campus = ROOT / "tests/host/project/campus/templates"
    settings.TEMPLATES = [engine | {"DIRS": [*engine["DIRS"], campus]}]
    settings.EVENMARK = settings.EVENMARK | {"BASE_TEMPLATE": "campus/evenmark.html"}
    for name, html in shown(client, own, who, pages).items():
        whole_page = "admin/css/base.css" in plain[name]
        hosted = whole_page and 'class="evenmark marking"' not in plain[name]
        assert ("Made-up Campus</a>" in html) == hosted, name
        if hosted:
            assert parts(html) == parts(plain[name]), name


def parts(html):
    """The page's own files, headings and fields."""
    files = re.findall(r"static/(?!admin|evenmark_site|campus|evenmark/hosted)([\w/.-]+)", html)
    content = html.partition('<div id="content"')[2]
    return files, re.findall(r"<h[12].*?</h[12]>|name=\"\w+\"", content)
