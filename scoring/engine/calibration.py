"""A fit's estimates of raters and criteria: all that is needed to score marks."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from assessment.ratings import Criterion, Ratings, Rubric, Task, positions
from evenmark.arrays import Booleans, Floats, Integers
from evenmark.errors import InputError
from evenmark.wording import gettext as _
from scoring.engine.averages import group_means
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.structures import CELL, HALO, MARKING, SCRIPT, SEVERITY, Curves, Panels
from scoring.engine.posterior import Posterior
from scoring.engine.scales import Scales

FORMAT = 2


class RaterValues(NamedTuple):
    """Posterior means and variances, with one entry for each rater."""

    group: Integers
    severity: Floats
    log_consistency: Floats
    halo: Floats
    """The standard deviation of their marking effects."""
    reach: Floats
    share: Floats
    """In their group's average."""
    variance_in_group: Floats
    variance_of_group: Floats
    """Of the severity less its group's mean, and of that mean."""
    is_set_aside: Booleans
    """Their marks do not follow the work, and only stand in where there are no others."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """Given one, scores are a function of an examinee's own marks and raters."""

    rubric: Rubric
    rater_ids: tuple[str, ...]
    raters: RaterValues
    curves: Curves
    cuts: Floats

    @classmethod
    def of(cls, posterior: Posterior, rater_ids: tuple[str, ...], set_aside: Booleans) -> Self:
        def mean(draws: Floats) -> Floats:
            return np.ascontiguousarray(np.nan_to_num(draws.mean((0, 1), np.float64)))

        problem, loadings = posterior.problem, mean(posterior.loadings)
        is_slope, scales = problem.model.loading_is_slope, problem.scales
        # Nobody is scored by the company that they kept: cohorts only widen the range of work.
        variances = mean(posterior.spreads**2)
        variances[SCRIPT] += posterior.cohort_variance.mean()
        halo = posterior.spreads[..., [MARKING]] * np.exp(posterior.log_halo)
        curves = Curves(
            loadings=np.ones_like(loadings) if is_slope else loadings,
            discriminations=loadings[:, 0].copy() if is_slope else np.ones(len(loadings)),
            thresholds=mean(posterior.thresholds),
            level_values=scales.values,
            level_counts=scales.counts,
            task_difficulties=mean(posterior.task_difficulty),
            spreads=np.sqrt(variances),
        )
        raters = RaterValues(
            posterior.groups,
            mean(posterior.severity),
            mean(posterior.log_consistency),
            np.sqrt(mean(halo**2)),
            mean(posterior.reach),
            posterior.shares,
            posterior.severity_in_group.var((0, 1)).astype(float),
            (posterior.severity - posterior.severity_in_group).var((0, 1)).astype(float),
            set_aside,
        )
        return cls(problem.marks.rubric, rater_ids, raters, curves, scales.cuts)

    @property
    def scales(self) -> Scales:
        return Scales(self.curves.level_counts, self.curves.level_values, self.cuts)

    @property
    def cell_covariance(self) -> Floats:
        """Of one script's qualities on the criteria, before any mark is seen."""
        loadings, variances = self.curves.loadings, self.curves.spreads**2
        effects = variances[SCRIPT] + variances[CELL] * np.eye(len(loadings))
        return np.asarray(loadings @ loadings.T + effects)

    @cached_property
    def average_raters(self) -> tuple[Floats, Floats, Floats]:
        """The severity, consistency and reach of the average rater of each group, from group 0."""
        raters = self.raters
        averages = np.zeros((3, raters.group.max() + 1))
        own = np.stack([raters.severity, raters.log_consistency, raters.reach - 1])
        averages[:, raters.group] = group_means(own, raters.group, raters.share)
        return averages[0], np.exp(averages[1]), averages[2] + 1

    @cached_property
    def panels(self) -> Panels:
        """Each group's raters. Past sixteen, those of like severity are stood for by their mean."""
        raters = self.raters
        order = np.lexsort([raters.severity, raters.group])
        # Those who joined an anchored sitting have no share, and must not shift the others' seats.
        order = order[raters.share[order] > 0]
        group = raters.group[order]
        sizes = np.bincount(group, minlength=raters.group.max() + 1)
        rank = np.arange(len(order)) - (sizes.cumsum() - sizes)[group]
        seat = group * WIDTH + rank * WIDTH // sizes[group]
        seats = len(sizes) * WIDTH
        share = raters.share[order]
        shares = np.bincount(seat, share, seats).reshape(-1, WIDTH)
        severity, log_consistency, halo, excess = (
            np.bincount(seat, share * values[order], seats).reshape(-1, WIDTH) / (shares + 1e-300)
            for values in (raters.severity, raters.log_consistency, raters.halo, raters.reach - 1)
        )
        # Group 0 is of strangers, who are taken to be average.
        shares[0], halo[0] = 1 / WIDTH, self._strangers_halo
        reach = 1 + excess
        parts = (severity / reach, np.exp(log_consistency) * reach, halo / reach, reach, shares)
        return Panels._make(part.astype(np.float32) for part in parts)

    @property
    def _strangers_halo(self) -> float:
        return float(self.curves.spreads[MARKING] * np.exp(self.curves.spreads[HALO] ** 2))

    def raters_named(self, ids: tuple[str, ...]) -> RaterValues:
        """A rater who had no part in the fit is in group 0: average, but as doubtful as any."""
        known = dict(zip(self.rater_ids, range(len(self.rater_ids)), strict=True))
        index = np.array([known.get(name, -1) for name in ids], np.int64)
        is_known = (index >= 0) & (self.raters.group[index] > 0)
        doubt = self.curves.spreads[SEVERITY] ** 2
        stranger = (0, 0.0, 0.0, self._strangers_halo, 1.0, 0.0, doubt, 0.0)
        columns = zip(self.raters[:-1], stranger, strict=True)
        values = [np.where(is_known, column[index], blank) for column, blank in columns]
        return RaterValues._make([*values, (index >= 0) & self.raters.is_set_aside[index]])

    def on_own_rubric(self, ratings: Ratings) -> Ratings:
        """The ratings, with tasks and criteria matched by name to those of the calibration."""
        own, theirs = self.rubric, ratings.rubric
        try:
            task = positions([t.name for t in theirs.tasks], [t.name for t in own.tasks])
            names = [c.name for c in own.criteria]
            criterion = positions([c.name for c in theirs.criteria], names)
        except KeyError as error:
            raise InputError(
                _("The calibration has no task or criterion named %(error)s.") % {"error": error}
            ) from error
        return replace(
            ratings, rubric=own, task=task[ratings.task], criterion=criterion[ratings.criterion]
        )

    def to_json(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "rubric": asdict(self.rubric),
            "rater_ids": list(self.rater_ids),
            "raters": {name: array.tolist() for name, array in self.raters._asdict().items()},
            "curves": {name: array.tolist() for name, array in self.curves._asdict().items()},
            "cuts": self.cuts.tolist(),
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        refusal = InputError(_("This is not a calibration that this version of Evenmark can read."))
        try:
            if stored["format"] == FORMAT:
                return cls._from_parts(stored)
        except (KeyError, TypeError, ValueError) as error:
            raise refusal from error
        raise refusal

    @classmethod
    def _from_parts(cls, stored: dict[str, Any]) -> Self:
        criteria, tasks = stored["rubric"]["criteria"], stored["rubric"]["tasks"]
        return cls(
            Rubric(
                tuple(Criterion(**{**each, "levels": tuple(each["levels"])}) for each in criteria),
                tuple(Task(**{**each, "criteria": tuple(each["criteria"])}) for each in tasks),
            ),
            tuple(stored["rater_ids"]),
            RaterValues(**{name: np.array(values) for name, values in stored["raters"].items()}),
            Curves(**{name: np.array(values) for name, values in stored["curves"].items()}),
            np.array(stored["cuts"]),
        )
