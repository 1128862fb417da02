"""Pools for tests, and what a linear programme says can be dealt from one."""

from collections import Counter
from itertools import combinations

import numpy as np
from scipy.optimize import linprog

from assessment.dealing.pool import UNLIMITED, Paper, Pool


def pool_of(examinees, raters, tasks=1, *, panels=None, room=UNLIMITED, conflicts=None):
    papers = [Paper(who, task, task) for who in range(examinees) for task in range(tasks)]
    panels = np.ones((tasks, raters), bool) if panels is None else np.array(panels, bool)
    return Pool(papers, panels, np.zeros(raters, int), np.resize(room, raters), conflicts or {})


def after(pool, given, late=()):
    """The pool once that is dealt, with these late papers."""
    papers = list(pool.papers)
    for paper, rater in given:
        papers[paper] = papers[paper]._replace(holders=(*papers[paper].holders, rater))
    more = loads(pool, given)
    return Pool([*papers, *late], pool.panels, pool.load + more, pool.room - more, pool.conflicts)


def loads(pool, given):
    return np.bincount([rater for _, rater in given], minlength=pool.raters)


def sizes(given):
    """How many papers have each number of raters."""
    return Counter(Counter(paper for paper, _ in given).values())


def pairs(given):
    raters = {}
    for paper, rater in sorted(given):
        raters.setdefault(paper, []).append(rater)
    return Counter(pair for own in raters.values() for pair in combinations(own, 2))


def tight_pool(seed):
    """A few papers with many conflicts, and about as much room as they need."""
    rng = np.random.default_rng(seed)
    examinees, raters, tasks = rng.integers(3, 11), rng.integers(3, 7), rng.integers(1, 3)
    each, percent = int(rng.integers(1, 3)), int(rng.choice([0, 30, 50]))
    wanted = tasks * (examinees * each + (examinees * percent + 50) // 100)
    room = rng.multinomial(wanted + rng.integers(0, 4), np.ones(raters) / raters)
    conflicts = {who: np.flatnonzero(rng.random(raters) < 0.2).tolist() for who in range(examinees)}
    panels = rng.random((tasks, raters)) < 0.9
    pool = pool_of(examinees, raters, tasks, panels=panels, room=room, conflicts=conflicts)
    return pool, each, percent


def least_busiest_load(pool, each, percent):
    """The lowest load that a complete deal's busiest rater can have, or None if there is none."""
    allowed = np.array(
        [
            [
                pool.panels[paper.task, rater] and rater not in pool.conflicts[paper.examinee]
                for rater in range(pool.raters)
            ]
            for paper in pool.papers
        ]
    )
    count, raters = allowed.shape
    of_paper = np.kron(np.eye(count), np.ones(raters))
    of_rater = np.kron(np.ones(count), np.eye(raters))
    in_task = np.eye(len(pool.panels))[:, [paper.task for paper in pool.papers]]
    totals = in_task.sum(1) * each + (in_task.sum(1) * percent + 50) // 100
    upper = np.vstack([of_paper, -of_paper, of_rater, of_rater])
    busiest = np.r_[np.zeros(2 * count + raters), -np.ones(raters)]
    answer = linprog(
        np.r_[np.zeros(allowed.size), 1],
        np.column_stack([upper, busiest]),
        np.r_[np.full(count, each + 1), np.full(count, -each), pool.room, np.zeros(raters)],
        np.column_stack([in_task @ of_paper, np.zeros(len(totals))]),
        totals,
        [(0, int(may)) for may in allowed.flat] + [(0, None)],
    )
    return int(np.ceil(answer.fun - 1e-6)) if answer.success else None
