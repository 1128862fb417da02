"""What a fit says about its raters, criteria and spreads."""

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.calibration import Calibration
from scoring.engine.kernels.corrections import add_typical_totals
from scoring.engine.kernels.structures import MARKING, SCRIPT
from scoring.engine.marks import Marks
from scoring.engine.posterior import Posterior
from scoring.engine.results import CriterionFit, Estimates, Raters, Spread

SEVERITY_THAT_MATTERS = 0.05
"""As a share of the range of a script's total."""
CONSISTENCY_THAT_MATTERS = 2 / 3
FEWEST_MARKINGS_FOR_A_FLAG = 3
_SPREAD_NAMES = ("severity", "consistency", "halo", "cohort", "script", "criterion", "marking")
_VALUES_TO_SUMMARISE = 4_000_000


def estimates(draws: Floats) -> Estimates:
    """Of draws shaped (…, quantity)."""
    ordered = np.sort(draws.reshape(-1, draws.shape[-1]).T.copy())
    tail = round(0.05 * (ordered.shape[1] - 1))
    lower, upper = ordered[:, [tail, -1 - tail]].T.astype(float)
    return Estimates(ordered.mean(1, np.float64), lower, upper)


def _typical_totals(
    calibration: Calibration,
    marks: Marks,
    task_shares: Floats,
    severity: Floats,
    log_consistency: Floats,
    log_halo: Floats,
) -> Floats:
    """For draws shaped (draw, rater), the mean total of a script of the tasks that each marked."""
    curves, totals = calibration.curves, np.zeros(severity.shape, np.float32)
    variances = np.diag(calibration.cell_covariance)
    for task, shares in enumerate(task_shares.T):
        own = shares > 0
        shifted = np.ascontiguousarray(severity[:, own] + curves.task_difficulties[task], "f4")
        slopes = np.ascontiguousarray(np.exp(log_consistency[:, own]), "f4")
        halos = np.ascontiguousarray(curves.spreads[MARKING] * np.exp(log_halo[:, own]), "f4")
        weights = marks.task_weights[task] * marks.criterion_weights * marks.task_criteria[task]
        found = np.zeros_like(shifted)
        add_typical_totals(curves, variances, weights, shifted, slopes, halos, found)
        totals[:, own] += found * shares[own]
    return totals


def summarise_raters(
    posterior: Posterior, calibration: Calibration, reference: str | None
) -> Raters:
    """Each rater against their group's average, or against the reference rater in its group."""
    marks, groups = posterior.problem.marks, posterior.groups
    # Whole vectors of draws, and fewer of them where raters are many.
    stride = 2 ** int(np.clip(np.log2(posterior.severity.size / _VALUES_TO_SUMMARISE) + 1, 0, 3))
    *own, steadiness = (
        each[:, ::stride].reshape(-1, len(groups))
        for each in (
            posterior.severity,
            posterior.log_consistency,
            posterior.log_halo,
            posterior.log_steadiness_in_group,
        )
    )
    relative = [*map(posterior.in_group, own), steadiness.copy()]
    markings = np.zeros((len(groups), len(marks.rubric.tasks)), np.int64)
    np.add.at(markings, (marks.rater[marks.marking_starts], marks.task[marks.marking_starts]), 1)
    shares = markings / np.maximum(markings.sum(1, keepdims=True), 1)
    blank = np.where(groups > 0, 0, np.nan).astype(np.float32)
    totals = _typical_totals(calibration, marks, shares, *own) + blank

    def compared() -> tuple[Estimates, Estimates]:
        standard = (mine - apart for mine, apart in zip(own, relative, strict=False))
        fair = _typical_totals(calibration, marks, shares, *standard)
        return estimates(fair - totals), estimates(np.exp(relative[-1]) + blank)

    points, consistency = compared()
    flags = _flags(marks, groups, markings, shares, points, consistency)
    if reference is not None:
        index = calibration.rater_ids.index(reference)
        for draws in relative:
            draws[:, groups == groups[index]] -= draws[:, [index]]
        points, consistency = compared()
    severity = estimates(relative[0] + blank)
    return Raters(
        calibration.rater_ids, markings.sum(1), groups, severity, points, consistency, flags
    )


def _flags(
    marks: Marks,
    groups: Integers,
    markings: Integers,
    shares: Floats,
    points: Estimates,
    consistency: Estimates,
) -> tuple[tuple[str, ...], ...]:
    """A flag is a claim about a colleague, so it needs both evidence and a size that matters."""
    ranges = marks.criterion_weights * [c.maximum - c.minimum for c in marks.rubric.criteria]
    matters = SEVERITY_THAT_MATTERS * shares @ (marks.task_weights * (marks.task_criteria @ ranges))
    # One unnaturally steady rater raises the average, but not the median.
    order, sizes = np.lexsort([consistency.mean, groups]), np.bincount(groups)
    middle = consistency.mean[order][(sizes.cumsum() - sizes + sizes // 2)[groups]]
    erratic = consistency.mean <= CONSISTENCY_THAT_MATTERS * np.minimum(middle, 1)
    raised = {
        "severe": (points.lower > 0) & (points.mean >= matters),
        "lenient": (points.upper < 0) & (points.mean <= -matters),
        "inconsistent": (consistency.upper < 1) & erratic,
    }
    return tuple(
        tuple(name for name in raised if raised[name][r] and count >= FEWEST_MARKINGS_FOR_A_FLAG)
        for r, count in enumerate(markings.sum(1))
    )


def summarise_criteria(calibration: Calibration) -> tuple[CriterionFit, ...]:
    curves = calibration.curves
    loadings = curves.loadings * curves.discriminations[:, None]
    return tuple(
        CriterionFit(
            criterion.name,
            loadings[j],
            curves.level_values[j, :count],
            curves.thresholds[j, : count - 1],
        )
        for j, (criterion, count) in enumerate(
            zip(calibration.rubric.criteria, curves.level_counts, strict=True)
        )
    )


def summarise_spreads(posterior: Posterior) -> tuple[Spread, ...]:
    """Those of the model's own terms. The paper's fixed priors for raters are not among them."""
    found, model = estimates(posterior.spreads), posterior.problem.model
    figures = np.stack([found.mean, found.lower, found.upper], 1).tolist()
    spreads = [
        Spread(name, mean, lower, upper, assumed=not prior.is_learned)
        for kind, (name, prior, (mean, lower, upper)) in enumerate(
            zip(_SPREAD_NAMES, model.spreads, figures, strict=True)
        )
        if prior.is_learned or (prior.scale > 0 and kind >= SCRIPT)
    ]
    if model.fixed_loading is not None:
        fixed = model.fixed_loading
        spreads.append(Spread("ability", fixed, fixed, fixed, assumed=True))
    return tuple(spreads)
