"""Strips one above another on a shared ruler: counts, named points, and bands between cuts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from evenmark.arrays import Floats
from evenmark.charts.axes import Axis, percent
from evenmark.charts.intervals import shortened
from evenmark.charts.plots import Layer, histogram

_CHARACTER = 0.022
"""Its width, as a share of the ruler on a narrow page."""
_LABEL_EMS = 8.0


class Band(NamedTuple):
    x: str
    width: str
    middle: str
    label: str
    is_odd: bool


class Strip(NamedTuple):
    name: str
    bars: Sequence[Layer] = ()
    point: str = ""
    bands: Sequence[Band] = ()
    labels: Sequence[tuple[str, str]] = ()
    """Positions and texts."""

    @property
    def short_name(self) -> str:
        return shortened(self.name, _LABEL_EMS)


@dataclass(frozen=True)
class StripChart:
    template: ClassVar[str] = "evenmark/charts/strips.html"
    title: str
    description: str
    axis: Axis
    groups: Sequence[tuple[str, Sequence[Strip]]]
    """Headings, and the strips below each."""


def counts_strip(axis: Axis, name: str, values: Floats) -> Strip:
    return Strip(name, bars=histogram("", "", axis, "", values).layers)


def point_strip(axis: Axis, name: str, value: float) -> Strip:
    return Strip(name, point=axis.position(value))


def bands_strip(axis: Axis, name: str, cuts: Floats, labels: Sequence[str]) -> Strip:
    """A band for each label, with the cuts between them. One too narrow is left unlabelled."""
    edges = [0.0, *axis.shares(cuts).tolist(), 1.0]
    bands = [
        Band(
            percent(start),
            percent(end - start),
            percent((start + end) / 2),
            label=label if end - start >= _CHARACTER * len(label) else "",
            is_odd=n % 2 == 1,
        )
        for n, (label, start, end) in enumerate(zip(labels, edges, edges[1:], strict=False))
        if end > start
    ]
    return Strip(name, bands=bands)


def labels_strip(axis: Axis, name: str, labels: Sequence[str]) -> Strip:
    """Another scale: a text at each of the ruler's ticks."""
    places = map(percent, np.asarray(axis.shares(axis.values)).tolist())
    return Strip(name, labels=list(zip(places, labels, strict=True)))
