"""Arrays as the columns of a table."""

from collections.abc import Mapping, Sequence

import numpy as np

from evenmark.arrays import Floats
from evenmark.tables import Cell
from scoring.engine.results import Estimates

DECIMALS = 6

Columns = Mapping[str, Sequence[Cell]]


def cells(values: Floats) -> list[Cell]:
    return list(values.astype(np.float64).round(DECIMALS).tolist())


def bounds(name: str, estimates: Estimates) -> Columns:
    return {f"{name}_lower": cells(estimates.lower), f"{name}_upper": cells(estimates.upper)}
