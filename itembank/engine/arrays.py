"""Small operations on dense and sparse matrices that several stages share."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from scipy.sparse import csr_array

from evenmark.arrays import Floats, Integers
from itembank.engine.progress import Tick, unwatched

if TYPE_CHECKING:
    Sparse: TypeAlias = csr_array[np.float32, tuple[int, int]]
else:
    Sparse = csr_array
TINY = 1e-12


def sparse(values: Floats, rows: Integers, columns: Integers, shape: tuple[int, int]) -> Sparse:
    """Values at the same place are summed."""
    places = (rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False))
    return csr_array((values.astype(np.float32, copy=False), places), shape=shape)


def refilled(matrix: Sparse, values: Floats) -> Sparse:
    """The matrix with other values in the same places."""
    data = values.astype(np.float32, copy=False)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def entry_rows(matrix: Sparse) -> Integers:
    """The row of each stored value."""
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def column_counts(matrix: Sparse) -> Integers:
    """How many rows have each column."""
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def scaled_rows(matrix: Sparse, factors: Floats) -> Sparse:
    return refilled(matrix, matrix.data * np.repeat(factors, np.diff(matrix.indptr)))


def unit_rows(matrix: Sparse) -> Sparse:
    return scaled_rows(matrix, 1 / np.sqrt(refilled(matrix, matrix.data**2).sum(axis=1) + TINY))


def unit(vectors: Floats) -> Floats:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + TINY)
    return np.asarray(vectors / lengths[:, None], np.float32)


def membership(labels: Integers) -> Sparse:
    """(labels, items): multiplying by it sums the rows that share a label."""
    count = len(labels)
    return sparse(np.ones(count), labels, np.arange(count), (int(labels.max()) + 1, count))


def members(labels: Integers) -> list[Integers]:
    """The positions that have each label, from label 0 up."""
    return list(np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1]))


def renumbered(labels: Integers) -> Integers:
    return np.unique(labels, return_inverse=True)[1]


def best_columns(scores: Floats, count: int) -> tuple[Integers, Floats]:
    """The columns of each row's highest scores, best first, and those scores."""
    count = min(count, scores.shape[1])
    columns = np.sort(np.argpartition(-scores, count - 1, axis=1)[:, :count], axis=1)
    order = np.argsort(-np.take_along_axis(scores, columns, 1), axis=1, kind="stable")
    columns = np.take_along_axis(columns, order, 1)
    return columns, np.take_along_axis(scores, columns, 1)


def best_entries(matrix: Sparse, count: int) -> tuple[Integers, Floats]:
    """As best_columns, among stored values. A short row is filled out with scores of −∞."""
    rows = entry_rows(matrix)
    places = np.arange(matrix.nnz) - matrix.indptr[rows]
    shape = (matrix.shape[0], max(int(places.max(initial=0)) + 1, count))
    scores, columns = np.full(shape, -np.inf, np.float32), np.zeros(shape, np.int32)
    scores[rows, places], columns[rows, places] = matrix.data, matrix.indices
    best, values = best_columns(scores, count)
    return np.take_along_axis(columns, best, 1), values


def blocks(count: int, size: int, tick: Tick = unwatched) -> Iterator[slice]:
    for start in range(0, count, size):
        tick(start / count)
        yield slice(start, min(start + size, count))
