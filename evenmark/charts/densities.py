"""A scatter too dense for dots, as squares that darken with their count."""

import numpy as np

from evenmark.arrays import Floats
from evenmark.charts.axes import Axis
from evenmark.charts.plots import SIDE, Layer

SQUARES, SHADES = 40, 5


def shaded_squares(x_axis: Axis, y_axis: Axis, x: Floats, y: Floats) -> list[Layer]:
    """Shades step by ratio, so that one lone point shows beside a square of thousands."""
    known = np.isfinite(x) & np.isfinite(y)
    shares = x_axis.shares(x[known]), 1 - y_axis.shares(y[known])
    counts = np.histogram2d(*shares, SQUARES, [(0, 1), (0, 1)])[0]
    shades = np.ceil(SHADES * np.log1p(counts) / np.log1p(max(counts.max(), 1)) - 1e-9)
    side = SIDE // SQUARES
    return [
        Layer(
            f"em-shade-{shade}",
            "".join(
                f"M{a} {b}h{side}v{side}h-{side}z"
                for a, b in (np.argwhere(shades == shade) * side).tolist()
            ),
        )
        for shade in range(1, SHADES + 1)
    ]
