"""Axes: where a value falls, and which round values are labelled."""

import math
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from evenmark.arrays import Floats

SMALLEST_RATIO, LARGEST_RATIO = 2.0**-10, 2.0**10
CHARACTERS_ON_A_PHONE = 20


class Tick(NamedTuple):
    label: str
    x: str
    y: str
    """The position on a horizontal axis, and on a vertical one."""
    is_minor: bool
    """Where room is short, its label is left out."""


@dataclass(frozen=True)
class Axis:
    """An axis that runs from the first of its labelled `values` to the last."""

    title: str
    values: tuple[float, ...]
    logarithmic: bool = False
    margin: float = 0
    """Room beyond each end, such as for half a bar."""

    @classmethod
    def linear(cls, title: str, data: ArrayLike, *, steps: int = 6, whole: bool = False) -> Self:
        """Cover the finite data in about so many round steps; `whole` suits counts."""
        low, high = _extent(data, otherwise=0)
        if math.isclose(low, high, abs_tol=1e-6):
            low, high = (low if whole else low - 1), high + 1
        step = max(round_step((high - low) / steps), whole)
        first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
        return cls(title, tuple(round(n * step, 10) for n in range(first, last + 1)))

    @classmethod
    def ratio(cls, title: str, data: ArrayLike, *, steps: int = 5) -> Self:
        """Cover positive data in doublings, so that ½ lies as far from 1 as 2 does."""
        low, high = np.log2(np.clip(_extent(data, otherwise=1), SMALLEST_RATIO, LARGEST_RATIO))
        low, high = min(low, -1), max(high, 1)
        step = math.ceil((high - low) / steps)
        powers = range(math.floor(low / step), math.ceil(high / step) + 1)
        return cls(title, tuple(2.0 ** (n * step) for n in powers), logarithmic=True)

    def shares(self, data: ArrayLike) -> Floats:
        """How far along the axis each value lies, from 0 to 1."""
        ends = np.array([self.values[0] - self.margin, self.values[-1] + self.margin])
        values = np.clip(np.asarray(data, dtype=np.float64), *ends)
        if self.logarithmic:
            values, ends = np.log(values), np.log(ends)
        return np.asarray((values - ends[0]) / (ends[1] - ends[0]))

    def position(self, value: float) -> str:
        return percent(float(self.shares(value)))

    @property
    def ticks(self) -> list[Tick]:
        origin = int(np.abs(np.array(self.values) - int(self.logarithmic)).argmin())
        is_crowded = len(" ".join(map(self._label, self.values))) > CHARACTERS_ON_A_PHONE
        places = zip(self.values, self.shares(self.values).tolist(), strict=True)
        return [
            Tick(self._label(value), percent(share), percent(1 - share), is_crowded and n % 2 == 1)
            for n, (value, share) in enumerate(places, -origin)
        ]

    def _label(self, value: float) -> str:
        if self.logarithmic and value < 1:
            return f"1/{1 / value:.0f}"
        return f"{value + 0.0:,.10g}".replace("-", "−")


def round_step(least: float) -> float:
    """The smallest of 1, 2 and 5 times a power of ten that is at least so large."""
    unit = 10.0 ** math.floor(math.log10(least))
    return next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= least * (1 - 1e-9))


def percent(share: float) -> str:
    """Text, because a template would write a float with the reader's decimal comma."""
    return f"{100 * share:.2f}%"


def _extent(data: ArrayLike, otherwise: float) -> tuple[float, float]:
    values = np.asarray(data, dtype=np.float64)
    known = values[np.isfinite(values)]
    return (float(known.min()), float(known.max())) if known.size else (otherwise, otherwise)
