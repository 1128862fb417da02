"""What the engine takes and gives. Items are named by their ids, which must be distinct."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

CategoryPath = tuple[str, ...]


@dataclass(frozen=True)
class Question:
    """An item as plain text."""

    id: str
    stem: str
    right: tuple[str, ...] = ()
    wrong: tuple[str, ...] = ()
    path: CategoryPath = ()
    """Where its owner filed it. It bears only on the suggestions for unfiled items."""
    images: str = ""
    """A digest of its images. The same words about another picture are not a duplicate."""


@dataclass(frozen=True)
class Neighbour:
    id: str
    similarity: float
    """From 0 to 1."""
    match: bool
    """The two seem to test the same knowledge."""


@dataclass(frozen=True)
class Group:
    """A few items that test the same knowledge, the most typical first."""

    name: str
    items: tuple[str, ...]


@dataclass(frozen=True)
class Category:
    """A named node of the tree. It has either children or groups, never both."""

    name: str
    """Distinct among its siblings and ancestors."""
    terms: tuple[str, ...]
    samples: tuple[str, ...]
    """Up to three typical items."""
    children: tuple["Category", ...] = ()
    groups: tuple[Group, ...] = ()

    @property
    def items(self) -> tuple[str, ...]:
        """Every item at or below this category."""
        parts: tuple[Category | Group, ...] = (*self.children, *self.groups)
        return tuple(item for part in parts for item in part.items)

    def walk(self, above: CategoryPath = ()) -> Iterator[tuple[CategoryPath, "Category"]]:
        """This category and all below it, parents first, each with its path."""
        path = (*above, self.name)
        yield path, self
        for child in self.children:
            yield from child.walk(path)


@dataclass(frozen=True)
class Duplicate:
    item: str
    other: str
    similarity: float
    """1 where they differ only in case, spacing, punctuation and the order of choices."""


@dataclass(frozen=True)
class Suggestion:
    path: CategoryPath
    confidence: float
    """An estimate of the chance that the place is right."""


@dataclass(frozen=True)
class Ranking:
    """Each item's nearest others, best first. All are shaped (items, neighbours)."""

    others: NDArray[np.int32]
    """Positions among the items."""
    similarities: NDArray[np.float32]
    matches: NDArray[np.bool_]


@dataclass(frozen=True)
class Organization:
    method: str
    ids: tuple[str, ...]
    """In the order given, which is that of the arrays' rows."""
    ranking: Ranking
    tree: tuple[Category, ...]
    """The top level. Every item is in exactly one group."""
    duplicates: tuple[Duplicate, ...]
    coordinates: NDArray[np.float32]
    """(items, 2): places on the map, from 0 to 1."""
    suggestions: dict[str, Suggestion]
    """For the unfiled items of a partly filed bank."""
    topics: tuple[tuple[str, ...], ...]
    """The likeliest terms of each LDA topic."""
    semantic: bool
    """Whether sentence embeddings were used."""

    def neighbours(self, position: int) -> list[Neighbour]:
        """Those of the item `ids[position]`, best first."""
        ranking = self.ranking
        rows = (ranking.others, ranking.similarities, ranking.matches)
        return [
            Neighbour(self.ids[other], similarity, match)
            for other, similarity, match in zip(*(r[position].tolist() for r in rows), strict=True)
        ]

    def walk(self) -> Iterator[tuple[CategoryPath, Category]]:
        """Every category, parents first, each with its path."""
        for category in self.tree:
            yield from category.walk()
