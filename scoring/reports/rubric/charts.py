"""The charts of the rubric: the choice of dimensions, category curves, surfaces and information."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats
from evenmark.charts.axes import Axis
from evenmark.charts.lines import LineChart, Series
from evenmark.charts.surfaces import Surface
from scoring.engine.results import Result
from scoring.reports.facts import in_points
from scoring.reports.rubric.dimensions import dimension_names
from scoring.reports.texts import listed, number

_NEAR_BEST, _SURE = 0.8, 0.9


def choice_charts(result: Result) -> list[LineChart]:
    """Figure 2 of the paper. Our criterion moves far less than its two, so it has its own axes."""
    if len(result.candidates) < 2:
        return []
    tried = np.array([each.dimensions for each in result.candidates], float)
    values = np.array([(each.criterion, each.aic, each.bic) for each in result.candidates]).T
    values -= values.min(1, keepdims=True)
    ours, aic, bic = (number(each, 0) for each in tried[values.argmin(1)])

    def chart(title: str, description: str, lines: dict[str, Floats]) -> LineChart:
        return LineChart(
            title,
            description,
            Axis(_("Dimensions"), tuple(tried.tolist())),
            Axis.linear(_("Excess over its lowest value"), list(lines.values()), steps=5),
            [Series(name, tried, each) for name, each in lines.items()],
            with_dots=True,
        )

    return [
        chart(
            _("Evenmark’s information criterion"),
            _("Lower is better, and it is lowest at %(number)s.") % {"number": ours},
            {_("Marginal BIC"): values[0]},
        ),
        chart(
            _("Yagi and Uto’s information criteria"),
            _("AIC is lowest at %(aic)s, and BIC at %(bic)s.") % {"aic": aic, "bic": bic},
            {_("AIC"): values[1], _("BIC"): values[2]},
        ),
    ]


def level_names(result: Result, criterion: int) -> list[str]:
    return [number(level, trim=True) for level in result.criteria[criterion].levels.tolist()]


def category_chart(result: Result, criterion: int) -> LineChart:
    curves = result.measurement.curves[criterion]
    changing = curves.positions[curves.chances.max(1) < _SURE]
    return LineChart(
        _("Category curves"),
        _("How often an average rater gives each level. A level that works has a hill of its own."),
        Axis.linear(_("Quality on this criterion, in logits"), changing, steps=8),
        Axis(_("Chance, in %"), (0, 25, 50, 75, 100)),
        [
            Series(name, curves.positions, 100 * chances)
            for name, chances in zip(level_names(result, criterion), curves.chances.T, strict=True)
        ],
        named_at_peaks=True,
    )


def surface_chart(result: Result, criterion: int) -> Surface | None:
    """Figure 1 of the paper, over the criterion's two strongest dimensions."""
    if result.dimensions < 2:
        return None
    loadings, curves = result.criteria[criterion].loadings, result.measurement.curves[criterion]
    first, second = sorted(np.argsort(-np.abs(loadings))[:2].tolist())
    names = dimension_names(result)
    description = _("The likeliest level for each pair of abilities. Its chance is the height.")
    if others := [name for n, name in enumerate(names) if n not in (first, second)]:
        description += " " + _("Held at the class average: %(names)s.") % {"names": listed(others)}
    return Surface(
        _("Response surface"),
        description,
        names[first],
        names[second],
        loadings[[first, second]],
        curves.positions,
        curves.chances,
        level_names(result, criterion),
    )


def ruler_title() -> str:
    return _("Overall ability, in logits")


def information_chart(result: Result, criterion: int) -> LineChart:
    """On the same axes for every criterion, so that they can be compared."""
    found = result.measurement
    most = max(each.information.max() for each in found.curves)
    return LineChart(
        _("Information"),
        _("How much one mark tells about overall ability. Higher is more."),
        Axis.linear(ruler_title(), found.ruler.places, steps=8),
        Axis.linear(_("Information"), [0, most], steps=5),
        [Series("", found.ruler.places, found.curves[criterion].information)],
        named_at_peaks=True,
    )


def whole_information_charts(result: Result) -> list[LineChart]:
    found = result.measurement
    ruler, names = found.ruler, [each.name for each in result.criteria]
    used = [np.isin(names, task.criteria) for task in result.rubric.tasks]
    plain = np.mean(used, 0) @ np.array([each.information for each in found.curves])
    series = [Series(_("One marking"), ruler.places, ruler.information)]
    if not np.allclose(plain, ruler.information):
        series.append(Series(_("Its criteria, simply added"), ruler.places, plain))
    height = Axis.linear(_("Information"), [0, plain.max()], steps=5)
    best = ruler.totals[ruler.information >= _NEAR_BEST * ruler.information.max()]
    return [
        LineChart(
            _("Where the rubric tells examinees apart"),
            _("A marking tells most about examinees between %(lower)s and %(upper)s points.")
            % {"lower": in_points(result, best[0]), "upper": in_points(result, best[-1])},
            Axis.linear(_("Total score, in points"), ruler.totals),
            height,
            [each._replace(x=ruler.totals) for each in series],
        ),
        LineChart(
            _("The same, in logits"),
            _("A marking’s marks share one impression, so they tell less than their sum.")
            if len(series) > 1
            else "",
            Axis.linear(ruler_title(), ruler.places, steps=8),
            height,
            series,
        ),
    ]
