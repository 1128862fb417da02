"""Whole files: how they are told apart, their encodings, and what is refused."""

import struct
import zipfile

import pytest

from evenmark.errors import InputError
from evenmark.tables import Source
from itembank.formats import limits
from itembank.formats.archives import Archive
from itembank.formats.safe_xml import parse_xml
from tests.itembank.formats.support import faults, read, zipped

STEM = "①植物の細胞について、正しいものはどれか。"
FILES = {
    "gift": f"{STEM}{{\n=a\n~b\n}}\n",
    "aiken": f"{STEM}\nA) a\nB) b\nANSWER: A\n",
    "csv": f"Question,A,B,Answer\n{STEM},{{=a}},b,A\n",
    "jsonl": f'{{"stem": "{STEM}"}}\n',
    "moodle": '\n<?xml version="1.0" encoding="UTF-8"?>\n<quiz><question type="essay">'
    f"<questiontext><text>{STEM}</text></questiontext></question></quiz>",
}


@pytest.mark.parametrize("format", FILES)
@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp932", "\r")]
)
def test_a_file_is_known_by_its_content_however_it_was_saved(format, encoding, line_end):
    reading = read(FILES[format].replace("\n", line_end).encode(encoding))
    assert (reading.format, [item.stem for item in reading.items]) == (format, [STEM])


def test_an_encoding_may_be_chosen_or_declared():
    assert read("Что? {T}".encode("koi8-r"), encoding="koi8-r").items[0].stem == "Что?"
    xml = FILES["moodle"].replace("UTF-8", "EUC-JP").replace("①", "")
    assert read(xml.encode("euc-jp")).items[0].stem == STEM[1:]
    for name in ("Shift_JIS", "Windows-31J"):
        assert read(FILES["moodle"].replace("UTF-8", name).encode("cp932")).items[0].stem == STEM


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \n", "is empty"),
        (b"<quiz/>", "holds no questions"),
        (b"<html><p>Sign in</p></html>", "neither Moodle XML nor QTI"),
        (b"<a>\n<b>\n</a>", "not well-formed XML.* line 3"),
        (b"Dear colleague,\nhere they are.", "no column headed Question"),
        (zipped({"a.xml": "<a/>"})[:40], "is damaged"),
    ],
)
def test_a_file_that_is_no_bank_is_refused_by_name(content, message):
    with pytest.raises(InputError, match=f"bank.txt.*{message}"):
        read(content)


def test_a_zip_of_one_bank_is_read_as_that_bank():
    reading = read(zipped({"bank.gift": FILES["gift"], "__MACOSX/._bank.gift": "x"}), "b.zip")
    assert [item.stem for item in reading.items] == [STEM]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "xml",
    [
        '<!DOCTYPE quiz [<!ENTITY a "text">]><quiz b="&a;"/>',
        '<!DOCTYPE quiz [<!ENTITY a SYSTEM "secret.txt">]><quiz>&a;</quiz>',
        '<!DOCTYPE quiz [<!ENTITY % a SYSTEM "secret.txt"> %a;]><quiz/>',
        '<!DOCTYPE questestinterop SYSTEM "secret.txt"><questestinterop>&a;</questestinterop>',
    ],
)
def test_entities_are_refused(xml, encoding, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "secret.txt").write_text('<!ENTITY a "secret">')
    with pytest.raises(InputError, match="uses XML entities"):
        parse_xml(xml.encode(encoding))
    with pytest.raises(InputError, match="uses XML entities"):
        read(xml.encode(encoding))


def test_a_doctype_without_entities_is_allowed():
    assert parse_xml(b'<!DOCTYPE a SYSTEM "absent.dtd"><a>&lt;&#65;</a>').text == "<A"


@pytest.mark.parametrize("depth", [201, 100_000])
def test_xml_may_nest_200_levels_and_no_more(depth):
    assert len(list(parse_xml(b"<a>" * 200 + b"</a>" * 200).iter())) == 200
    with pytest.raises(InputError, match="more than 200 levels"):
        parse_xml(b"<a>" * depth + b"</a>" * depth)
    reading = read(f"<quiz><question>{'<a>' * depth}{'</a>' * depth}</question></quiz>")
    assert faults(reading) == [
        ("question 1, line 1", "It nests its XML more than 200 levels deep.")
    ]


@pytest.mark.parametrize("path", ["../a.xml", "a/../../b", "/etc/a", "..\\a", "C:\\a"])
def test_a_path_that_leaves_the_archive_is_refused(path):
    with pytest.raises(InputError, match="leads outside"):
        read(zipped({"imsmanifest.xml": "<manifest/>", path: "x"}))


@pytest.mark.parametrize(
    ("limit", "content", "what"),
    [
        ("MAX_UNPACKED_MEGABYTES", zipped({"a": bytes(2_000_001)}), "MB when unpacked"),
        ("MAX_MEMBERS", zipped(dict.fromkeys("abc", "")), "files"),
        ("MAX_XML_TAGS", "<questestinterop><a/></questestinterop>", "XML tags"),
        ("MAX_QUESTIONS", "A {T}\n\nB {T}\n\nC {", "questions"),
        ("MAX_LINES", FILES["aiken"], "lines"),
        ("MAX_JSON_BRACKETS", '{"a": [[]]}', "brackets"),
        ("MAX_CHARACTERS", FILES["csv"], "characters"),
        ("MAX_COLUMNS", FILES["csv"], "columns"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_past_a_limit_is_refused(limit, content, what, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(InputError, match=f"more than 2 {what}"):
        read(content)


def test_a_member_that_understates_its_size_is_not_unpacked():
    content = zipped({"a": bytes(1_000_000)})
    content = content.replace(struct.pack("<I", 1_000_000), struct.pack("<I", 10))
    with pytest.raises(InputError, match="is damaged"):
        Archive(Source("a.zip", content)).read("a")


def test_a_compression_without_bounds_is_refused():
    with pytest.raises(InputError, match="not an ordinary zip"):
        read(zipped({"a": "x"}, zipfile.ZIP_BZIP2))


def test_links_are_followed_inside_the_archive_only():
    archive = Archive(Source("a.zip", zipped({"media\\a b.png": "1", "か\u3099.png": "2"})))
    assert archive.find("../media/a%20b.png?x=1", beside="items/q.xml") == "media/a b.png"
    assert archive.read(archive.find("が.png")) == b"2"
    assert archive.find("../media/a b.png") is None
