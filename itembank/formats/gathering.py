"""What every reader does with each question: check it, then keep it or report its fault."""

import math
from collections.abc import Callable
from typing import ParamSpec

from itembank.formats import limits
from itembank.items import BankReading, Fault, Item, ItemType

P = ParamSpec("P")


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
        limits.check(self.file, "questions", count, limits.MAX_QUESTIONS)


def number(text: str | float, what: str) -> float:
    """A finite number, which may have a decimal comma."""
    try:
        value = float(text.replace(",", ".") if isinstance(text, str) else text)
    except (ValueError, OverflowError):
        value = math.nan
    if not math.isfinite(value):
        raise Broken(f"{what} “{str(text)[:40]}” is not a number.")
    return value


def _check(item: Item) -> None:
    if len(item.path) > limits.MAX_CATEGORY_DEPTH:
        raise Broken(f"Its category is more than {limits.MAX_CATEGORY_DEPTH} levels deep.")
    if len(item.choices) > limits.MAX_CHOICES:
        raise Broken(f"It has more than {limits.MAX_CHOICES:,} choices.")
    if item.type is ItemType.OTHER:
        return
    if not item.stem.strip():
        raise Broken("It has no question text.")
    if item.type is ItemType.CHOICE and len(item.choices) < 2:
        raise Broken("A choice question needs at least two choices.")
    if item.type is not ItemType.ESSAY and not item.choices:
        raise Broken("It has no answer.")
    if any(abs(choice.credit) > 1 for choice in item.choices):
        raise Broken("An answer's credit is not between −100% and 100%.")
