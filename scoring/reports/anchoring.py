"""An anchored run's displacements, for a page and as a table."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from evenmark.tables import Cell
from scoring.engine.anchoring.values import Anchoring, Displacements
from scoring.engine.measurements import NORMAL_MARGIN
from scoring.engine.results import Result
from scoring.reports.facts import point_decimals
from scoring.reports.findings import Finding
from scoring.reports.findings.anchoring import anchored
from scoring.reports.listing import Column, Listing
from scoring.reports.texts import names, numbers, phrases


@dataclass(frozen=True)
class AnchorReport:
    """What scoring/report/anchoring.html shows."""

    result: Result
    found: Anchoring

    @cached_property
    def findings(self) -> list[Finding]:
        return anchored(self.result)

    @cached_property
    def in_points(self) -> list[Listing]:
        columns = [
            Column(_("Points harder than before"), "points"),
            Column(_("Likely range"), "lower", pattern=_("%(lower)s to %(upper)s")),
            Column(_("Finding"), "verdict", numeric=False),
        ]
        return self._listings(_("Returning raters"), _("Criteria"), columns)

    @cached_property
    def in_logits(self) -> list[Listing]:
        columns = [Column(_("Displacement"), "logits"), Column(_("Standard error"), "error")]
        return self._listings(_("Returning raters, in logits"), _("Criteria, in logits"), columns)

    def _listings(self, raters: str, criteria: str, columns: list[Column]) -> list[Listing]:
        made = [self._listing(raters, _("Rater"), self.found.raters, columns)]
        if np.isfinite(self.found.criteria.logits).any():
            made.append(self._listing(criteria, _("Criterion"), self.found.criteria, columns))
        return made

    def _listing(
        self, caption: str, heading: str, moved: Displacements, columns: list[Column]
    ) -> Listing:
        decimals = point_decimals(self.result)
        margin = NORMAL_MARGIN * moved.error * moved.points_in_a_logit
        fields = {
            "name": names(moved.names),
            "markings": numbers(moved.markings, 0),
            "points": numbers(moved.points, decimals, signed=True),
            "lower": numbers(moved.points - margin, decimals, signed=True),
            "upper": numbers(moved.points + margin, decimals, signed=True),
            "logits": numbers(moved.logits, signed=True),
            "error": numbers(moved.error),
            "verdict": phrases(
                (moved.is_displaced, _("Has changed")),
                (np.isnan(moved.logits), _("Cannot be told")),
                (True, _("No clear change")),
            ),
        }
        first = [Column(heading, "name", numeric=False), Column(_("Markings"), "markings")]
        return Listing(caption, fields, [*first, *columns])


def displacement_columns(found: Anchoring) -> dict[str, list[Cell]]:
    columns: dict[str, list[Cell]] = {}
    for kind, moved in (("rater", found.raters), ("criterion", found.criteria)):
        figures = {
            "markings": moved.markings,
            "displacement": moved.logits,
            "displacement_se": moved.error,
            "displacement_points": moved.points,
            "displacement_points_se": moved.error * moved.points_in_a_logit,
            "displaced": moved.is_displaced.astype(int),
        }
        own = {"kind": [kind] * len(moved.names), "name": list(moved.names)}
        for name, cells in (own | {k: v.round(6).tolist() for k, v in figures.items()}).items():
            columns.setdefault(name, []).extend(cells)
    return columns
