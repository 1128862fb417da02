"""Any item, however awkward its text, comes back the same from every format that takes it."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from evenmark.errors import InputError
from itembank.formats import write_bank
from itembank.formats.gathering import true_false
from itembank.items import Choice, Image, Item, ItemType
from itembank.markup import from_plain, image_link
from tests.itembank.formats.support import PNG, again, read

SIGNS = [*"ab1 2\\{}=~#:%[]<>&\"'/|,;*-+@$漢が①×😀\n\t\u3000\u2028"]
SIGNS += ["\\n", "####", "::", "//", "]]>", "%50%", "[html]", "[tag:x]", "$CATEGORY:", "&amp;"]
SIGNS += ["\n\n", "TRUE", "=1+1", "007", "_x000D_", "<r>", "</r>", "a < b", '["a"]', "\\(x^{2}\\)"]
MARKUP = [
    "<ruby>葉<rt>は</rt></ruby>",
    "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
    '<p style="color:red">x</p>\n<p>y</p>',
]
IMAGES = [Image("a b#1 (図).png", PNG), Image("folder/c.jpg", PNG * 3000)]
SEEDED = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

words = st.lists(st.sampled_from(SIGNS), min_size=1, max_size=5).map("".join).map(str.strip)
words = words.filter(bool)
labels = words.map(lambda text: " ".join(text.split()))
pieces = st.sampled_from([*MARKUP, *(f'<img src="{image_link(i.name)}">' for i in IMAGES)])
html = words.map(from_plain) | st.tuples(words.map(from_plain), pieces).map("".join)
feedback = st.just("") | html
credits = st.sampled_from([0.0, 1.0, 0.5, 1 / 3, -0.25])
numbers = st.sampled_from(["0", "-1.50", "6.02e23", "42"])


def choices_of(texts, tolerances=(0.0,), least=1):
    choice = st.builds(Choice, texts, credits, feedback, st.sampled_from(tolerances))
    several = st.lists(choice, min_size=least, max_size=3)
    return several.map(lambda each: (replace(each[0], credit=1.0), *each[1:]))


CHOICES = {
    ItemType.CHOICE: choices_of(html, least=2),
    ItemType.TRUE_FALSE: st.builds(true_false, st.booleans(), feedback, feedback),
    ItemType.SHORT_ANSWER: choices_of(words.filter(lambda text: "->" not in text)),
    ItemType.NUMERICAL: choices_of(numbers, (0.0, 0.1, 1e-9)),
    ItemType.ESSAY: st.just(()),
}


@st.composite
def items(draw):
    kind = draw(st.sampled_from(list(CHOICES)))
    item = Item(
        id=draw(st.just("") | labels),
        type=kind,
        stem=draw(html),
        name=draw(st.just("") | labels),
        choices=draw(CHOICES[kind]),
        multiple=kind is ItemType.CHOICE and draw(st.booleans()),
        feedback=draw(feedback),
        points=draw(st.sampled_from([1.0, 0.0, 2.5])),
        path=tuple(draw(st.lists(labels, max_size=2))),
        tags=tuple(draw(st.lists(labels, max_size=2))),
        extra=draw(st.dictionaries(labels | st.sampled_from(["id", "Answer"]), words, max_size=2)),
    )
    return replace(item, images=tuple(i for i in IMAGES if image_link(i.name) in repr(item)))


def carried(item, format):
    """What is left of an item once the format's stated losses are taken from it."""
    if format in ("moodle", "gift"):
        item = replace(item, extra={})
    if format == "gift":
        tags = tuple(tag for tag in item.tags if not set(tag) & set("<>"))
        item = replace(item, points=1.0, tags=tags)
    return item


@pytest.mark.parametrize("format", ["moodle", "gift", "xlsx", "jsonl"])
@settings(SEEDED, max_examples=80)
@given(st.lists(items(), min_size=1, max_size=3))
def test_items_come_back_the_same_but_for_their_listed_losses(format, bank):
    bank.sort(key=lambda item: bool(item.path))
    expected = [carried(item, format) for item in bank]
    assert again(bank, format) == expected
    changed = {at for at, item in enumerate(bank) if item != expected[at]}
    assert {loss.item for loss in write_bank(bank, format).losses} == changed


@pytest.mark.parametrize("format", ["moodle", "gift", "jsonl"])
@settings(SEEDED, max_examples=60)
@given(items(), st.randoms(use_true_random=False), st.sampled_from(SIGNS))
def test_a_damaged_file_is_read_or_refused_but_never_crashes(format, item, random, sign):
    text = write_bank([replace(item, images=())], format).content.decode()
    at = random.randrange(len(text))
    try:
        reading = read(text[:at] + sign + text[at + random.randrange(4) :])
    except InputError as error:
        assert str(error).startswith("bank.txt")
    else:
        assert reading.items or reading.faults
