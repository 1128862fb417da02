"""What scoring/report/chapters/examinees.html shows."""

import math
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

import numpy as np
from django.utils.translation import gettext as _

from evenmark.charts.plots import Plot
from evenmark.charts.strips import StripChart
from scoring.engine.measurements import NORMAL_MARGIN
from scoring.engine.results import Result
from scoring.reports.details import Grid
from scoring.reports.examinees import charts
from scoring.reports.examinees.findings import examinee_findings, margin, misfitting
from scoring.reports.findings import Finding
from scoring.reports.listing import Column, Listing
from scoring.reports.rubric.dimensions import dimension_names
from scoring.reports.texts import names, number, numbers, phrases


@dataclass(frozen=True)
class ExamineesReport:
    """Of a result that has a measurement."""

    result: Result
    account_address: str = ""
    """With an examinee's id after it, the address of their account. report.html has none."""

    @property
    def findings(self) -> list[Finding]:
        return examinee_findings(self.result)

    @cached_property
    def scatters(self) -> list[Plot]:
        return charts.ability_scatters(self.result)

    @cached_property
    def wright_map(self) -> StripChart:
        return charts.wright_map(self.result)

    @property
    def more_raters(self) -> Grid | None:
        found = self.result.measurement
        if not found.more_raters:
            return None
        labels = (_("As marked"), _("One more rater a script"), _("Two more raters a script"))
        return Grid(
            _("What more raters would buy"),
            [_("Marking"), _("Margin, in points"), _("Reliability")],
            [
                [label, "±" + number(margin(self.result, each)), number(each.reliability)]
                for label, each in zip(labels, (found.examinees, *found.more_raters), strict=True)
            ],
        )

    @property
    def separations(self) -> Grid:
        found = self.result.measurement
        abilities = zip(dimension_names(self.result), found.dimensions, strict=True)
        rows = [
            (_("Examinees’ model scores, in points"), found.examinees),
            *((_("Ability on “%(name)s”") % {"name": name}, each) for name, each in abilities),
            (_("Raters’ severity, in logits"), found.raters),
        ]
        return Grid(
            _("Reliability, separation and strata"),
            [_("Measure"), _("Spread"), _("Error"), _("Reliability"), _("Separation"), _("Strata")],
            [
                [label, *map(number, (x.spread, x.error, x.reliability, x.separation, x.strata))]
                for label, x in rows
                if not math.isnan(x.reliability)
            ],
        )

    @cached_property
    def profiles(self) -> Listing:
        result, found = self.result, self.result.measurement.profiles
        fields = {"examinee": names(result.scores.examinees)}
        columns = [Column(_("Examinee"), "examinee", numeric=False)]
        shown = [
            (each.name, found.marks.mean[:, j], (found.marks.upper - found.marks.lower)[:, j] / 2)
            for j, each in enumerate(result.criteria)
        ]
        if result.dimensions > 1:
            errors = NORMAL_MARGIN * found.theta_error.T
            shown += zip(dimension_names(result), result.scores.theta.T, errors, strict=True)
        for n, (label, mean, half) in enumerate(shown):
            fields |= {f"mean{n}": numbers(mean, 1), f"half{n}": numbers(half, 1)}
            columns.append(Column(label, f"mean{n}", pattern=f"%(mean{n})s ±%(half{n})s"))
        fields["infit"] = numbers(result.diagnosis.examinee_fit.infit, 1)
        columns.append(Column(_("Infit"), "infit"))
        if np.any(is_misfit := misfitting(result)):
            fields["note"] = phrases((is_misfit, _("Marks disagree")))
            columns.append(Column(_("Note"), "note", numeric=False))
        if self.account_address:
            fields["link"] = names([quote(each, safe="") for each in result.scores.examinees])
        return Listing(_("Profiles"), fields, columns, link=self.account_address)
