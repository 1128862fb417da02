"""Fit a model to marks, and score marks against a fit. Importing this loads numba."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from assessment.ratings import Mark, Ratings
from evenmark.arrays import Floats
from evenmark.errors import InputError
from evenmark.linking import linked_groups
from evenmark.wording import gettext as _
from scoring.engine.anchoring.result import fit_anchored
from scoring.engine.anchoring.values import Anchor
from scoring.engine.assembly import Fitted, assemble
from scoring.engine.calibration import Calibration
from scoring.engine.checks import check_marks, check_options
from scoring.engine.dimensions import compare_dimensions
from scoring.engine.marks import Marks
from scoring.engine.models import model_for, most_dimensions
from scoring.engine.options import DEFAULT_MODEL, OnProgress, Options
from scoring.engine.posterior import Posterior
from scoring.engine.predictions import predict
from scoring.engine.problem import Problem
from scoring.engine.progress import Reporter
from scoring.engine.reach import Reaches
from scoring.engine.results import Candidate, Predictions, Result, Scores
from scoring.engine.sampling import sample
from scoring.engine.scales import Scales
from scoring.engine.scores import scores_of
from scoring.engine.screening import raters_to_set_aside
from scoring.engine.work import Work

_DEFAULTS = Options()


@dataclass(frozen=True, eq=False)
class Fit:
    """A run's result, and what else can be asked of its posterior."""

    result: Result
    _posterior: Posterior
    _work: Work

    def predict(self, asked: Sequence[Mark]) -> Predictions:
        """The total of each marking that these marks make up. Their scores are not read."""
        return predict(self._work, self.result.scores.examinees, asked)

    def draws(self) -> dict[str, Floats]:
        """The aligned draws, shaped (chain, draw, …). `theta` is there only if it was kept."""
        posterior = self._posterior
        if not self.result.convergence.draws:
            raise InputError(_("An anchored fit makes no draws."))
        return {
            **({"theta": posterior.theta} if posterior.record.theta.size else {}),
            "loadings": posterior.loadings,
            "thresholds": posterior.thresholds,
            "consistency": np.exp(posterior.log_consistency),
            "halo": np.exp(posterior.log_halo),
            "reach": np.broadcast_to(posterior.reach, posterior.severity.shape),
            "severity": posterior.severity,
            "task_difficulty": posterior.task_difficulty,
            "spreads": posterior.spreads,
        }


def score_ratings(
    ratings: Ratings,
    options: Options = _DEFAULTS,
    on_progress: OnProgress | None = None,
    *,
    keep_theta: bool = False,
    anchor: Anchor | None = None,
) -> Fit:
    """Fit the model and score every examinee. Raises `InputError` for what cannot be fitted.

    `keep_theta` keeps the abilities' draws, which for a large exam take much memory. With an
    `anchor`, the sitting is put on its scale, with its model and dimensions.
    """
    if anchor is not None:
        result, anchored = fit_anchored(ratings, anchor, options, Reporter(on_progress))
        return Fit(result, anchored.posterior, anchored.work)
    given = Marks.of(ratings)
    check_options(options, given, ratings.raters)
    check_marks(given)
    set_aside = ("",) * given.rater_count
    if options.model == DEFAULT_MODEL:
        set_aside = raters_to_set_aside(given, ratings.raters)
    is_set_aside = np.array(set_aside) != ""
    marks = given.where(~is_set_aside[given.rater])
    model = model_for(options.model, marks, options.random_allocation)
    criteria = len(ratings.rubric.criteria)
    scales = Scales.of(marks, model.shares_scale)
    item = marks.task * criteria + marks.criterion
    groups = linked_groups(
        marks.examinee, item, marks.rater, marks.rater_count, options.random_allocation
    )

    progress = Reporter(on_progress)
    reaches = Reaches.of(marks, groups, options, progress.part(0.04))
    if reaches and np.any(reaches.reach != 1):
        model = model.with_reach(reaches.reach)
    dimensions, most = options.dimensions or 1, most_dimensions(options.model, criteria)
    candidates: tuple[Candidate, ...] = ()
    if options.dimensions is None and most > 1:
        candidates = compare_dimensions(
            marks, scales, model, groups, most, options.seed, progress.part(0.2)
        )
        dimensions = min(candidates, key=lambda each: each.criterion).dimensions
    while True:
        problem = Problem.of(marks, scales, model, dimensions)
        posterior, convergence = sample(
            problem, groups, options.seed, options.max_draws, keep_theta, progress.part(0.95)
        )
        # A weak last dimension can give the posterior two peaks. One fewer is better than no fit.
        if convergence.converged or options.dimensions or dimensions == 1:
            break
        dimensions -= 1

    progress.part(1.0)("scoring", 0.0)
    calibration = Calibration.of(posterior, ratings.raters, is_set_aside)
    work = Work(calibration, given, calibration.raters_named(ratings.raters))
    fitted = Fitted(posterior, convergence, work, set_aside, reaches, candidates)
    return Fit(assemble(ratings, options, fitted), posterior, work)


def apply_calibration(calibration: dict[str, Any], ratings: Ratings) -> Scores:
    """Score marks against `Result.calibration`, on its rubric. No one's score moves another's."""
    if calibration == {}:
        raise InputError(_("A fit that did not converge has no calibration."))
    frozen = Calibration.from_json(calibration)
    marks = Marks.of(frozen.on_own_rubric(ratings))
    check_marks(marks)
    return scores_of(Work(frozen, marks, frozen.raters_named(ratings.raters)), ratings.examinees)[0]
