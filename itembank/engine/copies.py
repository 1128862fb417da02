"""The duplicates of a bank's changed items, by whichever way is quicker for that many."""

from collections.abc import Callable, Iterable, Mapping

import numpy as np

from itembank.engine.analysis import Analysis
from itembank.engine.index import Index
from itembank.engine.progress import Tick, part
from itembank.engine.results import Duplicate

ONE_BY_ONE_SHARE, ONE_BY_ONE_ITEMS = 0.03, 50
"""Asking the index reads the whole bank for each item, so past both, one pass is quicker."""


def changed_duplicates(
    index: Index,
    changed: Mapping[str, Analysis],
    load: Callable[[Iterable[str]], Mapping[str, Analysis]],
    tick: Tick,
) -> list[Duplicate]:
    """Each pair that has a changed item in it, perhaps twice."""
    if len(changed) > max(ONE_BY_ONE_ITEMS, ONE_BY_ONE_SHARE * len(index.ids)):
        every = _all_duplicates(index, list(load(index.ids).values()), tick)
        return [pair for pair in every if pair.item in changed or pair.other in changed]
    found = []
    for done, (key, analysis) in enumerate(changed.items()):
        tick(done / len(changed))
        others = index.duplicates(analysis, load, without=key)
        found += [Duplicate(key, other.id, other.similarity) for other in others]
    return found


def _all_duplicates(index: Index, analyses: list[Analysis], tick: Tick) -> tuple[Duplicate, ...]:
    from itembank.engine.duplicates import find_duplicates
    from itembank.engine.nearest import find_nearest
    from itembank.engine.vectors import Vectors

    chance, vectors = np.random.default_rng(0), Vectors.of(index.features)
    nearest = find_nearest(vectors, vectors.sketch(chance), chance, part(tick, 0, 0.8))
    return find_duplicates(index.ids, analyses, nearest, part(tick, 0.8, 1))
