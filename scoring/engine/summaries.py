"""What a fit says about its raters, criteria and spreads."""

from dataclasses import replace
from typing import Any

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.calibration import Calibration
from scoring.engine.flags import flags_of
from scoring.engine.habits import Measured
from scoring.engine.kernels.corrections import add_typical_totals
from scoring.engine.kernels.structures import MARKING, SCRIPT
from scoring.engine.marks import Marks
from scoring.engine.posterior import Posterior
from scoring.engine.results import CriterionFit, Estimates, Raters, Spread
from scoring.engine.work import Work

_SPREAD_NAMES = (
    "severity",
    "consistency",
    "halo",
    "reach",
    "cohort",
    "script",
    "criterion",
    "marking",
)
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
    log_reach: Floats,
) -> Floats:
    """For draws shaped (draw, rater), the mean total of a script of the tasks that each marked."""
    curves, totals = calibration.curves, np.zeros(severity.shape, np.float32)
    variances = np.diag(calibration.cell_covariance)
    for task, shares in enumerate(task_shares.T):
        own = shares > 0
        slopes = np.ascontiguousarray(np.exp(log_consistency[:, own]), "f4")
        halos = np.ascontiguousarray(curves.spreads[MARKING] * np.exp(log_halo[:, own]), "f4")
        reaches = np.ascontiguousarray(
            np.broadcast_to(np.exp(log_reach[:, own]), slopes.shape), "f4"
        )
        shifted = np.ascontiguousarray(
            (severity[:, own] + curves.task_difficulties[task]) / reaches, "f4"
        )
        weights = marks.task_weights[task] * marks.criterion_weights * marks.task_criteria[task]
        found = np.zeros_like(shifted)
        add_typical_totals(
            curves, variances, weights, shifted, slopes * reaches, halos / reaches, reaches, found
        )
        totals[:, own] += found * shares[own]
    return totals


def summarise_raters(
    posterior: Posterior,
    work: Work,
    ids: tuple[str, ...],
    reference: str | None,
    set_aside: tuple[str, ...],
    spreads: Floats,
    log_halo: Measured,
    drift: Measured,
) -> Raters:
    """Each rater against their group's average, or against the reference rater in its group."""
    marks, calibration, groups = work.marks, work.calibration, posterior.groups
    # Whole vectors of draws, and fewer of them where raters are many.
    stride = 2 ** int(np.clip(np.log2(posterior.severity.size / _VALUES_TO_SUMMARISE) + 1, 0, 3))
    *own, log_reach_in_group, steadiness = (
        each[:, ::stride].reshape(-1, len(groups))
        for each in (
            posterior.severity,
            posterior.log_consistency,
            posterior.log_halo,
            np.log(posterior.reach),
            np.log(posterior.reach_in_group),
            posterior.log_steadiness_in_group,
        )
    )
    relative = [*map(posterior.in_group, own[:-1]), log_reach_in_group, steadiness]
    markings = np.zeros((len(groups), len(marks.rubric.tasks)), np.int64)
    np.add.at(markings, (marks.rater[marks.marking_starts], marks.task[marks.marking_starts]), 1)
    shares = markings / np.maximum(markings.sum(1, keepdims=True), 1)
    blank = np.where(groups > 0, 0, np.nan).astype(np.float32)
    totals = _typical_totals(calibration, marks, shares, *own) + blank

    def compared() -> dict[str, Any]:
        standard = (mine - apart for mine, apart in zip(own, relative, strict=False))
        fair = _typical_totals(calibration, marks, shares, *standard)
        return {
            "severity": estimates(relative[0] + blank),
            "severity_points": estimates(fair - totals),
            "consistency": estimates(np.exp(relative[-1]) + blank),
        }

    halo = log_halo.estimates()
    raters = Raters(
        raters=ids,
        markings=markings.sum(1),
        linked_group=groups,
        spread=estimates(spreads + blank),
        halo=Estimates(np.exp(halo.mean), np.exp(halo.lower), np.exp(halo.upper)),
        drift_points=drift.estimates(),
        flags=(),
        set_aside=set_aside,
        **compared(),
    )
    raters = replace(raters, flags=flags_of(raters, shares @ marks.script_ranges, log_halo, drift))
    if reference is None:
        return raters
    index = ids.index(reference)
    for draws in relative:
        draws[:, groups == groups[index]] -= draws[:, [index]]
    return replace(raters, **compared())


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
