"""The raters' hands while a deal is made, and the chains of exchanges that improve them.

A deal is a flow from scripts to raters, and a chain is an augmenting path in it: a rater takes a
script and hands one of their own on, until somebody with room is reached. Where no chain exists,
no other deal does better.
"""

from collections import OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from assessment.dealing.pool import Given, Pool
from evenmark.arrays import Booleans, Integers


class Step(NamedTuple):
    """`giver` gives up `dropped`, and `taker` takes `taken`. A chain may start with no giver."""

    giver: int | None
    dropped: int
    taken: int
    taker: int = -1


class Hands:
    """Only what this deal gives is ever moved. Earlier work stays where it is."""

    def __init__(
        self, pool: Pool, needs: Sequence[int], candidates: Mapping[int, Sequence[int]]
    ) -> None:
        self.pool, self.needs = pool, needs
        self.candidates = candidates
        """For each task, the papers that could be the ones to get one rater more."""
        self.load, self.room = pool.load.copy(), pool.room.copy()
        self.takers: list[list[int]] = [[] for _ in pool.papers]
        self.hand: list[OrderedDict[int, None]] = [OrderedDict() for _ in range(pool.raters)]
        self._papers_of: dict[int, list[int]] = defaultdict(list)
        for at, paper in enumerate(pool.papers):
            self._papers_of[paper.examinee].append(at)

    def give(self, paper: int, rater: int) -> None:
        self.takers[paper].append(rater)
        self.hand[rater][paper] = None
        self.load[rater] += 1
        self.room[rater] -= 1

    def take_back(self, paper: int, rater: int) -> None:
        self.takers[paper].remove(rater)
        del self.hand[rater][paper]
        self.load[rater] -= 1
        self.room[rater] += 1

    def given(self) -> list[Given]:
        return [Given(paper, rater) for paper, own in enumerate(self.takers) for rater in own]

    def raters_of(self, paper: int) -> list[int]:
        return [*self.pool.papers[paper].holders, *self.takers[paper]]

    def has_extra(self, paper: int) -> bool:
        return len(self.takers[paper]) > self.needs[paper]

    def open_to(self, paper: int) -> Booleans:
        row = self.pool.open_to(paper)
        for rater in self.takers[paper]:
            row[rater] = False
        return row

    def repeats(self, paper: int) -> Integers:
        """How many of the examinee's other papers each rater has."""
        counts = np.zeros(self.pool.raters, np.int64)
        for other in self._papers_of[self.pool.papers[paper].examinee]:
            if other != paper:
                for rater in self.raters_of(other):
                    counts[rater] += 1
        return counts

    def offers(self, paper: int) -> Iterator[tuple[Step, Booleans]]:
        """The start of a chain that finds this paper another rater."""
        yield Step(None, paper, paper), self.open_to(paper)

    def extra_offers(self, task: int) -> Iterator[tuple[Step, Booleans]]:
        """The start of a chain that gives any of the task's candidates one rater more."""
        for paper in self.candidates.get(task, ()):
            if not self.has_extra(paper):
                yield from self.offers(paper)

    def moves(self, rater: int, spent: set[int], gently: bool) -> Iterator[tuple[Step, Booleans]]:
        """How a rater can be rid of a paper. `gently` adds to nobody's repeats of an examinee."""
        # The latest come first: they are the papers that tie no raters together.
        for paper in reversed(self.hand[rater]):
            row = self.open_to(paper)
            if gently:
                repeats = self.repeats(paper)
                row &= repeats <= repeats[rater]
            yield Step(rater, paper, paper), row
        for paper in () if gently else self.hand[rater]:
            task = self.pool.papers[paper].task
            if self.has_extra(paper) and task not in spent:
                spent.add(task)
                for step, row in self.extra_offers(task):
                    yield Step(rater, paper, step.taken), row

    def shift(
        self,
        first: Iterable[tuple[Step, Booleans]],
        wanted: Booleans,
        unseen: Booleans,
        gently: bool = False,
    ) -> bool:
        """Carry out a chain from one of the first steps to a wanted rater.

        It goes through `unseen` raters only, and strikes off each one that it reaches.
        """
        came: dict[int, Step] = {}
        spent: set[int] = set()
        queue = deque([iter(first)] if (wanted & unseen).any() else [])
        # The raters take turns to offer a paper, so that no long hand is searched to its end first.
        while queue:
            if (offer := next(queue[0], None)) is None:
                queue.popleft()
                continue
            queue.rotate(-1)
            step, row = offer
            reached = np.flatnonzero(row & unseen)
            if len(ends := reached[wanted[reached]]):
                self._follow(step._replace(taker=int(ends[self.load[ends].argmin()])), came)
                return True
            unseen[reached] = False
            for rater in reached.tolist():
                came[rater] = step._replace(taker=rater)
                queue.append(self.moves(rater, spent, gently))
        return False

    def _follow(self, step: Step, came: dict[int, Step]) -> None:
        self.give(step.taken, step.taker)
        while step.giver is not None:
            hand = self.hand[step.giver]
            # The next search starts where this one ended, past the papers that were of no use.
            while (last := next(reversed(hand))) != step.dropped:
                hand.move_to_end(last, last=False)
            self.take_back(step.dropped, step.giver)
            if step.giver not in came:
                return
            step = came.pop(step.giver)
            self.give(step.taken, step.taker)
