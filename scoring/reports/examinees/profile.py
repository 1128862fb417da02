"""One examinee against the class, by criterion and by dimension. It names nobody else."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, sums_by
from evenmark.charts.axes import Axis
from evenmark.charts.intervals import Interval, IntervalChart, Panel
from scoring.engine.measurements import NORMAL_MARGIN
from scoring.engine.results import Result
from scoring.reports.details import Grid, likely_range
from scoring.reports.examinees.findings import FEWEST_MARKS_FOR_FIT, misfitting
from scoring.reports.rubric.dimensions import dimension_names
from scoring.reports.texts import listed, number


@dataclass(frozen=True)
class Profile:
    result: Result
    examinee: int

    def __bool__(self) -> bool:
        return bool(self.result.measurement and self.result.scores.linked_group[self.examinee])

    @cached_property
    def _own(self) -> Floats:
        """Shaped (criterion, 3): the mean, lower and upper."""
        marks = self.result.measurement.profiles.marks
        return np.stack([each[self.examinee] for each in (marks.mean, marks.lower, marks.upper)], 1)

    @cached_property
    def _class(self) -> Floats:
        means = self.result.measurement.profiles.marks.mean
        known = np.isfinite(means)
        totals = sums_by(np.nonzero(known)[1], means[known], means.shape[1])
        return np.asarray(totals / np.where(known.any(0), known.sum(0), np.nan)).round(2)

    @cached_property
    def _gaps(self) -> Floats:
        return np.asarray(self._own - self._class[:, None]).round(2)

    @property
    def sentences(self) -> list[str]:
        names = np.array([each.name for each in self.result.criteria], object)
        sides = (
            (_("Clearly above the class average: %(criteria)s."), self._gaps[:, 1] > 0),
            (_("Clearly below the class average: %(criteria)s."), self._gaps[:, 2] < 0),
        )
        said = [text % {"criteria": listed(names[on])} for text, on in sides if on.any()]
        said = said or [_("No criterion is clearly above or below the class average.")]
        fit = self.result.diagnosis.examinee_fit
        if fit.marks[self.examinee] < FEWEST_MARKS_FOR_FIT:
            return said
        pattern = _("The marks agree about as well as usual (infit %(infit)s, outfit %(outfit)s).")
        if misfitting(self.result)[self.examinee]:
            pattern = _(
                "The marks disagree more than usual (infit %(infit)s, outfit %(outfit)s), so the "
                "ranges may be too narrow."
            )
        infit, outfit = (number(each[self.examinee]) for each in (fit.infit, fit.outfit))
        return [*said, pattern % {"infit": infit, "outfit": outfit}]

    @property
    def charts(self) -> list[IntervalChart]:
        result = self.result
        charts = [
            _chart(
                _(
                    "Each criterion beside the class average (the dashed line). The dot is the "
                    "best estimate, and the truth is very likely (90%) on the bar."
                ),
                _("Marks above the class average"),
                [each.name for each in result.criteria],
                self._gaps,
            )
        ]
        if result.dimensions > 1:
            theta = result.scores.theta[self.examinee]
            error = result.measurement.profiles.theta_error[self.examinee]
            values = theta[:, None] + error[:, None] * [0, -NORMAL_MARGIN, NORMAL_MARGIN]
            description = _("Each ability. About two examinees in three lie between −1 and 1.")
            charts.append(_chart(description, _("Ability"), dimension_names(result), values))
        return charts

    @property
    def grid(self) -> Grid:
        given = self.result.measurement.profiles.given[self.examinee]
        return Grid(
            _("Marks by criterion"),
            [_("Criterion"), _("As given"), _("Model mark"), _("Likely range"), _("Class average")],
            [
                [
                    criterion.name,
                    number(given[j]) or "–",
                    number(self._own[j, 0]) or "–",
                    likely_range(*map(number, self._own[j, 1:])),
                    number(self._class[j]),
                ]
                for j, criterion in enumerate(self.result.criteria)
            ],
        )


def _chart(description: str, title: str, rows: list[str], values: Floats) -> IntervalChart:
    def interval(name: str, mean: float, lower: float, upper: float) -> Interval | None:
        tone = "cool" if lower > 0 else "warm" if upper < 0 else "plain"
        words = {
            "name": name,
            "mean": number(mean),
            "range": likely_range(number(lower), number(upper)),
        }
        tooltip = _("%(name)s: %(mean)s (%(range)s)") % words
        return None if np.isnan(mean) else Interval(mean, lower, upper, tone, tooltip)

    furthest = np.nan_to_num(np.abs(values)).max()
    intervals = [interval(name, *each) for name, each in zip(rows, values.tolist(), strict=True)]
    axis = Axis.linear(title, [-furthest, furthest], steps=4)
    return IntervalChart(
        description, rows, [Panel(axis, 0, (_("weaker"), _("stronger")), intervals)]
    )
