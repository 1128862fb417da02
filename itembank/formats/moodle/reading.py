"""Reading Moodle XML."""

from html import escape

from itembank.formats.attachments import Attachments, relinked
from itembank.formats.gathering import (
    Broken,
    Gathering,
    file_content,
    number,
    numerical_answer,
    quoted,
    true_false,
)
from itembank.formats.moodle.cloze import opened_cloze
from itembank.formats.moodle.conventions import (
    FILE_FOLDER,
    SPACE,
    credit_of,
    html_of,
    pair,
    split_category,
)
from itembank.formats.moodle.settings import as_text, kept_settings
from itembank.formats.safe_xml import Element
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


def read_moodle(name: str, quiz: Element) -> BankReading:
    gathering = Gathering(name, "moodle")
    path: tuple[str, ...] = ()
    named, count = set(), 0
    for question in quiz.iterchildren("question"):
        if question.get("type") == "category":
            path = split_category(text_of(question.find("category")))
            named.add(path)
            if text_of(question.find("info")) or question.findtext("idnumber", "").strip():
                gathering.notes.append("Categories' descriptions and ID numbers are not kept.")
        else:
            count += 1
            place = f"question {count}, line {question.sourceline}"
            gathering.add(place, _item, question, path, gathering.notes)
    used = {item.path for item in gathering.items}
    if named - {path[:depth] for path in used for depth in range(len(path) + 1)} - {()}:
        gathering.notes.append("Categories that hold no questions are not kept.")
    return gathering.reading()


def default_name(stem: str) -> str:
    """Moodle lists questions by name, so one that has none is written with its opening words."""
    return plain_text(stem)[:NAME_LENGTH].strip() or "Question"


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
            self.notes.append("Some questions refer to images or files that are not in the file.")
        format = field.get("format", self.format)
        if format == "markdown":
            self.markdown.append(text)
        return html_of(text, format)

    def answer(self, answer: Element, kind: ItemType) -> Choice:
        parts = {part.tag: part for part in answer}
        credit = credit_of(answer.get("fraction") or "0")
        feedback = self.html(parts.get("feedback"))
        if kind is ItemType.NUMERICAL:
            text = numerical_answer(text_of(answer) or _value(answer) or "*")
            tolerance = number(_value(parts.get("tolerance")) or 0, "The tolerance")
            return Choice(text, credit, feedback, abs(tolerance))
        typed = kind in (ItemType.SHORT_ANSWER, ItemType.TRUE_FALSE)
        return Choice(text_of(answer) if typed else self.html(answer), credit, feedback)


def _item(question: Element, path: tuple[str, ...], notes: list[str]) -> Item:
    kind, children = question.get("type", ""), list(question)
    parts = {part.tag: part for part in reversed(children)}
    if not kind or "questiontext" not in parts:
        raise Broken("It has no <questiontext>." if kind else "It has no type.")
    fields = Fields(parts["questiontext"].get("format", "html"), notes)
    stem = fields.html(parts["questiontext"])
    if old_image := _value(parts.get("image_base64")):
        file = _value(parts.get("image")).replace("/", "_") or "image"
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
        original = kept_settings(kind, children, fields.markdown)
    return Item(
        id=_value(parts.get("idnumber")),
        type=item_type,
        stem=stem,
        name=name,
        choices=tuple(choices),
        multiple=kind == "multichoice" and _value(parts.get("single")) in ("false", "0"),
        feedback=feedback,
        points=number(_value(parts.get("defaultgrade")) or 1, "The default mark"),
        path=path,
        tags=tags_of(parts.get("tags")),
        images=fields.files.images(),
        original=original,
    )


def _value(element: Element | None) -> str:
    return "" if element is None else (element.text or "").strip(SPACE)


def _true_false(answers: list[Choice]) -> tuple[Choice, Choice]:
    if len(answers) != 2 or (answers[0].credit == 1) == (answers[1].credit == 1):
        given = quoted(", ".join(answer.text for answer in answers))
        raise Broken(f"A true/false question needs one right and one wrong answer, not {given}.")
    # Old files have the words in the site's language, and there true comes first.
    true, false = answers[::-1] if answers[0].text.casefold() == "false" else answers
    return true_false(true.credit == 1, true.feedback, false.feedback)
