"""Averages over a standard normal variable, with a Gauss-Hermite node in each lane."""

import numpy as np

from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined
from scoring.engine.kernels.lanes import WIDTH, Lanes

_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(WIDTH)
_NODES, _WEIGHTS = _NODES.astype(np.float32), (_WEIGHTS / _WEIGHTS.sum()).astype(np.float32)


@inlined
def nodes() -> Lanes:
    return lanes.load(_NODES, 0)


@inlined
def average(values: Lanes) -> float:
    return np.float64(lanes.total(lanes.load(_WEIGHTS, 0) * values))
