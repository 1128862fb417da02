"""Clustering dense unit vectors, at a cost that stays near linear in their number."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from evenmark.arrays import Floats, Integers
from itembank.engine.arrays import blocks, membership, renumbered, unit
from itembank.engine.progress import Tick, unwatched

MOST_FOR_WARD = 3000
ROUNDS = 6


def centres_of(vectors: Floats, labels: Integers) -> Floats:
    return unit(membership(labels) @ vectors)


def nearest_centres(vectors: Floats, centres: Floats) -> Integers:
    parts = [(vectors[block] @ centres.T).argmax(axis=1) for block in blocks(len(vectors), 4096)]
    return np.concatenate(parts)


def refined(vectors: Floats, labels: Integers, tick: Tick = unwatched) -> Integers:
    """A few rounds of spherical k-means. A longer vector pulls its centre harder."""
    for done in range(ROUNDS):
        tick(done / ROUNDS)
        labels = renumbered(nearest_centres(vectors, centres_of(vectors, labels)))
    return labels


def k_means(
    vectors: Floats, count: int, chance: np.random.Generator, tick: Tick = unwatched
) -> Integers:
    seeds = unit(vectors[chance.choice(len(vectors), count, replace=False)])
    return refined(vectors, renumbered(nearest_centres(vectors, seeds)), tick)


def ward(
    vectors: Floats, count: int, chance: np.random.Generator, tick: Tick = unwatched
) -> Integers:
    """Labels for at most `count` clusters. Very many vectors are first gathered by k-means."""
    if count >= len(vectors):
        return np.arange(len(vectors))
    cells: Integers = np.arange(len(vectors))
    if len(vectors) > MOST_FOR_WARD:
        cells = k_means(vectors, max(count, MOST_FOR_WARD // 2), chance, tick)
    centres = centres_of(vectors, cells)
    if count >= len(centres):
        return cells
    distances = np.sqrt(np.maximum(2 - 2 * squareform(centres @ centres.T, checks=False), 0))
    merges = linkage(distances, "ward")
    merges[:, 2] = np.arange(len(merges))  # Tied heights could not be cut between.
    return renumbered(fcluster(merges, count, "maxclust"))[cells]
