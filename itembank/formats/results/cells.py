"""What a question's cells mean, given its item: a score, an answer, or an option's label."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from evenmark.errors import InputError
from itembank.answering import CHOSEN_TYPES, can_be_marked, mark_answer
from itembank.formats.answers import folded, label_position, labels_in, truth_of
from itembank.formats.results.values import Asked, Given
from itembank.formats.results.words import VERDICTS, is_blank, number_in
from itembank.items import Item, ItemType
from itembank.markup import plain_text

READABLE = 0.8
"""A way of reading a column must make sense of this share of its cells."""
BETWEEN_OPTIONS = (re.compile(r"\s*;\s*"), re.compile(r"(?<!\\),"))
"""Moodle's, and Canvas's, which escapes a comma within an option."""


class Cells(StrEnum):
    SCORES = "scores"
    ANSWERS = "answers"
    LABELS = "labels"


class Marked(NamedTuple):
    credit: float
    chosen: tuple[int, ...] = ()
    typed: str = ""


Marks = dict[Given, Marked]
"""Blank cells, and those that could not be read, are left out."""


def loosely(text: str) -> str:
    """Without spaces, or the signs with which Moodle renders italics and images as text."""
    return re.sub(r"[\s_*\[\]]", "", folded(text))


@dataclass(frozen=True, eq=False)
class Column:
    """A question of the file, and the version of the item that it is taken for."""

    asked: Asked
    item: Item
    holds_shares: bool = False
    """No number in the table is above 1, so 1 is right whatever the item is worth."""

    @cached_property
    def filled(self) -> dict[Given, int]:
        """How many students gave each value that is not blank."""
        pairs = zip(self.asked.values, self.asked.counts, strict=True)
        return {given: n for given, n in pairs if not all(map(self._is_blank, given))}

    @property
    def is_numbers(self) -> bool:
        """Most of its cells are bare numbers."""
        numbers = (
            n for g, n in self.filled.items() if not g.score and number_in(g.text) is not None
        )
        return 2 * sum(numbers) > sum(self.filled.values())

    def _is_blank(self, text: str) -> bool:
        """“NA” or “absent” may be an option's own text. A hyphen is Moodle's blank all the same."""
        return text in ("", "-") or (is_blank(text) and not self._option(text))

    def readings(self, kinds: Sequence[Cells]) -> dict[Cells, Marks]:
        """Those of these ways to read the column that make the most sense of it, if enough."""
        found = {kind: self._read(kind) for kind in kinds}
        sizes = {kind: sum(self.filled[each] for each in marks) for kind, marks in found.items()}
        enough = max(*sizes.values(), READABLE * sum(self.filled.values()))
        return {kind: marks for kind, marks in found.items() if sizes[kind] >= enough}

    def _read(self, kind: Cells) -> Marks:
        found = {given: self._mark(given, kind) for given in self.filled}
        return {given: marked for given, marked in found.items() if marked}

    def _mark(self, given: Given, kind: Cells) -> Marked | None:
        if kind is Cells.SCORES:
            return self._score(given.score or given.text)
        scored = self._score(given.score)
        if self._is_blank(given.text):
            return scored
        answered = self._answer(given.text, kind)
        if answered and answered.typed and scored:
            # Whoever marked it may have accepted an answer that the key lacks.
            return answered._replace(credit=scored.credit)
        if answered or scored or not self.asked.right:
            return answered or scored
        return Marked(float(self._is_files_key(given.text)))

    def differs(self, given: Given, marked: Marked) -> bool:
        """Whether the file and the bank's key disagree on whether this answer is right."""
        scored = self._score(given.score)
        if scored:
            return (scored.credit == 1) != (marked.credit == 1)
        return bool(self.asked.right) and self._is_files_key(given.text) and marked.credit < 1

    def _is_files_key(self, text: str) -> bool:
        """Moodle lists an answer's parts as they were shuffled, unless their order is asked for."""
        given, right = (BETWEEN_OPTIONS[0].split(folded(each)) for each in (text, self.asked.right))
        is_ordered = self.item.original and self.item.original.type == "ordering"
        return given == right if is_ordered else sorted(given) == sorted(right)

    def _score(self, text: str) -> Marked | None:
        if folded(text) in VERDICTS:
            return Marked(VERDICTS[folded(text)])
        if (points := number_in(text)) is None:
            return None
        share = points / (100 if text.endswith(("%", "％")) else self._worth)
        # Canvas lets a teacher give more than a question is worth.
        is_possible = share <= 1.001 or bool(self.asked.points)
        return Marked(round(min(max(share, 0.0), 1.0), 2)) if is_possible and share >= -1 else None

    @cached_property
    def _worth(self) -> float:
        """A quiz need not weigh an item as the bank does, so all-or-nothing marks set their own."""
        if self.asked.points:
            return self.asked.points
        expected, earned = 1.0 if self.holds_shares else self.item.points or 1.0, Counter[float]()
        for given, students in self.filled.items():
            if (points := number_in(given.score or given.text) or 0) > 0:
                earned[points] += students
        least = min(earned, default=expected)
        if self._has_part_marks:
            return max(least, expected) if len(earned) == 1 else expected
        is_full = expected not in earned and earned[least] >= READABLE * earned.total()
        return least if is_full else expected

    @property
    def _has_part_marks(self) -> bool:
        """Whoever marks a typed answer may give it some of its points."""
        is_single = self.item.type in CHOSEN_TYPES and not self.item.multiple
        return not is_single or any(0 < each.credit < 1 for each in self.item.choices)

    def _answer(self, text: str, kind: Cells) -> Marked | None:
        if not can_be_marked(self.item):
            return None
        is_typed = self.item.type not in CHOSEN_TYPES
        if is_typed and kind is Cells.LABELS:
            return None
        chosen = (
            () if is_typed else self._labels(text) if kind is Cells.LABELS else self._texts(text)
        )
        try:
            outcome = mark_answer(self.item, text if is_typed else chosen)
        except InputError:
            return Marked(0.0, typed=text) if is_typed else None
        return Marked(outcome.credit, typed=text) if is_typed else Marked(outcome.credit, chosen)

    def _labels(self, text: str) -> tuple[int, ...]:
        return tuple(sorted(map(label_position, labels_in(text))))

    def _texts(self, text: str) -> tuple[int, ...]:
        if self.item.type is ItemType.TRUE_FALSE and (truth := truth_of(text)) is not None:
            return (0 if truth else 1,)
        if whole := self._option(text.replace("\\,", ",")):
            return whole
        for separator in BETWEEN_OPTIONS if self.item.multiple else ():
            parts = [self._option(each.replace("\\,", ",")) for each in separator.split(text)]
            if all(parts):
                return tuple(sorted({at for (at,) in parts}))
        return ()

    @cached_property
    def _options(self) -> list[str]:
        return [plain_text(choice.text) for choice in self.item.choices]

    def _option(self, text: str) -> tuple[int, ...]:
        """The one option that reads so, by the strictest comparison that finds any."""
        comparisons: list[Callable[[str], str]] = [str.strip, folded, loosely]
        for same in comparisons if self.item.type in CHOSEN_TYPES else ():
            wanted = same(text)
            if found := [at for at, each in enumerate(self._options) if same(each) == wanted]:
                return tuple(found) if len(found) == 1 else ()
        return ()


def read_plain_columns(
    columns: Sequence[Column], said: Cells | None
) -> list[tuple[Column, dict[Cells, Marks]]]:
    """Each column's reading: none if nothing fits, and several if it is in doubt.

    “1” may be a score, an option's number or its text, and “○” a verdict or the answer “true”.
    Such a column is read as the user `said`, or else as most of the columns that are clear.
    """
    numbers = [number_in(g.score or g.text) or 0 for each in columns for g in each.filled]
    columns = [replace(each, holds_shares=max(numbers, default=0) <= 1) for each in columns]
    fits = [(each, each.readings(_kinds(each))) for each in columns]
    # Anything at all passes for a typed answer, so that reading shows nothing of the table.
    has_choices = any(c.item.type in CHOSEN_TYPES and r and Cells.SCORES not in r for c, r in fits)
    found = [_likely(column, readings, has_choices) for column, readings in fits]
    pairs = zip(columns, found, strict=True)
    clear = [
        kind
        for column, readings in pairs
        for kind in readings
        if len(readings) == 1 and (kind is Cells.SCORES or column.item.type in CHOSEN_TYPES)
    ]
    liked = [said] if said else sorted(dict.fromkeys(clear), key=clear.count, reverse=True)
    if Cells.LABELS in liked:
        # A table of letters holds what was answered, so there “○” is “true” and no verdict.
        liked.insert(liked.index(Cells.LABELS) + 1, Cells.ANSWERS)
    for at, readings in enumerate(found):
        kind = next((each for each in liked if each in readings), None)
        found[at] = {kind: readings[kind]} if kind else readings
        if liked[:1] == [Cells.SCORES] and Cells.SCORES not in readings and columns[at].is_numbers:
            # Among columns of points, these are points too, with a slip or on an unknown scale.
            found[at] = columns[at].readings([Cells.SCORES])
    return list(zip(columns, found, strict=True))


def _kinds(column: Column) -> list[Cells]:
    if not any(given.text for given in column.filled):
        return [Cells.SCORES]
    has_scores = any(given.score for given in column.filled)
    return [Cells.ANSWERS, Cells.LABELS] if has_scores else list(Cells)


def _likely(
    column: Column, readings: dict[Cells, Marks], among_choices: bool
) -> dict[Cells, Marks]:
    """Without the readings that fit only by chance, or that change nothing."""
    if any(given.score for given in column.filled):
        # Every cell has its score to fall back on, so go by how many answers were understood.
        told = {k: sum(bool(m.chosen or m.typed) for m in v.values()) for k, v in readings.items()}
        readings = {k: v for k, v in readings.items() if told[k] == max(told.values())}
    elif Cells.SCORES in readings:
        typed = [each for each in readings.get(Cells.ANSWERS, {}).values() if each.typed]
        has_zero = any(number_in(given.text) == 0 for given in column.filled)
        is_ones_and_zeros = has_zero and column.holds_shares and not among_choices
        if is_ones_and_zeros or (typed and not any(each.credit for each in typed)):
            return {Cells.SCORES: readings[Cells.SCORES]}
    same = all(each == next(iter(readings.values())) for each in readings.values())
    return dict(list(readings.items())[:1]) if same else readings
