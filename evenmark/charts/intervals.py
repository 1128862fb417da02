"""Named rows of estimates with their intervals, in panels side by side."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import ClassVar, NamedTuple

from evenmark.charts.axes import Axis

ROW_HEIGHT = 24
TALL_ROWS = 20
LABEL_EMS = 11.0
PIXELS_AN_EM = 13


class Interval(NamedTuple):
    mean: float
    lower: float
    upper: float
    tone: str
    tooltip: str


class Whisker(NamedTuple):
    """An `Interval` in its place."""

    y: str
    mean: str
    lower: str
    upper: str
    tone: str
    tooltip: str


class Label(NamedTuple):
    y: str
    short: str
    full: str
    is_gap: bool


class Gap(str):
    """A row that has no estimates, such as a heading, or a count of what is left out."""


@dataclass(frozen=True)
class Panel:
    """One interval, or None, for each row. `hints` name the axis's low and high ends."""

    axis: Axis
    reference: float
    hints: tuple[str, str]
    intervals: Sequence[Interval | None]

    @property
    def reference_position(self) -> str:
        return self.axis.position(self.reference)

    @property
    def whiskers(self) -> list[Whisker]:
        place = self.axis.position
        return [
            Whisker(_middle(row), place(each.mean), place(each.lower), place(each.upper), *each[3:])
            for row, each in enumerate(self.intervals)
            if each
        ]


@dataclass(frozen=True)
class IntervalChart:
    template: ClassVar[str] = "evenmark/charts/intervals.html"
    description: str
    rows: Sequence[str]
    panels: Sequence[Panel]
    legend: Sequence[tuple[str, str]] = ()
    """Tones and what they mean."""
    signs: Sequence[tuple[str, str]] = ()
    """Signs that stand in the rows' names, and what they mean."""

    @property
    def height(self) -> str:
        return str(len(self.rows) * ROW_HEIGHT)

    @property
    def is_tall(self) -> bool:
        """Its foot may be off the screen, so the axes are labelled at its head too."""
        return len(self.rows) > TALL_ROWS

    @property
    def labels(self) -> list[Label]:
        return [
            Label(_middle(row), shortened(text), text, isinstance(text, Gap))
            for row, text in enumerate(self.rows)
        ]

    @property
    def label_width(self) -> str:
        return f"{label_width(label.short for label in self.labels):.0f}"


def label_width(texts: Iterable[str]) -> float:
    """The pixels that the widest needs."""
    return max((sum(map(_ems, text)) for text in texts), default=0) * PIXELS_AN_EM + 4


def shortened(text: str, ems: float = LABEL_EMS) -> str:
    """Cut the middle from text that is too wide: long ids often differ only at one end."""
    widths = [_ems(character) for character in text]
    if sum(widths) <= ems:
        return text
    head, tail = (sum(w <= (ems - 1) / 2 for w in accumulate(widths[::way])) for way in (1, -1))
    return f"{text[:head]}…{text[len(text) - tail :]}"


def _ems(character: str) -> float:
    """A generous guess, since only the browser knows the font."""
    if unicodedata.east_asian_width(character) in "WF" or character in "MW@…◇≡△":
        return 1.0
    return 0.72 if character.isupper() else 0.62


def _middle(row: int) -> str:
    return str(row * ROW_HEIGHT + ROW_HEIGHT // 2)
