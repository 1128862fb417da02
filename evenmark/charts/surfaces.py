"""Surfaces over a square whose heights depend on one weighted sum of the two axes, in relief.

Such a surface is level along parallel lines, so it is drawn exactly by flat strips between them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar, NamedTuple

import numpy as np

from evenmark.arrays import Floats
from evenmark.charts.lines import STYLES, Caption
from evenmark.charts.plots import Layer

EXTENT = 3
"""Both axes run this far each side of zero."""
_STRIPS = 44
_CORNERS = EXTENT * np.array([[-1.0, -1], [1, -1], [1, 1], [-1, 1]])
_ORIGIN = np.array([150.0, 262])
_PROJECTION = np.array([[36, -11], [-19, -19], [0, -74]])
"""Where a step along each axis, and a height of 1, move a point of the picture."""
_INTO_THE_PICTURE = np.array([19, 36])
_ROOM = 20


class Face(NamedTuple):
    corners: Floats
    top: int
    """Which of the surfaces is the highest here."""
    height: float


@dataclass(frozen=True)
class Surface:
    """`heights`, from 0 to 1, are shaped (sum, surface). Only the highest is drawn at a point."""

    template: ClassVar[str] = "evenmark/charts/surface.html"
    title: str
    description: str
    x_title: str
    y_title: str
    weights: Floats
    sums: Floats
    heights: Floats
    names: Sequence[str]

    @cached_property
    def _faces(self) -> list[Face]:
        """From the back to the front."""
        furthest = EXTENT * np.abs(self.weights).sum()
        edges = np.linspace(-furthest, furthest, _STRIPS + 1)
        if self.weights @ _INTO_THE_PICTURE > 0:
            edges = edges[::-1]
        faces = []
        for one, other in pairwise(edges):
            floor = _cut(_CORNERS, self.weights, max(one, other))
            floor = _cut(floor, -self.weights, -min(one, other))
            middle = self._heights_at(np.array([(one + other) / 2]))[:, 0]
            corners = np.column_stack([floor, self._heights_at(floor @ self.weights).max(0)])
            faces.append(Face(corners, int(middle.argmax()), float(middle.max())))
        return faces

    def _heights_at(self, sums: Floats) -> Floats:
        return np.array([np.interp(sums, self.sums, each) for each in self.heights.T])

    @property
    def layers(self) -> list[Layer]:
        floor, roof = (np.column_stack([_CORNERS, np.full(4, height)]) for height in (0, 1))
        posts = "".join(_path(np.stack(ends)) for ends in zip(floor, roof, strict=True))
        return [
            Layer("em-floor", _path(floor) + posts),
            *(Layer(f"em-face em-tone-{top % STYLES}", _path(at)) for at, top, _ in self._faces),
        ]

    @property
    def captions(self) -> list[Caption]:
        """Each surface's name on its ridge, where there is room."""
        placed: dict[int, Floats] = {}
        for top in sorted({face.top for face in self._faces}):
            own = [face for face in self._faces if face.top == top]
            place = _project(own[len(own) // 2].corners.mean(0))
            if all(np.linalg.norm(place - other) > _ROOM for other in placed.values()):
                placed[top] = place
        return [_caption(self.names[top], place) for top, place in placed.items()]

    @property
    def ticks(self) -> list[Caption]:
        ticks = []
        for value in (-EXTENT, 0, EXTENT):
            label = str(value).replace("-", "−")
            ticks.append(_caption(label, _project(np.array([value, -EXTENT - 0.7, 0]))))
            ticks.append(_caption(label, _project(np.array([-EXTENT - 0.5, value, 0]))))
        return [*ticks, _caption("100%", _project(np.array([-EXTENT - 0.5, EXTENT, 1.18])))]


def _cut(polygon: Floats, weights: Floats, most: float) -> Floats:
    """The part of a convex polygon where the weighted sum is at most so much."""
    kept = []
    for start, end in zip(polygon, np.roll(polygon, -1, 0), strict=True):
        before, after = start @ weights - most, end @ weights - most
        if before <= 0:
            kept.append(start)
        if before * after < 0:
            kept.append(start + (end - start) * before / (before - after))
    return np.array(kept)


def _project(points: Floats) -> Floats:
    return np.asarray(_ORIGIN + (points + np.array([EXTENT, EXTENT, 0])) @ _PROJECTION)


def _path(corners: Floats) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in _project(corners).tolist()) + "z"


def _caption(text: str, place: Floats) -> Caption:
    return Caption(text, f"{place[0]:.0f}", f"{place[1]:.0f}")
