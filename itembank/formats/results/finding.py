"""Which of a bank's items a question of the file is."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from itembank.formats.answers import folded
from itembank.formats.results.cells import READABLE, Cells, Column, loosely
from itembank.formats.results.values import Asked
from itembank.formats.results.words import is_blank
from itembank.items import Item, ItemType
from itembank.markup import plain_text

MOST_COLONS = 20
SHORTEST_WORDS = 4


class Found(StrEnum):
    """By what."""

    ID = "id"
    NAME = "name"
    TEXT = "text"
    OPTIONS = "options"
    ORDER = "order"
    USER = "user"


@dataclass(frozen=True, eq=False)
class Candidate:
    """One version of an item. `item.id` is the id that people see."""

    key: int
    version: int
    written_at: datetime
    is_retired: bool
    item: Item

    @cached_property
    def options(self) -> list[str]:
        choices = self.item.choices if self.item.type is ItemType.CHOICE else ()
        return [loosely(plain_text(choice.text)) for choice in choices]


Index = dict[str, list[Candidate]]


class Finder:
    """Each method gives the versions that fit, which may be of no item or of several."""

    def __init__(self, candidates: Sequence[Candidate]) -> None:
        self.candidates = candidates

    def _index(self, texts: Callable[[Candidate], Iterable[str]]) -> Index:
        index = defaultdict(list)
        for candidate in self.candidates:
            for text in set(texts(candidate)) - {""}:
                index[text].append(candidate)
        return index

    @cached_property
    def _ids(self) -> Index:
        return self._index(lambda each: [folded(each.item.id)])

    @cached_property
    def _names(self) -> Index:
        return self._index(lambda each: [folded(each.item.name)])

    @cached_property
    def _stems(self) -> Index:
        return self._index(lambda each: [loosely(plain_text(each.item.stem))])

    @cached_property
    def _options(self) -> Index:
        return self._index(lambda each: each.options)

    @cached_property
    def _keys(self) -> Index:
        return self._index(lambda each: [str(each.key)])

    def by_key(self, key: int) -> list[Candidate]:
        return self._keys.get(str(key), [])

    def names(self, asked: Asked) -> bool:
        """Whether its heading is some item's id or name."""
        return folded(asked.heading) in self._ids or folded(asked.heading) in self._names

    def by_words(self, text: str) -> list[Candidate]:
        """For what a user typed: an id, a name, or some words of the question."""
        wanted, part = folded(text), loosely(text)
        found = self._ids.get(wanted) or self._names.get(wanted) or self._stems.get(part)
        if not found and len(part) >= SHORTEST_WORDS:
            found = [each for stem, own in self._stems.items() if part in stem for each in own]
        return _in_use(found or [])

    def find(self, asked: Asked, has_names: bool) -> tuple[list[Candidate], Found]:
        """`has_names` is false for a report's headings, which say only where a question stood."""
        for text in dict.fromkeys([asked.heading, asked.text]) if has_names else ():
            for index, way in ((self._ids, Found.ID), (self._names, Found.NAME)):
                if found := index.get(folded(text)):
                    return _narrowed(found, asked), way
        # Moodle follows a question with a colon and its options.
        colons = [each.start() for each in re.finditer(": ", asked.text)][:MOST_COLONS]
        for text in [asked.heading, asked.text, *(asked.text[:end] for end in reversed(colons))]:
            found = self._stems.get(loosely(text), [])
            if found := [each for each in found if has_names or not _is_another(each, asked)]:
                return _narrowed(found, asked), Found.TEXT
        return self._by_options(asked), Found.OPTIONS

    def _by_options(self, asked: Asked) -> list[Candidate]:
        """Numbers and single letters are the options of too many items to tell one by."""
        given = {loosely(each.text) for each in asked.values} | {loosely(asked.right)}
        telling = [text for text in given if text in self._options and _is_telling(text)]
        if len(telling) < 2:
            return []
        rarest = min(sorted(telling), key=lambda text: len(self._options[text]))
        return _in_use([each for each in self._options[rarest] if _has_the_answers(each, asked)])


def _is_telling(text: str) -> bool:
    return sum(letter.isalpha() for letter in text) > 1 and text not in (
        "true",
        "false",
        "yes",
        "no",
    )


def _is_another(candidate: Candidate, asked: Asked) -> bool:
    """Whether a report shows that its question, for all its wording, had other options."""
    given = {each.text for each in asked.values if not is_blank(each.text)}
    can_tell = len(given) > 1 and bool(candidate.options) and all(candidate.options)
    return can_tell and not _has_the_answers(candidate, asked, 0.5)


def _has_the_answers(candidate: Candidate, asked: Asked, share: float = READABLE) -> bool:
    column = Column(asked, candidate.item)
    marks = column.readings([Cells.ANSWERS]).get(Cells.ANSWERS, {})
    understood = sum(column.filled[given] for given, marked in marks.items() if marked.chosen)
    return understood >= share * sum(n for given, n in column.filled.items() if given.text)


def _narrowed(found: list[Candidate], asked: Asked) -> list[Candidate]:
    """Many items ask “Which of these is true?”, and only their options tell them apart."""
    summary = loosely(asked.text)
    tests: list[Callable[[Candidate], bool]] = [
        lambda each: bool(each.options) and all(option in summary for option in each.options),
        lambda each: _has_the_answers(each, asked),
    ]
    for test in tests:
        found = (len(found) > 1 and list(filter(test, found))) or found
    return _in_use(found)


def _in_use(found: list[Candidate]) -> list[Candidate]:
    return [each for each in found if not each.is_retired] or found
