"""What every reader does with each question: check it, then keep it or report its fault."""

import math
import re
import unicodedata
from base64 import b64decode
from collections.abc import Callable
from typing import ParamSpec

from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats import limits
from itembank.formats.archives import ESCAPING
from itembank.items import BankReading, Choice, Fault, Item, ItemType

P = ParamSpec("P")

ANY_ANSWER = "*"
THOUSANDS_OR_DECIMALS = re.compile(r"\s*[-+]?[1-9]\d{0,2},\d{3}\s*")


class Broken(Exception):
    """One question cannot be read. The message is the cause, as a sentence."""


class Gathering:
    """The items, faults and notes of one file so far."""

    def __init__(self, file: str, format: str) -> None:
        self.file, self.format = file, format
        self.items: list[Item] = []
        self.faults: list[Fault] = []
        self.notes: list[str] = []

    def add(self, place: str, read: Callable[P, Item], *args: P.args, **kwargs: P.kwargs) -> None:
        """Keep the item that `read` makes, or the reason why it cannot."""
        try:
            item = read(*args, **kwargs)
            _check(item)
        except Broken as error:
            self.fault(place, str(error))
        else:
            self.items.append(item)
            self._count()

    def fault(self, place: str, cause: str) -> None:
        self.faults.append(Fault(place, cause))
        self._count()

    def reading(self) -> BankReading:
        notes = tuple(dict.fromkeys(self.notes))
        return BankReading(self.format, tuple(self.items), tuple(self.faults), notes)

    def _count(self) -> None:
        count = len(self.items) + len(self.faults)
        limits.check(self.file, gettext_noop("questions"), count, limits.MAX_QUESTIONS)


def check_choice_count(count: int) -> None:
    if count > limits.MAX_CHOICES:
        raise Broken(
            _("It has more than %(limit)s choices.") % {"limit": f"{limits.MAX_CHOICES:,}"}
        )


def quoted(value: object) -> str:
    """A user's value as a message shows it."""
    text = " ".join(str(value)[:200].split())
    return _("“%(text)s”") % {"text": text if len(text) <= 40 else f"{text[:40]}…"}


def number(text: str | float, what: str) -> float:
    """A finite number, which may have a decimal comma or full-width digits."""
    if isinstance(text, str) and "," in text and THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise Broken(
            _("%(what)s %(text)s can be read two ways. Write it without the comma.")
            % {"what": _(what), "text": quoted(text)}
        )
    try:
        value = float(_ordinary(text) if isinstance(text, str) else text)
    except (ValueError, OverflowError):
        value = math.nan
    if not math.isfinite(value):
        raise Broken(
            _("%(what)s %(text)s is not a number.") % {"what": _(what), "text": quoted(text)}
        )
    return value


def numerical_answer(text: str) -> str:
    """The number with its digits as typed, in the one spelling that every system reads."""
    if text != ANY_ANSWER:
        number(text, gettext_noop("The answer"))
    return _ordinary(text)


def true_false(truth: bool, if_true: str = "", if_false: str = "") -> tuple[Choice, Choice]:
    """The choices of a true/false item, with the feedback on each."""
    return Choice("True", float(truth), if_true), Choice("False", float(not truth), if_false)


def file_content(name: str, base64: str) -> bytes:
    try:
        return b64decode("".join(base64.split()), validate=True)
    except ValueError as error:
        raise Broken(_("Its file %(name)s is damaged.") % {"name": quoted(name)}) from error


def _ordinary(number: str) -> str:
    text = unicodedata.normalize("NFKC", number).strip()
    return text.replace(",", ".").replace("−", "-").replace("_", " ")


def _check(item: Item) -> None:
    if len(item.path) > limits.MAX_CATEGORY_DEPTH:
        raise Broken(
            _("Its category is more than %(limit)s levels deep.")
            % {"limit": limits.MAX_CATEGORY_DEPTH}
        )
    check_choice_count(len(item.choices))
    # A browser's parser, and so the sanitiser's, slows with the square of HTML's depth.
    html = "".join([item.stem, item.feedback, *(c.text + c.feedback for c in item.choices)])
    if html.count("<") > limits.MAX_HTML_TAGS:
        raise Broken(
            _("It has more than %(limit)s HTML tags.") % {"limit": f"{limits.MAX_HTML_TAGS:,}"}
        )
    for image in item.images:
        if not image.name or ESCAPING.search(image.name.replace("\\", "/")):
            raise Broken(
                _("Its file's name %(name)s leads outside its folder.")
                % {"name": quoted(image.name)}
            )
    if item.type is ItemType.OTHER:
        return
    if not item.stem.strip():
        raise Broken(_("It has no question text."))
    if item.type is ItemType.CHOICE and len(item.choices) < 2:
        raise Broken(_("A choice question needs at least two choices."))
    if item.type is not ItemType.ESSAY and not item.choices:
        raise Broken(_("It has no answer."))
    if item.points < 0:
        raise Broken(_("Its points are negative."))
    for choice in item.choices:
        if not -1 <= choice.credit <= 1:
            raise Broken(_("An answer's credit is not between −100% and 100%."))
