"""Columns that were worked out from the others, whatever they are called."""

from typing import NamedTuple

import numpy as np

from evenmark.arrays import Floats

MOST_COLUMNS = 100
SAMPLE_ROWS = 1_000
ROUNDING = 0.07
MOSTLY = 0.8


class Derived(NamedTuple):
    """`certain` columns are left out; `likely` ones are asked about."""

    certain: list[int]
    likely: list[int]


def find_derived(marks: Floats) -> Derived:
    """Totals, subtotals, means and weighted sums among the columns of (row, column) marks."""
    width = marks.shape[1]
    if width < 3:
        return Derived([], [])
    marks = _sample(np.where(np.isfinite(marks), marks, np.nan))
    # A sum is larger than its terms, so the largest go first, and a wide table tries only those.
    largest_first = np.argsort(-np.nansum(marks, axis=0), kind="stable").tolist()
    kept = np.ones(width, np.bool_)
    likely = []
    for column in largest_first[: MOST_COLUMNS if width <= MOST_COLUMNS else 3]:
        rows = marks[np.isfinite(marks[:, column])]
        if 2 * len(rows) < len(marks):
            continue
        kept[column] = False
        target, others = rows[:, column], rows[:, kept]
        equal = np.isclose(target, np.nansum(others, axis=1))
        # A sum of one term, or the same full marks again and again, shows nothing.
        telling = np.count_nonzero(np.nan_to_num(others), axis=1) >= 2
        cases = len({row.tobytes() for row in others[telling & equal]})
        if (equal.all() and cases >= 3) or _is_mean(target, others) or _is_weighted(target, others):
            continue
        kept[column] = True
        if cases and min(equal.mean(), equal[telling].mean()) >= MOSTLY:
            likely.append(column)
    return Derived(np.flatnonzero(~kept).tolist(), likely)


def _sample(marks: Floats) -> Floats:
    """Distinct rows, chosen by their content so that the order of rows changes nothing."""
    weights = np.sqrt(np.arange(marks.shape[1]) + np.pi)
    prints = (np.nan_to_num(marks, nan=-np.e) * weights).sum(axis=1)
    first = np.unique(prints, return_index=True)[1]
    return marks[first[:: len(first) // SAMPLE_ROWS + 1]]


def _is_mean(target: Floats, others: Floats) -> bool:
    counts = np.isfinite(others).sum(axis=1)
    means = np.nansum(others, axis=1) / np.maximum(counts, 1)
    between = ~(np.abs(others - target[:, None]) <= ROUNDING).any(axis=1)
    return bool(
        between.sum() >= 3 and np.any(target % 1) and np.all(np.abs(target - means) <= ROUNDING)
    )


def _is_weighted(target: Floats, others: Floats) -> bool:
    """Whether the target is a sum of several others with positive weights, beyond all chance."""
    terms = np.nan_to_num(others)
    if len(target) < 2 * terms.shape[1] + 5 or len(set(target.tolist())) < 5:
        return False
    if terms.shape[1] > MOST_COLUMNS or (terms == target[:, None]).all(axis=0).any():
        return False
    weights = np.linalg.lstsq(terms, target)[0]
    error = np.abs(terms @ weights - target).max()
    positive = weights.min() > -0.02 and np.count_nonzero(weights > 0.02) >= 2
    return bool(positive and error <= min(ROUNDING, target.std() / 5))
