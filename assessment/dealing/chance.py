"""Whether chance alone decided who met which examinees. Each test leans towards "no"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from assessment.dealing.pool import Given, Pool
from evenmark.arrays import Floats

MOST_STEERED = 0.1
"""The share of a rater's scripts that conflicts may have decided."""
MOST_SKEWED = 0.2
"""How far a rater's share of late scripts may lie from the task's."""
_ROUNDING = 1e-9


def is_steered(pool: Pool, work: Sequence[Given]) -> bool:
    """Whether conflicts give some rater a draw that differs much from a fair one.

    A paper falls to each rater who is fit for it in proportion to their load on its task. The
    measure is the total variation distance of a rater's draw from the uniform one.
    """
    by_task: dict[int, list[Given]] = defaultdict(list)
    for each in work:
        by_task[pool.papers[each.paper].task].append(each)
    return any(_steering(pool, own) > MOST_STEERED + _ROUNDING for own in by_task.values())


def _steering(pool: Pool, work: Sequence[Given]) -> float:
    load = np.bincount([rater for _, rater in work], minlength=pool.raters)
    kinds = Counter(
        tuple(pool.conflicts.get(pool.papers[paper].examinee, ()))
        for paper in {paper for paper, _ in work}
    )

    def chances(barred: tuple[int, ...]) -> Floats:
        row = load.astype(float)
        row[list(barred)] = 0
        return np.asarray(row / max(row.sum(), 1))

    # Twice over the kinds, since with thousands of peers their rows would not fit in memory.
    total = np.maximum(sum(count * chances(kind) for kind, count in kinds.items()), _ROUNDING)
    gaps = sum(
        count * np.abs(chances(kind) / total - 1 / kinds.total()) for kind, count in kinds.items()
    )
    return float(np.asarray(gaps)[load > 0].max() / 2)


def is_skewed(work: Iterable[tuple[int, int, int]]) -> bool:
    """Whether some rater's scripts came much earlier or later than the rest of their task's.

    `work` is (task, rater, wave). The measure is Kolmogorov's distance over the waves.
    """
    by_task: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for task, rater, wave in work:
        by_task[task].append((rater, wave))
    for rows in by_task.values():
        raters, waves = (np.unique(column, return_inverse=True)[1] for column in np.array(rows).T)
        counts = np.zeros((raters.max() + 1, waves.max() + 1))
        np.add.at(counts, (raters, waves), 1)
        so_far = counts.cumsum(1)
        gaps = so_far / so_far[:, -1:] - so_far.sum(0) / len(rows)
        if np.abs(gaps).max() > MOST_SKEWED + _ROUNDING:
            return True
    return False
