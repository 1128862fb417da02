"""What an item's build, as against its subject, may say of how hard it is."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

import numpy as np

from evenmark.arrays import Floats
from itembank.engine.analysis import Analysis
from itembank.engine.duplicates import NEGATION
from itembank.engine.takagi import NEGATIVE_WORDING

MOST_CHOICES, MOST_CHARACTERS = 12, 3000
DIGIT = re.compile(r"\d")
SWEEPING = re.compile(
    r"\b(?:always|never|only|all|every|must|cannot)\b|必ず|常に|すべて|全て|のみ|だけ|決して|不要"
)
Pairs = set[tuple[str, str]]


def traits_of(analyses: Sequence[Analysis]) -> Floats:
    """(items, traits), each on its own scale."""
    return np.array([_traits(each) for each in analyses], np.float64)


def _traits(item: Analysis) -> list[float]:
    stem = item.stem.text[-MOST_CHARACTERS:]
    right, wrong = (
        passage.text[:MOST_CHARACTERS].casefold().splitlines()[:MOST_CHOICES]
        for passage in (item.right, item.wrong)
    )
    asked = set(pairwise(stem.casefold()))
    keys, others = ([set(pairwise(f"^{text}$")) for text in texts] for texts in (right, wrong))
    rivalry = [max((_dice(key, other) for key in keys), default=0) for other in others]
    key_length, other_length = (
        _mean([np.log1p(len(t)) for t in texts]) for texts in (right, wrong)
    )
    key_echo, other_echo = (_mean([len(p & asked) / len(p) for p in ps]) for ps in (keys, others))
    return [
        np.log1p(len(stem)),
        len(DIGIT.findall(stem)) / (len(stem) + 1),
        bool(NEGATIVE_WORDING.search(stem)),
        bool(item.images),
        np.log1p(len(right)),
        np.log1p(len(wrong)),
        key_length,
        _share_with(DIGIT, right),
        # Wrong choices tempt when they are like the key, and cues give the key away.
        max(rivalry, default=0),
        _mean(rivalry),
        key_length - other_length if wrong else 0,
        key_echo - other_echo,
        _share_with(SWEEPING, wrong) - _share_with(SWEEPING, right),
        _share_with(NEGATION, wrong) - _share_with(NEGATION, right),
    ]


def _dice(one: Pairs, other: Pairs) -> float:
    return 2 * len(one & other) / (len(one) + len(other))


def _share_with(pattern: re.Pattern[str], texts: list[str]) -> float:
    return _mean([bool(pattern.search(text)) for text in texts])


def _mean(values: Sequence[float]) -> float:
    return fmean(values) if values else 0.0
