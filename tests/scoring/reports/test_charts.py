from dataclasses import replace

import numpy as np

from scoring.reports.charts import movement_charts, rater_chart, rater_overview
from tests.scoring.reports import made_up


def test_a_few_raters_are_all_named_from_the_hardest_down():
    chart = rater_chart(made_up.small())
    assert chart.rows == ["Hart", "佐藤", "Kim"]
    severity, consistency = chart.panels
    assert [each.tone for each in severity.intervals] == ["warm", "plain", "cool"]
    assert [each.tone for each in consistency.intervals] == ["plain", "alert", "plain"]
    assert severity.intervals[0].tooltip == "Hart: 2.14 (1.64 to 2.64)"
    assert rater_overview(made_up.small()) == []


def test_unlinked_groups_are_ranked_apart():
    raters = made_up.raters("ABCD", [1, 2, -1, -2], [1] * 4, [()] * 4)
    raters = replace(raters, linked_group=np.array([1, 2, 1, 2]))
    chart = rater_chart(made_up.small(raters=raters, linked_groups=2))
    assert chart.rows == ["Group 1", "A", "C", "Group 2", "B", "D"]


def test_of_thousands_of_raters_the_extremes_are_named_and_all_are_counted():
    result = made_up.large(10, 4555)
    raters, rows = result.raters, rater_chart(result).rows
    assert len(rows) == 26
    assert rows[0] == raters.raters[np.argmax(raters.severity_points.mean)]
    assert rows[-1] == raters.raters[np.argmin(raters.severity_points.mean)]
    assert raters.raters[np.argmin(raters.consistency.mean)] in rows
    assert "⋮ 4,530 more" in rows
    assert [plot.title for plot in rater_overview(result)] == [
        "Severity of the 4,555 raters compared",
        "Consistency of the 4,555 raters compared",
    ]


def test_each_scored_examinee_is_a_dot_above_or_below_the_diagonal():
    scatter, _ = movement_charts(made_up.small())
    assert scatter.x.values == scatter.y.values == tuple(range(12, 21))
    assert [layer.path for layer in scatter.layers] == [
        "M0 888h.01M875 0h.01",
        "M500 725h.01",
        "",
        "M0 1000L1000 0",
    ]


def test_no_movement_is_drawn_where_there_are_no_adjusted_scores():
    assert movement_charts(made_up.unconverged()) == []
