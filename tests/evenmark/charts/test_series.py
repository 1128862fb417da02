import numpy as np

from evenmark.charts.axes import Axis
from evenmark.charts.densities import shaded_squares
from evenmark.charts.lines import LineChart, Series
from evenmark.charts.strips import bands_strip
from evenmark.charts.surfaces import Surface

UNIT = Axis("", (0, 1))


def test_name_that_would_overlap_another_is_left_out():
    lines = [
        Series(name, np.array([x]), np.array([0.5]))
        for name, x in zip("abc", (0.2, 0.21, 0.8), strict=True)
    ]
    chart = LineChart("", "", UNIT, UNIT, lines, named_at_peaks=True)
    assert chart.captions == [("a", "20.00%", "50.00%"), ("c", "80.00%", "50.00%")]


def test_lone_point_shows_beside_a_square_of_thousands():
    values = np.array([0.0] * 5000 + [1, np.nan])
    paths = [layer.path for layer in shaded_squares(UNIT, UNIT, values, values)]
    assert paths == ["M975 0h25v25h-25z", "", "", "", "M0 975h25v25h-25z"]


def test_band_off_the_ruler_is_dropped_and_a_narrow_one_loses_its_label():
    strip = bands_strip(UNIT, "", np.array([-3, 0.5, 0.51]), "0123")
    assert [(band.x, band.label) for band in strip.bands] == [
        ("0.00%", "1"),
        ("50.00%", ""),
        ("51.00%", "3"),
    ]


def test_surface_is_painted_from_the_back_whichever_way_it_rises():
    for sign, first, last in ((1, 1, 0), (-1, 0, 1)):
        weights, sums = sign * np.array([1.0, 0.5]), np.array([-5.0, 5])
        faces = Surface("", "", "", "", weights, sums, np.eye(2), "01").layers[1:]
        assert (faces[0].css, faces[-1].css) == (
            f"em-face em-tone-{first}",
            f"em-face em-tone-{last}",
        )
