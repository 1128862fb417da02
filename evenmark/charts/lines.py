"""Several lines on one pair of axes, told apart by dashes and names as well as by colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from evenmark.arrays import Booleans, Floats
from evenmark.charts.axes import Axis, percent
from evenmark.charts.plots import Layer, dots, line

STYLES = 6
_LABEL_WIDTH, _LABEL_HEIGHT = 0.03, 0.07
"""Of one character, as shares of a small chart."""


class Series(NamedTuple):
    name: str
    x: Floats
    y: Floats


class Caption(NamedTuple):
    text: str
    x: str
    y: str


@dataclass(frozen=True)
class LineChart:
    """The lines are named in a legend or, with `named_at_peaks`, wherever there is room."""

    template: ClassVar[str] = "evenmark/charts/lines.html"
    title: str
    description: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    named_at_peaks: bool = False
    with_dots: bool = False

    def _is_shown(self, x: Floats) -> Booleans:
        return (x >= self.x.values[0]) & (x <= self.x.values[-1])

    @property
    def layers(self) -> list[Layer]:
        layers = []
        for n, (_, x, y) in enumerate(self.series):
            shown = self._is_shown(x) & np.isfinite(y)
            if shown.any():
                layers.append(line(self.x, self.y, x[shown], y[shown], _style(n)))
            if self.with_dots:
                layers.append(dots(self.x, self.y, x, y, f"tone-{n % STYLES}", crowded=False))
        return layers

    @property
    def legend(self) -> list[tuple[str, str]]:
        named = () if self.named_at_peaks else self.series
        return [(_style(n), each.name) for n, each in enumerate(named)]

    @property
    def captions(self) -> list[Caption]:
        placed: list[tuple[str, float, float]] = []
        for name, x, y in self.series if self.named_at_peaks else ():
            peak = np.argmax(np.where(self._is_shown(x), y, -np.inf))
            across = float(self.x.shares(x[peak]).clip(0.04, 0.96))
            up = float(self.y.shares(y[peak]))
            if all(
                abs(across - a) > _LABEL_WIDTH * (len(name) + len(other) + 1) / 2
                or abs(up - b) > _LABEL_HEIGHT
                for other, a, b in placed
            ):
                placed.append((name, across, up))
        return [Caption(name, percent(a), percent(1 - b)) for name, a, b in placed]


def _style(index: int) -> str:
    return f"series em-tone-{index % STYLES} em-dash-{index % STYLES}"
