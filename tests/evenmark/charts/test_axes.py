import numpy as np
import pytest

from evenmark.charts.axes import Axis


def labels(axis):
    return [tick.label for tick in axis.ticks]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ([-2.3, 2.6], ["−3", "−2", "−1", "0", "1", "2", "3"]),
        ([0.1, 0.7], ["0.1", "0.2", "0.3", "0.4", "0.5", "0.6", "0.7"]),
        ([0, np.nan, 14_000], ["0", "5,000", "10,000", "15,000"]),
        ([5, 5], ["4", "4.5", "5", "5.5", "6"]),
        ([np.nan], ["−1", "−0.5", "0", "0.5", "1"]),
    ],
)
def test_a_linear_axis_covers_its_data_in_round_steps(data, expected):
    assert labels(Axis.linear("", data)) == expected


def test_an_axis_of_counts_has_no_fractions():
    assert labels(Axis.linear("", [0, 2], whole=True)) == ["0", "1", "2"]


def test_a_ratio_axis_puts_a_half_as_far_from_one_as_two():
    axis = Axis.ratio("", [0.9, 1.1])
    assert labels(axis) == ["1/2", "1", "2"]
    assert [axis.position(value) for value in (0.5, 1, 2)] == ["0.00%", "50.00%", "100.00%"]


def test_a_ratio_of_zero_stays_on_the_axis():
    assert Axis.ratio("", [0, 1]).position(0) == "0.00%"


def test_a_vertical_axis_rises():
    assert [tick.y for tick in Axis("", (0, 5, 10)).ticks] == ["100.00%", "50.00%", "0.00%"]


def test_every_value_lies_on_its_axis():
    random = np.random.default_rng(0)
    for _ in range(200):
        data = random.normal(random.normal(0, 100), 10 ** random.uniform(-3, 4), 5)
        values = Axis.linear("", data).values
        assert values[0] <= data.min() and data.max() <= values[-1]
        assert 2 <= len(values) <= 8


@pytest.mark.parametrize(
    ("axis", "expected"),
    [
        (Axis.linear("", [-0.6, 0.6]), ["−0.4", "0", "0.4"]),
        (Axis.linear("", [-2, 2], whole=True), ["−2", "−1", "0", "1", "2"]),
        (Axis.ratio("", [1 / 32, 4], steps=7), ["1/16", "1/4", "1", "4"]),
    ],
)
def test_a_crowded_axis_keeps_its_origin_and_every_other_label(axis, expected):
    assert [tick.label for tick in axis.ticks if not tick.is_minor] == expected
