import numpy as np
import pytest

from scoring.reports.texts import listed, number, numbers


@pytest.mark.parametrize(
    ("value", "options", "text"),
    [
        (12.125, {}, "12.13"),
        (1.005, {}, "1.01"),
        (-0.125, {}, "−0.13"),
        (-0.001, {"signed": True}, "0.00"),
        (0.5, {"signed": True}, "+0.50"),
        (1200.0, {"trim": True}, "1,200"),
        (np.nan, {}, ""),
    ],
)
def test_numbers_are_written_as_a_spreadsheet_rounds_them(value, options, text):
    assert number(value, **options) == text


def test_a_column_holds_each_text_once_in_numeric_order():
    column = numbers(np.array([10, 9, np.nan, 10.001]))
    assert column.as_json() == [["9.00", "10.00"], [1, 0, -1, 1]]


@pytest.mark.parametrize(
    ("items", "text"),
    [
        ("A", "A"),
        ("AB", "A and B"),
        ("ABCDEF", "A, B, C, D, E and F"),
        ("ABCDEFG", "A, B, C, D, E and 2 others"),
    ],
)
def test_a_long_list_is_cut_short(items, text):
    assert listed(items) == text
