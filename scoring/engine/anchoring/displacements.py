"""Whether what was held still fits: how far each held rater and criterion would move if freed."""

from dataclasses import replace

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers, sums_by
from scoring.engine.anchoring.fitting import Fitting
from scoring.engine.anchoring.information import mark_chances
from scoring.engine.anchoring.values import Displacements
from scoring.engine.flags import FEWEST_MARKINGS_FOR_A_FLAG, SEVERITY_THAT_MATTERS

SURE = 2.576
"""Standard errors, for 99%."""
_NUDGE = 0.1


def displacements(fitting: Fitting, ids: tuple[str, ...]) -> tuple[Displacements, Displacements]:
    """Of the raters, and of the criteria."""
    design, marks, work = fitting.design, fitting.design.marks, fitting.work()
    curves, raters = work.calibration.curves, fitting.sitting.raters
    up, down = (
        mark_chances(work, fitting.position + each, work.raters.halo) for each in (_NUDGE, -_NUDGE)
    )
    weights = marks.criterion_weights[marks.criterion] * marks.task_weights[marks.task]
    rise = np.sum((up - down) * curves.level_values[marks.criterion], 1) / (2 * _NUDGE)
    rise, ranges = rise / raters.reach[marks.rater], marks.criterion_ranges[marks.criterion]

    def unjudged(
        owner: Integers, markings: Integers, kept: Integers, names: list[str]
    ) -> tuple[Displacements, Floats]:
        """With the fewest logits that would matter."""
        counts, blank = markings[kept], np.full(len(kept), np.nan)
        points, span = (
            sums_by(owner, weights * each, len(markings))[kept] / counts for each in (rise, ranges)
        )
        made = Displacements(tuple(names[n] for n in kept), counts, blank, blank, points, blank > 0)
        least = SEVERITY_THAT_MATTERS * span / np.maximum(points, 1e-12)
        return made, np.where(counts >= FEWEST_MARKINGS_FOR_A_FLAG, least, np.inf)

    held = np.flatnonzero(design.is_held)
    by_rater = _judged(
        *unjudged(marks.rater, marks.rater_markings, held, list(ids)),
        _left_over(fitting, fitting.raters[held]),
        fitting.slope[fitting.raters[held]],
        raters.variance_in_group[held],
        needed=1,
    )

    counts = np.bincount(marks.criterion, minlength=len(fitting.criteria))
    used = np.flatnonzero((counts > 0) & (curves.level_counts > 1))
    slopes = [fitting.pairs.slope_along(curves.thresholds, j, lambda: work) for j in used.tolist()]
    precision = _left_over(fitting, fitting.criteria[used])
    # The thresholds' own errors are not saved. They are as this sitting's, for the earlier size.
    examinees = len(np.unique(marks.examinee))
    share = examinees / (design.stored["sitting"]["examinees"] or examinees)
    by_criterion = _judged(
        *unjudged(marks.criterion, counts, used, [each.name for each in marks.rubric.criteria]),
        precision,
        np.array(slopes),
        share / np.maximum(np.diag(precision), 1e-9),
        needed=len(fitting.means),
    )
    return by_rater, by_criterion


def _left_over(fitting: Fitting, held: Integers) -> Floats:
    """The information on these shifts, once all that is free has made up for them."""
    free, precision = fitting.free, fitting.precision
    across = precision[np.ix_(free, held)]
    made_up = across.T @ np.linalg.solve(precision[np.ix_(free, free)], across)
    return np.asarray(precision[np.ix_(held, held)] - made_up)


def _judged(
    found: Displacements,
    least: Floats,
    precision: Floats,
    slope: Floats,
    earlier_variance: Floats,
    needed: int,
) -> Displacements:
    """Free the surest in turn, since one who has changed makes the others seem to have.

    `needed` must stay held to carry the scale. With only one more, all are equally suspect.
    """
    count = len(slope)
    if count <= needed:
        return found
    logits, error = np.zeros((2, count))
    is_displaced: Booleans = np.zeros(count, bool)
    while True:
        rest, own = ~is_displaced, np.maximum(np.diag(precision), 1e-9)
        logits[rest] = (slope / own)[rest]
        error[rest] = (np.sqrt(own + precision**2 @ earlier_variance) / own)[rest]
        sureness = np.abs(logits) / error * (rest & (np.abs(logits) >= least))
        if sureness.max() < SURE:
            break
        if rest.sum() == needed + 1:
            is_displaced |= sureness >= SURE
            break
        worst = sureness.argmax()
        is_displaced[worst], pull = True, precision[worst] / own[worst]
        slope, precision = slope - pull * slope[worst], precision - np.outer(pull, precision[worst])
    return replace(found, logits=logits, error=error, is_displaced=is_displaced)
