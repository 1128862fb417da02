"""The text, files and answers inside a Moodle <question>."""

from html import escape

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.attachments import Attachments, relinked
from itembank.formats.gathering import (
    file_content,
    number,
    numerical_answer,
)
from itembank.formats.moodle.conventions import (
    FILE_FOLDER,
    SPACE,
    credit_of,
    html_of,
)
from itembank.formats.moodle.settings import as_text
from itembank.formats.safe_xml import Element
from itembank.items import Choice, ItemType


def text_of(field: Element | None) -> str:
    """What the field's <text> holds, even if it is HTML that its author forgot to escape."""
    for text in () if field is None else field:
        if text.tag == "text":
            if not len(text):
                return (text.text or "").strip(SPACE)
            inner = (as_text(child) + escape(child.tail or "", False) for child in text)
            return "".join([escape(text.text or "", False), *inner]).strip(SPACE)
    return ""


def tags_of(tags: Element | None) -> tuple[str, ...]:
    return () if tags is None else tuple(filter(None, map(text_of, tags)))


class Fields:
    """Reads one question's rich text, gathering its files and Markdown on the way."""

    def __init__(self, format: str, notes: list[str]) -> None:
        self.format, self.notes = format, notes
        self.files = Attachments()
        self.markdown: list[str] = []

    def html(self, field: Element | None) -> str:
        if field is None:
            return ""
        text = text_of(field)
        links = {}
        for file in field.iterchildren("file") if len(field) > 1 else ():
            name = (file.get("path", "/") + file.get("name", "")).lstrip("/")
            links[name] = self.files.add(name, file_content(name, file.text or ""))
        if not text:
            return ""
        if FILE_FOLDER in text and FILE_FOLDER in (text := relinked(text, links.get, FILE_FOLDER)):
            self.notes.append(
                _("Some questions refer to images or files that are not in the file.")
            )
        format = field.get("format", self.format)
        if format == "markdown":
            self.markdown.append(text)
        return html_of(text, format)

    def answer(self, answer: Element, kind: ItemType) -> Choice:
        parts = {part.tag: part for part in answer}
        credit = credit_of(answer.get("fraction") or "0")
        feedback = self.html(parts.get("feedback"))
        if kind is ItemType.NUMERICAL:
            text = numerical_answer(text_of(answer) or value_of(answer) or "*")
            tolerance = number(value_of(parts.get("tolerance")) or 0, gettext_noop("The tolerance"))
            return Choice(text, credit, feedback, abs(tolerance))
        typed = kind in (ItemType.SHORT_ANSWER, ItemType.TRUE_FALSE)
        return Choice(text_of(answer) if typed else self.html(answer), credit, feedback)


def value_of(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip(SPACE)
