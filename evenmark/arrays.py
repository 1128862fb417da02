"""Names for the kinds of numpy array that pass between Evenmark's parts."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Booleans = NDArray[np.bool_]


def sums_by(owner: Integers, values: Floats | Booleans, owners: int = 0) -> Floats:
    """The sum of each owner's values. Owners are numbered from 0."""
    return np.bincount(owner, values, owners).astype(float, copy=False)
