"""What scoring/report/chapters/rubric.html shows."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _

from evenmark.charts.lines import LineChart
from evenmark.charts.surfaces import Surface
from scoring.engine.measurements import BLURRED, UNUSED
from scoring.engine.results import Result
from scoring.reports.details import Grid
from scoring.reports.findings import Finding
from scoring.reports.rubric import charts, dimensions, faults, structure
from scoring.reports.texts import count, number

SHADES = 5


class HeatCell(NamedTuple):
    text: str
    shade: int
    defines: bool


class CriterionPart(NamedTuple):
    name: str
    faults: str
    charts: list[LineChart | Surface]
    levels: Grid


@dataclass(frozen=True)
class RubricReport:
    """Of a result that has a measurement."""

    result: Result

    @cached_property
    def findings(self) -> list[Finding]:
        result = self.result
        found = [structure.dimensions_finding(result), structure.intended_finding(result)]
        return [each for each in (*found, *faults.fault_findings(result)) if each]

    @property
    def dimension_names(self) -> list[str]:
        return dimensions.dimension_names(self.result)

    @property
    def heat_map(self) -> list[tuple[str, list[HeatCell]]]:
        loadings, homes = dimensions.loadings_of(self.result), dimensions.homes(self.result)
        shades = np.rint(SHADES * np.abs(loadings) / np.abs(loadings).max()).astype(int).tolist()
        has_choice = self.result.dimensions > 1
        return [
            (
                criterion.name,
                [
                    HeatCell(number(loading), shades[j][n], has_choice and homes[j] == n)
                    for n, loading in enumerate(criterion.loadings)
                ],
            )
            for j, criterion in enumerate(self.result.criteria)
        ]

    @property
    def intended(self) -> Grid | None:
        return structure.intended_grid(self.result)

    @cached_property
    def choice_charts(self) -> list[LineChart]:
        return charts.choice_charts(self.result)

    @property
    def information_charts(self) -> list[LineChart]:
        return charts.whole_information_charts(self.result)

    @property
    def overview(self) -> Grid:
        result, fit = self.result, self.result.diagnosis.criterion_fit
        checks, shares = result.measurement.checks, faults.information_shares(result)
        return Grid(
            _("The criteria side by side"),
            [
                _("Criterion"),
                _("Share of information"),
                _("Raters’ correlation"),
                _("With other criteria"),
                _("Infit"),
                _("Outfit"),
            ],
            [
                [
                    criterion.name,
                    _percent(shares[j]),
                    *(
                        number(each) or "–"
                        for each in (check.agreement, check.relation, fit.infit[j], fit.outfit[j])
                    ),
                ]
                for j, (criterion, check) in enumerate(zip(result.criteria, checks, strict=True))
            ],
        )

    @property
    def criteria(self) -> list[CriterionPart]:
        result = self.result
        drawn = (charts.category_chart, charts.surface_chart, charts.information_chart)
        return [
            CriterionPart(
                criterion.name,
                faults.fault_names(result, j),
                [chart for draw in drawn if (chart := draw(result, j))],
                self._levels(j),
            )
            for j, criterion in enumerate(result.criteria)
        ]

    def _levels(self, criterion: int) -> Grid:
        check, fitted = self.result.measurement.levels[criterion], self.result.criteria[criterion]
        notes = {"": "", UNUSED: _("Never given"), BLURRED: _("Blurred")}
        thresholds = ["–", *map(number, fitted.thresholds)]
        return Grid(
            _("Levels of %(criterion)s") % {"criterion": fitted.name},
            [_("Level"), _("Marks"), _("Chance at best"), _("Threshold"), _("Note")],
            [
                [name, count(check.marks[k]), _percent(check.peak[k]), thresholds[k], notes[fault]]
                for k, (name, fault) in enumerate(
                    zip(charts.level_names(self.result, criterion), check.faults, strict=True)
                )
            ],
        )


def _percent(share: float) -> str:
    return f"{number(100 * share, 0)}%"
