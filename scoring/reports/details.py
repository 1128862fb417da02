"""What a psychometrician looks for: logits, loadings, the choice of dimensions, diagnostics."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.engine.results import Result
from scoring.reports import listings
from scoring.reports.facts import is_anchored
from scoring.reports.figures import Figure
from scoring.reports.listing import Listing
from scoring.reports.rubric.dimensions import dimension_names
from scoring.reports.texts import count, number, numbers


class Grid(NamedTuple):
    """A short table of text, for grid.html. The first cell of a row names it."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Details:
    result: Result

    @property
    def rater_logits(self) -> Listing:
        return listings.rater_logits(self.result)

    @property
    def loadings(self) -> Grid:
        return Grid(
            _("Loadings"),
            [_("Criterion"), *dimension_names(self.result)],
            [[each.name, *map(number, each.loadings)] for each in self.result.criteria],
        )

    @property
    def thresholds(self) -> Grid:
        """A column for each level that any criterion has, bar the lowest."""
        by_level = [
            dict(zip(each.levels[1:].tolist(), map(number, each.thresholds), strict=True))
            for each in self.result.criteria
        ]
        levels = sorted({level for each in by_level for level in each})
        return Grid(
            _("Thresholds, in logits, for reaching each mark"),
            [_("Criterion"), *(number(level, trim=True) for level in levels)],
            [
                [criterion.name, *(each.get(level, "") for level in levels)]
                for criterion, each in zip(self.result.criteria, by_level, strict=True)
            ],
        )

    @property
    def tasks(self) -> Grid | None:
        tasks, difficulty = self.result.rubric.tasks, self.result.task_difficulty
        if len(tasks) < 2:
            return None
        mean, lower, upper = map(numbers, (difficulty.mean, difficulty.lower, difficulty.upper))
        fit = self.result.diagnosis.task_fit
        infit, outfit = numbers(fit.infit), numbers(fit.outfit)
        return Grid(
            _("Task difficulty, in logits"),
            [_("Task"), _("Difficulty"), _("Likely range"), _("Infit"), _("Outfit")],
            [
                [task.name, mean[n], likely_range(lower[n], upper[n]), infit[n], outfit[n]]
                for n, task in enumerate(tasks)
            ],
        )

    @property
    def candidates(self) -> Grid:
        chosen = _("%(number)s (used)") % {"number": self.result.dimensions}
        return Grid(
            _("Numbers of dimensions tried"),
            [_("Dimensions"), _("Marginal BIC"), _("AIC"), _("BIC")],
            [
                [
                    chosen if each.dimensions == self.result.dimensions else str(each.dimensions),
                    *(number(value, 1) for value in (each.criterion, each.aic, each.bic)),
                ]
                for each in self.result.candidates
            ],
        )

    @property
    def spreads(self) -> Grid:
        labels = {
            "marking": _("A marking's overall impression (halo)"),
            "criterion": _("A script on one criterion"),
            "script": _("An examinee on one task"),
            "ability": _("Examinees' ability"),
            "severity": _("Raters' severity"),
            "consistency": _("Raters' log consistency"),
            "halo": _("Raters' log size of overall-impression error"),
            "cohort": _("Ability of the classes that different raters marked"),
        }
        return Grid(
            _("Spreads, as standard deviations in logits or, where it says so, on a log scale"),
            [_("Effect"), _("Spread"), _("Likely range")],
            [
                [
                    labels[each.name],
                    number(each.mean),
                    _("Assumed")
                    if each.assumed
                    else likely_range(number(each.lower), number(each.upper)),
                ]
                for each in self.result.spreads
            ],
        )

    @property
    def is_anchored(self) -> bool:
        return is_anchored(self.result)

    @property
    def diagnostics(self) -> list[Figure]:
        options, fit = self.result.options, self.result.convergence
        sampling = [
            Figure(_("Largest R-hat"), number(fit.max_rhat, 3) or "–"),
            Figure(_("Smallest ESS"), number(fit.min_ess, 0) or "–"),
            Figure(_("Settled"), f"{number(100 * fit.share_settled, 1, trim=True)}%"),
            Figure(_("Chains × draws"), f"{fit.chains} × {count(fit.draws)}"),
        ]
        return [
            Figure(_("Converged"), _("Yes") if fit.converged else _("No")),
            *([] if self.is_anchored else sampling),
            Figure(_("Model"), options.model),
            Figure(_("Seed"), str(options.seed)),
        ]


def likely_range(lower: str, upper: str) -> str:
    return lower and _("%(lower)s to %(upper)s") % {"lower": lower, "upper": upper}
