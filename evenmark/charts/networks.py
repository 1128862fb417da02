"""Named nodes round a ring, and the weighted edges between them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple

from evenmark.charts.axes import percent
from evenmark.charts.intervals import label_width, shortened

CLOSE_ROW, WIDE_ROW, USUAL_HEIGHT = 34, 70, 340
LABEL_EMS = 7.0
FEW_EDGES, MANY_EDGES = 4, 40


class Edge(NamedTuple):
    first: int
    second: int
    weight: int
    is_weak: bool


class Node(NamedTuple):
    x: str
    y: str
    is_left: bool
    short: str
    full: str


class Stroke(NamedTuple):
    """An `Edge` in its place. Its label, if it has one, is at `x` and `y`."""

    first: Node
    second: Node
    width: str
    is_weak: bool
    label: str
    x: str
    y: str


@dataclass(frozen=True)
class Network:
    """Nodes go round in their order, so put those that are closely joined next to each other."""

    template: ClassVar[str] = "evenmark/charts/network.html"
    title: str
    names: Sequence[str]
    edges: Sequence[Edge]

    @property
    def _rows(self) -> int:
        return (len(self.names) + 1) // 2

    @property
    def height(self) -> str:
        return str(max(self._rows * CLOSE_ROW, min(self._rows * WIDE_ROW, USUAL_HEIGHT)))

    @property
    def label_width(self) -> str:
        return f"{label_width(node.short for node in self.nodes) + 12:.0f}"

    @property
    def is_crowded(self) -> bool:
        return len(self.edges) > MANY_EDGES

    @cached_property
    def _places(self) -> list[tuple[float, float]]:
        """Down the right and up the left, evenly in height, so that no two labels can meet."""
        right, left = self._rows, len(self.names) - self._rows
        heights = [(n + 0.5) / right for n in range(right)]
        heights += [1 - (n + 0.5) / left for n in range(left)]
        return [
            (0.5 + math.sqrt(y * (1 - y)) * (1 if n < right else -1), y)
            for n, y in enumerate(heights)
        ]

    @cached_property
    def nodes(self) -> list[Node]:
        return [
            Node(percent(x), percent(y), x < 0.5, shortened(name, LABEL_EMS), name)
            for name, (x, y) in zip(self.names, self._places, strict=True)
        ]

    @property
    def strokes(self) -> list[Stroke]:
        """The weak ones come last, to be drawn on top."""
        heaviest = max((edge.weight for edge in self.edges), default=1)

        def stroke(edge: Edge) -> Stroke:
            (x1, y1), (x2, y2) = self._places[edge.first], self._places[edge.second]
            return Stroke(
                self.nodes[edge.first],
                self.nodes[edge.second],
                "2" if edge.is_weak else f"{0.3 + 3.7 * math.sqrt(edge.weight / heaviest):.1f}",
                edge.is_weak,
                f"{edge.weight:,}" if edge.is_weak or len(self.edges) <= FEW_EDGES else "",
                percent((x1 + x2) / 2),
                percent((y1 + y2) / 2),
            )

        return [stroke(edge) for edge in sorted(self.edges, key=lambda edge: edge.is_weak)]
