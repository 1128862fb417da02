import pytest

from evenmark.errors import InputError
from itembank.items import Fault, Image
from tests.itembank.formats.qti.samples import fields, only, read, v1, v1_item, v2, zipped


def quiz(*items, title="Quiz"):
    return v1(f'<assessment title="{title}"><section>{"".join(items)}</section></assessment>')


def bank(*items, title="Cells"):
    return v1(f'<objectbank ident="b">{fields(bank_title=title)}{"".join(items)}</objectbank>')


def manifest(**resources):
    listed = "".join(
        f'<resource type="{kind}"><file href="{href}"/></resource>'
        for kind, href in resources.items()
    )
    return f"<manifest><resources>{listed}</resources></manifest>"


def test_a_quiz_question_is_dropped_only_if_it_is_the_same_as_its_banks():
    same = v1_item("same", assessment_question_identifierref="b1")
    edited = v1_item("edited", "Which now?", assessment_question_identifierref="b1")
    files = {
        "z/assessment_qti.xml": quiz(v1_item("cut")),
        "non_cc_assessments/z.xml.qti": quiz(same, edited),
        "non_cc_assessments/b.xml.qti": bank(v1_item("b1")),
    }
    found = [(item.id, item.path) for item in read(zipped(files)).items]
    assert found == [("edited", ("Quiz",)), ("b1", ("Cells",))]


def test_a_cartridge_from_elsewhere_has_only_the_plain_quiz():
    assert only(zipped({"z/assessment_qti.xml": quiz(v1_item("plain"))})).id == "plain"


def test_a_bank_that_went_through_canvas_has_its_levels_again():
    assert only(bank(v1_item(), title="Biology / Input/output")).path == ("Biology", "Input/output")
    assert only(bank(v1_item(), title="Unfiled Questions")).path == ()


def test_the_sections_of_a_test_are_categories():
    section = '<assessmentSection title="{0}"><assessmentItemRef href="../{0}.xml"/>'
    sections = "".join(section.format(name) + "</assessmentSection>" for name in "AB")
    test = f'<assessmentTest title="T"><testPart>{sections}</testPart></assessmentTest>'
    files = {"A.xml": v2("a", id="a"), "B.xml": v2("b", id="b"), "t/test.xml": test}
    assert [item.path for item in read(zipped(files)).items] == [("T", "A"), ("T", "B")]


@pytest.mark.parametrize("folder", ["", "My export/"])
@pytest.mark.parametrize(
    "link",
    [
        "$IMS-CC-FILEBASE$/Uploaded%20Media/図.png?canvas_download=1&amp;x=2",
        "%24IMS-CC-FILEBASE%24/Uploaded%20Media/%E5%9B%B3.png",
        "../web_resources/Uploaded Media/図.png",
        "uploaded media\\図.PNG",
    ],
)
def test_an_image_is_found_however_its_link_is_written(folder, link):
    files = {
        "imsmanifest.xml": manifest(imsqti_xmlv1p2="q/q.xml"),
        "q/q.xml": quiz(v1_item(stem=f"<img alt='a > b' src='{link}'> src='{link}'")),
        "web_resources/Uploaded Media/図.png": "right",
        "web_resources/Old/図.png": "wrong",
    }
    item = only(zipped({folder + name: content for name, content in files.items()}))
    assert item.stem == f"<img alt='a > b' src=\"images/%E5%9B%B3.png\"> src='{link}'"
    assert item.images == (Image("図.png", b"right"),)


def test_an_image_that_could_be_either_of_two_is_reported_as_missing():
    files = {"q.xml": quiz(v1_item(stem='<img src="f.png">')), "a/f.png": "1", "b/f.png": "2"}
    reading = read(zipped(files))
    assert reading.items[0].images == ()
    assert reading.notes == ("“f.png”, to which a question links, did not come with it.",)


def test_a_missing_file_is_a_fault_and_an_attachment_is_not_read():
    listing = manifest(imsqti_xmlv1p2="gone.xml", webcontent="old.xml")
    files = {"imsmanifest.xml": listing, "old.xml": quiz(v1_item("old")), "q.xml": quiz(v1_item())}
    reading = read(zipped(files))
    assert [item.id for item in reading.items] == ["q"]
    assert reading.faults == (Fault("gone.xml", "The manifest lists it, but it is missing."),)


def test_questions_never_share_an_id():
    reading = read(v1(v1_item("q"), v1_item("q"), v1_item("q~2")))
    assert [item.id for item in reading.items] == ["q", "q~3", "q~2"]


def test_two_respondus_quizzes_do_not_share_their_ids():
    ids = [only(quiz(v1_item("QUE_1003"), title=title)).id for title in ("Week 1", "Week 2")]
    assert ids == ["Week 1/QUE_1003", "Week 2/QUE_1003"]


@pytest.mark.parametrize("encoding", ["utf-16", "shift_jis"])
def test_a_file_is_read_in_the_encoding_that_it_declares(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>' + v1(v1_item(stem="どれか"))
    assert only(zipped({"q.xml": text.encode(encoding)})).stem == "どれか"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"notes.txt": "hello"}), "quiz holds no QTI questions"),
        (zipped({"../q.xml": v1(v1_item())}), "a path that leads outside it"),
        (zipped({"q.xml": v1(v1_item())})[:-30], "quiz is damaged"),
        (zipped({"q.xml": v1(), "evenmark.json": '{"format": 2}'}), "from a later Evenmark"),
        ('<!DOCTYPE a [<!ENTITY e "x">]>' + v1(), "quiz uses XML entities"),
        ("<assessmentTest/>", "only lists its questions' files"),
        ("<quiz/>", "quiz is not QTI"),
    ],
    ids=range(7),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, message):
    with pytest.raises(InputError, match=message):
        read(content)
