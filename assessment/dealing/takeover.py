"""A rater takes a fair part of what the others have not started."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from assessment.dealing.hands import Hands
from assessment.dealing.pool import Given, Pool
from evenmark.arrays import Integers


def take_over(
    pool: Pool, rater: int, unstarted: Sequence[Given], queues: Integers, seed: int
) -> list[Given]:
    """The work to hand over, drawn from the longest queues until the rater's is as long.

    `queues` is how many scripts each rater has left. The first script from each is a shared one
    if they can spare it, so that the newcomer is linked.
    """
    rng, hands = np.random.default_rng(seed), Hands(pool, [0] * len(pool.papers), {})
    shared = Counter(each for paper in pool.papers if paper.holders[1:] for each in paper.holders)
    stacks: dict[int, list[int]] = defaultdict(list)
    for at in rng.permutation(len(unstarted)).tolist():
        paper, giver = unstarted[at]
        if pool.open_to(paper)[rater]:
            stacks[giver].append(paper)
    for giver, stack in stacks.items():
        tie = next((paper for paper in stack if pool.papers[paper].holders[1:]), None)
        if tie is not None and shared[giver] > 2:
            stack.append(stack.pop(stack.index(tie)))

    queues = queues.copy()
    taken: list[Given] = []
    put_off: dict[int, list[int]] = defaultdict(list)
    # A second paper of one examinee is put off until there is nothing else to take.
    for source in (stacks, put_off):
        while hands.room[rater] > 0 and source:
            giver = max(source, key=lambda each: queues[each])
            if queues[giver] < queues[rater] + 2:
                break
            paper = source[giver].pop()
            if not source[giver]:
                del source[giver]
            if source is stacks and hands.repeats(paper)[rater]:
                put_off[giver].append(paper)
            elif not hands.takers[paper]:
                hands.give(paper, rater)
                queues[[giver, rater]] += (-1, 1)
                taken.append(Given(paper, giver))
    return [taken[at] for at in rng.permutation(len(taken)).tolist()]
