"""The figures that many-facet Rasch programs print: fit, agreement, bias and unexpected marks."""

import numpy as np
from scipy import sparse

from evenmark.arrays import Booleans, Floats, Integers, sums_by
from scoring.engine.diagnoses import (
    Agreement,
    Biases,
    Diagnosis,
    LevelUse,
    Links,
    MeanSquares,
    Periods,
    Unexpected,
)
from scoring.engine.marks import Marks, run_numbers, run_starts
from scoring.engine.residuals import Residuals

UNEXPECTED_FROM = 2.0


def ratio(above: Floats, below: Floats | Integers) -> Floats:
    """NaN where there is nothing to divide by."""
    return np.asarray(above / np.where(below > 0, below, np.nan))


def diagnose(residuals: Residuals, periods: Periods) -> Diagnosis:
    marks = residuals.marks
    weights = marks.criterion_weights[marks.criterion] * marks.task_weights[marks.task]
    # Marks that were set aside tell against their rater, and not against the rubric or the work.
    every, heeded = residuals.is_informative, residuals.is_informative & residuals.is_heeded
    return Diagnosis(
        rater_fit=_mean_squares(residuals, every, marks.rater, marks.rater_count),
        criterion_fit=_mean_squares(residuals, heeded, marks.criterion, len(marks.rubric.criteria)),
        task_fit=_mean_squares(residuals, heeded, marks.task, len(marks.rubric.tasks)),
        examinee_fit=_mean_squares(residuals, heeded, marks.examinee, marks.examinee_count),
        agreement=_agreement(residuals),
        criterion_biases=_biases(residuals, marks.criterion, np.ones(len(weights))),
        task_biases=_biases(residuals, marks.task, weights),
        level_use=_level_use(residuals),
        unexpected=_unexpected(residuals),
        periods=periods,
        links=_links(marks),
    )


def _mean_squares(
    residuals: Residuals, counted: Booleans, owner: Integers, owners: int
) -> MeanSquares:
    squares = residuals.excess**2
    count, standard, plain, variance = (
        sums_by(owner, each * counted, owners)
        for each in (1.0, squares / residuals.variance, squares, residuals.variance)
    )
    return MeanSquares(count.astype(np.int64), ratio(plain, variance), ratio(standard, count))


def _agreement(residuals: Residuals) -> Agreement:
    marks, chances = residuals.marks, residuals.settled_chances
    criteria = np.int64(len(marks.rubric.criteria))
    cell = marks.script * criteria + marks.criterion
    own = run_numbers(marks.script, marks.rater) * criteria + marks.criterion

    def of_others(values: Floats) -> Floats:
        heeded = values * residuals.is_heeded
        return np.asarray(sums_by(cell, heeded)[cell] - sums_by(own, heeded)[own])

    observed, expected = np.zeros((2, len(cell)))
    for level, chance in enumerate(chances.T):
        is_at = (residuals.levels == level).astype(float)
        observed += is_at * of_others(is_at)
        expected += chance * of_others(chance)
    pairs, agreed, foreseen = (
        sums_by(marks.rater, each * residuals.is_informative, marks.rater_count)
        for each in (of_others(np.ones(len(cell))), observed, expected)
    )
    return Agreement(pairs.astype(np.int64), ratio(agreed, pairs), ratio(foreseen, pairs))


def _biases(residuals: Residuals, part: Integers, weights: Floats) -> Biases:
    """The error allows for what the marks of one marking have in common."""
    marks, parts = residuals.marks, np.int64(part.max() + 1)
    pairs, pair = np.unique(marks.rater * parts + part, return_inverse=True)
    cluster = run_numbers(marks.marking, part)
    cluster_pair = pair[run_starts(cluster)]
    variance, share = residuals.variance, residuals.common_share
    common = sums_by(cluster_pair, sums_by(cluster, np.sqrt(variance * share)) ** 2)
    total = sums_by(pair, variance)
    return Biases(
        *np.divmod(pairs, parts),
        marks=np.bincount(pair),
        size=sums_by(pair, residuals.excess) / total,
        error=np.sqrt(common + sums_by(pair, variance * (1 - share))) / total,
        points=sums_by(pair, residuals.excess * weights) / np.bincount(cluster_pair),
    )


def _level_use(residuals: Residuals) -> LevelUse:
    marks, chances = residuals.marks, residuals.average_chances()
    shape = (marks.rater_count, len(marks.rubric.criteria), chances.shape[1])
    row, rows = marks.rater * np.int64(shape[1]) + marks.criterion, shape[0] * shape[1]
    observed = np.bincount(row * shape[2] + residuals.levels, minlength=rows * shape[2])
    expected = np.stack([sums_by(row, chance, rows) for chance in chances.T], 1)
    return LevelUse(observed.reshape(shape).astype("i4"), expected.reshape(shape).astype("f4"))


def _unexpected(residuals: Residuals) -> Unexpected:
    marks, z = residuals.marks, residuals.excess / np.sqrt(residuals.variance)
    found = np.flatnonzero(np.abs(z) >= UNEXPECTED_FROM)
    found = found[np.lexsort([-np.abs(z[found]), marks.rater[found]])]
    rater, examinee, task, criterion = (
        each[found] for each in (marks.rater, marks.examinee, marks.task, marks.criterion)
    )
    expected, z = (each[found].astype("f4") for each in (residuals.expected, z))
    return Unexpected(rater, examinee, task, criterion, marks.score[found], expected, z)


def _links(marks: Marks) -> Links:
    first = run_starts(run_numbers(marks.script, marks.rater))
    marked = sparse.csr_array(
        (np.ones(len(first), "i4"), (marks.rater[first], marks.script[first]))
    )
    shared = sparse.triu(marked @ marked.T, 1).tocoo()
    order = np.lexsort([shared.col, shared.row])
    return Links(shared.row[order], shared.col[order], shared.data[order])
