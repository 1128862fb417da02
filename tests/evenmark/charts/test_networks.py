from itertools import pairwise

import pytest

from evenmark.charts.networks import Edge, Network


@pytest.mark.parametrize("size", [2, 3, 18, 40])
def test_labels_on_one_side_are_more_than_a_line_apart(size):
    network = Network("", [f"R{n}" for n in range(size)], [])
    for side in (True, False):
        shares = sorted(float(node.y[:-1]) / 100 for node in network.nodes if node.is_left == side)
        assert len(shares) == (size + (not side)) // 2
        assert all((b - a) * int(network.height) > 30 for a, b in pairwise(shares))


def test_among_many_edges_only_a_weak_one_is_labelled_and_it_is_on_top():
    edges = [Edge(0, 1, 2, True), *(Edge(1, n, 25, False) for n in range(2, 7))]
    strokes = Network("", list("ABCDEFG"), edges).strokes
    assert [(each.label, each.width) for each in strokes] == [("", "4.0")] * 5 + [("2", "2")]
