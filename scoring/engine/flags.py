"""A flag is a claim about a colleague, so it needs both evidence and a size that matters."""

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.habits import Measured
from scoring.engine.results import Raters
from scoring.engine.screening import CONSTANT, REVERSED

SEVERITY_THAT_MATTERS = 0.05
DRIFT_THAT_MATTERS = 0.10
"""Both as shares of the range of a script's total."""
CONSISTENCY_THAT_MATTERS = 2 / 3
SPREAD_THAT_MATTERS = 0.75
HALO_THAT_MATTERS = 1.4
FEWEST_MARKINGS_FOR_A_FLAG = 3
_SURE_OF_HALO, _SURE_OF_DRIFT = 0.995, 0.975
"""These two are not pooled with the other raters' estimates, so a 90% interval would not do."""


def flags_of(
    raters: Raters, ranges: Floats, log_halo: Measured, drift: Measured
) -> tuple[tuple[str, ...], ...]:
    """`raters` are against their groups' averages; `ranges` are of their typical scripts."""
    points, consistency, groups = raters.severity_points, raters.consistency, raters.linked_group
    # One unnaturally steady rater raises the average, but not the median.
    order, sizes = np.lexsort([consistency.mean, groups]), np.bincount(groups)
    middle = consistency.mean[order][(sizes.cumsum() - sizes + sizes // 2)[groups]]
    erratic = consistency.mean <= CONSISTENCY_THAT_MATTERS * np.minimum(middle, 1)
    # Marks that keep to the middle tell little and are alike, so that one flag says it all.
    narrow = (raters.spread.upper < 1) & (raters.spread.mean <= SPREAD_THAT_MATTERS)
    reasons = np.array(raters.set_aside)
    raised = {
        "severe": (points.lower > 0) & (points.mean >= SEVERITY_THAT_MATTERS * ranges),
        "lenient": (points.upper < 0) & (points.mean <= -SEVERITY_THAT_MATTERS * ranges),
        "inconsistent": ((consistency.upper < 1) & erratic & ~narrow) | (reasons == REVERSED),
        "central": narrow | (reasons == CONSTANT),
        "halo": ~narrow
        & (log_halo.size > log_halo.margin(_SURE_OF_HALO))
        & (log_halo.size >= np.log(HALO_THAT_MATTERS)),
        "drift": (np.abs(drift.size) > drift.margin(_SURE_OF_DRIFT))
        & (np.abs(drift.size) >= DRIFT_THAT_MATTERS * ranges),
    }
    return tuple(
        tuple(name for name in raised if raised[name][r] and count >= FEWEST_MARKINGS_FOR_A_FLAG)
        for r, count in enumerate(raters.markings)
    )
