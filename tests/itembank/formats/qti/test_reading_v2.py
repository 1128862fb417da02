import pytest

from itembank.formats.qti.originals import extras_of
from itembank.items import Choice, Fault, Image, ItemType
from tests.itembank.formats.qti.samples import correct, only, read, simple_choices, v2, zipped

CHOICES = "<p>Which?</p>" + simple_choices("a", "b")
ENTRY = '<p>It is <textEntryInteraction responseIdentifier="R"/>.</p>'
RESPONSE = '<variable identifier="R"/>'


def setting(name, value):
    return f'<setOutcomeValue identifier="{name}"><baseValue>{value}</baseValue></setOutcomeValue>'


def processing(test, then, otherwise=""):
    return (
        f"<responseProcessing><responseCondition><responseIf>{test}{then}</responseIf>"
        f"<responseElse>{otherwise}</responseElse></responseCondition></responseProcessing>"
    )


def modal(id, text, show="show"):
    return f'<modalFeedback identifier="{id}" showHide="{show}">{text}</modalFeedback>'


def test_the_right_answer_may_be_in_the_processing_alone():
    test = f"<match>{RESPONSE}<baseValue>b</baseValue></match>"
    item = only(v2(CHOICES, after=processing(test, setting("SCORE", 1))))
    assert item.choices == (Choice("a"), Choice("b", 1))


def test_a_mapping_gives_partial_credit_and_the_points():
    entries = '<mapEntry mapKey="a" mappedValue="4"/><mapEntry mapKey="b" mappedValue="1"/>'
    item = only(v2(simple_choices(*"abc") + "?", f'<mapping defaultValue="-2">{entries}</mapping>'))
    assert ([choice.credit for choice in item.choices], item.points) == ([1, 0.25, -0.5], 4)


@pytest.mark.parametrize(
    ("mode", "tolerance", "expected"),
    [("absolute", "0.5", ("200", 0.5)), ("relative", "5", ("200", 10)), ("exact", "", ("200", 0))],
)
def test_a_number_keeps_its_tolerance(mode, tolerance, expected):
    test = (
        f'<equal toleranceMode="{mode}" tolerance="{tolerance}">{RESPONSE}'
        '<correct identifier="R"/></equal>'
    )
    item = only(v2(ENTRY, correct(200), processing(test, setting("SCORE", 1)), base="float"))
    assert (item.type, item.stem) == (ItemType.NUMERICAL, "<p>It is _____.</p>")
    assert item.choices == (Choice(expected[0], 1, tolerance=expected[1]),)


def test_feedback_goes_to_those_who_would_see_it():
    inline = 'b<feedbackInline identifier="x">Not b</feedbackInline>'
    test = f'<match>{RESPONSE}<correct identifier="R"/></match>'
    after = processing(test, setting("FEEDBACK", "f1"), setting("FEEDBACK", "f2"))
    after += modal("f1", "Yes") + modal("f2", "No") + modal("f3", "Read on") + modal("a", "On a")
    item = only(v2("?" + simple_choices("a", inline), correct("a"), after))
    assert item.choices == (Choice("a", 1, "On a"), Choice("b", 0, "Not b"))
    assert (item.feedback, extras_of(item).right, extras_of(item).wrong) == ("Read on", "Yes", "No")


def test_a_question_with_variables_is_not_editable():
    body = '<p>Double <printedVariable identifier="n"/></p>' + ENTRY
    item = only(v2(body, correct(1), '<templateDeclaration identifier="n"/>'))
    assert (item.type, item.stem) == (ItemType.OTHER, "<p>Double {n}</p><p>It is _____.</p>")


def test_empty_elements_are_closed_as_html_needs():
    item = only(v2("<p>a<br/><span/>b &amp; c</p>" + simple_choices("a", "b"), correct("a")))
    assert item.stem == "<p>a<br><span></span>b &amp; c</p>"


def test_a_shared_passage_is_copied_in_with_its_images():
    question = (
        '<qti-assessment-item identifier="q"><qti-assessment-stimulus-ref href="../s/p.xml"/>'
        "<qti-item-body><p>Why?</p></qti-item-body></qti-assessment-item>"
    )
    passage = (
        '<qti-assessment-stimulus><qti-stimulus-body>Once <img src="f.png"/>'
        "</qti-stimulus-body></qti-assessment-stimulus>"
    )
    item = only(zipped({"i/q.xml": question, "i/f.png": "no", "s/p.xml": passage, "s/f.png": "F"}))
    assert item.stem == '<div>Once <img src="images/f.png"></div><p>Why?</p>'
    assert (item.images, item.original.format) == ((Image("f.png", b"F"),), "qti30")


def test_a_broken_file_is_named_and_the_rest_are_read():
    reading = read(
        zipped(
            {
                "1.xml": v2(CHOICES.replace('"R"', '"S"')),
                "2.xml": v2(CHOICES, correct("a")),
                "3.xml": v2("Fish & chips"),
            }
        )
    )
    assert [item.id for item in reading.items] == ["q"]
    assert reading.faults[0] == Fault("1.xml", "Its response, “S”, is not declared.")
    assert (reading.faults[1].place, "line 1" in reading.faults[1].cause) == ("3.xml", True)
