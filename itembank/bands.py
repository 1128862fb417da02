"""Who answered what, by thirds of ability: the counts that an item's page shows."""

from collections import Counter
from collections.abc import Sequence
from typing import TypedDict

import numpy as np

from evenmark.arrays import Booleans, Floats
from itembank.answering import CHOSEN_TYPES
from itembank.formats.results.cells import Marked
from itembank.items import Item
from itembank.markup import plain_text

THIRDS = 3
MOST_TYPED, FEWEST_TYPISTS = 8, 2
"""What one student alone typed is theirs, and says nothing of the item."""


class Option(TypedDict):
    text: str
    is_keyed: bool
    students: list[int]


class Bands(TypedDict):
    """Each list runs from the weakest third to the strongest."""

    students: list[int]
    right: list[int]
    ability: list[float]
    """The mean, as their other answers show it."""
    known: list[int]
    """Those of whom it is known what they answered."""
    options: list[Option]


def answer_text(item: Item, marked: Marked) -> str:
    return marked.typed or "; ".join(_option_text(item, at) for at in marked.chosen)


def _option_text(item: Item, at: int) -> str:
    """An option that is only a picture goes by its number."""
    return plain_text(item.choices[at].text) or f"({at + 1})"


def count_bands(item: Item, answers: Sequence[Marked], right: Booleans, ability: Floats) -> Bands:
    thirds = np.array_split(np.argsort(ability, kind="stable"), THIRDS)
    given = [[answers[at] for at in third.tolist()] for third in thirds]
    return Bands(
        students=list(map(len, thirds)),
        right=[int(right[third].sum()) for third in thirds],
        ability=[round(float(ability[third].sum()) / max(len(third), 1), 3) for third in thirds],
        known=[sum(bool(each.chosen or each.typed) for each in third) for third in given],
        options=_options(item, given) if item.type in CHOSEN_TYPES else _typed(given),
    )


def favourite_of_the_strong(bands: Bands) -> str:
    """A wrong answer that the strongest third gave clearly more often than any right one."""
    strongest = [
        (each["students"][-1], each["is_keyed"], each["text"]) for each in bands["options"]
    ]
    keyed = max((count for count, is_keyed, _text in strongest if is_keyed), default=0)
    # Right answers may be typed in many ways, of which each alone is rare.
    keyed = max(keyed, bands["right"][-1] - (bands["students"][-1] - bands["known"][-1]))
    count, _is_keyed, text = max(strongest, default=(0, False, ""))
    # By a sign test, at two standard errors.
    return text if count - keyed > 2 * (count + keyed) ** 0.5 else ""


def _options(item: Item, thirds: list[list[Marked]]) -> list[Option]:
    ticks = [Counter(at for each in third for at in each.chosen) for third in thirds]
    return [
        Option(
            text=_option_text(item, at), is_keyed=each.credit > 0, students=[n[at] for n in ticks]
        )
        for at, each in enumerate(item.choices)
    ]


def _typed(thirds: list[list[Marked]]) -> list[Option]:
    counts = [Counter((e.typed, e.credit > 0) for e in third if e.typed) for third in thirds]
    common = sum(counts, Counter[tuple[str, bool]]()).most_common(MOST_TYPED)
    return [
        Option(text=text, is_keyed=earns, students=[each[text, earns] for each in counts])
        for (text, earns), typists in common
        if typists >= FEWEST_TYPISTS
    ]
