"""Which raters a design links: whose severities it tells from ability and from difficulty.

A mark is taken as ability − difficulty − severity. Two raters are linked when every way of
changing those terms that leaves all the marks as they are changes both severities equally.
"""

from collections import defaultdict

import numpy as np

from evenmark.arrays import Floats, Integers


def components(left: Integers, right: Integers) -> Integers:
    """Label each edge of a bipartite graph with the lowest left node that it is connected to."""
    labels = np.arange(left.max() + 1)
    while True:
        across = np.full(right.max() + 1, len(labels))
        np.minimum.at(across, right, labels[left])
        lowered = labels.copy()
        np.minimum.at(lowered, labels[left], across[right])
        if np.array_equal(lowered, labels):
            return labels[left]
        while not np.array_equal(labels := lowered[lowered], lowered):
            lowered = labels


def linked_groups(
    examinee: Integers, item: Integers, rater: Integers, rater_count: int, at_random: bool = False
) -> Integers:
    """Each rater's group, numbered from 1 by falling number of marks; 0 for a rater with none.

    The arrays have an entry for each mark. An item is whatever has a difficulty of its own, such
    as one criterion of one task. `at_random` says that all raters met equally able examinees.
    """
    items = int(item.max()) + 1
    stations, station = np.unique(rater.astype(np.int64) * items + item, return_inverse=True)
    # Within a circuit, difficulty + severity changes by the same amount at every station.
    circuit = np.zeros(len(stations), np.int64)
    if not at_random:
        circuit[station] = components(station, examinee)
    station_rater, station_item = np.divmod(stations, items)
    tree = components(station_rater, circuit)
    change = _free_severity_change(station_rater, station_item, circuit, rater_count, items)

    marks = np.bincount(rater, minlength=rater_count)
    trees = np.zeros(rater_count, np.int64)
    trees[station_rater] = tree
    order = np.lexsort([change, trees])
    order = order[marks[order] > 0]
    apart = (np.diff(trees[order]) != 0) | (np.diff(change[order]) > 1e-8)
    found = np.concatenate([[0], np.cumsum(apart)])
    first = np.full(found[-1] + 1, rater_count)
    np.minimum.at(first, found, order)
    groups = np.zeros(rater_count, np.int64)
    groups[order] = np.lexsort([first, -np.bincount(found, marks[order])]).argsort()[found] + 1
    return groups


def _free_severity_change(
    rater: Integers, item: Integers, circuit: Integers, rater_count: int, items: int
) -> Floats:
    """One arbitrary change of the severities that some change of the difficulties makes up for."""
    neighbours = defaultdict(list)
    for own, at, node in zip(
        rater.tolist(), item.tolist(), (circuit + rater_count).tolist(), strict=True
    ):
        neighbours[own].append((node, at, 1))
        neighbours[node].append((own, at, -1))
    # Along a spanning forest, each node's change is a sum of the difficulties' changes.
    sums = np.zeros((max(neighbours) + 1 + rater_count, items))
    reached: set[int] = set()
    for root in neighbours:
        frontier = [] if root in reached else [root]
        reached.add(root)
        while frontier:
            node = frontier.pop()
            for other, at, sign in neighbours[node]:
                if other not in reached:
                    reached.add(other)
                    frontier.append(other)
                    sums[other] = sums[node]
                    sums[other, at] += sign
    # Every station outside the forest closes a loop, which must change by nothing.
    loops = sums[circuit + rater_count] - sums[rater]
    loops[np.arange(len(item)), item] -= 1
    strengths, directions = np.linalg.eigh(loops.T @ loops)
    free = directions[:, strengths < 1e-7]
    mixture = free @ np.random.default_rng(0).standard_normal(free.shape[1])
    return np.asarray(sums[:rater_count] @ mixture)


def linking_markings(
    examinee: Integers, task: Integers, rater: Integers, groups: Integers
) -> list[tuple[int, int, int]]:
    """One (rater, examinee, task) for each group but the first, which would link it to the first.

    The arrays have an entry for each marking. The busiest rater of each group takes a script that
    the first group marked, of a task that they know where there is one.
    """
    load = np.bincount(rater, minlength=len(groups))
    busiest = {int(groups[each]): int(each) for each in np.argsort(load, kind="stable")}
    own_task = dict(zip(rater.tolist(), task.tolist(), strict=True))
    first = groups[rater] == 1
    scripts = defaultdict(list)
    for at, who in sorted(set(zip(task[first].tolist(), examinee[first].tolist(), strict=True))):
        scripts[at].append(who)
    extra = []
    for group in range(2, int(groups.max()) + 1):
        at = own_task[busiest[group]]
        at = at if at in scripts else min(scripts)
        extra.append((busiest[group], scripts[at][(group - 2) % len(scripts[at])], at))
    return extra
