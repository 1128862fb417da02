from django.template.loader import render_to_string
from django.utils import translation

from evenmark.charts.axes import Axis
from evenmark.charts.intervals import Interval, IntervalChart, Panel, shortened


def drawn(name):
    interval = Interval(2.5, 1, 4, "warm", name)
    panel = Panel(Axis("Severity", (0, 10)), 5, ("low", "high"), [None, interval])
    chart = IntervalChart("", ["first", name], [panel])
    return render_to_string(chart.template, {"chart": chart})


def test_an_interval_is_drawn_in_its_row_whatever_the_decimal_separator():
    with translation.override("de"):
        svg = drawn("Kim")
    assert 'transform="translate(0 36)"' in svg
    assert '<line x1="10.00%" x2="40.00%"/><circle cx="25.00%"' in svg


def test_a_name_stays_text():
    svg = drawn("<b>&")
    assert "<b>" not in svg
    assert svg.count("&lt;b&gt;&amp;") == 2


def test_a_long_name_keeps_both_ends_and_wide_characters_count_for_more():
    assert shortened("abcdefghijklmno") == "abcdefghijklmno"
    assert shortened("東京都立大学人文社会学部佐藤花子") == "東京都立大…部佐藤花子"
