"""Reading Moodle XML."""

import re

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.gathering import (
    Broken,
    Gathering,
    file_content,
    number,
    quoted,
    true_false,
)
from itembank.formats.moodle.cloze import opened_cloze
from itembank.formats.moodle.conventions import (
    pair,
    split_category,
)
from itembank.formats.moodle.fields import Fields, tags_of, text_of, value_of
from itembank.formats.moodle.settings import as_text, kept_settings
from itembank.formats.moodle.splitting import questions_in
from itembank.formats.safe_xml import Element, parse_xml
from itembank.formats.wildcards import from_moodle
from itembank.items import BankReading, Choice, Item, ItemType, Original
from itembank.markup import from_plain, plain_text

EDITABLE = {
    "multichoice": ItemType.CHOICE,
    "truefalse": ItemType.TRUE_FALSE,
    "shortanswer": ItemType.SHORT_ANSWER,
    "numerical": ItemType.NUMERICAL,
    "essay": ItemType.ESSAY,
}
DRAGGED = ("dragbox", "selectoption", "drag")
NAME_LENGTH = 60
CATEGORY = re.compile(r"""<question[^<>]*\stype\s*=\s*["']category["']""")
ENDING = re.compile(r"</quiz\s*>|<quiz\s*/>")


def read_moodle(name: str, text: str) -> BankReading:
    gathering = Gathering(name, "moodle")
    path: tuple[str, ...] = ()
    named, count = set(), 0
    for line, xml in questions_in(text):
        is_category = CATEGORY.match(xml)
        count += not is_category
        place = (
            _("line %(line)s") % {"line": line}
            if is_category
            else _("question %(count)s, line %(line)s") % {"count": count, "line": line}
        )
        try:
            question = parse_xml(xml.encode(), "It", line)
        except InputError as error:
            gathering.fault(place, str(error))
            # Better unfiled than filed under the category before.
            path = () if is_category else path
            continue
        if is_category:
            path = split_category(text_of(question.find("category")))
            named.add(path)
            if text_of(question.find("info")) or question.findtext("idnumber", "").strip():
                gathering.notes.append(_("Categories' descriptions and ID numbers are not kept."))
        else:
            gathering.add(place, _item, question, path, gathering.notes)
    if not ENDING.search(text, len(text) - 10_000):
        gathering.fault(
            _("the end"), _("The file stops before </quiz>, so questions may be missing.")
        )
    used = {item.path for item in gathering.items}
    if named - {path[:depth] for path in used for depth in range(len(path) + 1)} - {()}:
        gathering.notes.append(_("Categories that hold no questions are not kept."))
    return gathering.reading()


def default_name(stem: str) -> str:
    """Moodle lists questions by name, so one that has none is written with its opening words."""
    return plain_text(stem)[:NAME_LENGTH].strip() or "Question"


def _item(question: Element, path: tuple[str, ...], notes: list[str]) -> Item:
    kind, children = question.get("type", ""), list(question)
    parts = {part.tag: part for part in reversed(children)}
    if not kind or "questiontext" not in parts:
        raise Broken(_("It has no <questiontext>.") if kind else _("It has no type."))
    fields = Fields(parts["questiontext"].get("format", "html"), notes)
    stem = fields.html(parts["questiontext"])
    if old_image := value_of(parts.get("image_base64")):
        file = value_of(parts.get("image")).replace("/", "_") or "image"
        stem += f' <img src="{fields.files.add(file, file_content(file, old_image))}">'
    item_type = EDITABLE.get(kind, ItemType.OTHER)
    answers = [] if kind == "essay" else question.iterchildren("answer")
    choices = [fields.answer(answer, item_type) for answer in answers]
    feedback = fields.html(parts.get("generalfeedback"))
    name = text_of(parts.get("name"))
    if name and parts["name"].get("generated") and name == default_name(stem):
        name = ""
    if kind == "truefalse":
        choices = list(_true_false(choices))
    elif kind in ("cloze", "multianswer"):
        stem, choices = opened_cloze(stem)
    if item_type is ItemType.OTHER:
        for row in question.iterchildren("subquestion"):
            choices.append(pair(fields.html(row), text_of(row.find("answer"))))
        labels = filter(None, map(text_of, question.iterchildren(*DRAGGED)))
        choices += [Choice(from_plain(label)) for label in labels]
        original: Original | None = Original("moodle", kind, as_text(question))
    else:
        choices, wild = from_moodle(choices) if kind == "shortanswer" else (choices, False)
        original = kept_settings(kind, children, fields.markdown, wild)
    return Item(
        id=value_of(parts.get("idnumber")),
        type=item_type,
        stem=stem,
        name=name,
        choices=tuple(choices),
        multiple=kind == "multichoice" and value_of(parts.get("single")) in ("false", "0"),
        feedback=feedback,
        points=number(value_of(parts.get("defaultgrade")) or 1, gettext_noop("The default mark")),
        path=path,
        tags=tags_of(parts.get("tags")),
        images=fields.files.images(),
        original=original,
    )


def _true_false(answers: list[Choice]) -> tuple[Choice, Choice]:
    if len(answers) != 2 or (answers[0].credit == 1) == (answers[1].credit == 1):
        given = quoted(", ".join(answer.text for answer in answers))
        raise Broken(
            _("A true/false question needs one right and one wrong answer, not %(given)s.")
            % {"given": given}
        )
    # Old files have the words in the site's language, and there true comes first.
    true, false = answers[::-1] if answers[0].text.casefold() == "false" else answers
    return true_false(true.credit == 1, true.feedback, false.feedback)
