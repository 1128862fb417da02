"""Fit a sitting against its anchor, and give the usual `Result`."""

import time
from dataclasses import replace
from itertools import compress

import numpy as np

from assessment.ratings import Ratings
from evenmark.arrays import Floats
from scoring.engine import summaries
from scoring.engine.anchoring.design import Design
from scoring.engine.anchoring.displacements import displacements
from scoring.engine.anchoring.draws import AnchoredPosterior, shift_errors
from scoring.engine.anchoring.fitting import Fitting
from scoring.engine.anchoring.information import level_chances
from scoring.engine.anchoring.sitting import Sitting, refolded
from scoring.engine.anchoring.values import Anchor, Anchoring, Displacements
from scoring.engine.assembly import Fitted, assemble
from scoring.engine.checks import check_marks, check_options
from scoring.engine.diagnoses import Estimates
from scoring.engine.kernels.structures import MARKING
from scoring.engine.marks import Marks
from scoring.engine.measurements import NORMAL_MARGIN, Separation
from scoring.engine.models import model_for
from scoring.engine.options import Options
from scoring.engine.problem import Problem
from scoring.engine.progress import Reporter
from scoring.engine.raw import RawScores
from scoring.engine.reach import Reaches
from scoring.engine.results import Convergence, Raters, Result, Spread
from scoring.engine.work import Work


def fit_anchored(
    ratings: Ratings, anchor: Anchor, options: Options, progress: Reporter
) -> tuple[Result, Fitted]:
    """The model and its dimensions are the anchor's, whatever `options` say."""
    options, given = replace(options, dimensions=None), Marks.of(ratings)
    check_options(options, given, ratings.raters)
    check_marks(given)
    design = Design.of(ratings, anchor, options.random_allocation)
    marks, earlier = design.marks, design.stored["sitting"]
    options, began = replace(options, model=earlier["model"]), time.process_time()
    groups = (marks.rater_markings > 0).astype(np.int64)
    reaches = Reaches.of(marks, groups, options, progress.part(0.2))
    sitting = Sitting.start(design, reaches.reach if reaches else None)

    report, rounds = progress.part(0.9), [0]
    fitting = Fitting(
        design,
        sitting,
        options.random_allocation,
        lambda: report("sampling", 1 - 0.75 ** rounds[-1]),
    )
    converged = fitting.run(rounds.append)
    errors = shift_errors(fitting, options.seed)
    measured = fitting.is_measured
    sitting.raters.variance_in_group[measured] = errors[:, fitting.raters[measured]].var(0)
    anchoring = _anchoring(fitting, anchor, ratings.raters, errors) if converged else None

    progress.part(1.0)("scoring", 0.0)
    calibration = sitting.calibration(design, ratings.raters)
    model = model_for(options.model, marks, options.random_allocation)
    problem = Problem.of(marks, calibration.scales, model, len(sitting.ability_mean))
    seconds = time.process_time() - began
    fitted = Fitted(
        AnchoredPosterior.of(fitting, problem, errors, options.seed),
        Convergence(converged, np.nan, np.nan, float(converged), 0, 0, seconds),
        Work(calibration, given, calibration.raters_named(ratings.raters)),
        design.set_aside,
        reaches,
    )
    result = assemble(ratings, options, fitted)
    if anchoring:
        result = replace(result, raters=_without_outdated_flags(result.raters, anchoring.raters))
        result.calibration["sitting"] |= {
            "spreads": earlier["spreads"],
            "ability_mean": sitting.ability_mean.tolist(),
            "ability_spread": sitting.spread,
        }
    spreads = tuple(Spread(**each) for each in earlier["spreads"])
    return replace(_on_the_scale(result, sitting), spreads=spreads, anchoring=anchoring), fitted


def _without_outdated_flags(raters: Raters, held: Displacements) -> Raters:
    """A held severity is the earlier sitting's, and says nothing of a rater who has changed."""
    changed = set(compress(held.names, held.is_displaced))
    flags = tuple(
        tuple(flag for flag in own if name not in changed or flag not in ("severe", "lenient"))
        for name, own in zip(raters.raters, raters.flags, strict=True)
    )
    return replace(raters, flags=flags)


def _on_the_scale(result: Result, sitting: Sitting) -> Result:
    """With abilities, and all that is measured along them, unfolded."""
    mean, spread, found = sitting.ability_mean, sitting.spread, result.measurement
    if found:
        lifts, profiles = sitting.anchor.curves.loadings @ mean, found.profiles
        along = lifts.sum() / sum(each.pace for each in found.curves)
        found = replace(
            found,
            curves=tuple(
                replace(each, positions=each.positions + lift)
                for each, lift in zip(found.curves, lifts, strict=True)
            ),
            ruler=replace(found.ruler, places=found.ruler.places + along),
            profiles=replace(
                profiles, place=profiles.place + along, theta_error=profiles.theta_error * spread
            ),
            dimensions=tuple(
                Separation(each.spread * spread, each.error * spread) for each in found.dimensions
            ),
        )
    scores = replace(result.scores, theta=mean + spread * result.scores.theta)
    criteria = summaries.summarise_criteria(sitting.anchor)
    return replace(result, scores=scores, criteria=criteria, measurement=found)


def _anchoring(fitting: Fitting, anchor: Anchor, ids: tuple[str, ...], errors: Floats) -> Anchoring:
    design, sitting = fitting.design, fitting.sitting
    measured, mean = np.flatnonzero(fitting.is_measured), sitting.ability_mean
    earlier, counted = design.stored["sitting"], RawScores.of(design.marks)
    shares = counted.counted[counted.has_marks].mean(0)
    now = _mean_total(fitting, shares, mean, sitting.spread)
    nudges = mean + 0.05 * np.eye(len(mean))
    rise = (
        np.array([_mean_total(fitting, shares, m, sitting.spread) for m in nudges]) - now
    ) / 0.05
    # The earlier sitting's own mean was known only as well as its size allowed.
    examinees = earlier["examinees"] or counted.has_marks.sum()
    earlier_variance = rise @ rise * earlier["ability_spread"] ** 2 / examinees
    before = _mean_total(
        fitting, shares, np.array(earlier["ability_mean"]), earlier["ability_spread"]
    )
    return Anchoring(
        anchor.name,
        *displacements(fitting, ids),
        freed=tuple(ids[r] for r in measured if ids[r] in anchor.freed),
        new_raters=tuple(ids[r] for r in measured if ids[r] not in anchor.freed),
        new_tasks=tuple(design.marks.rubric.tasks[t].name for t in fitting.new_tasks),
        gain_points=_normal(
            np.array([now - before]), np.var(errors[:, fitting.means] @ rise) + earlier_variance
        ),
        ability_mean=_normal(mean, errors[:, fitting.means].var(0)),
        ability_spread=sitting.spread,
    )


def _normal(mean: Floats, variance: Floats) -> Estimates:
    margin = NORMAL_MARGIN * np.sqrt(variance)
    return Estimates(mean, mean - margin, mean + margin)


def _mean_total(fitting: Fitting, shares: Floats, mean: Floats, spread: float) -> float:
    """From the average rater, for such abilities. `shares` say how many did each cell."""
    sitting, marks = fitting.sitting, fitting.design.marks
    curves = sitting.anchor.curves._replace(task_difficulties=sitting.task_difficulties)
    calibration = refolded(replace(sitting.anchor, curves=curves), mean, spread)
    task, criterion = np.nonzero(shares)
    severity, consistency, reach = (np.full(len(task), v[1]) for v in calibration.average_raters)
    variance = np.diag(calibration.cell_covariance)[criterion] * reach**2
    rater = severity, consistency, np.sqrt(variance + curves.spreads[MARKING] ** 2), reach
    chances = level_chances(calibration.curves, task, criterion, 0.0 * task, *rater)
    weights = (
        shares[task, criterion] * marks.task_weights[task] * marks.criterion_weights[criterion]
    )
    return float(weights @ np.sum(chances * curves.level_values[criterion], 1))
