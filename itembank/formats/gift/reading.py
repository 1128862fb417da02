"""Reading GIFT."""

import re
from collections.abc import Iterator
from decimal import Decimal

from evenmark.wording import gettext, gettext_noop
from itembank.formats.attachments import Attachments
from itembank.formats.gathering import (
    ANY_ANSWER,
    Broken,
    Gathering,
    check_choice_count,
    number,
    numerical_answer,
    quoted,
    true_false,
)
from itembank.formats.gift.syntax import FORMAT, escaped, labels_in, masked, unmasked
from itembank.formats.moodle.conventions import (
    FILE_FOLDER,
    GAP,
    SPACE,
    credit_of,
    html_of,
    numeral,
    pair,
    split_category,
)
from itembank.formats.wildcards import WILDCARDS, from_moodle
from itembank.items import BankReading, Choice, Item, ItemType, Original

CATEGORY = "$CATEGORY:"
WEIGHT = re.compile(r"%(-?[0-9]+(?:[.,][0-9]*)?)%")
OPTION = re.compile(r"[~=][^~=]*|[^~=]+")
TRUTHS = {"T": True, "TRUE": True, "F": False, "FALSE": False}


def read_gift(name: str, text: str) -> BankReading:
    gathering = Gathering(name, "gift")
    path: tuple[str, ...] = ()
    for line, body, comments in _blocks(text):
        if body.startswith(CATEGORY):
            path = split_category(unmasked(masked(body.removeprefix(CATEGORY))))
        else:
            gathering.add(gettext("line %(line)s") % {"line": line}, _item, body, comments, path)
    if FILE_FOLDER in text:
        gathering.notes.append(
            gettext("Some questions refer to images or files that are not in the file.")
        )
    return gathering.reading()


def _blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """Each question or category line, with the line where it starts and its comments."""
    start, body, comments = 0, list[str](), list[str]()
    for at, raw in enumerate([*text.split("\n"), ""], 1):
        line = raw.strip(SPACE)
        if line.startswith("//"):
            comments.append(line)
        elif line and not line.isspace() and not line.startswith(CATEGORY):
            start = start if body else at
            body.append(line)
        else:
            if body:
                yield start, "\n".join(body), "\n".join(comments)
            if line.startswith(CATEGORY):
                yield at, line, ""
            body, comments = [], []


class Fields:
    """Reads one question's text, whose format is the stem's unless a field names its own."""

    def __init__(self, stem: str) -> None:
        named = FORMAT.match(stem)
        self.format = named[1] if named else "moodle"
        self.files = Attachments()
        self.markdown: list[str] = []

    def html(self, field: str) -> str:
        if not field:
            return ""
        format, text = _format_and_text(field)
        text = self.files.take_inline(text)
        if text and (format or self.format) == "markdown":
            self.markdown.append(text)
        return html_of(text, format or self.format)

    def weighed(self, answer: str, credit: float) -> tuple[str, float, str]:
        """The text, still masked, with the credit and feedback of “%50%text#feedback”."""
        answer = answer.strip(SPACE)
        if weight := WEIGHT.match(answer):
            answer, credit = answer[weight.end() :], credit_of(weight[1].replace(",", "."))
        text, _, feedback = answer.partition("#")
        return text, credit, self.html(feedback)


def _item(body: str, comments: str, path: tuple[str, ...]) -> Item:
    text, name = masked(body), ""
    if text.startswith("::") and "::" in text[2:]:
        name, _, text = text[2:].partition("::")
    before, opening, rest = text.lstrip(SPACE).partition("{")
    inside, closing, after = rest.partition("}")
    if "}" in before or "{" in inside or (opening and not closing):
        raise Broken(
            gettext("Its braces do not pair up. Write \\{ and \\} for braces in the text.")
        )
    if "{" in after:
        raise Broken(
            gettext(
                "It has two sets of answers. Leave a blank line between questions, and write "
                "\\{ and \\} for braces in the text."
            )
        )
    fields = Fields(before)
    stem = fields.html(before + GAP + after if after else before)
    answers, _, feedback = inside.rpartition("####") if "####" in inside else (inside, "", "")
    answers, feedback = answers.strip(SPACE), fields.html(feedback)
    kind, choices = _answers(answers, fields) if opening else (ItemType.OTHER, [])
    choices, wild = from_moodle(choices) if kind is ItemType.SHORT_ANSWER else (choices, False)
    original = None
    if kind is ItemType.OTHER:
        original = Original("gift", "match" if opening else "description", body)
    elif fields.markdown or wild:
        markdown = "\n".join(map(escaped, fields.markdown))
        original = Original("gift", WILDCARDS if wild else kind.value, markdown)
    return Item(
        id=next(iter(labels_in(comments, "id")), ""),
        type=kind,
        stem=stem,
        name=unmasked(name).strip(SPACE),
        choices=tuple(choices),
        multiple=kind is ItemType.CHOICE and "=" not in answers,
        feedback=feedback,
        points=1.0 if opening else 0.0,
        path=path,
        tags=tuple(labels_in(comments, "tag")) if "[tag:" in comments else (),
        images=fields.files.images(),
        original=original,
    )


def _answers(text: str, fields: Fields) -> tuple[ItemType, list[Choice]]:
    """The type and the answers, told apart by the same signs and in the same order as in Moodle."""
    if not text:
        return ItemType.ESSAY, []
    check_choice_count(text.count("~") + text.count("="))
    if text.startswith("#"):
        numbers, otherwise, wrong = text[1:].partition("~")
        choices = [_numerical(*fields.weighed(each, 1.0)) for each in _listed(numbers)]
        if choices and otherwise:
            choices.append(Choice(ANY_ANSWER, 0.0, fields.weighed(wrong, 0.0)[2]))
        return ItemType.NUMERICAL, choices
    if "~" in text:
        options = (
            fields.weighed(each.lstrip("~="), float(each[0] == "="))
            for each in OPTION.findall(text)
        )
        return ItemType.CHOICE, [Choice(fields.html(t), credit, f) for t, credit, f in options]
    if "=" in text and "->" in text:
        rows = [each.partition("->") for each in _listed(text)]
        if len(rows) < 2 or not all(arrow for _, arrow, _ in rows):
            raise Broken(
                gettext("A matching question needs two or more pairs such as “=cat -> kitten”.")
            )
        return ItemType.OTHER, [pair(fields.html(a), unmasked(b).strip(SPACE)) for a, _, b in rows]
    word, if_wrong, if_right = [*text.split("#", 2), "", ""][:3]
    if (truth := TRUTHS.get(word.strip(SPACE))) is not None:
        if_true, if_false = (if_right, if_wrong) if truth else (if_wrong, if_right)
        return ItemType.TRUE_FALSE, [*true_false(truth, *map(fields.html, (if_true, if_false)))]
    accepted = (fields.weighed(each, 1.0) for each in _listed(text))
    return ItemType.SHORT_ANSWER, [Choice(_format_and_text(t)[1], c, f) for t, c, f in accepted]


def _numerical(text: str, credit: float, feedback: str) -> Choice:
    text = _format_and_text(text)[1]
    if ".." not in text:
        value, _, tolerance = text.partition(":")
        margin = abs(number(tolerance or 0, gettext_noop("The tolerance")))
        return Choice(numerical_answer(value.strip()), credit, feedback, margin)
    # In decimals, so that the middle of 0.1..0.2 is 0.15 and not 0.15000000000000002.
    low, high = (
        Decimal(repr(number(end, gettext_noop("The limit")))) for end in text.split("..", 1)
    )
    if low > high:
        raise Broken(gettext("The range %(text)s runs backwards.") % {"text": quoted(text)})
    return Choice(numeral(float((low + high) / 2)), credit, feedback, float((high - low) / 2))


def _listed(answers: str) -> list[str]:
    return [each for each in answers.split("=") if each.strip(SPACE)]


def _format_and_text(field: str) -> tuple[str, str]:
    field = field.strip(SPACE)
    if named := FORMAT.match(field):
        return named[1], unmasked(field[named.end() :]).strip(SPACE)
    return "", unmasked(field).strip(SPACE)
