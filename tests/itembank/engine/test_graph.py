import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform

from itembank.engine import clusters, nearest
from itembank.engine.arrays import members, unit
from itembank.engine.groups import JOIN_FROM, natural_groups
from itembank.engine.vectors import Vectors


def points(count, centres, spread, seed=0):
    chance = np.random.default_rng(seed)
    middles = chance.normal(size=(centres, 16))[np.arange(count) % centres]
    return unit(np.abs(middles + spread * chance.normal(size=(count, 16))) ** 3)


def partition(labels):
    return {frozenset(held.tolist()) for held in members(labels) if len(held)}


@pytest.mark.parametrize("seed", range(5))
def test_groups_are_those_of_scipys_average_linkage(seed):
    vectors = points(21, 5, 0.7, seed)  # So few that every pair is in the graph.
    found = natural_groups(nearest.exact_nearest(Vectors.of_wording(csr_array(vectors))))
    tree = linkage(squareform(1 - vectors @ vectors.T, checks=False), "average")
    assert partition(found) == partition(fcluster(tree, 1 - JOIN_FROM, "distance"))


def test_a_large_banks_search_finds_the_true_neighbours(monkeypatch):
    for name, value in (("MOST_FOR_EXACT", 0), ("CELL_ITEMS", 50), ("POOL_ITEMS", 300)):
        monkeypatch.setattr(nearest, name, value)
    dense = points(1000, 25, 0.1)
    vectors = Vectors.of_wording(csr_array(dense))
    found = nearest.find_nearest(vectors, dense, np.random.default_rng(0))
    assert found.similarities == pytest.approx(
        nearest.exact_nearest(vectors).similarities, abs=1e-5
    )


def test_a_rare_shared_feature_is_found_across_distant_cells(monkeypatch):
    for name, value in (("MOST_FOR_EXACT", 0), ("CELL_ITEMS", 50), ("POOL_ITEMS", 60)):
        monkeypatch.setattr(nearest, name, value)
    vectors = Vectors.of_wording(csr_array(np.tile(np.eye(300, dtype=np.float32), (2, 1))))
    found = nearest.find_nearest(vectors, points(600, 7, 0.1), np.random.default_rng(0))
    assert found.others[:, 0].tolist() == [*range(300, 600), *range(300)]


def test_ward_on_many_vectors_finds_the_same_clusters(monkeypatch):
    monkeypatch.setattr(clusters, "MOST_FOR_WARD", 100)
    labels = clusters.ward(points(600, 4, 0.05), 4, np.random.default_rng(0))
    assert partition(labels) == partition(np.arange(600) % 4)
