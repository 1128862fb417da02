"""The Wright map, and the scatter of abilities."""

from itertools import combinations

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from evenmark.charts.axes import Axis
from evenmark.charts.densities import shaded_squares
from evenmark.charts.plots import FEW_DOTS, Plot, dots, line
from evenmark.charts.strips import StripChart, bands_strip, counts_strip, labels_strip, point_strip
from scoring.engine.results import Result
from scoring.reports.rubric.charts import level_names, ruler_title
from scoring.reports.rubric.dimensions import dimension_names
from scoring.reports.texts import count, number

NAMED_RATERS = 20


def ability_scatters(result: Result) -> list[Plot]:
    """Figure 3 of the paper, for each pair of dimensions."""
    theta, names = result.scores.theta, dimension_names(result)
    is_dense = np.count_nonzero(result.scores.linked_group) > FEW_DOTS
    description = _("Each dot is an examinee. The dashed lines are the class average.")
    if is_dense:
        description = _("A stronger shade holds more examinees. The dashed lines are the average.")
    furthest = np.nanmax(np.abs(theta))
    ticks = Axis.linear("", [-furthest, furthest], steps=8).values
    ends, means, plots = np.array(ticks)[[0, -1]], np.tile(np.nanmean(theta, 0), (2, 1)).T, []
    for first, second in combinations(range(result.dimensions), 2):
        x, y = Axis(names[first], ticks), Axis(names[second], ticks)
        data = (x, y, theta[:, first], theta[:, second])
        layers = shaded_squares(*data) if is_dense else [dots(*data, "cool", crowded=False)]
        title = _("%(second)s against %(first)s") % {"first": x.title, "second": y.title}
        guides = [line(x, y, ends, means[second]), line(x, y, means[first], ends)]
        plots.append(Plot(title, description, x, y, [*layers, *guides]))
    return plots


def wright_map(result: Result) -> StripChart:
    found, tasks = result.measurement, result.rubric.tasks
    ruler, places = found.ruler, found.profiles.place
    cuts = [
        criterion.thresholds / max(curves.pace, 1e-3)
        for criterion, curves in zip(result.criteria, found.curves, strict=True)
    ]
    # A weak criterion's thresholds lie far off the ruler, and must not squeeze the rest.
    within = np.concatenate(cuts).clip(ruler.places[0], ruler.places[-1])
    axis = Axis.linear(ruler_title(), np.concatenate([places, within, ruler.severity]), steps=8)
    totals = np.interp(axis.values, ruler.places, ruler.totals, np.nan, np.nan).tolist()
    decimals = int(np.ptp(ruler.totals) < 10)
    groups = [
        (
            _("Examinees: abler to the right"),
            [
                counts_strip(axis, _in_all(int(np.isfinite(places).sum())), places),
                labels_strip(
                    axis, pgettext("unit", "Points"), [number(each, decimals) for each in totals]
                ),
            ],
        )
    ]
    compared = np.flatnonzero(np.isfinite(ruler.severity))
    raters = [counts_strip(axis, _in_all(len(compared)), ruler.severity)]
    if len(compared) <= NAMED_RATERS:
        ranked = compared[np.argsort(-ruler.severity[compared])]
        raters = [point_strip(axis, result.raters.raters[r], ruler.severity[r]) for r in ranked]
    if raters:
        groups.append((_("Raters: harder to the right"), raters))
    if len(tasks) > 1:
        pairs = zip(tasks, result.task_difficulty.mean.tolist(), strict=True)
        strips = [point_strip(axis, task.name, difficulty) for task, difficulty in pairs]
        groups.append((_("Tasks: harder to the right"), strips))
    levels = [
        bands_strip(axis, criterion.name, cuts[j], level_names(result, j))
        for j, criterion in enumerate(result.criteria)
    ]
    return StripChart(
        _("Wright map"),
        _(
            "Read down from an examinee to see the level that an average rater would typically "
            "give. A rater who stands 1 to the right of 0 marks as if the examinee stood 1 further "
            "left. Levels with no examinees above them are doing little."
        ),
        axis,
        [*groups, (_("Levels of each criterion"), levels)],
    )


def _in_all(people: int) -> str:
    return pgettext("people", "%(count)s in all") % {"count": count(people)}
