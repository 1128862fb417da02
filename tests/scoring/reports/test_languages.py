from django.utils import translation
from lxml import html

from evenmark.tables import csv_bytes
from scoring.reports.findings.values import Finding
from scoring.reports.page import standalone_report
from scoring.reports.tables import result_tables
from tests.scoring.reports import made_up

GEOMETRY = ("x", "y", "cx", "cy", "r", "x1", "x2", "y1", "y2", "width", "height", "d", "points")


def test_tables_are_the_same_in_japanese():
    def files():
        return {name: csv_bytes(table) for name, table in result_tables(made_up.small()).items()}

    english = files()
    with translation.override("ja"):
        assert files() == english


def test_charts_are_drawn_alike_where_numbers_are_written_otherwise(settings):
    def drawn():
        page = html.fromstring(standalone_report(made_up.small(), "Essay"))
        return [each.get(name) for each in page.xpath("//svg//*") for name in GEOMETRY]

    with translation.override("ja"):
        plain = drawn()
        settings.USE_THOUSAND_SEPARATOR = True
        assert drawn() == plain
    assert any(plain)
    with translation.override("de"):
        assert [each for each in drawn() if each and "," in each] == [
            each for each in plain if each and "," in each
        ]


def test_a_finding_is_punctuated_as_its_language_is():
    english = Finding("topic", "note", "It is fair", ("One.", "Two."))
    assert (english.title_as_sentence, english.text) == ("It is fair.", "One. Two.")
    japanese = Finding("topic", "note", "公平です", ("一つ。", "二つ。"))
    with translation.override("ja"):
        assert (japanese.title_as_sentence, japanese.text) == ("公平です。", "一つ。二つ。")
