"""Each method's way from analysed items to their neighbours, matches and small groups."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import hstack

from evenmark.arrays import Booleans, Floats, Integers
from evenmark.errors import InputError
from evenmark.wording import gettext
from itembank.engine import takagi
from itembank.engine.analysis import Analysis
from itembank.engine.arrays import (
    Sparse,
    blocks,
    column_counts,
    membership,
    refilled,
    renumbered,
    sparse,
    unit_rows,
)
from itembank.engine.diffusion import diffused, matches
from itembank.engine.groups import counted_groups, natural_groups
from itembank.engine.lda import Topics, fit_topics
from itembank.engine.nearest import Nearest, exact_nearest
from itembank.engine.options import Options
from itembank.engine.passages import key_of, written
from itembank.engine.progress import Tick, part, unwatched
from itembank.engine.vectors import Vectors

LDA_METHODS = ("takagi", "takagi-theta", "lda1", "lda2")
PAPER_MATCHES = 7
TOPIC_FROM = 0.2
"""The θ from which a topic weighs 1. An item's likeliest topic always does."""
LEAST_THETA = 0.02
MOST_TOPICS, PASSES, ITERATIONS = 1000, 3, 30
TIE_BREAK = 0.01


@dataclass(frozen=True)
class Likeness:
    nearest: Nearest
    matches: Booleans
    groups: Integers
    topics: tuple[tuple[str, ...], ...] = ()


@dataclass(frozen=True)
class PaperModel:
    weights: Sparse
    """Unit rows, whose cosines are the method's similarities."""
    tie_breaks: Sparse
    groups: Integers
    topics: tuple[tuple[str, ...], ...] = ()


def default_likeness(
    direct: Nearest, sketch: Floats, options: Options, chance: np.random.Generator, tick: Tick
) -> Likeness:
    nearest = diffused(direct, part(tick, 0, 0.5))
    groups = _groups(nearest, sketch, options.groups, chance, part(tick, 0.5, 1))
    return Likeness(nearest, matches(nearest, groups), groups)


def paper_likeness(model: PaperModel, tick: Tick) -> Likeness:
    """The top seven above zero are matches. Equal cosines are put in the order of θ's."""
    both = hstack([model.weights, TIE_BREAK * model.tie_breaks], format="csr")
    others = exact_nearest(Vectors.of_wording(both), tick).others
    cosines = np.zeros(others.shape, np.float32)
    for rank, column in enumerate(others.T):
        cosines[:, rank] = (model.weights * model.weights[column]).sum(axis=1).round(5).clip(0, 1)
    order = np.argsort(-cosines, axis=1, kind="stable")
    nearest = Nearest(np.take_along_axis(others, order, 1), np.take_along_axis(cosines, order, 1))
    matched = (nearest.similarities > 0) & (np.arange(others.shape[1]) < PAPER_MATCHES)
    return Likeness(nearest, matched, model.groups, model.topics)


def paper_model(
    analyses: Sequence[Analysis],
    options: Options,
    chance: np.random.Generator,
    tick: Tick = unwatched,
) -> PaperModel:
    uses_lda = options.method in LDA_METHODS
    if uses_lda and min(options.groups or 0, len(analyses)) > MOST_TOPICS:
        raise InputError(
            gettext("The method %(method)s takes at most %(limit)s groups.")
            % {"method": options.method, "limit": f"{MOST_TOPICS:,}"}
        )
    counts, terms = _term_counts(analyses, options.method, part(tick, 0, 0.1))
    rarity = np.log(len(analyses) / column_counts(counts)) + 1  # Equation 7.
    tfidf = unit_rows(refilled(counts, counts.data * rarity[counts.indices]))
    weights = tfidf if uses_lda or options.method == "tfidf" else unit_rows(counts)

    # Clusters of the method's own terms give LDA its number of topics and its start.
    vectors = Vectors.of_wording(weights)
    nearest = diffused(exact_nearest(vectors, part(tick, 0.1, 0.25)), part(tick, 0.25, 0.3))
    sketch = vectors.sketch(chance)
    groups = _groups(nearest, sketch, options.groups, chance, part(tick, 0.3, 0.4))
    if not uses_lda or not terms:
        return PaperModel(weights, tfidf, groups)
    if groups.max() >= MOST_TOPICS:
        groups = counted_groups(nearest, MOST_TOPICS, sketch, chance, part(tick, 0.4, 0.4))
    start = membership(groups) @ counts
    topics = fit_topics(counts, start, PASSES, ITERATIONS, options.seed, part(tick, 0.4, 1))
    return _topic_model(topics, np.diff(counts.indptr) > 0, options.method, terms)


def _topic_model(topics: Topics, has_terms: Booleans, method: str, terms: list[str]) -> PaperModel:
    """An item without terms has no topic, and is a group by itself."""
    theta = topics.theta
    highest = theta.max(axis=1, keepdims=True)

    def kept_from(least: float) -> Sparse:
        rows, columns = np.nonzero((theta >= np.minimum(least, highest)) & has_terms[:, None])
        return sparse(theta[rows, columns], rows, columns, (len(theta), theta.shape[1]))

    mixtures, chosen = unit_rows(kept_from(LEAST_THETA)), kept_from(TOPIC_FROM)
    binary = unit_rows(refilled(chosen, np.ones(chosen.nnz)))
    apart = theta.shape[1] + np.arange(len(theta))
    groups = renumbered(np.where(has_terms, theta.argmax(axis=1), apart))
    weights = mixtures if method == "takagi-theta" else binary
    return PaperModel(weights, mixtures, groups, topics.likeliest(terms))


def _term_counts(analyses: Sequence[Analysis], method: str, tick: Tick) -> tuple[Sparse, list[str]]:
    bag_of = takagi.BAGS[method]
    bags = [bag_of(each) for block in blocks(len(analyses), 1000, tick) for each in analyses[block]]
    if method == "termmi":
        bags = takagi.flr_weighted(bags)
    compounds = [compound for bag in bags for compound in bag]
    _, firsts, columns = np.unique(
        np.array([key_of(each) for each in compounds], object), True, True
    )
    values = np.array([value for bag in bags for value in bag.values()])
    rows = np.repeat(np.arange(len(bags)), [len(bag) for bag in bags])
    counts = sparse(values, rows, columns, (len(bags), len(firsts)))
    return counts, [written(compounds[first]) for first in firsts]


def _groups(
    nearest: Nearest, sketch: Floats, count: int | None, chance: np.random.Generator, tick: Tick
) -> Integers:
    if count is None:
        return natural_groups(nearest, tick)
    return counted_groups(nearest, count, sketch, chance, tick)
