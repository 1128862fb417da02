"""What follows the first pass: gaps filled, loads levelled, repeats parted and raters linked."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from assessment.dealing.hands import Hands, Step
from assessment.dealing.pool import Given
from evenmark.arrays import Booleans

BRIDGE_TRIES = 50
LINK_TRIES = 2_000
LINK_EFFORT = 500_000
"""How many markings may be weighed in all, in exchanges that bring no groups together."""


def fill(hands: Hands, quotas: Mapping[int, int]) -> Booleans:
    """Place all that can be placed. Returns the raters whose want of room stops the rest."""
    # What a failed search reached is full and leads nowhere, and no later chain changes that.
    live = np.ones(hands.pool.raters, np.bool_)
    stuck = ~live

    def place(first: partial[Iterator[tuple[Step, Booleans]]]) -> bool:
        unseen = live.copy()
        if hands.shift(first(), hands.room > 0, unseen):
            return True
        if (hands.room[live] > 0).any():
            live[:] = unseen
        for _, row in first():
            stuck[row] = True
        return False

    for paper, need in enumerate(hands.needs):
        while len(hands.takers[paper]) < need and place(partial(hands.offers, paper)):
            pass
    for task, quota in quotas.items():
        for _ in range(quota - sum(map(hands.has_extra, hands.candidates[task]))):
            if not place(partial(hands.extra_offers, task)):
                break
    return stuck


def level(hands: Hands, gently: bool) -> None:
    """Move papers from the busiest raters until no chain leads to one with two fewer."""
    live = np.ones(hands.pool.raters, np.bool_)
    while live.any():
        busiest = int(np.where(live, hands.load, -1).argmax())
        wanted = live & (hands.room > 0) & (hands.load <= hands.load[busiest] - 2)
        if not wanted.any():
            return
        unseen = live.copy()
        unseen[busiest] = False
        if not hands.shift(hands.moves(busiest, set(), gently), wanted, unseen, gently):
            live = unseen


def part_repeats(hands: Hands) -> None:
    """Take an examinee's papers from a rater who has several, where the loads stay as even."""
    hopeful: dict[int, Booleans] = defaultdict(lambda: np.ones(hands.pool.raters, np.bool_))
    for paper, rater in hands.given():
        repeats = hands.repeats(paper)
        if not repeats[rater] or paper not in hands.hand[rater]:
            continue
        fresher = hands.open_to(paper) & (repeats < repeats[rater])
        wanted = (hands.room > 0) & (hands.load < hands.load[rater])
        wanted[rater] = True
        unseen = hopeful[rater].copy()
        if not hands.shift([(Step(rater, paper, paper), fresher)], wanted, unseen, gently=True):
            hopeful[rater] = unseen


def link(hands: Hands, rng: np.random.Generator) -> None:
    """Swap papers between groups that are not linked, keeping each swap that splits nothing."""
    held, given = hands.pool.held(), hands.given()
    groups = hands.pool.groups(held + given)
    ties = [
        at
        for at, (paper, _) in enumerate(given if groups.max(initial=0) > 1 else ())
        if len(hands.raters_of(paper)) > 1 or hands.repeats(paper).any()
    ]
    effort = 0
    for _ in range(LINK_TRIES if ties else 0):
        first, second = ties[rng.integers(len(ties))], int(rng.integers(len(given)))
        (paper, rater), (other, partner) = given[first], given[second]
        if groups[rater] == groups[partner] or not (
            _suits(hands, paper, rater, partner) and _suits(hands, other, partner, rater)
        ):
            continue
        tried = given.copy()
        tried[first] = given[first]._replace(rater=partner)
        tried[second] = given[second]._replace(rater=rater)
        after = hands.pool.groups(held + tried)
        effort += (after.max() >= groups.max()) * (len(held) + len(given) + 1_000)
        if after.max() <= groups.max():
            for at in (first, second):
                hands.take_back(*given[at])
                hands.give(*tried[at])
            given, groups = tried, after
        if groups.max() == 1 or effort > LINK_EFFORT:
            return


def bridge(hands: Hands, rng: np.random.Generator) -> None:
    """Where even loads leave each task to raters of its own, move a paper to one of the others."""
    pool, given = hands.pool, hands.given()
    if len({paper.task for paper in pool.papers}) == 1:
        return
    held = pool.held()
    groups = pool.groups(held + given)
    tried: set[tuple[int, ...]] = set()
    for at in rng.permutation(len(given)).tolist():
        if groups.max() == 1 or len(tried) > BRIDGE_TRIES:
            return
        paper, rater = given[at]
        task = pool.papers[paper].task
        apart = (groups > 0) & (groups != groups[rater])
        for taker in np.flatnonzero(apart & hands.open_to(paper) & (hands.room > 0)).tolist():
            attempt = (task, int(groups[rater]), int(groups[taker]), int(groups.max()))
            if attempt in tried or len(tried) > BRIDGE_TRIES:
                continue
            tried.add(attempt)
            moved = [*given[:at], Given(paper, taker), *given[at + 1 :]]
            after = pool.groups(held + moved)
            if after.max() < groups.max() and after[rater]:
                hands.take_back(paper, rater)
                hands.give(paper, taker)
                given, groups = moved, after
                break


def _suits(hands: Hands, paper: int, giver: int, taker: int) -> bool:
    repeats = hands.repeats(paper)
    return bool(hands.open_to(paper)[taker] and repeats[taker] <= repeats[giver])
