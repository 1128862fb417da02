"""How a form divides among the categories: exactly where asked, and in proportion elsewhere."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np

from evenmark.arrays import Floats, Integers, sums_by
from itembank.engine.assembly.demands import Candidate, Demands
from itembank.engine.knowledge import Knowledge
from itembank.engine.results import CategoryPath

CATEGORY_LEVELS, CROWDING_CLASSES = 3, 4
CATEGORY_COST, CROWDING_COST = 5.0, 2.0
"""Of each item outside a band, where an average item's information is worth 1."""
FULL_GROUP = 8
"""A larger group earns its category no more places, as a form takes only one of it."""


@dataclass(frozen=True)
class Cells:
    """The quotas, made disjoint: a category less the chosen categories inside it.

    The first has the empty path, and so holds whatever no quota covers.
    """

    paths: tuple[CategoryPath, ...]
    counts: Integers
    """The items that a form takes from each. It is negative where inner quotas ask too much."""
    of_item: Integers

    @classmethod
    def of(cls, candidates: Sequence[Candidate], demands: Demands) -> Self:
        wanted = {(): demands.length, **dict(sorted(demands.quotas.items()))}
        number = {path: at for at, path in enumerate(wanted)}

        @cache
        def cell_of(path: CategoryPath) -> int:
            return number[path] if path in number else cell_of(path[:-1])

        counts = np.array(list(wanted.values()))
        for path, count in demands.quotas.items():
            counts[cell_of(path[:-1])] -= count
        return cls(tuple(wanted), counts, np.array([cell_of(c.path) for c in candidates], np.intp))

    def inside(self, cell: int) -> list[int]:
        """The cell, and those of the categories inside its own."""
        top = self.paths[cell]
        return [at for at, path in enumerate(self.paths) if path[: len(top)] == top]

    def around(self, cell: int) -> int:
        """The cell of the nearest chosen category above this one, which is not the first."""
        path = self.paths[cell]
        return max(at for at, top in enumerate(self.paths[:cell]) if path[: len(top)] == top)

    def totals(self, counts: Integers) -> Integers:
        """Each cell's count with those of the cells inside it, as a quota is given."""
        return np.array([counts[self.inside(cell)].sum() for cell in range(len(self.paths))])


@dataclass(frozen=True)
class Bands:
    """Sets of items of which a form should have its fair share, and pays for straying.

    They are the categories, and classes of how many near neighbours an item has. Without those,
    the cheapest way to keep like items apart would be to pick only the bank's oddities.
    """

    of_item: Integers
    """(items, levels): each item is in one band of each level."""
    least: Floats
    most: Floats
    costs: Floats

    @classmethod
    def of(
        cls, candidates: Sequence[Candidate], forms: int, cells: Cells, knowledge: Knowledge
    ) -> Self:
        weights = np.minimum(1, FULL_GROUP / np.bincount(knowledge.groups)[knowledge.groups])
        totals = sums_by(cells.of_item, weights)
        chances = weights * cells.counts[cells.of_item] / totals[cells.of_item]
        crowding: Floats = (knowledge.closeness * knowledge.closeness).sum(axis=1)
        edges = np.quantile(crowding, np.arange(1, CROWDING_CLASSES) / CROWDING_CLASSES)
        levels = [(labels, CATEGORY_COST) for labels in category_levels(candidates, cells)]
        # Where every item is needed, even use already gives each class its share.
        has_spares = bool(((chances > 0) & (forms * chances < weights)).any())
        levels.append((np.searchsorted(edges, crowding), CROWDING_COST * has_spares))
        columns, shares, costs = [], list[float](), []
        for labels, cost in levels:
            columns.append(labels + len(shares))
            shares += sums_by(labels, chances).round(6).tolist()
            costs += [cost] * (int(labels.max()) + 1)
        return cls(np.column_stack(columns), np.floor(shares), np.ceil(shares), np.array(costs))


def category_levels(candidates: Sequence[Candidate], cells: Cells) -> list[Integers]:
    """Labels that divide each cell by its categories, coarsest first."""
    places = [
        (cell, each.path[len(cells.paths[cell]) :])
        for each, cell in zip(candidates, cells.of_item.tolist(), strict=True)
    ]
    distinct, of_item = list(dict.fromkeys(places)), _labels(places)
    levels: list[Integers] = []
    parts = len({cell for cell, _ in distinct})
    for depth in range(1, max(len(path) for _, path in distinct) + 1):
        labels = _labels((cell, path[:depth]) for cell, path in distinct)
        if labels.max() + 1 > parts:  # Moodle puts a whole bank inside one or two categories.
            levels.append(labels[of_item])
            parts = int(labels.max()) + 1
    return levels[:CATEGORY_LEVELS]


def ranks_within(labels: Integers, costs: Floats) -> Integers:
    """Each item's place, from 0, among those with its label when the cheapest is first."""
    order = np.lexsort((costs, labels))
    ranks = np.empty(len(order), np.intp)
    ranks[order] = np.arange(len(order)) - np.searchsorted(labels[order], labels[order])
    return ranks


def _labels(keys: Iterable[Hashable]) -> Integers:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.intp)
