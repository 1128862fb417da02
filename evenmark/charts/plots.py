"""Charts with two axes. A layer is one SVG path, whose size has a bound however long the data."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from evenmark.arrays import Floats, Integers
from evenmark.charts.axes import Axis

SIDE = 1000
"""Paths are drawn in a square of this side, which plot.html stretches to fit."""
DOT_GRID = 125
FEW_DOTS = 400


class Layer(NamedTuple):
    css: str
    path: str


@dataclass(frozen=True)
class Plot:
    """`description` says what the chart shows to someone who cannot see it, and is its caption."""

    template: ClassVar[str] = "evenmark/charts/plot.html"
    title: str
    description: str
    x: Axis
    y: Axis
    layers: Sequence[Layer]


def line(x_axis: Axis, y_axis: Axis, x: Floats, y: Floats, tone: str = "guide") -> Layer:
    points = _points(x_axis.shares(x), y_axis.shares(y))
    return Layer(f"em-line em-{tone}", "M" + "L".join(f"{a} {b}" for a, b in points.tolist()))


def dots(x_axis: Axis, y_axis: Axis, x: Floats, y: Floats, tone: str, *, crowded: bool) -> Layer:
    """A dot for each finite pair. Crowded ones are small, and merge where they would overlap."""
    known = np.isfinite(x) & np.isfinite(y)
    points = _points(x_axis.shares(x[known]), y_axis.shares(y[known]))
    cell = SIDE // DOT_GRID if crowded else 1
    _, kept = np.unique(points // cell @ [SIDE + 1, 1], return_index=True)
    path = "".join(f"M{a} {b}h.01" for a, b in points[kept].tolist())
    return Layer(f"em-dots {'em-crowded ' if crowded else ''}em-{tone}", path)


def whiskers(
    x_axis: Axis, y_axis: Axis, x: Floats, lower: Floats, upper: Floats, tone: str
) -> Layer:
    feet, heads = (_points(x_axis.shares(x), y_axis.shares(y)).tolist() for y in (lower, upper))
    path = "".join(f"M{a} {b}V{top}" for (a, b), (_, top) in zip(feet, heads, strict=True))
    return Layer(f"em-line em-{tone}", path)


def bars(x_axis: Axis, y_axis: Axis, x: Floats, y: Floats, width: float, tone: str) -> Layer:
    """A bar from the foot up to each height above zero."""
    left, right = (
        _points(x_axis.shares(x + edge), y_axis.shares(y))[y > 0].tolist()
        for edge in (-width / 2, width / 2)
    )
    corners = zip(left, right, strict=True)
    path = "".join(f"M{a} {SIDE}V{top}H{b}V{SIDE}z" for (a, top), (b, _) in corners)
    return Layer(f"em-bars em-{tone}", path)


def histogram(
    title: str,
    description: str,
    axis: Axis,
    counted: str,
    values: Floats,
    *,
    tones: tuple[str, str, str] = ("plain", "plain", "plain"),
    bins_a_step: int = 5,
) -> Plot:
    """Count the finite values in bins centred on the ticks and between them.

    `tones` colour the bars below, at and above zero. `counted` titles the vertical axis.
    """
    last = (len(axis.values) - 1) * bins_a_step
    bins = np.rint(axis.shares(values[np.isfinite(values)]) * last).astype(np.intp)
    counts = np.bincount(bins, minlength=last + 1)
    height = Axis.linear(counted, [0, counts.max()], steps=5, whole=True)
    # A lone outlier must show beside a bar of thousands.
    tops = np.rint(SIDE * (1 - np.maximum(height.shares(counts), 0.006))).astype(int)
    sides = np.sign(np.arange(last + 1) - round(float(axis.shares(0)) * last))

    def bar(index: np.intp) -> str:
        left, right = (round(SIDE * (index + edge) / last) for edge in (-0.44, 0.44))
        return f"M{max(left, 0)} {SIDE}V{tops[index]}H{min(right, SIDE)}V{SIDE}z"

    layers = [
        Layer(f"em-bars em-{tone}", "".join(map(bar, np.flatnonzero(counts * (sides == side)))))
        for side, tone in enumerate(tones, -1)
    ]
    return Plot(title, description, axis, height, layers)


def _points(x_shares: Floats, y_shares: Floats) -> Integers:
    return np.asarray(np.rint(SIDE * np.column_stack([x_shares, 1 - y_shares])), np.int64)
