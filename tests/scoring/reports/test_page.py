import re

import pytest
from django.contrib.staticfiles import finders
from django.template.loader import render_to_string

from scoring.reports.page import SCRIPTS, STYLESHEETS, report_context, standalone_report
from tests.scoring.reports import made_up

FRAGMENTS = ["findings", "raters", "movement", "scores", "details"]


@pytest.mark.parametrize("name", FRAGMENTS)
def test_a_site_renders_each_fragment_as_the_standalone_report_does(name):
    result = made_up.small()
    html = render_to_string(f"scoring/report/{name}.html", report_context(result))
    assert f'id="{name}"' in html
    assert html in standalone_report(result, "Essay")
    assert re.findall(r'style=|<style|<script(?! type="application/json")', html) == []


def test_a_site_finds_the_static_files():
    assert [path for path in (*STYLESHEETS, *SCRIPTS) if not finders.find(path)] == []


def test_the_report_needs_no_other_file():
    links = re.findall(r'(?:src|href)="([^#][^"]*)"', standalone_report(made_up.small(), "Essay"))
    assert links == ["data:,"]


def test_an_unconverged_report_has_no_chart_and_no_column_of_grades():
    html = standalone_report(made_up.unconverged(), "Essay")
    assert "The calculation did not settle, so there are no corrected scores" in html
    assert set(re.findall(r'<figure class="em-chart em-(\w+)', html)) == {"network"}
    headings = re.findall(r'<th scope="col" class="em-field-(\w+)', html)
    assert headings == ["examinee", "raw", "status", "rater", "markings"]
    assert "2.14" not in html
    assert "Spreads, as" not in html


def test_the_report_grows_by_little_for_each_examinee():
    html = standalone_report(made_up.large(20_000, 200), "Essay")
    assert len(html) < 20_000 * 130
    assert html.count("<tr") < 200
