"""The report's charts of raters and scores."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, Integers
from evenmark.charts.axes import Axis
from evenmark.charts.intervals import Gap, Interval, IntervalChart, Panel
from evenmark.charts.plots import FEW_DOTS, Plot, dots, histogram, line
from scoring.engine.results import Estimates, Result
from scoring.reports.facts import compared_raters, yardstick
from scoring.reports.ledger import Ledger
from scoring.reports.texts import count, number

ALL_NAMED_UP_TO = 40
NAMED_AT_EACH_END = 10
NAMED_LEAST_CONSISTENT = 5
GAP = -1


def rater_chart(result: Result) -> IntervalChart:
    """Raters from the hardest down. Of very many, only those who stand out most."""
    raters, compared = result.raters, compared_raters(result)
    rows = _named_rows(result, compared)
    left_out = _("%(count)s more") % {"count": count(len(compared) - np.sum(rows != GAP))}
    description = _(
        "Each rater beside %(yardstick)s (the dashed line). The dot is the best estimate, and "
        "the truth is very likely (90%%) on the bar."
    ) % {"yardstick": yardstick(result)}
    if GAP in rows:
        description += " " + _(
            "These are the hardest, kindest and least consistent; the table has everyone."
        )
    severity = Panel(
        _severity_axis(_span(raters.severity_points, rows)),
        reference=0,
        hints=(_("kinder"), _("harder")),
        intervals=_intervals(result, raters.severity_points, rows, severe="warm", lenient="cool"),
    )
    consistency = Panel(
        _consistency_axis(_span(raters.consistency, rows)),
        reference=1,
        hints=(_("erratic"), _("steady")),
        intervals=_intervals(result, raters.consistency, rows, inconsistent="alert"),
    )
    tones = {each.tone for each in (*severity.intervals, *consistency.intervals) if each}
    legend = {
        "warm": _("Clearly harder"),
        "cool": _("Clearly kinder"),
        "alert": _("Clearly less consistent"),
        "plain": _("No clear concern"),
    }
    return IntervalChart(
        description,
        [Gap(f"⋮ {left_out}") if row == GAP else raters.raters[row] for row in rows],
        [severity, consistency],
        [(tone, meaning) for tone, meaning in legend.items() if tone in tones],
    )


def rater_overview(result: Result) -> list[Plot]:
    """Where the chart cannot name every rater, how all of them are spread."""
    compared = compared_raters(result)
    if len(compared) <= ALL_NAMED_UP_TO:
        return []
    severity = result.raters.severity_points.mean[compared]
    consistency = result.raters.consistency.mean[compared]
    figures = {"count": count(len(compared))}
    return [
        histogram(
            _("Severity of all %(count)s raters") % figures,
            _("Kinder raters are on the left, harder ones on the right."),
            _severity_axis(severity),
            _("Raters"),
            severity,
        ),
        histogram(
            _("Consistency of all %(count)s raters") % figures,
            _("More erratic raters are on the left."),
            _consistency_axis(consistency),
            _("Raters"),
            consistency,
            bins_a_step=10,
        ),
    ]


def movement_charts(result: Result) -> list[Plot]:
    """Raw against adjusted scores, and the sizes of the changes; none if no score changed."""
    ledger = Ledger.of(result.scores)
    change = ledger.change
    if not np.any(np.abs(change) > 0):
        return []
    x = Axis.linear(_("Raw score"), [ledger.raw, ledger.adjusted], steps=8)
    y = Axis(_("Adjusted score"), x.values)
    diagonal, crowded = np.array(x.values)[[0, -1]], len(change) > FEW_DOTS
    layers = [
        dots(x, y, ledger.raw[chosen], ledger.adjusted[chosen], tone, crowded=crowded)
        for tone, chosen in (("warm", change > 0), ("cool", change < 0), ("plain", change == 0))
    ]
    return [
        Plot(
            _("Raw and adjusted scores"),
            _("Each dot is an examinee. Above the dashed line, they had harder raters and gain."),
            x,
            y,
            [*layers, line(x, y, diagonal, diagonal)],
        ),
        histogram(
            _("How far scores moved"),
            _("Those who had kinder raters are on the left, harder ones on the right."),
            _around_zero(_("Adjusted less raw, in points"), change),
            _("Examinees"),
            change,
            tones=("cool", "plain", "warm"),
        ),
    ]


def _named_rows(result: Result, compared: Integers) -> Integers:
    raters = result.raters
    ranked = compared[np.argsort(-raters.severity_points.mean[compared], kind="stable")]
    if len(ranked) <= ALL_NAMED_UP_TO:
        return ranked
    end = NAMED_AT_EACH_END
    middle = ranked[end:-end]
    erratic = np.argsort(raters.consistency.mean[middle], kind="stable")[:NAMED_LEAST_CONSISTENT]
    return np.concatenate([ranked[:end], middle[np.sort(erratic)], [GAP], ranked[-end:]])


def _span(estimates: Estimates, rows: Integers) -> Floats:
    return np.stack([estimates.lower, estimates.mean, estimates.upper])[:, rows[rows != GAP]]


def _intervals(
    result: Result, estimates: Estimates, rows: Integers, **flag_tones: str
) -> list[Interval | None]:
    def interval(row: int) -> Interval | None:
        values = [float(each[row]) for each in (estimates.mean, estimates.lower, estimates.upper)]
        if not np.isfinite(values).all():
            return None
        flags = result.raters.flags[row]
        tone = next((flag_tones[flag] for flag in flags if flag in flag_tones), "plain")
        texts = dict(zip(("mean", "lower", "upper"), map(number, values), strict=True))
        tooltip = _("%(rater)s: %(mean)s (%(lower)s to %(upper)s)")
        mean, lower, upper = values
        return Interval(
            mean, lower, upper, tone, tooltip % {"rater": result.raters.raters[row], **texts}
        )

    return [None if row == GAP else interval(row) for row in rows.tolist()]


def _severity_axis(data: Floats) -> Axis:
    return _around_zero(_("Severity, in points"), data)


def _consistency_axis(data: Floats) -> Axis:
    return Axis.ratio(_("Consistency"), data)


def _around_zero(title: str, data: Floats) -> Axis:
    return Axis.linear(title, np.append(data, 0), steps=8)
