"""Which items of a whole bank test the same knowledge, and which only come close."""

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.sparse.csgraph import connected_components

from evenmark.arrays import Booleans, Floats, Integers
from itembank.engine.analysis import Analysis
from itembank.engine.arrays import Sparse, renumbered, sparse
from itembank.engine.diffusion import diffused, matches
from itembank.engine.duplicates import find_duplicates
from itembank.engine.features import Features
from itembank.engine.groups import natural_groups
from itembank.engine.nearest import find_nearest
from itembank.engine.progress import Tick, part, unwatched
from itembank.engine.vectors import Vectors


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Two items test the same knowledge if they share a group or are one of the `pairs`."""

    ids: tuple[str, ...]
    copies: Integers
    """A label for each item, which its duplicates share."""
    groups: Integers
    """A label for each item. Copies are in one group."""
    pairs: Sparse
    """(items, items), symmetric: the matches across groups."""
    closeness: Sparse
    """(items, items), symmetric: similarities from 0 to 1, for each item's nearest others."""

    @classmethod
    def of(cls, analyses: Mapping[str, Analysis], tick: Tick = unwatched) -> "Knowledge":
        """The groups, matches and duplicates that organising these items finds."""
        ids, items = tuple(analyses), list(analyses.values())
        if len(ids) < 2:
            return cls.given(ids)
        chance = np.random.default_rng(0)
        vectors = Vectors.of(Features.of(items, tick=part(tick, 0, 0.25)))
        direct = find_nearest(vectors, vectors.sketch(chance), chance, part(tick, 0.25, 0.7))
        nearest = diffused(direct, part(tick, 0.7, 0.85))
        groups = natural_groups(nearest, part(tick, 0.85, 0.9))
        rows, ranks = np.nonzero(matches(nearest, groups))
        duplicates = find_duplicates(ids, items, direct, part(tick, 0.9, 1))
        copied = _graph(ids, [(pair.item, pair.other) for pair in duplicates])
        groups = _components(copied + _stars(groups))
        others = nearest.others[rows, ranks]
        across = groups[rows] != groups[others]
        pairs = _links(rows[across], others[across], len(ids))
        closeness = nearest.matrix(nearest.similarities)
        return cls(ids, _components(copied), groups, pairs, closeness.maximum(closeness.T).tocsr())

    @classmethod
    def given(
        cls,
        ids: Sequence[str],
        same: Iterable[tuple[str, str]] = (),
        duplicates: Iterable[tuple[str, str]] = (),
    ) -> Self:
        """From pairs that the caller knows of."""
        copies = _components(_graph(ids, duplicates))
        return cls(tuple(ids), copies, copies, _graph(ids, same), _graph(ids, ()))

    def among(self, ids: Sequence[str]) -> "Knowledge":
        """Of these items only, in this order."""
        row_of = {item: row for row, item in enumerate(self.ids)}
        rows = np.array([row_of[item] for item in ids], np.intp)
        return Knowledge(
            tuple(ids),
            renumbered(self.copies[rows]),
            renumbered(self.groups[rows]),
            self.pairs[rows][:, rows],
            self.closeness[rows][:, rows],
        )

    def of_copies_only(self) -> "Knowledge":
        """Only duplicates exclude each other. Other like items are merely close."""
        return replace(self, groups=self.copies, pairs=_graph(self.ids, ()))

    def same_as(self, row: int) -> Booleans:
        """Which items test this one's knowledge, itself included."""
        return np.asarray((self.groups == self.groups[row]) | (dense_row(self.pairs, row) > 0))

    def to_bytes(self) -> bytes:
        """Without `closeness`, which is most of its size."""
        file, ids = io.BytesIO(), np.frombuffer(json.dumps(self.ids).encode(), np.uint8)
        for array in (ids, self.copies, self.groups, *self.pairs.nonzero()):
            np.save(file, array, allow_pickle=False)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        file = io.BytesIO(content)
        packed, copies, groups, rows, others = (np.load(file) for _ in range(5))
        ids = tuple(json.loads(packed.tobytes()))
        return cls(ids, copies, groups, _links(rows, others, len(ids)), _graph(ids, ()))


def dense_row(matrix: Sparse, row: int) -> Floats:
    """Many times quicker than scipy's own indexing."""
    values = np.zeros(matrix.shape[1], np.float32)
    stored = slice(matrix.indptr[row], matrix.indptr[row + 1])
    values[matrix.indices[stored]] = matrix.data[stored]
    return values


def _graph(ids: Sequence[str], pairs: Iterable[tuple[str, str]]) -> Sparse:
    row_of = {item: row for row, item in enumerate(ids)}
    rows = np.array([(row_of[one], row_of[other]) for one, other in pairs], np.intp).reshape(-1, 2)
    return _links(rows[:, 0], rows[:, 1], len(ids))


def _links(rows: Integers, others: Integers, count: int) -> Sparse:
    graph = sparse(np.ones(len(rows)), rows, others, (count, count))
    return (graph + graph.T).tocsr()


def _stars(labels: Integers) -> Sparse:
    """Links each item to the first that has its label."""
    firsts = np.unique(labels, return_index=True)[1]
    return _links(np.arange(len(labels)), firsts[labels], len(labels))


def _components(graph: Sparse) -> Integers:
    return connected_components(graph, directed=False)[1]
