"""Writing Moodle XML."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import replace
from html import escape
from urllib.parse import quote

from lxml import etree

from evenmark.wording import gettext as _
from itembank.formats.attachments import relinked
from itembank.formats.gathering import ANY_ANSWER
from itembank.formats.losses import RIGHT_FEEDBACK, WRONG_FEEDBACK, write_each
from itembank.formats.moodle.conventions import (
    FILE_FOLDER,
    fitted,
    id_number,
    kind_of,
    numeral,
    percent_of,
    under_categories,
    unpair,
)
from itembank.formats.moodle.fields import tags_of, text_of
from itembank.formats.moodle.reading import default_name
from itembank.formats.moodle.settings import as_text, original_question, restored_settings
from itembank.formats.qti.answers import joined
from itembank.formats.qti.originals import extras_of
from itembank.items import Choice, Export, Item, ItemType, Original

NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_moodle(items: Sequence[Item]) -> Export:
    written, losses = write_each(items, _question)
    questions = under_categories(written, _category)
    lines = ['<?xml version="1.0" encoding="UTF-8"?>\n<quiz>', *questions, "</quiz>\n"]
    return Export(b"\n".join(map(str.encode, lines)), losses)


class Fields:
    """Writes one item's rich text. Moodle wants each file inside every field that shows it."""

    def __init__(self, item: Item, markdown: dict[str, str]) -> None:
        self.contents = {image.name: image.content for image in item.images}
        self.unused = dict.fromkeys(self.contents)
        self.markdown = markdown

    def field(
        self, tag: str, html: str, attributes: str = "", more: str = "", files: Iterable[str] = ()
    ) -> str:
        format = "markdown" if html in self.markdown else "html"
        text = self.markdown.get(html, html)
        if self.contents:
            names = dict.fromkeys(files)
            text = relinked(text, lambda name: self._address(name, names))
            more = "".join(map(self._file, names)) + more
        return f'<{tag}{attributes} format="{format}">{_text(text)}{more}</{tag}>'

    def _address(self, name: str, names: dict[str, None]) -> str | None:
        if name not in self.contents:
            return None
        names[name] = None
        self.unused.pop(name, None)
        return FILE_FOLDER + quote(name)

    def _file(self, path: str) -> str:
        folder, name = posixpath.split("/" + path)
        place = f'name="{escape(name)}" path="{escape(folder.rstrip("/"))}/"'
        return f'<file {place} encoding="base64">{b64encode(self.contents[path]).decode()}</file>'


def _question(item: Item, lost: list[str]) -> str:
    item = fitted(item, "moodle", lost)
    if item.type is ItemType.OTHER and item.original and item.original.format == "moodle":
        return _unchanged(item, item.original, lost)
    kind = kind_of(item)
    settings, markdown = restored_settings(item, kind, lost)
    fields = Fields(item, markdown)
    item, outcome_feedback = _with_outcome_feedback(item, fields, lost)
    answers = _answers(item, kind, fields, lost)
    feedback = fields.field("generalfeedback", item.feedback)
    if item.images:
        fields.field("questiontext", item.stem)  # To learn which files no field shows.
    generated = "" if item.name else ' generated="true"'
    lines = [
        f'<question type="{kind}">',
        f"<name{generated}>{_text(item.name or default_name(item.stem))}</name>",
        fields.field("questiontext", item.stem, files=fields.unused),
        feedback,
        f"<defaultgrade>{numeral(item.points)}</defaultgrade>",
        f"<idnumber>{escape(id_number(item, lost))}</idnumber>",
        f"<single>{str(not item.multiple).lower()}</single>" if kind == "multichoice" else "",
        settings,
        *outcome_feedback,
        *answers,
        _tags(item.tags) if item.tags else "",
    ]
    return _legal("\n  ".join(filter(None, lines)) + "\n</question>", lost)


def _with_outcome_feedback(item: Item, fields: Fields, lost: list[str]) -> tuple[Item, list[str]]:
    """QTI's feedback for any right or wrong answer: in fields of its own, or on each answer."""
    extras = extras_of(item)
    if not (extras.right or extras.wrong) or item.type is ItemType.ESSAY:
        return item, []
    lost[:] = [what for what in lost if what not in (RIGHT_FEEDBACK, WRONG_FEEDBACK)]
    if item.type is ItemType.CHOICE:
        texts = {
            "correct": extras.right,
            "partiallycorrect": extras.wrong,
            "incorrect": extras.wrong,
        }
        return item, [fields.field(f"{name}feedback", text) for name, text in texts.items() if text]
    choices = list(item.choices)
    if extras.wrong and item.type is not ItemType.TRUE_FALSE:
        choices.append(Choice(ANY_ANSWER))
    for at, choice in enumerate(choices):
        said = extras.right if choice.credit == 1 else extras.wrong
        choices[at] = replace(choice, feedback=joined([choice.feedback, said]))
    return replace(item, choices=tuple(choices)), []


def _answers(item: Item, kind: str, fields: Fields, lost: list[str]) -> list[str]:
    if kind == "matching":
        return [
            fields.field("subquestion", prompt, more=f"<answer>{_text(answer)}</answer>")
            for prompt, answer in map(unpair, item.choices)
        ]
    answers = []
    for position, choice in enumerate(() if kind in ("essay", "description") else item.choices):
        text, credit = choice.text, choice.credit
        if kind == "truefalse":
            text, credit = ("true", "false")[position], credit > item.choices[1 - position].credit
        fraction = f' fraction="{percent_of(credit, lost)}"'
        more = fields.field("feedback", choice.feedback) if choice.feedback else ""
        if kind == "numerical":
            more += f"<tolerance>{numeral(choice.tolerance)}</tolerance>"
        if kind == "multichoice":
            answers.append(fields.field("answer", text, fraction, more))
        else:
            answers.append(f"<answer{fraction}>{_text(text)}{more}</answer>")
    return answers


def _unchanged(item: Item, original: Original, lost: list[str]) -> str:
    """The question as it came, but for the labels that a bank can change on any item."""
    question, id = original_question(original), id_number(item, lost)
    changed = []
    if id != question.findtext("idnumber", "").strip():
        changed.append(f"<idnumber>{escape(id)}</idnumber>")
    if item.name and item.name != text_of(question.find("name")):
        changed.append(f"<name>{_text(item.name)}</name>")
    if item.tags != tags_of(question.find("tags")):
        changed.append(_tags(item.tags))
    for part in (etree.fromstring(_legal(xml, lost)) for xml in changed):
        question[:] = [*(other for other in question if other.tag != part.tag), part]
    return as_text(question)


def _category(path: str) -> str:
    return _legal(f'<question type="category"><category>{_text(path)}</category></question>', [])


def _tags(tags: Iterable[str]) -> str:
    return f"<tags>{''.join(f'<tag>{_text(tag)}</tag>' for tag in tags)}</tags>"


def _text(text: str) -> str:
    if "<" in text or "&" in text or ">" in text:
        text = "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>"
    return f"<text>{text}</text>"


def _legal(xml: str, lost: list[str]) -> str:
    xml, count = NOT_IN_XML.subn(" ", xml)
    if count:
        lost.append(_("control characters, which became spaces"))
    return xml
