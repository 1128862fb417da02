"""Each examinee's way from raw to adjusted score, rounded so that what is shown adds up."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.results import Scores
from scoring.reports.texts import rounded

FLOAT_ERROR = 1e-4


@dataclass(frozen=True, eq=False)
class Ledger:
    """To the hundredth, `raw` + an examinee's `points` + `kept_in_scale` = `adjusted`."""

    raw: Floats
    adjusted: Floats
    change: Floats
    kept_in_scale: Floats
    points: Floats
    """One for each of the scores' corrections."""
    starts: Integers
    """Examinee i has the corrections from `starts[i]` up to `starts[i + 1]`."""

    @classmethod
    def of(cls, scores: Scores) -> Self:
        """Round the running total and not each step, so that rounding errors cannot pile up."""
        owner = scores.corrections.examinee
        starts = np.searchsorted(owner, np.arange(len(scores.examinees) + 1))
        steps = np.nan_to_num(scores.corrections.points)
        so_far = np.concatenate([[0.0], np.cumsum(steps, dtype=np.float64)])
        before = so_far[starts[:-1]]
        unlimited = scores.raw + (so_far[starts[1:]] - before)
        within_scale = np.abs(unlimited - scores.adjusted) < FLOAT_ERROR
        unlimited = rounded(np.where(within_scale, scores.adjusted, unlimited))

        opening = rounded(scores.raw[owner] + (so_far[:-1] - before[owner]))
        is_last = np.arange(1, len(owner) + 1) == starts[owner + 1]
        closing = np.where(is_last, unlimited[owner], np.roll(opening, -1))
        raw, adjusted = rounded(scores.raw), rounded(scores.adjusted)
        return cls(
            raw,
            adjusted,
            change=rounded(adjusted - raw),
            kept_in_scale=rounded(adjusted - unlimited),
            points=np.where(np.isfinite(adjusted[owner]), rounded(closing - opening), np.nan),
            starts=starts,
        )
