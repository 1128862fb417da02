"""A comparison as scoring/report/comparison.html shows it, and as tables."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from evenmark.arrays import Floats
from evenmark.charts.axes import Axis
from evenmark.charts.plots import FEW_DOTS, Plot, dots, histogram, line
from evenmark.tables import Cell, Table
from scoring.reports import standalone
from scoring.reports.comparing import inputs, outcomes
from scoring.reports.comparing.pairing import Pairing
from scoring.reports.findings import Finding
from scoring.reports.listing import Column, Listing
from scoring.reports.page import SCRIPTS, STYLESHEETS
from scoring.reports.texts import Texts, names, numbers

TABLE_NAMES = ("compared_examinees", "compared_raters", "compared_criteria")


@dataclass(frozen=True)
class Comparison:
    pair: Pairing

    @property
    def title(self) -> str:
        names = {"first": self.pair.first.name, "last": self.pair.second.name}
        return _("%(first)s and %(last)s") % names

    @cached_property
    def causes(self) -> list[Finding]:
        parts = (inputs.unsettled, inputs.marks, inputs.rubric, inputs.options)
        return [found for part in parts if (found := part(self.pair))]

    @cached_property
    def effects(self) -> list[Finding]:
        parts = (outcomes.sittings, outcomes.scores, outcomes.results, outcomes.ranks)
        parts_of_marking = (outcomes.raters, outcomes.criteria)
        return [found for part in (*parts, *parts_of_marking) if (found := part(self.pair))]

    @cached_property
    def charts(self) -> list[Plot]:
        """With nobody in both runs, each run's scores are counted on one axis."""
        pair = self.pair
        wording = _("Score in %(run)s, in percent") if pair.in_percent else _("Score in %(run)s")
        titles = [wording % {"run": side.name} for side in pair.sides]
        if not pair.is_shared.any():
            ticks, said = (
                Axis.linear("", pair.scores).values,
                _("How many examinees have each score."),
            )
            return [
                histogram(side.name, said, Axis(title, ticks), _("Examinees"), own, bins_a_step=2)
                for side, title, own in zip(pair.sides, titles, pair.scores, strict=True)
                if np.isfinite(own).any()
            ]
        shared = pair.scores[:, pair.is_shared]
        x = Axis.linear(titles[0], shared, steps=8)
        y, ends = Axis(titles[1], x.values), np.array(x.values)[[0, -1]]
        change = (pair.change * pair.has_moved)[pair.is_shared]
        layers = [
            dots(x, y, shared[0, own], shared[1, own], tone, crowded=len(change) > FEW_DOTS)
            for tone, own in (("warm", change > 0), ("cool", change < 0), ("plain", change == 0))
        ]
        said = _("Each dot is an examinee. Above the dashed line, they score higher in %(run)s.")
        said %= {"run": pair.second.name}
        charts = [Plot(_("Scores in both runs"), said, x, y, [*layers, line(x, y, ends, ends)])]
        if change.any():
            unit = _("Change, in percentage points") if pair.in_percent else _("Change, in points")
            axis = Axis.linear(unit, [change, -change])
            said = _("Scores that go down are on the left, and those that go up on the right.")
            title, tones = _("How far scores moved"), ("cool", "plain", "warm")
            charts.append(histogram(title, said, axis, _("Examinees"), change, tones=tones))
        return charts

    @cached_property
    def listings(self) -> list[Listing]:
        pair, decimals = self.pair, self.pair.decimals
        order = np.flatnonzero(pair.is_shared)
        people = [
            *self._both(_("Score in %(run)s"), pair.scores[:, order], 2),
            (pgettext("of a figure", "Change"), numbers(pair.change[order], 2, signed=True)),
            *self._both(_("Rank in %(run)s"), pair.ranks[:, order], 0),
        ]
        for side, own in zip(pair.sides, pair.results, strict=True):
            if any(own):
                choices, codes = np.unique(np.array(own)[order], return_inverse=True)
                texts = Texts(choices.tolist(), codes)
                people.append((_("Result in %(run)s") % {"run": side.name}, texts))
        raters = [
            *self._both(_("Markings in %(run)s"), pair.rater_figures[0], 0),
            *self._both(_("Points harder in %(run)s"), pair.rater_figures[1], decimals),
            (pgettext("of a figure", "Change"), numbers(pair.rater_change, decimals, signed=True)),
        ]
        criteria = [
            *self._both(_("Mean mark in %(run)s"), pair.criterion_figures[0], 2),
            *self._both(_("Loading in %(run)s"), pair.criterion_figures[1], 2),
        ]
        moved = tuple(pair.examinees[n] for n in order)
        made = (
            _listing(_("Examinees in both runs"), _("Examinee"), moved, people),
            _listing(_("Raters"), _("Rater"), pair.raters, raters),
            _listing(_("Criteria"), _("Criterion"), pair.criteria, criteria),
        )
        return [each for each in made if len(each)]

    def _both(self, label: str, values: Floats, decimals: int) -> list[tuple[str, Texts]]:
        pairs = zip(self.pair.sides, values, strict=True)
        return [(label % {"run": side.name}, numbers(own, decimals)) for side, own in pairs]

    def tables(self) -> dict[str, Table]:
        pair, unit = self.pair, "percent" if self.pair.in_percent else "score"
        people = {
            "examinee": list(pair.examinees),
            **_twice(f"{pair.kind}_{unit}", pair.scores),
            "change": pair.change.tolist(),
            **_twice("rank", pair.ranks),
            "result_1": list(pair.results[0]),
            "result_2": list(pair.results[1]),
        }
        raters = {
            "rater": list(pair.raters),
            **_twice("markings", pair.rater_figures[0]),
            **_twice("severity_points", pair.rater_figures[1]),
            "change_points": pair.rater_change.round(6).tolist(),
            "differs": pair.rater_has_changed.astype(int).tolist(),
        }
        criteria = {
            "criterion": list(pair.criteria),
            **_twice("mean_mark", pair.criterion_figures[0]),
            **_twice("loading", pair.criterion_figures[1]),
        }
        return {
            name: Table(name, tuple(columns), list(zip(*columns.values(), strict=True)))
            for name, columns in zip(TABLE_NAMES, (people, raters, criteria), strict=True)
        }

    def standalone(self) -> str:
        files = standalone.assets(("scoring/report-page.css", *STYLESHEETS), SCRIPTS)
        return standalone.render(
            "scoring/report/comparison_file.html", {"comparison": self, **files}
        )


def _twice(name: str, values: Floats) -> dict[str, list[Cell]]:
    return {f"{name}_{n}": own.round(6).tolist() for n, own in enumerate(values, 1)}


def _listing(
    caption: str, heading: str, ids: tuple[str, ...], figures: list[tuple[str, Texts]]
) -> Listing:
    """A column with nothing in it is left out."""
    kept = {f"f{n}": each for n, each in enumerate(figures) if np.any(each[1].codes >= 0)}
    columns = [Column(label, field) for field, (label, _texts) in kept.items()]
    fields = {"name": names(ids)} | {field: texts for field, (_label, texts) in kept.items()}
    return Listing(caption, fields, [Column(heading, "name", numeric=False), *columns])
