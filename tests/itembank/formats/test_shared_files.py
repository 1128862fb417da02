"""Files from other systems, against the counts in ../shared/formats/README.md."""

import re
from collections import Counter
from dataclasses import replace

import pytest
from lxml import etree

from evenmark.tables import Source
from itembank.formats import read_bank, write_bank
from itembank.items import ItemType
from tests.itembank.formats.support import again

BROKEN = {"aiken/aiken_errors.txt": 4, "moodle_xml/broken_cloze_questions.xml": 5}


@pytest.fixture(scope="module")
def readings(shared):
    files = [
        f for kind in ("aiken", "gift", "moodle_xml") for f in shared.glob(f"formats/{kind}/*")
    ]
    return {f"{file.parent.name}/{file.name}": read_bank(Source.from_path(file)) for file in files}


@pytest.fixture(scope="module")
def counted(shared):
    rows = (line.split(" | ") for line in (shared / "formats/README.md").read_text().splitlines())
    return {row[0].removeprefix("| "): row[-1].removesuffix(" |") for row in rows}


def moodle_type(item):
    if item.type is ItemType.OTHER:
        return item.original.type
    return "multichoice" if item.type is ItemType.CHOICE else item.type.value


def test_every_file_gives_the_counts_in_its_readme(readings, counted):
    assert len(readings) == 20
    for name, reading in readings.items():
        types = counted[name].split(": ", 1)[1].split(";")[0]
        expected = {kind: int(count) for kind, count in re.findall(r"(\w+) (\d+)", types)}
        # Moodle's own test expects none of these five elements to be read.
        expected = {} if "broken_cloze" in name else expected
        assert Counter(map(moodle_type, reading.items)) == expected, name
        assert len(reading.faults) == BROKEN.get(name, 0), name


@pytest.mark.parametrize(
    ("name", "paths"),
    [
        ("gift/ja_synthetic.gift.txt", [("理科", "生物")] * 3 + [("情報", "入力/出力")] * 3),
        (
            "moodle_xml/ja_synthetic_moodle_export.xml",
            [("理科", "生物")] * 3 + [("情報", "入力/出力")] * 3,
        ),
        ("gift/questions_encoding_windows-1252.gift.txt", [("Default for LTTEST",)] * 3),
        ("gift/questions_in_category.gift.txt", [("Default for New Features",)] * 4),
        ("moodle_xml/categories_reverse_order.xml", [("Sigma", "Tau"), ("Sigma",)]),
        ("moodle_xml/category_with_description.xml", [("Alpha",)]),
        ("moodle_xml/nested_categories.xml", [("Delta", "Epsilon", "Zeta")]),
        ("moodle_xml/old_format_file.xml", [("Pi",), ("Pi", "Rho")]),
    ],
)
def test_questions_land_in_their_categories(readings, name, paths):
    assert [item.path for item in readings[name].items] == paths


def test_a_gift_file_reads_as_moodle_read_it(readings):
    """The XML file is Moodle's export of the GIFT file."""
    ours, moodles = (
        {item.name: replace(item, original=None) for item in readings[name].items}
        for name in ("gift/ja_synthetic.gift.txt", "moodle_xml/ja_synthetic_moodle_export.xml")
    )
    assert ours == moodles


@pytest.mark.parametrize("format", ["moodle", "gift"])
def test_files_come_back_the_same_from_their_own_format_and_from_json_lines(readings, format):
    for name, reading in readings.items():
        if reading.format == format and reading.items:
            assert write_bank(reading.items, format).losses == (), name
            assert again(reading.items, format) == list(reading.items), name
            assert again(reading.items, "jsonl") == list(reading.items), name


def test_other_types_go_back_unchanged_in_their_new_category(readings, shared):
    def questions(content):
        root = etree.fromstring(content, etree.XMLParser(remove_comments=True))
        return [etree.tostring(each, with_tail=False) for each in root]

    name = "moodle_xml/bank_export_all_types.xml"
    others = [replace(i, path=("New",)) for i in readings[name].items if i.type is ItemType.OTHER]
    category, *written = questions(write_bank(others, "moodle").content)
    assert b"<text>$course$/top/New</text>" in category
    assert len(written) == 12
    assert set(written) <= set(questions((shared / "formats" / name).read_bytes()))


def test_an_exam_with_an_extra_column_survives_a_workbook(shared):
    items = read_bank(Source.from_path(shared / "items/ja_medical.jsonl")).items
    assert (len(items), items[0].extra) == (1987, {"p_correct": "0.393"})
    assert again(items[:300], "xlsx") == list(items[:300])
