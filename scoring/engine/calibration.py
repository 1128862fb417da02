"""A fit's estimates of raters and criteria: all that is needed to score marks."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from assessment.ratings import Criterion, Ratings, Rubric, Task, positions
from evenmark.arrays import Floats, Integers
from evenmark.errors import InputError
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.structures import CELL, SCRIPT, SEVERITY, Curves, Panels
from scoring.engine.posterior import Posterior, group_means
from scoring.engine.scales import Scales

FORMAT = 1


class RaterValues(NamedTuple):
    """Posterior means and variances, with one entry for each rater."""

    group: Integers
    severity: Floats
    log_consistency: Floats
    variance_in_group: Floats
    variance_of_group: Floats
    """Of the severity less its group's mean, and of that mean."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """Given one, scores are a function of an examinee's own marks and raters."""

    rubric: Rubric
    rater_ids: tuple[str, ...]
    raters: RaterValues
    curves: Curves
    cuts: Floats

    @classmethod
    def of(cls, posterior: Posterior, rater_ids: tuple[str, ...]) -> Self:
        def mean(draws: Floats) -> Floats:
            return np.ascontiguousarray(np.nan_to_num(draws.mean((0, 1), np.float64)))

        problem, loadings = posterior.problem, mean(posterior.loadings)
        is_slope, scales = problem.model.loading_is_slope, problem.scales
        curves = Curves(
            loadings=np.ones_like(loadings) if is_slope else loadings,
            discriminations=loadings[:, 0].copy() if is_slope else np.ones(len(loadings)),
            thresholds=mean(posterior.thresholds),
            level_values=scales.values,
            level_counts=scales.counts,
            task_difficulties=mean(posterior.task_difficulty),
            spreads=np.sqrt(mean(posterior.spreads**2)),
        )
        raters = RaterValues(
            posterior.groups,
            mean(posterior.severity),
            mean(posterior.log_consistency),
            posterior.severity_in_group.var((0, 1)).astype(float),
            (posterior.severity - posterior.severity_in_group).var((0, 1)).astype(float),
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
    def average_raters(self) -> tuple[Floats, Floats]:
        """The severity and consistency of the average rater of each group, from group 0."""
        raters = self.raters
        averages = np.zeros((2, raters.group.max() + 1))
        own = np.stack([raters.severity, raters.log_consistency])
        averages[:, raters.group] = group_means(own, raters.group)
        return averages[0], np.exp(averages[1])

    @cached_property
    def panels(self) -> Panels:
        """Each group's raters. Past sixteen, those of like severity are stood for by their mean."""
        raters = self.raters
        order = np.lexsort([raters.severity, raters.group])
        group, sizes = raters.group[order], np.bincount(raters.group)
        rank = np.arange(len(order)) - (sizes.cumsum() - sizes)[group]
        seat = group * WIDTH + rank * WIDTH // sizes[group]
        seats = len(sizes) * WIDTH
        counts = np.bincount(seat, minlength=seats).reshape(-1, WIDTH)
        # Group 0 is of strangers, who are taken to be average.
        counts[0, 0] += 1
        severity, log_consistency = (
            np.bincount(seat, values[order], seats).reshape(-1, WIDTH) / np.maximum(counts, 1)
            for values in (raters.severity, raters.log_consistency)
        )
        parts = (severity, np.exp(log_consistency), counts / counts.sum(1, keepdims=True))
        return Panels._make(part.astype(np.float32) for part in parts)

    def raters_named(self, ids: tuple[str, ...]) -> RaterValues:
        """A rater who had no part in the fit is in group 0: average, but as doubtful as any."""
        known = dict(zip(self.rater_ids, range(len(self.rater_ids)), strict=True))
        index = np.array([known.get(name, -1) for name in ids], np.int64)
        is_known = (index >= 0) & (self.raters.group[index] > 0)
        stranger = (0, 0.0, 0.0, self.curves.spreads[SEVERITY] ** 2, 0.0)
        return RaterValues._make(
            np.where(is_known, column[index], blank)
            for column, blank in zip(self.raters, stranger, strict=True)
        )

    def on_own_rubric(self, ratings: Ratings) -> Ratings:
        """The ratings, with tasks and criteria matched by name to those of the calibration."""
        own, theirs = self.rubric, ratings.rubric
        try:
            task = positions([t.name for t in theirs.tasks], [t.name for t in own.tasks])
            names = [c.name for c in own.criteria]
            criterion = positions([c.name for c in theirs.criteria], names)
        except KeyError as error:
            raise InputError(f"The calibration has no task or criterion named {error}.") from error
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
        if stored.get("format") != FORMAT:
            raise InputError("This is not a calibration that this version of Evenmark can read.")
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
