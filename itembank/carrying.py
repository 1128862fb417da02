"""What an answer to one version of an item is worth on another.

Answers carry over while the question is the same: its type, wording, pictures and options, in
whatever order. If its key has changed they are marked again, which needs to know what was chosen.
"""

from collections.abc import Container, Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property

from evenmark.errors import InputError
from itembank.answering import CHOSEN_TYPES, mark_answer
from itembank.engine.questions import SOURCE, question_of
from itembank.formats.marking import marking_settings
from itembank.formats.results.cells import Marked
from itembank.items import Item, ItemType
from itembank.markup import plain_text

ROUNDING = 0.995


def is_right(item: Item, credit: float) -> bool:
    """Full marks; or half of them for an essay, which seldom gets more."""
    return credit >= (0.5 if item.type is ItemType.ESSAY else ROUNDING)


def _options(item: Item) -> list[str]:
    if item.type is not ItemType.CHOICE:
        return ["true", "false"] if item.type is ItemType.TRUE_FALSE else []
    return [" ".join([plain_text(each.text), *SOURCE.findall(each.text)]) for each in item.choices]


def _shape(item: Item) -> Hashable:
    return item.type, item.multiple, len(_options(item))


def _wording(item: Item) -> Hashable:
    question = question_of(item)
    whole = item.original if item.type is ItemType.OTHER else None
    return _shape(item), question.stem, question.images, tuple(sorted(_options(item))), whole


def _key(item: Item, order: list[int]) -> object:
    if item.type in CHOSEN_TYPES:
        return [round(item.choices[at].credit, 4) for at in order]
    accepted = [(each.text, round(each.credit, 4), each.tolerance) for each in item.choices]
    return accepted, marking_settings(item)


def changes_figures(before: Item, after: Item) -> bool:
    """Feedback, tags, points and formatting do not."""
    in_place = _options(before) == _options(after)
    return not (in_place and _wording(before) == _wording(after) and Carry(before, after).keeps_key)


def may_be_reworded(before: Item, after: Item) -> bool:
    """Whether it is for a person to say if these differing versions ask the same thing."""
    return _shape(before) == _shape(after) and _wording(before) != _wording(after)


def same_question(versions: Mapping[int, Item], reworded: Container[int]) -> set[int]:
    """The versions that ask what the latest does. One that is `reworded` asks what its last did."""
    sets: dict[Hashable, set[Hashable]] = {}
    wordings = {number: _wording(item) for number, item in versions.items()}
    for number, wording in sorted(wordings.items()):
        joined = sets.get(wording, {wording})
        if number in reworded:
            joined = joined | sets[wordings[number - 1]]
        sets.update(dict.fromkeys(joined, joined))
    latest = sets[wordings[max(versions)]]
    return {number for number, wording in wordings.items() if wording in latest}


@dataclass(frozen=True)
class Carry:
    """From one version to another that asks the same question."""

    before: Item
    after: Item

    @cached_property
    def places(self) -> list[int]:
        """Where each option now stands. Those that were reworded keep their order."""
        free = dict(enumerate(_options(self.after)))
        kept = []
        for text in _options(self.before):
            kept.append(next((at for at, each in free.items() if each == text), -1))
            free.pop(kept[-1], None)
        rest = iter(free)
        return [next(rest) if at < 0 else at for at in kept]

    @cached_property
    def keeps_key(self) -> bool:
        return _key(self.before, sorted(self.places)) == _key(self.after, self.places)

    def __call__(self, marked: Marked) -> Marked | None:
        """None if it cannot be told what the answer would earn now."""
        marked = marked._replace(chosen=tuple(sorted(self.places[at] for at in marked.chosen)))
        if self.keeps_key:
            return marked
        try:
            credit = mark_answer(self.after, marked.typed or marked.chosen).credit
        except InputError:
            return marked._replace(credit=0.0) if marked.typed else None
        return marked._replace(credit=credit)
