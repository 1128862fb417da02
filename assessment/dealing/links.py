"""Extra markings that would link raters who share too few scripts."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from assessment.dealing.hands import Hands
from assessment.dealing.pool import Given, Pool
from evenmark.arrays import Integers

STURDY = 5
"""With this many scripts across every divide, no one odd script decides a comparison."""
_RECOUNT_BELOW = 40


def linking(pool: Pool, groups: Integers, rounds: int, seed: int) -> list[Given]:
    """Markings that join the groups, as far as eligible raters with room can.

    Each round joins them all anew, with one marking for each group but one. So after n rounds at
    least n scripts cross any divide between the groups.
    """
    rng = np.random.default_rng(seed)
    hands = Hands(pool, [0] * len(pool.papers), {})
    papers: dict[tuple[int, int], list[int]] = defaultdict(list)
    for at in rng.permutation(len(pool.papers)).tolist():
        own = pool.papers[at]
        if own.dealable and own.holders:
            papers[own.panel, own.holders[0]].append(at)
    extra: list[Given] = []
    for number in range(rounds):
        joined = groups.copy()
        for link in _round(hands, papers, joined, rng):
            extra.append(link)
            # With several tasks, one marking can settle a difficulty and so join further groups.
            if number == 0 and len(pool.panels) > 1 and groups.max() < _RECOUNT_BELOW:
                joined[:] = pool.groups(pool.held() + extra)
    return [extra[at] for at in rng.permutation(len(extra)).tolist()]


def _round(
    hands: Hands,
    papers: dict[tuple[int, int], list[int]],
    joined: Integers,
    rng: np.random.Generator,
) -> Iterator[Given]:
    """Let the least busy raters in turn take a paper from another group, while any can."""
    if not papers:
        return
    stacks, (panel, holder) = list(papers.values()), np.array(list(papers)).T
    takers = np.flatnonzero((joined > 0) & (hands.room > 0))
    while len(takers):
        takers = rng.permutation(takers)
        takers = takers[np.argsort(hands.load[takers], kind="stable")]
        took = []
        for rater in takers.tolist():
            apart = (joined[holder] != joined[rater]) & hands.pool.panels[panel, rater]
            for at in rng.permutation(np.flatnonzero(apart & (joined[holder] > 0))):
                if (paper := _draw(hands, stacks[at], rater)) is not None:
                    hands.give(paper, rater)
                    joined[joined == joined[rater]] = joined[holder[at]]
                    took.append(rater)
                    yield Given(paper, rater)
                    break
        takers = np.array([rater for rater in took if hands.room[rater] > 0], np.int64)


def _draw(hands: Hands, stack: Sequence[int], rater: int) -> int | None:
    """A paper that the rater may take, and if possible one that serves no other link."""
    used = None
    for paper in stack:
        if hands.open_to(paper)[rater]:
            if not hands.takers[paper]:
                return paper
            used = paper
    return used
