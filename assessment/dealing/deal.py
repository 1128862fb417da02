"""Deal papers at random: completely where that can be done, evenly, and with raters linked."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from assessment.dealing import mending
from assessment.dealing.first import first_pass
from assessment.dealing.hands import Hands
from assessment.dealing.pool import Given, Pool


@dataclass(frozen=True)
class Shortfall:
    """What no deal can place."""

    unstaffed: tuple[int, ...] = ()
    """Papers for which too few raters are eligible, whatever their room."""
    unstaffed_extras: int = 0
    """Markings of the share that no paper has an eligible rater left for."""
    beyond_room: int = 0
    """Markings that more room would place."""
    full: tuple[int, ...] = ()
    """Raters who could take those, if they had the room."""

    def __bool__(self) -> bool:
        return bool(self.unstaffed or self.unstaffed_extras or self.beyond_room)


@dataclass(frozen=True)
class Deal:
    given: list[Given]
    """In shuffled order."""
    shortfall: Shortfall


def deal(pool: Pool, each: int, percent: int, seed: int, *, only_new: bool = False) -> Deal:
    """Bring each paper up to `each` raters, and `percent` of each task's papers to one more.

    The share counts the papers that have one more already, and is made up from the papers that
    are dealt now before it falls on earlier ones. With `only_new` it never does.
    """
    rng = np.random.default_rng(seed)
    needs = [max(each - len(paper.holders), 0) * paper.dealable for paper in pool.papers]
    dealable = [paper for paper in pool.papers if paper.dealable]
    sizes = Counter(paper.task for paper in dealable)
    have = Counter(paper.task for paper in dealable if len(paper.holders) > each)
    quotas = {task: (size * percent + 50) // 100 - have[task] for task, size in sizes.items()}
    if only_new:
        new = Counter(paper.task for paper, need in zip(pool.papers, needs, strict=True) if need)
        quotas = {task: min(quota, new[task]) for task, quota in quotas.items()}
    quotas = {task: quota for task, quota in quotas.items() if quota > 0}
    candidates: dict[int, list[int]] = defaultdict(list)
    for at in sorted(rng.permutation(len(needs)).tolist(), key=lambda at: not needs[at]):
        paper = pool.papers[at]
        may_gain = paper.task in quotas and paper.dealable and len(paper.holders) <= each
        if only_new and not needs[at]:
            break
        if may_gain and np.count_nonzero(pool.open_to(at)) > needs[at]:
            candidates[paper.task].append(at)
    return _deal(pool, needs, quotas, candidates, rng)


def deal_more(pool: Pool, needs: Sequence[int], seed: int) -> Deal:
    """Give each paper this many further raters."""
    return _deal(pool, needs, {}, {}, np.random.default_rng(seed))


def _deal(
    pool: Pool,
    needs: Sequence[int],
    quotas: Mapping[int, int],
    candidates: Mapping[int, Sequence[int]],
    rng: np.random.Generator,
) -> Deal:
    staffed = [
        need and min(need, int(np.count_nonzero(pool.open_to(at)))) for at, need in enumerate(needs)
    ]
    possible = {task: min(quotas[task], len(papers)) for task, papers in candidates.items()}
    wants = staffed.copy()
    for task, quota in possible.items():
        for paper in candidates[task][:quota]:
            wants[paper] += 1

    hands = Hands(pool, staffed, candidates)
    first_pass(hands, wants, rng)
    full = mending.fill(hands, possible)
    mending.level(hands, gently=True)
    mending.level(hands, gently=False)
    mending.part_repeats(hands)
    mending.link(hands, rng)
    mending.bridge(hands, rng)

    given = hands.given()
    shortfall = Shortfall(
        unstaffed=tuple(at for at, need in enumerate(needs) if staffed[at] < need),
        unstaffed_extras=sum(quotas.values()) - sum(possible.values()),
        beyond_room=sum(wants) - len(given),
        full=tuple(np.flatnonzero(full).tolist()),
    )
    return Deal([given[at] for at in rng.permutation(len(given)).tolist()], shortfall)
