"""The average rater of each linked group."""

import numpy as np

from evenmark.arrays import Floats, Integers


def rater_shares(markings: Integers, groups: Integers) -> Floats:
    """Each rater's share in their group's average.

    Raters count alike, but for those with under half the usual load, who count in proportion:
    a guest who marks one script must not move everybody else's grade.
    """
    loads = np.maximum(markings, 1).astype(float)
    usual = np.bincount(groups, loads**2)[groups] / np.bincount(groups, loads)[groups]
    weights = np.minimum(loads, usual / 2)
    return np.asarray(weights / np.bincount(groups, weights)[groups])


def group_means(values: Floats, groups: Integers, shares: Floats) -> Floats:
    """For each rater, along the last axis, the average of their group."""
    order = np.argsort(groups, kind="stable")
    _, starts, index = np.unique(groups[order], return_index=True, return_inverse=True)
    means = np.add.reduceat(values[..., order] * shares[order].astype(values.dtype), starts, -1)
    return np.take(means, index[order.argsort()], -1)


def about_means(key: Integers, values: Floats) -> Floats:
    """Each value less the mean of those with its key."""
    own = np.unique(key, return_inverse=True)[1]
    return np.asarray(values - (np.bincount(own, values) / np.bincount(own))[own])


def median_of_others(values: Floats) -> Floats:
    """Over those that are not NaN; NaN where there is no other."""
    known = np.flatnonzero(~np.isnan(values))
    known = known[np.argsort(values[known], kind="stable")]
    medians, rank, ordered = np.full(len(values), np.nan), np.arange(len(known)), values[known]
    if len(known) > 1:
        low, high = (len(known) - 2) // 2, (len(known) - 1) // 2
        medians[known] = (ordered[low + (rank <= low)] + ordered[high + (rank <= high)]) / 2
    return medians
