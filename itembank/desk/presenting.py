"""A turn as its student may see it. The pages and the API send this and nothing else."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from django.http import FileResponse, Http404
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.crypto import salted_hmac
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from itembank.admin.display import extension_of, safe_html
from itembank.admin.files import served_file
from itembank.answering import CHOSEN_TYPES
from itembank.content import unpack
from itembank.formats.gathering import ANY_ANSWER
from itembank.formats.marking import marking_settings
from itembank.formats.wildcards import WILDCARD, has_wildcards
from itembank.items import Choice, ItemType
from itembank.models import DrillTurn, ItemFile
from itembank.models.drills import Verdict
from itembank.ordering import option_labels
from itembank.services.drills import Withdrawn, check_shown, content_of
from itembank.templatetags.item_text import worded
from itembank.tex import TAG

# The sanitiser writes every attribute in this one way.
ATTRIBUTE = re.compile(r' ([\w:-]+)="([^"]*)"')
FILE_NAME = re.compile(r"\.(?:png|jpe?g|gif|svg|webp|avif|bmp|tiff?|mp[34]|ogg|wav)\b", re.I)

Kind = Literal["single", "multiple", "text", "number"]


@dataclass(frozen=True)
class Option:
    number: int
    """From 1, in the order shown."""
    label: str
    html: SafeString


@dataclass(frozen=True)
class Question:
    kind: Kind
    stem: SafeString
    options: list[Option]
    unit: str


@dataclass(frozen=True)
class MarkedOption(Option):
    chosen: bool
    right: bool
    feedback: SafeString


@dataclass(frozen=True)
class Result:
    verdict: Verdict
    credit: float
    options: list[MarkedOption]
    typed: str
    right_answers: list[str]
    """For a typed answer, as plain text."""
    feedback: list[SafeString]


def desk_file_address(turn: DrillTurn, token: str) -> str:
    return reverse("evenmark:drill_file", args=[turn.pk, token])


@dataclass
class Presentation:
    """Making one raises Withdrawn if the turn may not be shown."""

    turn: DrillTurn
    file_address: Callable[[DrillTurn, str], str] = desk_file_address
    _files: dict[str, str] = field(default_factory=dict)
    """From token to name, for the files in what has been rendered: no other is ever served."""

    def __post_init__(self) -> None:
        check_shown(self.turn)
        content = content_of(self.turn)
        self._item, self._digests = unpack(content), content["images"]
        self._settings = marking_settings(self._item)
        self.question = self._question()
        self.result = self._result() if self.turn.answered_at else None

    def _question(self) -> Question:
        item, kind = self._item, self._kind()
        labels = option_labels(item, answered=bool(self.turn.answered_at))
        options = [
            Option(number, labels[at], self._html(worded(item.choices[at].text, item.type)))
            for number, at in enumerate(self.turn.order, 1)
        ]
        unit = next((name for name, size in self._settings.units.items() if size == 1), "")
        return Question(kind, self._html(item.stem), options, unit if kind == "number" else "")

    def _kind(self) -> Kind:
        if self._item.type in CHOSEN_TYPES:
            return "multiple" if self._item.multiple else "single"
        return "number" if self._item.type is ItemType.NUMERICAL else "text"

    def _result(self) -> Result:
        item, turn, settings = self._item, self.turn, self._settings
        best = max(choice.credit for choice in item.choices)
        right = [each.credit > 0 if item.multiple else each.credit == best for each in item.choices]
        options = [
            MarkedOption(
                **vars(option),
                chosen=at in turn.matched,
                right=right[at],
                feedback=self._html(item.choices[at].feedback),
            )
            for option, at in zip(self.question.options, turn.order, strict=True)
        ]
        overall = {
            "right": settings.if_right,
            "partly_right": settings.if_partly_right,
            "wrong": settings.if_wrong,
        }
        feedback = [] if options else [item.choices[at].feedback for at in turn.matched]
        feedback += [overall.get(turn.verdict, ""), item.feedback]
        keys = [] if options else [self._key(each) for each in item.choices if each.credit == best]
        shown = [self._html(each) for each in feedback if each]
        return Result(
            turn.verdict, turn.credit, options, turn.typed, list(dict.fromkeys(keys)), shown
        )

    def _key(self, choice: Choice) -> str:
        if has_wildcards(self._item):
            return WILDCARD.sub("…", choice.text).replace("\\*", "*")
        if self.question.kind == "number" and choice.text == ANY_ANSWER:
            return _("any number")
        tolerance = f" ± {choice.tolerance:g}" if choice.tolerance else ""
        return f"{choice.text}{tolerance} {self.question.unit}".strip()

    def _html(self, html: str) -> SafeString:
        safe = safe_html(html, self._address)
        return mark_safe(TAG.sub(lambda tag: ATTRIBUTE.sub(_unless_telling, tag[0]), safe))

    def _address(self, name: str) -> str:
        """Neither the name, which may be "right.png", nor the digest, which other items share."""
        if name not in self._digests:
            return "data:,"
        token = salted_hmac(self.turn.salt, name, algorithm="sha256").hexdigest()[:24]
        self._files[token] = name
        return self.file_address(self.turn, token)

    def file(self, token: str) -> FileResponse:
        if (name := self._files.get(token)) is None:
            raise Http404
        file = get_object_or_404(ItemFile, bank=self.turn.drill.bank_id, digest=self._digests[name])
        return served_file(file, extension_of(name))


def turn_file(turn: DrillTurn, token: str) -> FileResponse:
    try:
        return Presentation(turn).file(token)
    except Withdrawn as error:
        raise Http404 from error


def _unless_telling(attribute: re.Match[str]) -> str:
    """Editors put a picture's file name in its alt text and its title."""
    name, value = attribute.groups()
    if name == "alt" and FILE_NAME.search(value):
        return format_html(' alt="{}"', _("Picture"))
    return "" if name == "title" else attribute[0]
