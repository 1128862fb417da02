"""Turn each draw's dimensions to face the same way, so that averaging does not blur them."""

import numpy as np

from evenmark.arrays import Floats

_DRAWS_FOR_TARGET = 200


def _nearest_rotation(matrix: Floats) -> Floats:
    left, _, right = np.linalg.svd(matrix)
    return np.asarray(left @ right)


def _simple_structure(loadings: Floats) -> Floats:
    """The varimax rotation, with each dimension pointing up and the strongest first."""
    rows = loadings / np.linalg.norm(loadings, axis=1, keepdims=True)
    rotated, loadings = rows.astype(float), loadings.astype(float)
    dimensions = loadings.shape[1]
    for _ in range(50):
        for a in range(dimensions):
            for b in range(a):
                # Kaiser's best angle for one pair, written with complex numbers.
                squares = (rotated[:, a] + 1j * rotated[:, b]) ** 2
                angle = np.angle(np.sum((squares - squares.mean()) ** 2)) / 4
                turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
                for matrix in (rotated, loadings):
                    matrix[:, [a, b]] = matrix[:, [a, b]] @ turn
    loadings *= np.where(loadings.sum(0) < 0, -1, 1)
    return loadings[:, np.argsort(-np.square(loadings).sum(0), kind="stable")]


def aligning_rotations(loadings: Floats) -> Floats:
    """For draws shaped (…, criterion, dimension), the orthogonal matrices that align them."""
    if loadings.shape[-1] == 1:
        return np.ones((*loadings.shape[:-2], 1, 1), loadings.dtype)
    draws = loadings.reshape(-1, *loadings.shape[-2:])
    draws = draws[:: max(1, len(draws) // _DRAWS_FOR_TARGET)]
    target = draws[0]
    for _ in range(8):
        target = np.mean(draws @ _nearest_rotation(draws.mT @ target), 0)
    return _nearest_rotation(loadings.mT @ _simple_structure(target).astype(loadings.dtype))
