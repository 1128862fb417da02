"""Cohorts: the examinees who had the same raters, such as one tutor's class.

Unless scripts were dealt at random, a cohort may be abler than the rest. A model that denied this
would read a strong class as a lenient tutor, whatever the few shared scripts said.
"""

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.marks import Marks, run_starts

_SMALLEST = 5


def cohorts_of(marks: Marks) -> Integers:
    """Each examinee's cohort, from 0.

    Those whose raters few others had, or marked nobody else, are all in one cohort.
    """
    starts = marks.marking_starts
    pairs = np.unique(marks.examinee[starts] * np.int64(marks.rater_count) + marks.rater[starts])
    examinee, rater = np.divmod(pairs, marks.rater_count)
    # Sums of random 64-bit labels are equal just where the sets are.
    labels = np.random.default_rng(0).integers(2**64, size=marks.rater_count, dtype=np.uint64)
    firsts = run_starts(examinee)
    sets = np.add.reduceat(labels[rater], firsts)
    _, own, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    busiest = np.maximum.reduceat(np.bincount(rater)[rater], firsts)
    stands_apart = (sizes[own] >= _SMALLEST) & (busiest > sizes[own])
    cohorts = np.zeros(marks.examinee_count, np.int64)
    cohorts[examinee[firsts]] = np.unique(np.where(stands_apart, own, -1), return_inverse=True)[1]
    return cohorts
