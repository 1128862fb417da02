"""A sitting's values on the anchor's scale, and the calibration that they make.

The kernels take abilities to be standard normal. So a sitting's calibration has its mean and spread
of ability folded into the thresholds and loadings, and is unfolded to anchor the next.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.anchoring.design import NEW, Design
from scoring.engine.calibration import Calibration, RaterValues
from scoring.engine.kernels.structures import Curves


def refolded(calibration: Calibration, mean: Floats, spread: float) -> Calibration:
    """For abilities of this mean and spread, in place of 0 and 1."""
    curves, raters = calibration.curves, calibration.raters
    lift = curves.loadings @ mean
    curves = curves._replace(
        loadings=curves.loadings * spread, thresholds=curves.thresholds - lift[:, None]
    )
    # Reach multiplies the lift. Exact with one criterion; with more, hardly any reach is not 1.
    severity = raters.severity - (raters.reach - 1) * lift.mean()
    return replace(calibration, curves=curves, raters=raters._replace(severity=severity))


def unfolded(design: Design) -> Calibration:
    """The anchor on the scale's own abilities, with this sitting's criteria and tasks."""
    saved, sitting = Calibration.from_json(design.stored), design.stored["sitting"]
    mean, spread = np.array(sitting["ability_mean"]), sitting["ability_spread"]
    saved = refolded(saved, -mean / spread, 1 / spread)
    *by_criterion, difficulties, spreads = saved.curves
    curves = Curves._make(
        [
            *(each[design.criterion] for each in by_criterion),
            np.where(design.task == NEW, 0, difficulties[design.task]),
            spreads,
        ]
    )
    raters = saved.raters._replace(group=(saved.raters.group == design.group).astype(np.int64))
    cuts = saved.cuts[design.criterion]
    return Calibration(design.marks.rubric, saved.rater_ids, raters, curves, cuts)


@dataclass(frozen=True, eq=False)
class Sitting:
    """`raters` follows the sitting's own numbering. The fit changes the arrays in place."""

    anchor: Calibration
    raters: RaterValues
    task_difficulties: Floats
    ability_mean: Floats
    log_spread: Floats

    @classmethod
    def start(cls, design: Design, reach: Floats | None) -> Self:
        """Those to be measured begin as the average rater. `reach` is this sitting's own."""
        anchor, is_held = unfolded(design), design.is_held
        severity, consistency, usual_reach = (each[1] for each in anchor.average_raters)
        stranger = anchor.raters_named(("\0",))
        held = RaterValues._make(each[design.rater] for each in anchor.raters)
        if reach is not None:
            usual_reach = reach * np.median((held.reach / reach)[is_held])
        fresh = stranger._replace(
            group=(design.marks.rater_markings > 0).astype(np.int64),
            severity=severity,
            log_consistency=np.log(consistency),
            reach=usual_reach,
            is_set_aside=np.array(design.set_aside) != "",
        )
        values = (np.where(is_held, *each) for each in zip(held, fresh, strict=True))
        sitting = design.stored["sitting"]
        return cls(
            anchor,
            RaterValues._make(values),
            anchor.curves.task_difficulties.copy(),
            np.array(sitting["ability_mean"]),
            np.log([sitting["ability_spread"]]),
        )

    @property
    def spread(self) -> float:
        return float(np.exp(self.log_spread[0]))

    def folded(self, raters: RaterValues | None = None) -> Calibration:
        """Of the sitting's own raters, unless others are given."""
        curves = self.anchor.curves._replace(task_difficulties=self.task_difficulties)
        own = replace(self.anchor, raters=raters or self.raters, curves=curves)
        return refolded(own, self.ability_mean, self.spread)

    def calibration(self, design: Design, ids: tuple[str, ...]) -> Calibration:
        """The earlier raters stay, as the standard. The rest follow, with no share in it.

        A freed rater is there twice, and the later entry is the one that scores their marks.
        """
        earlier, own = self.anchor.raters, self.raters
        kept = np.flatnonzero((earlier.group > 0) | earlier.is_set_aside)
        added = np.flatnonzero(~design.is_held & ((own.group > 0) | own.is_set_aside))
        columns = (np.append(a[kept], b[added]) for a, b in zip(earlier, own, strict=True))
        names = (*(self.anchor.rater_ids[r] for r in kept), *(ids[r] for r in added))
        return replace(self.folded(RaterValues._make(columns)), rater_ids=names)
