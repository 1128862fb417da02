import pytest
from lxml import html

from tests import factories

QUESTIONS = "水は100度で沸騰する。{T}\n\nPythonで真を表す値は何か。{=True ~False}\n"


@pytest.mark.parametrize(("language", "true"), [("en", "True"), ("ja", "正しい")])
def test_only_a_true_false_items_answer_is_translated(teaching, course, instructor, language, true):
    bank = factories.imported_bank(course, instructor, QUESTIONS)

    def texts(row, path):
        page = teaching.get(row.get_absolute_url(), headers={"Accept-Language": language})
        return html.fromstring(page.text).xpath(path)

    assert texts(bank, "//td/div[starts-with(., '✓')]/text()") == [f"✓ {true}", "✓ True"]
    key = "//div[@class='choice right']/div/text()"
    assert [texts(item, key) for item in bank.items.order_by("pk")] == [[true], ["True"]]
