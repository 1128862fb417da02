"""The normal approximation at an anchored fit's mode, as draws that the usual summaries read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.anchoring.fitting import Fitting
from scoring.engine.kernels.structures import MARKING, Record
from scoring.engine.posterior import Posterior
from scoring.engine.problem import Problem

DRAWS = 2048


def _standard(rng: np.random.Generator, count: int) -> Floats:
    """In opposite pairs and to scale, so that their means and variances are exact."""
    half = rng.standard_normal((DRAWS // 2, count))
    half /= np.sqrt(np.mean(half**2, 0))
    return np.concatenate([half, -half])


def shift_errors(fitting: Fitting, seed: int) -> Floats:
    """Draws of the shifts about their estimates. Held raters bring their earlier errors."""
    rng, free, precision = np.random.default_rng(seed), fitting.free, fitting.precision
    held = fitting.raters[fitting.design.is_held]
    covariance = np.linalg.inv(precision[np.ix_(free, free)])
    errors = np.zeros((DRAWS, len(precision)))
    earlier = np.sqrt(fitting.sitting.raters.variance_in_group[held])
    errors[:, held] = _standard(rng, len(held)) * earlier
    errors[:, free] = _standard(rng, len(free)) @ np.linalg.cholesky(covariance).T
    errors[:, free] -= errors[:, held] @ precision[np.ix_(held, free)] @ covariance
    return errors


@dataclass(frozen=True, eq=False)
class AnchoredPosterior(Posterior):
    """Its raters' values are already against the anchor's average rater."""

    apart: Floats
    """Shaped (kind, chain, draw, rater): severity, and the logs of consistency, halo and reach."""
    difficulties: Floats
    held_spreads: Floats

    @classmethod
    def of(cls, fitting: Fitting, problem: Problem, errors: Floats, seed: int) -> Self:
        sitting, rng = fitting.sitting, np.random.default_rng([seed, 1])
        own, anchor, count = sitting.raters, sitting.anchor, len(fitting.raters)
        severity, consistency, reach = (each[1] for each in anchor.average_raters)
        halos = np.log(np.maximum(anchor.raters.halo, 1e-9))
        usual_halo = halos @ (anchor.raters.share * anchor.raters.group)
        doubts = [_standard(rng, count) * each for each in fitting.habit_errors.values()]
        # Severity is for the scale's average work, as it was in the sitting that set the scale.
        apart = np.broadcast_arrays(
            own.severity - severity + errors[:, fitting.raters],
            own.log_consistency - np.log(consistency) + doubts[0],
            np.log(np.maximum(own.halo, 1e-9)) - usual_halo + doubts[1],
            np.log(own.reach / reach),
        )
        spreads = anchor.curves.spreads.copy()
        spreads[MARKING] = np.exp(usual_halo)
        return cls(
            problem,
            own.group,
            Record(np.zeros(0), np.zeros(0), np.zeros(0, np.int64)),
            np.array(apart, np.float32)[:, None],
            (sitting.task_difficulties + errors[:, fitting.tasks])[None],
            spreads[None, None],
        )

    @cached_property
    def severity(self) -> Floats:
        return np.asarray(self.apart[0])

    @cached_property
    def log_consistency(self) -> Floats:
        return np.asarray(self.apart[1])

    @cached_property
    def log_halo(self) -> Floats:
        return np.asarray(self.apart[2])

    @cached_property
    def reach(self) -> Floats:
        return np.asarray(np.exp(self.apart[3]))

    @cached_property
    def reach_in_group(self) -> Floats:
        return self.reach

    @cached_property
    def spreads(self) -> Floats:
        return self.held_spreads

    @property
    def task_difficulty(self) -> Floats:
        return self.difficulties

    def in_group(self, draws: Floats) -> Floats:
        return draws.copy()

    @cached_property
    def log_steadiness_in_group(self) -> Floats:
        steadiness = vars(Posterior)["log_steadiness_in_group"].func
        average = replace(self, apart=np.zeros((4, 1, 1, 1), np.float32))
        return np.asarray(steadiness(self) - steadiness(average))
