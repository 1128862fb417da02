"""Ranking neighbours by their surroundings too, and deciding which are matches.

Each item is blended with its nearest others, by the rows of M, and the blends are compared:
T = M S Mᵀ, scaled to a unit diagonal. Two items on one point may share few words, but they share
neighbours.
"""

import numpy as np
from scipy.sparse import eye_array

from evenmark.arrays import Booleans, Integers
from itembank.engine.arrays import TINY, Sparse, best_entries, blocks, refilled, scaled_rows
from itembank.engine.nearest import Nearest
from itembank.engine.progress import Tick, part, unwatched

BLENDED, SHARPNESS = 8, 2
OWN_SHARE = 0.3
ISOLATION = 0.02
"""An item keeps this much more weight for itself, so one with only faint neighbours stays apart."""
DIRECT_SHARE = 0.1
MOST_LINKS = 60
MATCH_FROM, SAME_GROUP_BONUS, BEST_SHARE = 0.35, 0.2, 0.3
BEST_AT_MOST = 0.8
"""So that a copy of an item does not raise the bar for its other matches."""


def diffused(nearest: Nearest, tick: Tick = unwatched) -> Nearest:
    count, width = nearest.others.shape
    itself = eye_array(count, dtype=np.float32, format="csr")
    direct = nearest.matrix(nearest.similarities + TINY)
    alike = _strongest(direct.maximum(direct.T).tocsr(), MOST_LINKS) + itself

    pull = nearest.matrix(nearest.similarities[:, :BLENDED] ** SHARPNESS / 2)
    pull = _strongest((pull + pull.T).tocsr(), 2 * BLENDED)
    pull = scaled_rows(pull, (1 - OWN_SHARE) / (pull.sum(axis=1) + ISOLATION))
    blend = pull + scaled_rows(itself, 1 - pull.sum(axis=1))

    parts = blocks(count, 1000, part(tick, 0, 0.2))
    lengths = np.concatenate([((blend[b] @ alike) * blend[b]).sum(axis=1) for b in parts])
    blend = scaled_rows(blend, lengths**-0.5)
    back = blend.T.tocsr()
    found = Nearest(np.empty_like(nearest.others), np.empty_like(nearest.similarities))
    for block in blocks(count, 500, part(tick, 0.2, 1)):
        scores = (1 - DIRECT_SHARE) * (blend[block] @ alike @ back) + DIRECT_SHARE * direct[block]
        scores = scores.maximum(direct[block]).tocsr()  # Blending must not part copies.
        rows = np.repeat(np.arange(block.start, block.stop), np.diff(scores.indptr))
        scores = refilled(scores, np.where(scores.indices == rows, -1, scores.data))
        others, values = best_entries(scores, width)
        found.others[block], found.similarities[block] = others, values.clip(0, 1)
    return found


def _strongest(graph: Sparse, count: int) -> Sparse:
    """At most so many links from each item, lest one that many point to make the work quadratic."""
    graph = graph.copy()
    for row in np.flatnonzero(np.diff(graph.indptr) > count):
        values = graph.data[graph.indptr[row] : graph.indptr[row + 1]]
        values[np.argsort(-values, kind="stable")[count:]] = 0
    graph.eliminate_zeros()
    return graph


def matches(nearest: Nearest, groups: Integers) -> Booleans:
    """A match is near in itself and beside the item's best; sharing its group counts for more."""
    together = groups[nearest.others] == groups[:, None]
    best = nearest.similarities[:, :1].clip(max=BEST_AT_MOST)
    needed = MATCH_FROM + BEST_SHARE * best - SAME_GROUP_BONUS * together
    return np.asarray(nearest.similarities >= needed)
