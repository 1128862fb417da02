"""Latent Dirichlet allocation by gensim's variational Bayes, started from clusters.

On texts as short as items, LDA from a random start finds little.
"""

from dataclasses import dataclass

import numpy as np

from evenmark.arrays import Floats
from itembank.engine.arrays import Sparse, best_columns, blocks
from itembank.engine.progress import Tick, part

ETA, FIRST_ALPHA = 0.05, 0.05
TOPIC_TERMS = 10


@dataclass(frozen=True)
class Topics:
    theta: Floats
    """(documents, topics): each document's mixture."""
    beta: Floats
    """(topics, terms): each topic's distribution."""

    def likeliest(self, written: list[str]) -> tuple[tuple[str, ...], ...]:
        columns, chances = best_columns(self.beta, TOPIC_TERMS)
        floors = 1.5 * self.beta.min(axis=1)  # A term at the floor is there by the prior alone.
        return tuple(
            tuple(written[column] for column in row[chance > floor])
            for row, chance, floor in zip(columns, chances, floors, strict=True)
        )


def fit_topics(
    counts: Sparse, start: Sparse, passes: int, iterations: int, seed: int, tick: Tick
) -> Topics:
    """`counts` is (documents, terms), and `start` the counts that each topic begins with."""
    from gensim.models import LdaModel  # Slow to import, and no web process needs it.

    topics, terms = start.shape
    model = LdaModel(
        num_topics=topics,
        id2word=dict.fromkeys(range(terms), ""),
        alpha=np.full(topics, FIRST_ALPHA),
        eta=ETA,
        iterations=iterations,
        random_state=seed,
    )
    pairs = list(zip(counts.indices.tolist(), counts.data.tolist(), strict=True))
    corpus = [pairs[a:b] for a, b in zip(counts.indptr[:-1], counts.indptr[1:], strict=True)]
    statistics: Floats = start.toarray()
    gamma = np.empty((len(corpus), topics), np.float32)
    for done in range(passes):
        model.state.sstats = statistics
        model.sync_state()
        statistics = np.zeros_like(statistics)
        for block in blocks(len(corpus), 500, part(tick, done / passes, (done + 1) / passes)):
            gamma[block], expected = model.inference(corpus[block], collect_sstats=True)
            statistics += expected
        if topics > 1 and done < passes - 1:
            model.update_alpha(gamma, 1.0)
    model.state.sstats = statistics
    return Topics(gamma / gamma.sum(axis=1, keepdims=True), model.get_topics())
