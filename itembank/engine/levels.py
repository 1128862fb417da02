"""The levels of the tree above the small groups: how many, and what goes where."""

import math
from dataclasses import dataclass

import numpy as np

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import TINY, membership, scaled_rows, unit
from itembank.engine.clusters import centres_of, refined, ward
from itembank.engine.glossary import Glossary
from itembank.engine.lda import Topics, fit_topics
from itembank.engine.nearest import Nearest
from itembank.engine.progress import Tick, part

BRANCHING = 6
MOST_TOPICS, MOST_TERMS, PASSES, ITERATIONS = 100, 20_000, 2, 10
TOPIC_SHARE = 0.2
STEPS, NEIGHBOURS_SHARE = 2, 0.7


@dataclass(frozen=True)
class GroupTopics:
    """LDA over the groups. A group's items are pooled, since one item is too short a text."""

    topics: Topics
    columns: Integers
    """The glossary's column for each of the model's terms."""

    def joined_to(self, vectors: Floats) -> Floats:
        """The groups' unit vectors, with a share given over to their mixtures of topics."""
        mixtures = np.sqrt(TOPIC_SHARE * self.topics.theta)
        return unit(np.hstack([(1 - TOPIC_SHARE) ** 0.5 * vectors, mixtures]))


def level_sizes(items: int, groups: int, most_levels: int) -> list[int]:
    """How many categories each level has, from the top: 4 and 14 for 250 items."""
    finest = max(1, min(round(items**0.6 / 2), math.ceil(groups / 2)))
    depth = max(1, min(most_levels, math.ceil(math.log(finest, BRANCHING))))
    top = max(finest ** (1 / depth), min(finest / 3 ** (depth - 1), BRANCHING))
    return [round(size) for size in np.geomspace(finest, top, depth)[::-1]]


def group_topics(
    glossary: Glossary, groups: Integers, seeds: Integers, seed: int, tick: Tick
) -> GroupTopics | None:
    """None where no term is used twice. `seeds` has the topic in which each group starts."""
    totals = glossary.totals
    usable = (totals > 1) & (totals <= max(len(groups) // 5, 10))
    columns = np.sort(np.argsort(-totals * usable, kind="stable")[: min(usable.sum(), MOST_TERMS)])
    if not len(columns):
        return None
    counts = membership(groups) @ glossary.uses[:, columns]
    topics = fit_topics(counts, membership(seeds) @ counts, PASSES, ITERATIONS, seed, tick)
    return GroupTopics(topics, columns)


def smoothed(sketch: Floats, direct: Nearest, steps: int) -> Floats:
    """Each item drawn towards its neighbours, less what the whole bank has in common."""
    graph = direct.matrix(direct.similarities)
    graph = (graph + graph.T).tocsr()
    graph = scaled_rows(graph, NEIGHBOURS_SHARE / (graph.sum(axis=1) + TINY))
    for _ in range(steps):
        sketch = (1 - NEIGHBOURS_SHARE) * sketch + graph @ sketch
    return unit(sketch - sketch.mean(axis=0))


def build_levels(
    sketch: Floats,
    direct: Nearest,
    glossary: Glossary,
    groups: Integers,
    sizes: list[int],
    chance: np.random.Generator,
    tick: Tick,
) -> tuple[list[Integers], GroupTopics | None]:
    """Each group's category at each level, from the top, and the topics that shaped them."""
    near = smoothed(sketch, direct, STEPS)
    vectors = centres_of(near, groups)
    weights = np.sqrt(np.bincount(groups), dtype=np.float32)[:, None]
    finest = ward(vectors, sizes[-1], chance, part(tick, 0, 0.2))
    finest = refined(vectors * weights, finest, part(tick, 0.2, 0.25))
    seeds = ward(centres_of(vectors, finest), MOST_TOPICS, chance)[finest]
    fitted = group_topics(
        glossary, groups, seeds, int(chance.integers(2**32)), part(tick, 0.25, 0.9)
    )
    if fitted:
        finest = refined(fitted.joined_to(vectors) * weights, finest, part(tick, 0.9, 1))
    vectors = centres_of(smoothed(near, direct, STEPS), groups)
    vectors = fitted.joined_to(vectors) if fitted else vectors
    levels = [finest]
    for size in reversed(sizes[:-1]):
        below = centres_of(vectors * weights, levels[0])
        levels.insert(0, ward(below, size, chance)[levels[0]])
    return levels, fitted
