import numpy as np

from evenmark.charts.axes import Axis
from evenmark.charts.plots import dots, histogram, line

AXIS = Axis("", (0, 10))


def test_dots_are_placed_by_both_axes_and_blanks_are_left_out():
    layer = dots(AXIS, AXIS, np.array([1, 5, 7]), np.array([2, np.nan, 10]), "warm", crowded=False)
    assert layer == ("em-dots em-warm", "M100 800h.01M700 0h.01")


def test_crowded_dots_merge_but_an_outlier_stays():
    x = np.append(np.random.default_rng(0).uniform(5.05, 5.1, 100_000), 9)
    path = dots(AXIS, AXIS, x, x, "warm", crowded=True).path
    assert path.count("M") == 2
    assert path.endswith("M900 100h.01")


def test_a_line_joins_its_points():
    assert line(AXIS, AXIS, np.array([0, 10]), np.array([0, 10])).path == "M0 1000L1000 0"


def test_a_histogram_counts_and_colours_each_side_of_zero():
    values = np.array([-1, -1.1, 0, 1, np.nan])
    axis = Axis("", (-2, 0, 2))
    plot = histogram("", "", axis, "", values, tones=("cool", "plain", "warm"), bins_a_step=2)
    assert plot.y.values == (0, 1, 2)
    assert plot.layers == [
        ("em-bars em-cool", "M140 1000V0H360V1000z"),
        ("em-bars em-plain", "M390 1000V500H610V1000z"),
        ("em-bars em-warm", "M640 1000V500H860V1000z"),
    ]
