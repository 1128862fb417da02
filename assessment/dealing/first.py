"""The first pass of a deal: each paper in turn goes to the raters who suit it best."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from assessment.dealing.hands import Hands
from evenmark.arrays import Integers


class Overlaps:
    """Which raters share papers, and how many."""

    def __init__(self, raters: int) -> None:
        self.group = np.arange(raters)
        self.shared = np.zeros(raters, np.int64)
        self._partners: list[Counter[int]] = [Counter() for _ in range(raters)]

    def add(self, rater: int, others: list[int]) -> None:
        """The rater joins these others on one paper."""
        for other in others:
            self._partners[rater][other] += 1
            self._partners[other][rater] += 1
        if others:
            self.shared[[rater] if others[1:] else [rater, *others]] += 1
            self.group[self.group == self.group[rater]] = self.group[others[0]]

    def with_any_of(self, raters: list[int]) -> Integers:
        counts = np.zeros(len(self.group), np.int64)
        for rater in raters:
            counts[list(self._partners[rater])] += np.fromiter(self._partners[rater].values(), int)
        return counts


def least(raters: Integers, keys: Iterable[Integers]) -> Integers:
    """The raters who are lowest on the first key, then among them on the second, and so on."""
    for key in keys:
        values = key[raters]
        raters = raters[values == values.min()]
    return raters


def first_pass(hands: Hands, wants: list[int], rng: np.random.Generator) -> None:
    """Give each paper as many of the raters that it wants as still have room.

    Papers with the least choice go first, and shared papers before the rest, which then level the
    loads. Every rater gets a like number of shared papers, each with the least familiar partner.
    """
    pool, overlaps = hands.pool, Overlaps(hands.pool.raters)
    for paper in pool.papers:
        for count, rater in enumerate(paper.holders):
            overlaps.add(rater, list(paper.holders[:count]))
    panel_sizes = pool.panels.sum(1).tolist()

    def is_lone(paper: int) -> bool:
        return len(pool.papers[paper].holders) + wants[paper] == 1

    def turn(paper: int) -> tuple[int, bool, int]:
        choice = int(np.count_nonzero(pool.open_to(paper)))
        return panel_sizes[pool.papers[paper].panel], is_lone(paper), choice

    for at in sorted(rng.permutation(np.flatnonzero(wants)).tolist(), key=turn):
        repeats = hands.repeats(at)
        for _ in range(wants[at]):
            free = np.flatnonzero(hands.open_to(at) & (hands.room > 0))
            if not len(free):
                break
            others, keys = hands.raters_of(at), [repeats]
            if others:
                is_linked = overlaps.group == overlaps.group[others[0]]
                keys += [is_linked, overlaps.shared, overlaps.with_any_of(others)]
            elif not is_lone(at):
                keys += [overlaps.shared]
            best = least(free, [*keys, hands.load])
            rater = int(best[rng.integers(len(best))])
            overlaps.add(rater, others)
            hands.give(at, rater)
