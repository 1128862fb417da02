"""A map of the bank: neighbours attract, and random pairs repel, as in UMAP."""

import numpy as np
from numpy.typing import NDArray

from evenmark.arrays import Floats
from itembank.engine.arrays import TINY, refilled, scaled_rows
from itembank.engine.nearest import Nearest
from itembank.engine.progress import Tick

LINKS, REPELLED, ROUNDS, FIRST_SPREAD = 10, 4, 150, 4.0


def map_coordinates(
    nearest: Nearest, sketch: Floats, chance: np.random.Generator, tick: Tick
) -> NDArray[np.float32]:
    """(items, 2), from 0 to 1, with one scale for both axes."""
    count = len(sketch)
    graph = nearest.matrix(nearest.similarities[:, :LINKS] ** 2)
    graph = (graph + graph.T).tocsr()
    graph = scaled_rows(graph, 1 / (graph.sum(axis=1) + 0.01))
    places = _principal_plane(sketch) + chance.normal(0, 0.1, (count, 2))
    points = (places[:, 0] + 1j * places[:, 1]).astype(np.complex64)
    degrees = np.diff(graph.indptr)
    for done in range(ROUNDS):
        tick(done / ROUNDS)
        gaps = np.repeat(points, degrees) - points[graph.indices]
        pull = refilled(graph, graph.data / (1 + np.abs(gaps) ** 2 / 16))
        step = pull @ points - pull.sum(axis=1) * points
        gaps = points - points[chance.integers(count, size=(REPELLED, count))]
        squares = np.abs(gaps) ** 2
        step += (gaps / ((0.1 + squares) * (1 + squares))).sum(axis=0)
        points += (1 - done / ROUNDS) * step
    places = np.column_stack([points.real, points.imag])
    middle = (places.min(axis=0) + places.max(axis=0)) / 2
    scaled = 0.5 + (places - middle) / (np.ptp(places, axis=0).max() + TINY)
    return np.asarray(scaled.clip(0, 1), np.float32)


def _principal_plane(sketch: Floats) -> Floats:
    centred = np.pad(sketch - sketch.mean(axis=0), ((0, 0), (0, 2)))
    plane = centred @ np.linalg.eigh(centred.T @ centred)[1][:, -2:]
    return np.asarray(FIRST_SPREAD * plane / (plane.std(axis=0) + 1e-6))
