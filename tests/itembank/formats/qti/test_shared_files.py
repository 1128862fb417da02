from collections import Counter
from dataclasses import replace

import pytest

from evenmark.tables import Source
from itembank.formats.qti import read_qti
from itembank.items import Choice, ItemType
from itembank.markup import plain_text
from tests.itembank.formats.qti.samples import round_trip

CANVAS = (
    "choice multiple truefalse shortanswer numerical essay calculated_question matching_question "
    "fill_in_multiple_blanks_question multiple_dropdowns_question"
)
KINDS = {
    "qti12/all_canvas_simple_1.2.xml": CANVAS,
    "qti12/canvas_cartridge.zip": CANVAS + " file_upload_question text_only_question",
    "qti12/canvas_respondus.zip": "choice choice truefalse multiple matching numerical "
    "shortanswer essay fillInMultiple textInformation",
    "qti12/essay.xml": "essay",
    "qti12/question_group.xml": "truefalse " * 10,
    "qti12/test_qti_1.2.zip": "truefalse choice multiple",
    "qti12/test_qti_1.2_canvas.zip": "truefalse choice multiple essay",
    "qti12/test_qti_1.2_multi.zip": "essay essay",
    "qti21/choice.xml": "choice",
    "qti21/extended_text_rubric.xml": "essay",
    "qti21/test_qti_2.1.zip": "truefalse choice multiple shortanswer essay",
    "qti22/choice_ruby.xml": "choice",
    "qti30/extended-text-outcome-declaration-without-default.xml": "essay",
    "qti30/japanese-vertical-haiku.xml": "choice",
    "qti30/no-max-score-all-items.zip": "text choice choice essay qti-gap-match-interaction "
    "qti-hottext-interaction qti-inline-choice-interaction qti-match-interaction "
    "qti-select-point-interaction qti-text-entry-interaction",
    "qti30/simple-choice-processing.xml": "choice",
}


@pytest.fixture
def read(shared):
    return lambda name: read_qti(Source.from_path(shared / "formats" / name))


def kind(item):
    if item.type is ItemType.OTHER:
        return item.original.type
    return "multiple" if item.multiple else item.type.value


@pytest.mark.parametrize("name", KINDS)
def test_each_file_gives_its_counts(read, name):
    reading = read(name)
    assert reading.faults == ()
    assert Counter(map(kind, reading.items)) == Counter(KINDS[name].split())
    assert len({item.id for item in reading.items}) == len(reading.items)


@pytest.mark.parametrize("name", KINDS)
def test_an_export_reads_back_the_same_but_for_what_it_lists(read, name):
    items = read(name).items
    back, losses = round_trip(items)
    by_id = {item.id: item for item in back}
    assert len(back) == len(items)
    for at, item in enumerate(items):
        again = by_id[item.id]
        lost = " ".join(what for position, what in losses if position == at)
        if item.type is not ItemType.OTHER:
            item, again = replace(item, original=None), replace(again, original=None)
        choices = tuple(c for c in item.choices if f"the answer “{c.text}”" not in lost)
        images = tuple(image for image in item.images if image.name not in lost)
        assert again == replace(item, choices=choices, images=images)


def test_a_cartridge_says_that_it_read_its_quiz_once(read):
    assert read("qti12/canvas_cartridge.zip").notes == (
        "Quiz questions that are also in a bank were read once: 12.",
    )


def test_canvas_numbers_keep_their_margins(read):
    item = read("qti12/all_canvas_simple_1.2.xml").items[7]
    assert [(c.text, c.tolerance) for c in item.choices] == [
        ("0.0", 0),
        ("42.0", 0.5),
        ("42.0", 0.005),
    ]


def test_respondus_keeps_its_points_images_and_feedback(read):
    item = read("qti12/canvas_respondus.zip").items[-1]
    assert (item.id, item.points) == ("Instructure Question Types/QUE_1005", 3)
    assert item.choices[1] == Choice("B", 1, 'yes! <img src="images/smiley.jpg">')
    assert [(i.name, len(i.content)) for i in item.images] == [
        ("header-logo.png", 1942),
        ("smiley.jpg", 3819),
    ]


def test_images_of_one_name_are_told_apart_by_the_ends_of_their_paths(read):
    first, second, _ = read("qti12/test_qti_1.2.zip").items
    assert [len(item.images[0].content) for item in (first, second)] == [3740, 4157]


def test_ruby_and_maths_become_plain_html(read):
    (ruby,) = read("qti22/choice_ruby.xml").items
    assert ruby.choices[0] == Choice("<ruby><rb>北海道</rb><rt>ほっかいどう</rt></ruby>", 1)
    fractions = read("qti21/test_qti_2.1.zip").items[1].choices
    assert ["".join(plain_text(c.text).split()) for c in fractions if c.credit] == ["1/3"]


def test_notes_for_markers_are_not_shown_to_students(read):
    (essay,) = read("qti21/extended_text_rubric.xml").items
    assert "Scoring" not in essay.stem
    assert round_trip([essay])[1] == [(0, "its notes for markers")]
