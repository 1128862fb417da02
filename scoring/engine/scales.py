"""The ordered levels that the model gives each criterion."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.marks import Marks

MAX_LEVELS = 32
"""A criterion with more distinct marks has them pooled into this many levels or fewer."""


@dataclass(frozen=True, eq=False)
class Scales:
    """Rows are criteria, padded to one length. A criterion that never varies has one level."""

    counts: Integers
    values: Floats
    """What each level is worth, before weights."""
    cuts: Floats
    """A mark above cut k is at level k + 1 or higher."""

    @classmethod
    def of(cls, marks: Marks, shared: bool) -> Self:
        """Use the rubric's levels, or else the marks that occur.

        With `shared`, criteria that each use most of the marks that occur anywhere get all of them.
        """
        criteria = marks.rubric.criteria
        given = [marks.score[marks.criterion == j] for j in range(len(criteria))]
        levels = [np.union1d(scores, []) for scores in given]
        pooled = np.unique(np.concatenate(levels))
        if shared and all(2 * len(own) > len(pooled) for own in levels):
            levels = [pooled] * len(criteria)
        rows = []
        for criterion, scores, own in zip(criteria, given, levels, strict=True):
            if len(scores) and 0 < len(criterion.levels) <= MAX_LEVELS:
                own = np.union1d(scores, criterion.levels)
            elif not len(scores):
                own = np.array([(criterion.minimum + criterion.maximum) / 2])
            if len(own) > MAX_LEVELS:
                rows.append(_pool(scores))
            else:
                worth = own.clip(criterion.minimum, criterion.maximum)
                rows.append((worth, (own[1:] + own[:-1]) / 2))
        counts = np.array([len(worth) for worth, _ in rows])
        width = max(counts.max(), 2)
        values = np.array([np.pad(worth, (0, width - len(worth)), "edge") for worth, _ in rows])
        cuts = np.zeros((len(rows), width - 1))
        for j, (_, own_cuts) in enumerate(rows):
            cuts[j, : len(own_cuts)] = own_cuts
        return cls(counts, values, cuts)

    def levels(self, marks: Marks) -> Integers:
        """The level of each mark; one that the scale lacks takes the nearest."""
        levels = np.zeros(len(marks.score), np.int8)
        for j, count in enumerate(self.counts):
            own = marks.criterion == j
            levels[own] = np.searchsorted(self.cuts[j, : count - 1], marks.score[own])
        return levels


def _pool(scores: Floats) -> tuple[Floats, Floats]:
    """Pool neighbouring marks, by value and by rank alike, so that no level is wide or crowded."""
    distinct, counts = np.unique(scores, return_counts=True)
    by_rank = (np.cumsum(counts) - counts / 2) / len(scores)
    by_value = (distinct - distinct[0]) / (np.ptp(distinct) or 1)
    pool = np.unique(((by_rank + by_value) / 2 * MAX_LEVELS).astype(int), return_inverse=True)[1]
    last = np.flatnonzero(np.diff(pool))
    means = np.bincount(pool, distinct * counts) / np.bincount(pool, counts)
    return means, (distinct[last] + distinct[last + 1]) / 2
