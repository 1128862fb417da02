"""One rater's page, which scoring/report/raters/sheet.html shows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from evenmark.charts.axes import Axis
from evenmark.charts.plots import Plot, bars, dots, line, whiskers
from scoring.reports.charts import NARROWEST_AXIS
from scoring.reports.details import Grid
from scoring.reports.figures import Figure
from scoring.reports.findings.values import Finding
from scoring.reports.raters.advice import findings_of
from scoring.reports.raters.measures import Measure, measures_of
from scoring.reports.raters.portraits import Surprise
from scoring.reports.raters.values import Leaning, LevelCounts, Portrait
from scoring.reports.texts import count, listed, number, range_of

MOST_LABELLED_LEVELS = 11


class SurpriseRow(NamedTuple):
    examinee: str
    task: str
    criterion: str
    score: str
    expected: str
    z: str
    links: Sequence[tuple[str, str]] = ()
    """Labels and addresses."""

    @classmethod
    def of(cls, mark: Surprise) -> "SurpriseRow":
        figures = (
            number(mark.score, trim=True),
            number(mark.expected, 1),
            number(mark.z, 1, signed=True),
        )
        return cls(mark.examinee, mark.task, mark.criterion, *figures)


@dataclass(frozen=True)
class Sheet:
    portrait: Portrait
    for_rater: bool = False
    """It speaks to the rater, and not to the instructor."""
    surprises: Sequence[SurpriseRow] = ()

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_of(self.portrait, for_rater=self.for_rater)

    @cached_property
    def measures(self) -> list[Measure]:
        return measures_of(self.portrait)

    @property
    def figures(self) -> list[Figure]:
        portrait = self.portrait
        return [
            Figure(_("Markings"), count(portrait.markings)),
            Figure(_("Scripts shared with colleagues"), count(portrait.shared_scripts)),
            Figure(_("Linked colleagues"), count(portrait.colleagues)),
        ]

    @property
    def has_tasks(self) -> bool:
        return bool(self.portrait.task_leanings) or len({row.task for row in self.surprises}) > 1

    @cached_property
    def charts(self) -> list[Plot]:
        scales = self.portrait.level_counts
        return [*(_level_chart(each, len(scales) > 1) for each in scales), *self._drift_chart()]

    @cached_property
    def leanings(self) -> list[Grid]:
        header = (_("Markings"), _("Points harder"), _("Stands out"))
        return [
            Grid(caption, (part, *header), [_leaning_row(each) for each in leanings])
            for caption, part, leanings in (
                (_("By criterion"), _("Criterion"), self.portrait.criterion_leanings),
                (_("By task"), _("Task"), self.portrait.task_leanings),
            )
            if leanings
        ]

    @cached_property
    def chart_grids(self) -> list[Grid]:
        """The charts' figures, for whoever cannot see them or wants them exactly."""
        portrait = self.portrait
        levels = [
            Grid(
                _level_title(each, len(portrait.level_counts) > 1),
                (_("Mark"), _("Given"), _("Expected")),
                [
                    (number(level, trim=True), count(given), number(expected, 1))
                    for level, given, expected in zip(
                        each.levels, each.given, each.expected, strict=True
                    )
                    if given or expected >= 0.05
                ],
            )
            for each in portrait.level_counts
        ]
        periods = [
            (
                each.first if each.first == each.last else range_of(each.first, each.last),
                count(each.markings),
                number(each.points_harder.mean, signed=True),
                range_of(
                    *(
                        number(end, signed=True)
                        for end in (each.points_harder.lower, each.points_harder.upper)
                    )
                ),
            )
            for each in portrait.periods
        ]
        header = (_("Time"), _("Markings"), _("Points harder"), _("Likely range"))
        return [*levels, Grid(_("Severity over time"), header, periods)]

    @cached_property
    def logits(self) -> Grid:
        portrait, severity = self.portrait, self.portrait.severity
        rows = [
            (each.name, number(each.logits_harder, signed=True), number(each.error), "")
            for each in (*portrait.criterion_leanings, *portrait.task_leanings)
        ]
        if not math.isnan(severity.mean):
            ends = range_of(
                number(severity.lower, signed=True), number(severity.upper, signed=True)
            )
            rows.insert(0, (_("Severity"), number(severity.mean, signed=True), "", ends))
        header = (_("Severity or bias"), _("Logits harder"), _("Standard error"), _("Likely range"))
        return Grid(_("In logits"), header, rows)

    def _drift_chart(self) -> list[Plot]:
        periods = self.portrait.periods
        if not periods:
            return []
        sizes = np.array([each.markings for each in periods])
        middles = sizes.cumsum() - sizes / 2
        mean, lower, upper = np.array(
            [list(vars(each.points_harder).values()) for each in periods]
        ).T
        least = NARROWEST_AXIS * self.portrait.script_range
        x = Axis.linear(_("Markings, in order of time"), [0, sizes.sum()], whole=True)
        y = Axis.linear(_("Points harder than usual"), [*lower, *upper, -least, least])
        tone = "alert" if "drift" in self.portrait.flags else "cool"
        layers = [
            line(x, y, np.array(x.values), np.zeros(len(x.values))),
            line(x, y, middles, mean, tone),
            whiskers(x, y, middles, lower, upper, tone),
            dots(x, y, middles, mean, tone, crowded=False),
        ]
        description = _(
            "Each dot is a run of markings, with its likely range. A steady standard keeps near "
            "the dashed line."
        )
        return [Plot(_("Severity over time"), description, x, y, layers)]


def _leaning_row(leaning: Leaning) -> tuple[str, ...]:
    if leaning.is_notable:
        verdict = _("Harder") if leaning.points_harder > 0 else _("Kinder")
    else:
        verdict = "–" if leaning.is_tested else _("Too few to tell")
    return (
        leaning.name,
        count(leaning.markings),
        number(leaning.points_harder, signed=True),
        verdict,
    )


def _level_title(counts: LevelCounts, is_one_of_several: bool) -> str:
    if is_one_of_several:
        return _("Use of the levels on %(criteria)s") % {"criteria": listed(counts.criteria)}
    return _("Use of the levels")


def _level_chart(counts: LevelCounts, is_one_of_several: bool) -> Plot:
    levels, given, expected = map(np.array, (counts.levels, counts.given, counts.expected))
    gap = float(np.diff(levels).min(initial=np.ptp(levels)))
    ticks = tuple(levels.round(2).tolist())
    if len(levels) > MOST_LABELLED_LEVELS or gap < np.ptp(levels) / MOST_LABELLED_LEVELS:
        ticks = Axis.linear("", levels).values
    x = Axis(_("Mark"), ticks, margin=gap / 2)
    y = Axis.linear(_("Times given"), [0, *given, *expected], steps=5, whole=True)
    layers = [bars(x, y, levels, given, 0.8 * gap, "cool em-pale")]
    description = _("The bars are the marks given.")
    if np.isfinite(expected).all():
        layers += [
            line(x, y, levels, expected, "warm"),
            dots(x, y, levels, expected, "warm", crowded=False),
        ]
        description = _(
            "The bars are the marks given, and the line is what the average rater would give the "
            "same scripts."
        )
    return Plot(_level_title(counts, is_one_of_several), description, x, y, layers)
