"""The report's charts of raters and scores."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, Integers
from evenmark.charts.axes import Axis
from evenmark.charts.intervals import Gap, Interval, IntervalChart, Panel
from evenmark.charts.plots import FEW_DOTS, Plot, dots, histogram, line
from scoring.engine.results import Estimates, Result
from scoring.reports.facts import compared_raters, reference_rater, scale, yardstick
from scoring.reports.ledger import Ledger
from scoring.reports.raters.flags import flag_label
from scoring.reports.texts import count, number

ALL_NAMED_UP_TO = 40
NAMED_AT_EACH_END = 10
NAMED_LEAST_CONSISTENT = 5
NARROWEST_AXIS = 0.05
"""As a share of the scale, so that trifling differences look as small as they are."""

SIGNS = {"central": "◇", "halo": "≡", "drift": "△"}
"""After a rater's name, for the flags that have no panel."""

Rows = list[int | Gap]
"""Raters' indices, between headings and gaps."""


def rater_chart(result: Result) -> IntervalChart:
    """Raters from the hardest down. Of very many, only those who stand out most."""
    raters, compared = result.raters, compared_raters(result)
    rows = _named_rows(result, compared)
    description = _(
        "Each rater beside %(yardstick)s (the dashed line). The dot is the best estimate, and "
        "the truth is very likely (90%%) on the bar."
    ) % {"yardstick": yardstick(result)}
    if reference_rater(result):
        description += " " + _("Who stands out clearly is still judged against the average rater.")
    if len(compared) > ALL_NAMED_UP_TO:
        description += " " + _(
            "These are the hardest, kindest and least consistent; the table of raters has everyone."
        )
    severity = Panel(
        _severity_axis(result, _span(raters.severity_points, rows)),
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
    flags = {flag for row in rows if not isinstance(row, Gap) for flag in raters.flags[row]}
    legend = {
        "warm": _("Clearly harder"),
        "cool": _("Clearly kinder"),
        "alert": _("Clearly less consistent"),
        "plain": _("Small or uncertain difference"),
    }
    return IntervalChart(
        description,
        [row if isinstance(row, Gap) else _signed_name(result, row) for row in rows],
        [severity, consistency],
        [(tone, meaning) for tone, meaning in legend.items() if tone in tones],
        [(sign, flag_label(flag)) for flag, sign in SIGNS.items() if flag in flags],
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
            _("Severity of the %(count)s raters compared") % figures,
            _("Kinder raters are on the left, harder ones on the right."),
            _severity_axis(result, severity),
            _("Raters"),
            severity,
        ),
        histogram(
            _("Consistency of the %(count)s raters compared") % figures,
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
            _around_zero(result, _("Adjusted less raw, in points"), change),
            _("Examinees"),
            result.scores.adjusted - result.scores.raw,
            tones=("cool", "plain", "warm"),
        ),
    ]


def _named_rows(result: Result, compared: Integers) -> Rows:
    raters = result.raters
    ranked = compared[np.argsort(-raters.severity_points.mean[compared], kind="stable")]
    if len(ranked) > ALL_NAMED_UP_TO:
        end = NAMED_AT_EACH_END
        rest = ranked[end:-end]
        erratic = np.argsort(raters.consistency.mean[rest], kind="stable")[:NAMED_LEAST_CONSISTENT]
        gap = Gap("⋮ " + _("%(count)s more") % {"count": count(len(rest) - len(erratic))})
        above = np.append(ranked[:end], rest[np.sort(erratic)])
        return [*above.tolist(), gap, *ranked[-end:].tolist()]
    if result.linked_groups == 1:
        return list(ranked.tolist())
    # One ranking would invite the very comparison between groups that the marks cannot make.
    rows: Rows = []
    groups = raters.linked_group[ranked]
    for group in sorted(set(groups.tolist())):
        rows += [Gap(_("Group %(number)s") % {"number": group}), *ranked[groups == group].tolist()]
    return rows


def _signed_name(result: Result, rater: int) -> str:
    signs = "".join(SIGNS.get(flag, "") for flag in result.raters.flags[rater])
    return f"{result.raters.raters[rater]} {signs}".rstrip()


def _span(estimates: Estimates, rows: Rows) -> Floats:
    named = [row for row in rows if not isinstance(row, Gap)]
    return np.stack([estimates.lower, estimates.mean, estimates.upper])[:, named]


def _intervals(
    result: Result, estimates: Estimates, rows: Rows, **flag_tones: str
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

    return [None if isinstance(row, Gap) else interval(row) for row in rows]


def _severity_axis(result: Result, data: Floats) -> Axis:
    return _around_zero(result, _("Severity, in points"), data)


def _consistency_axis(data: Floats) -> Axis:
    return Axis.ratio(_("Consistency"), data)


def _around_zero(result: Result, title: str, data: Floats) -> Axis:
    lowest, highest = scale(result)
    least = NARROWEST_AXIS * (highest - lowest) / 2
    return Axis.linear(title, np.append(data, [-least, least]), steps=7)
