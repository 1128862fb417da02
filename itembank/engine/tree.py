"""Naming the levels and groups, and putting them together as a tree."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations, count

import numpy as np

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import members, membership
from itembank.engine.clusters import centres_of
from itembank.engine.glossary import Glossary
from itembank.engine.japanese import JAPANESE
from itembank.engine.levels import GroupTopics
from itembank.engine.progress import Tick, unwatched
from itembank.engine.results import Category, Group

KEY_TERMS, SAMPLES, LONGEST_NAME = 8, 3, 40
NAMELESS = "…"
"""For items in which no term was found; it reads the same in every language."""


class TreeBuilder:
    def __init__(
        self,
        ids: Sequence[str],
        sketch: Floats,
        glossary: Glossary,
        groups: Integers,
        levels: list[Integers],
        topics: GroupTopics | None = None,
        tick: Tick = unwatched,
    ) -> None:
        """`groups` labels the items. Each of `levels`, from the top, labels the groups."""
        self.ids, self.sketch, self.glossary = ids, sketch, glossary
        self.groups, self.levels, self.topics, self.tick = groups, levels, topics, tick
        self.in_group, self.sizes = members(groups), np.bincount(groups)
        self.typicality = np.einsum("ij,ij->i", sketch, centres_of(sketch, groups)[groups])
        self.group_uses = membership(groups) @ glossary.uses
        self.level_uses = [membership(labels) @ self.group_uses for labels in levels]
        self.placed = 0

    def build(self) -> tuple[Category, ...]:
        return self._categories(np.arange(len(self.sizes)), 0, frozenset())

    def _categories(
        self, held: Integers, depth: int, above: frozenset[str]
    ) -> tuple[Category, ...]:
        """The categories into which these groups fall, largest first. None is an only child."""
        if depth == len(self.levels):
            return ()
        labels = self.levels[depth][held]
        parts = {int(label): held[labels == label] for label in np.unique(labels)}
        if len(parts) == 1 and depth:
            return self._categories(held, depth + 1, above)
        taken, categories = Counter(above), []
        for label, own in sorted(parts.items(), key=lambda pair: -self.sizes[pair[1]].sum()):
            uses = self.level_uses[depth]
            terms = self.glossary.key_terms(uses, label, KEY_TERMS, self._lift(own))
            name = _distinct_name(terms, 2, taken)
            children = self._categories(own, depth + 1, above | {name.casefold()})
            groups = () if children else self._groups(own)
            categories.append(Category(name, tuple(terms), self._samples(own), children, groups))
        return tuple(categories)

    def _lift(self, held: Integers) -> Floats | None:
        """Favours the terms that are likely under these groups' topics."""
        if not self.topics:
            return None
        fitted = self.topics.topics
        likelihood = (self.sizes[held] @ fitted.theta[held]).astype(np.float32) @ fitted.beta
        lift = np.ones(len(self.glossary.keys), np.float32)
        lift[self.topics.columns] += np.sqrt(likelihood / likelihood.max())
        return lift

    def _groups(self, held: Integers) -> tuple[Group, ...]:
        self.tick(self.placed / len(self.sizes))
        self.placed += len(held)
        taken: Counter[str] = Counter()
        groups = []
        for group in held[np.argsort(-self.sizes[held], kind="stable")].tolist():
            items = self.in_group[group]
            items = items[np.argsort(-self.typicality[items], kind="stable")]
            name = _distinct_name(self.glossary.key_terms(self.group_uses, group, 3), 1, taken)
            groups.append(Group(name, tuple(self.ids[item] for item in items)))
        return tuple(groups)

    def _samples(self, held: Integers) -> tuple[str, ...]:
        """The items nearest the centre, from different groups as far as there are any."""
        items = np.concatenate([self.in_group[group] for group in held])
        vectors = self.sketch[items]
        items = items[np.argsort(-(vectors @ vectors.sum(axis=0)), kind="stable")]
        firsts = np.sort(np.unique(self.groups[items], return_index=True)[1])
        chosen = dict.fromkeys([*items[firsts[:SAMPLES]], *items[:SAMPLES]])
        return tuple(self.ids[item] for item in chosen)[:SAMPLES]


def _distinct_name(terms: list[str], length: int, taken: Counter[str]) -> str:
    """The best name of about so many terms that is not yet taken. It joins `taken`."""
    sized = chain(combinations(terms, length), combinations(terms, 3 - length))
    names = [name for name in map(_joined, sized) if len(name) <= LONGEST_NAME] or [NAMELESS]
    usual = names[0].casefold()
    numbered = (f"{names[0]} ({number})" for number in count(taken[usual] + 1))
    name = next(name for name in chain(names, numbered) if name.casefold() not in taken)
    taken.update({name.casefold(), usual})
    return name


def _joined(terms: tuple[str, ...]) -> str:
    if any(map(JAPANESE.search, terms)):
        return "・".join(terms)
    name = " & ".join(terms)
    return name[0].upper() + name[1:] if terms[0].islower() else name
