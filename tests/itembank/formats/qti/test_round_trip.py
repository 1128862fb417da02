"""Any editable item comes back as it went, whatever its text."""

from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from itembank.formats.qti import write_qti
from itembank.items import Choice, Image, Item, ItemType
from itembank.markup import from_plain, image_link
from tests.itembank.formats.qti.samples import read, round_trip

seeded = settings(max_examples=120, deadline=None, derandomize=True, database=None)

AWKWARD = [
    *"<>&\"'\\/ %#?\t\n\r\u3000\xa0\u2028\x85",
    *("]]>", "<![CDATA[", "&amp;", "&#13;", "<!--", " / ", "Unfiled Questions", "QUE_1003"),
    *(
        "True",
        "a",
        "7",
        "日本語",
        "か\u3099",
        "𠮷",
        "😀",
        "שלום",
        "\\(x^2\\)",
        'src="images/a.png"',
    ),
]
MARKUP = [
    "<ruby>漢字<rt>かんじ</rt></ruby>",
    "<math><mfrac><mi>x</mi><mn>2</mn></mfrac></math>",
    "<pre>  a\r\n\tb</pre>",
    '<img src="https://example.org/a.png?a=1&amp;b=2">',
    "<p class=unclosed>",
]
NAMES = ["a.png", "図 1.png", "100%.png", "a&b #1.svg"]

texts = st.lists(st.sampled_from(AWKWARD), max_size=5).map("".join)
words = texts.map(str.strip).filter(bool)
pictures = st.sampled_from(NAMES).map(lambda name: f'<img src="{image_link(name)}">')
pieces = texts.map(from_plain) | st.sampled_from(MARKUP) | pictures
htmls = st.lists(pieces, max_size=3).map(lambda parts: "".join(parts).strip(" \t\r\n"))
numbers = st.floats(allow_nan=False, allow_infinity=False, min_value=-1e300, max_value=1e300)
options = st.builds(Choice, htmls, st.sampled_from([0, 1, 0.5, -1, 1 / 3]), htmls)
typed = st.builds(Choice, words, st.just(1), htmls)
counted = st.builds(Choice, numbers.map(repr), st.just(1), htmls, numbers.map(abs))
CHOICES = {
    ItemType.CHOICE: st.lists(options, min_size=2, max_size=4),
    ItemType.TRUE_FALSE: st.booleans().map(lambda b: [Choice("True", b), Choice("False", not b)]),
    ItemType.SHORT_ANSWER: st.lists(typed, min_size=1, max_size=3, unique_by=lambda c: c.text),
    ItemType.NUMERICAL: st.lists(counted, min_size=1, max_size=3, unique_by=lambda c: c.text),
    ItemType.ESSAY: st.just([]),
}


@st.composite
def items(draw):
    type = draw(st.sampled_from(list(CHOICES)))
    item = Item(
        id=draw(words),
        type=type,
        stem=draw(htmls.filter(str.strip)),
        name=draw(texts),
        choices=tuple(draw(CHOICES[type])),
        multiple=type is ItemType.CHOICE and draw(st.booleans()),
        feedback=draw(htmls),
        points=draw(st.sampled_from([0, 1, 2.5, 100])),
        path=tuple(draw(st.lists(words, max_size=3))),
        tags=tuple(draw(st.lists(words, max_size=2))),
        extra=draw(st.dictionaries(words, texts, max_size=2)),
    )
    shown = item.stem + item.feedback + "".join(c.text + c.feedback for c in item.choices)
    names = sorted(name for name in NAMES if f'<img src="{image_link(name)}">' in shown)
    return replace(item, images=tuple(Image(name, draw(st.binary(max_size=2))) for name in names))


@seeded
@given(st.lists(items(), max_size=3, unique_by=lambda item: item.id))
def test_items_come_back_as_they_went(written):
    back, losses = round_trip(written)
    assert {item.id: item for item in back} == {item.id: item for item in written}
    assert all(what.startswith("its partial or negative credit") for _, what in losses)


@seeded
@given(st.text(st.characters(), min_size=1), st.sampled_from(list(CHOICES)))
def test_no_text_can_break_the_package(text, type):
    choices = (Choice("1", 1, text), Choice(text, 1))
    item = Item(text, type, f"Q{text}", text, choices, feedback=text, path=(text,), tags=(text,))
    reading = read(write_qti([item]).content)
    assert reading.faults == ()
    assert [(each.id, each.path, each.tags) for each in reading.items] == [(text, (text,), (text,))]
