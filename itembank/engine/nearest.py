"""Each item's nearest others: exactly in a modest bank, and among likely ones in a large bank."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import (
    Sparse,
    best_columns,
    best_entries,
    blocks,
    column_counts,
    members,
    sparse,
)
from itembank.engine.clusters import centres_of, k_means
from itembank.engine.progress import Tick, part, unwatched
from itembank.engine.vectors import Vectors

KEPT = 30
MOST_FOR_EXACT = 10_000
CELL_ITEMS, POOL_ITEMS = 400, 3000
RARE_FEATURE_ITEMS, RARE_FEATURE_HITS = 150, 20
BLOCK_SCORES = 2_000_000


@dataclass(frozen=True)
class Nearest:
    """Both are (items, kept), best first."""

    others: Integers
    similarities: Floats

    def matrix(self, values: Floats) -> Sparse:
        """(items, items), with these values for each item's first few others."""
        count, width = values.shape
        rows, columns = np.repeat(np.arange(count), width), self.others[:, :width].ravel()
        return sparse(values.ravel(), rows, columns, (count, count))


def exact_nearest(vectors: Vectors, tick: Tick = unwatched) -> Nearest:
    everything = np.arange(len(vectors))
    return _compared(vectors, iter([(everything, everything)]), tick)


def find_nearest(
    vectors: Vectors, sketch: Floats, chance: np.random.Generator, tick: Tick = unwatched
) -> Nearest:
    if len(vectors) <= MOST_FOR_EXACT:
        return exact_nearest(vectors, tick)
    cells = k_means(sketch, len(vectors) // CELL_ITEMS, chance, part(tick, 0, 0.1))
    return _compared(vectors, _pools(vectors.wording, sketch, cells), part(tick, 0.1, 1))


def _pools(wording: Sparse, sketch: Floats, cells: Integers) -> Iterator[tuple[Integers, Integers]]:
    """Sets of like items, each with those near it and those that share its rare features."""
    counts = column_counts(wording)
    rare = wording[:, np.flatnonzero((counts > 1) & (counts <= RARE_FEATURE_ITEMS))]
    holders = rare.T.tocsr()
    in_cell, centres = members(cells), centres_of(sketch, cells)
    for cell, centre in zip(in_cell, centres, strict=True):
        near = np.concatenate([in_cell[other] for other in np.argsort(-(centres @ centre))])
        for block in blocks(len(cell), POOL_ITEMS // 3):
            rows = cell[block]
            hits, _ = best_entries(rare[rows] @ holders, RARE_FEATURE_HITS)
            yield rows, np.unique(np.concatenate([rows, near[:POOL_ITEMS], hits.ravel()]))


def _compared(vectors: Vectors, pools: Iterator[tuple[Integers, Integers]], tick: Tick) -> Nearest:
    """Each pool is ascending, and holds the rows that are compared with it."""
    shape = (len(vectors), min(KEPT, len(vectors) - 1))
    found, done = Nearest(np.zeros(shape, np.int32), np.zeros(shape, np.float32)), 0
    for rows, pool in pools:
        columns = vectors[pool].by_column()
        for block in blocks(len(rows), max(1, BLOCK_SCORES // len(pool))):
            tick(done / len(vectors))
            some = rows[block]
            scores = vectors[some].against(columns)
            scores[np.arange(len(some)), np.searchsorted(pool, some)] = -np.inf
            best, values = best_columns(scores, shape[1])
            found.others[some], found.similarities[some] = pool[best], values.clip(0, 1)
            done += len(some)
    return found
