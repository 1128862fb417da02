"""Wrong choices for an item that is being written, taken from the items that are like it."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from itembank.engine.answers import Answer
from itembank.engine.diffusion import MATCH_FROM
from itembank.engine.results import Neighbour, Question
from itembank.engine.takagi import NEGATIVE_WORDING

OFFERED = 8
LONGEST_CHOICE, MOST_CHOICES = 400, 12
"""Longer choices, and an item's later ones, are not offered."""
LEAST_LIKENESS_IN_KIND = 0.25
SIBLING_WEIGHT = 4.0
"""A choice that has stood beside this very answer is of its kind, and differs from it."""
WORDING_WEIGHT = 6.0
LEAST_SHARE_OF_BEST = 0.003
REWORDED_FROM = 0.25


@dataclass(frozen=True)
class Offer:
    text: str
    source: str
    """The id of the nearest item that has it."""


@dataclass(frozen=True)
class _Source:
    near: Neighbour
    right: list[Answer]
    wrong: list[Answer]
    is_negative: bool

    def has(self, keys: Sequence[Answer]) -> bool:
        return any(_is_in(choice, keys) for choice in self.right + self.wrong)


def wrong_choices(
    question: Question,
    similar: Sequence[tuple[Neighbour, Question]],
    is_usable: Callable[[str, str], bool] = lambda item, text: True,
) -> Iterator[Offer]:
    """The likeliest first. There are none until the question has a right answer to go by.

    `is_usable` is asked about an item's id and the text of one of its choices.
    """
    keys = _answers(question.right)
    if not (models := [key for key in keys if key.stands_alone]):
        return
    sources = [
        _Source(near, _answers(each.right), _answers(each.wrong[:MOST_CHOICES]), _is_negative(each))
        for near, each in sorted(similar, key=lambda pair: -pair[0].similarity)
    ]
    keys += [name for each in sources for name in each.right + each.wrong if _is_in(name, models)]
    taken = [*keys, *_answers(question.wrong), *_also_right(keys, sources, _is_negative(question))]
    best = 0.0
    for score, choice, source in _ranked(models, sources, is_usable):
        if score < LEAST_SHARE_OF_BEST * best:
            return
        if (
            choice.stands_alone
            and not _is_in(choice, taken)
            and not any(map(choice.overlaps, keys))
        ):
            taken.append(choice)
            best = best or score
            yield Offer(choice.text, source)


def _also_right(keys: list[Answer], sources: list[_Source], is_negative: bool) -> Iterator[Answer]:
    told_apart = [
        choice for each in sources if each.has(keys) for choice in each.right + each.wrong
    ]
    for each in sources:
        if each.near.match or any(_is_in(key, keys) for key in each.right):
            yield from each.right
        # Short of a match, a key is suspect if its item is near or its words are the answer's.
        for key in each.right:
            is_reworded = (
                not key.quantity and max(map(key.likeness_in_wording, keys)) >= REWORDED_FROM
            )
            if (is_reworded or each.near.similarity >= MATCH_FROM) and not _is_in(key, told_apart):
                yield key
        # What is wrong for "Which is true?" is right for "Which is false?", and the reverse.
        if each.near.match and each.is_negative != is_negative:
            yield from each.wrong


def _ranked(
    keys: list[Answer], sources: list[_Source], is_usable: Callable[[str, str], bool]
) -> list[tuple[float, Answer, str]]:
    support: dict[str, float] = defaultdict(float)
    first: dict[str, tuple[Answer, str]] = {}
    for each in sources:
        weight = each.near.similarity**2 * (SIBLING_WEIGHT if each.has(keys) else 1)
        for choice in each.right + each.wrong:
            if len(choice.text) <= LONGEST_CHOICE and is_usable(each.near.id, choice.text):
                support[choice.folded] += weight
                first.setdefault(choice.folded, (choice, each.near.id))
    scores = {}
    for text, (choice, _) in first.items():
        kind = max(map(choice.likeness_in_kind, keys))
        if kind >= LEAST_LIKENESS_IN_KIND:
            wording = max(map(choice.likeness_in_wording, keys))
            scores[text] = support[text] * kind**2 * (1 + WORDING_WEIGHT * wording) ** 2
    return sorted(((score, *first[text]) for text, score in scores.items()), key=lambda e: -e[0])


def _answers(texts: Sequence[str]) -> list[Answer]:
    """Past twice the longest choice that is offered, the rest of a text decides nothing."""
    return [Answer(text[: 2 * LONGEST_CHOICE]) for text in texts if text.strip()]


def _is_in(answer: Answer, others: Sequence[Answer]) -> bool:
    return any(map(answer.is_same, others))


def _is_negative(question: Question) -> bool:
    return bool(NEGATIVE_WORDING.search(question.stem))
