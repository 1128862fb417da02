from dataclasses import replace
from urllib.parse import unquote

import pytest
from lxml import etree

from itembank.formats.qti import write_qti
from itembank.formats.qti.originals import extras_of
from itembank.items import Choice, Image, Item, ItemType, Loss, Original
from tests.itembank.formats.qti import samples
from tests.itembank.formats.qti.samples import only, round_trip, unzipped, v1, v1_item, zipped

ITEM = Item("q1", ItemType.CHOICE, "Which?", choices=(Choice("a", 1, "Yes"), Choice("b")))


def banks(items):
    files = unzipped(write_qti(items).content)
    listed = etree.fromstring(files["imsmanifest.xml"]).iterfind(".//*[@type='imsqti_xmlv1p2']")
    return [etree.fromstring(files[resource.get("href")])[0] for resource in listed]


def idents(items):
    return [each.get("ident") for bank in banks(items) for each in bank.iterfind("{*}item")]


def test_each_category_is_a_bank_that_holds_its_items_directly():
    paths = [("Biology", "Cells"), (), ("Biology", "Cells")]
    written = banks([replace(ITEM, id=f"q{at}", path=path) for at, path in enumerate(paths)])
    assert [
        (bank.findtext(".//{*}fieldentry"), [each.get("ident") for each in bank[1:]])
        for bank in written
    ] == [("Biology / Cells", ["q0", "q2"]), ("Unfiled Questions", ["q1"])]


def test_the_rule_that_scores_an_option_is_the_last_to_name_it():
    (bank,) = banks([ITEM])
    rules = bank.iterfind(".//{*}respcondition")
    assert [(r.findtext(".//{*}varequal"), r.findtext("{*}setvar")) for r in rules] == [
        ("1", None),
        ("1", "100"),
    ]


def test_a_number_is_written_as_canvas_writes_an_exact_answer():
    item = replace(ITEM, type=ItemType.NUMERICAL, choices=(Choice("0.3", 1, tolerance=0.1),))
    either = banks([item])[0].find(".//{*}conditionvar/{*}or")
    paths = ("{*}varequal", "{*}and/{*}vargte", "{*}and/{*}varlte")
    assert list(map(either.findtext, paths)) == ["0.3", "0.2", "0.4"]


def test_idents_suit_canvas_and_do_not_depend_on_the_other_items():
    items = [replace(ITEM, id=id) for id in ("問1", "問2", "7", "", "", "q1", "q1")]
    written = idents(items)
    assert len(set(written)) == 7
    assert all(ident.isascii() and ident.isidentifier() for ident in written)
    assert idents(items[1:2]) == written[1:2]


def test_files_are_listed_so_that_canvas_attaches_them():
    stem = '<img src="images/%E5%9B%B3%201.png">'
    items = [replace(ITEM, id=c, stem=stem, images=(Image("図 1.png", c.encode()),)) for c in "ab"]
    files = unzipped(write_qti(items).content)
    listed = etree.fromstring(files["imsmanifest.xml"]).findall(".//*[@type='webcontent']")
    assert [(r.get("href"), files[unquote(r[0].get("href"))]) for r in listed] == [
        (None, b"a"),
        (None, b"b"),
    ]
    assert round_trip(items) == (items, [])


def test_a_files_name_cannot_lead_out_of_the_package():
    item = replace(ITEM, stem='<img src="images/../../x.png">', images=(Image("../../x.png", b""),))
    assert round_trip([item])[0][0].images == (Image("_._.._x.png", b""),)


@pytest.mark.parametrize(
    ("changes", "what"),
    [
        (
            {"choices": (Choice("a", 1), Choice("b", 0.5))},
            "its partial or negative credit, in Canvas, which sets its own",
        ),
        (
            {"type": ItemType.SHORT_ANSWER, "choices": (Choice("a", 1), Choice("b", 0, "No"))},
            "the answer “b” (0% credit)",
        ),
        (
            {"type": ItemType.NUMERICAL, "choices": (Choice("1", 1), Choice("*", 1))},
            "the answer “*” (100% credit)",
        ),
        ({"stem": "Bell\x07"}, "its control characters"),
        ({"stem": "x" * 17_000}, "its text, in Canvas, which takes 16,384 characters at most"),
        ({"images": (Image("f.png", b""),)}, "the file “f.png”, to which no text links"),
    ],
)
def test_what_canvas_cannot_have_is_listed(changes, what):
    assert round_trip([ITEM, replace(ITEM, id="q2", **changes)])[1] == [(1, what)]


def test_a_half_right_option_is_not_right_in_canvas_but_is_remembered():
    item = replace(ITEM, choices=(Choice("a", 1), Choice("b", 0.5)))
    files = unzipped(write_qti([item]).content)
    assert only(zipped(files)) == item
    del files["evenmark.json"]
    assert only(zipped(files)).choices == (Choice("a", 1), Choice("b", 0))


def test_another_formats_own_type_is_left_out_whole():
    cloze = Item("c", ItemType.OTHER, "Text", original=Original("moodle", "cloze", "<question/>"))
    export = write_qti([cloze, ITEM])
    what = "a “cloze” question, which goes back only to the format that it came in"
    assert export.losses == (Loss(0, what, whole_item=True),)
    assert only(export.content) == ITEM


def test_an_edit_keeps_the_feedback_for_right_and_wrong_answers():
    after = "".join(
        f'<itemfeedback ident="{ident}">{samples.html(ident)}</itemfeedback>'
        for ident in ("correct_fb", "general_incorrect_fb")
    )
    (item,), losses = round_trip([replace(only(v1(v1_item(after=after))), stem="Edited")])
    assert (item.stem, losses) == ("Edited", [])
    assert (extras_of(item).right, extras_of(item).wrong) == ("correct_fb", "general_incorrect_fb")


def test_an_original_goes_out_letter_for_letter_in_its_new_category():
    text = v1_item(question_type="matching_question")
    files = unzipped(write_qti([replace(only(v1(text)), path=("New",))]).content)
    assert sum(text.encode() in content for content in files.values()) == 1
    assert only(zipped(files)).path == ("New",)


def test_a_later_versions_original_is_a_package_of_its_own_within_the_export():
    body = '<img src="f.png"/>' + samples.simple_choices("a", "b", interaction="orderInteraction")
    item = only(zipped({"q.xml": samples.v2(body), "f.png": "F"}))
    files = unzipped(write_qti([item]).content)
    assert b"v2p" not in files["imsmanifest.xml"]
    assert only(files["not_for_canvas/qti21.zip"]) == item
    filed = replace(item, path=("Order",), tags=("hard",))
    what = (
        "its place in Canvas: it is in QTI 2.1, "
        "and is kept unchanged in the package's not_for_canvas/qti21.zip"
    )
    assert round_trip([filed]) == ([filed], [(0, what)])


def test_no_items_make_an_empty_package():
    assert round_trip([]) == ([], [])
