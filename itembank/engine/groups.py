"""Small groups, by average linkage on the graph of neighbours."""

from collections.abc import Iterator
from itertools import repeat

import numpy as np
from scipy.sparse.csgraph import connected_components

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import sparse
from itembank.engine.clusters import centres_of, ward
from itembank.engine.nearest import Nearest
from itembank.engine.progress import Tick, unwatched

JOIN_FROM = 0.48
"""The mean similarity between two groups from which they are one."""
VARIANT_FROM = 0.97
LINKS, UNRELATED = 20, 1e-6


def natural_groups(nearest: Nearest, tick: Tick = unwatched) -> Integers:
    merges = list(_merges(nearest, JOIN_FROM, tick))
    # Where an item has more variants than the graph has links, most would be left out.
    rows, ranks = np.nonzero(nearest.similarities >= VARIANT_FROM)
    variants = zip(repeat(VARIANT_FROM), rows.tolist(), nearest.others[rows, ranks].tolist())
    return _joined([*merges, *variants], len(nearest.others))


def counted_groups(
    nearest: Nearest, count: int, sketch: Floats, chance: np.random.Generator, tick: Tick
) -> Integers:
    merges = sorted(_merges(nearest, UNRELATED, tick), key=lambda merge: -merge[0])
    groups = _joined(merges[: max(len(sketch) - count, 0)], len(sketch))
    # The graph may be in more pieces than were asked for.
    return ward(centres_of(sketch, groups), count, chance)[groups]


def _merges(nearest: Nearest, floor: float, tick: Tick) -> Iterator[tuple[float, int, int]]:
    """Each merge above the floor, with a member of either side, by the nearest-neighbour chain.

    A pair that is not in the graph counts as 0, which keeps groups small in a dense bank.
    """
    graph = nearest.matrix(nearest.similarities[:, :LINKS])
    graph = graph.maximum(graph.T).tocsr()
    count = graph.shape[0]
    sums = [
        dict(zip(graph.indices[start:end].tolist(), graph.data[start:end].tolist(), strict=True))
        for start, end in zip(graph.indptr[:-1], graph.indptr[1:], strict=True)
    ]
    sizes = [1] * count
    for start in range(count):
        tick(start / count)
        chain: list[int] = []
        while chain or sums[start]:
            chain = chain or [start]
            last = chain[-1]
            means = ((total / (sizes[o] * sizes[last]), -o) for o, total in sums[last].items())
            mean, negated = max(means, default=(0.0, 0))
            if mean <= floor:  # Later merges can only lower its means, so it is finished.
                for other in sums[chain.pop()]:
                    del sums[other][last]
                sums[last] = {}
            elif -negated not in chain:
                chain.append(-negated)
            else:
                del chain[chain.index(-negated) :]
                kept, gone = sorted((last, -negated))
                _absorb(sums, kept, gone)
                sizes[kept] += sizes[gone]
                yield mean, kept, gone


def _absorb(sums: list[dict[int, float]], kept: int, gone: int) -> None:
    for other, total in sums[gone].items():
        del sums[other][gone]
        if other != kept:
            sums[kept][other] = sums[other][kept] = sums[kept].get(other, 0) + total
    sums[gone] = {}


def _joined(merges: list[tuple[float, int, int]], count: int) -> Integers:
    pairs = np.array([merge[1:] for merge in merges], np.intp).reshape(-1, 2)
    graph = sparse(np.ones(len(pairs)), pairs[:, 0], pairs[:, 1], (count, count))
    return connected_components(graph, directed=False)[1]
