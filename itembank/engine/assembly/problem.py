"""The demands and the bank, as arrays with a row for each candidate."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from evenmark.arrays import Booleans, Integers
from itembank.engine.assembly.blueprint import Bands, Cells
from itembank.engine.assembly.demands import Candidate, Demands
from itembank.engine.assembly.merit import Merit
from itembank.engine.knowledge import Knowledge


@dataclass(frozen=True)
class Problem:
    candidates: Sequence[Candidate]
    demands: Demands
    knowledge: Knowledge
    cells: Cells
    bands: Bands
    merit: Merit
    pinned: Booleans
    """(forms, items), as are the forms themselves wherever they are `chosen`."""

    @classmethod
    def of(cls, candidates: Sequence[Candidate], demands: Demands, knowledge: Knowledge) -> Self:
        knowledge = knowledge.among([each.id for each in candidates])
        cells = Cells.of(candidates, demands)
        return cls(
            candidates,
            demands,
            knowledge.of_copies_only() if demands.allow_related else knowledge,
            cells,
            Bands.of(candidates, demands.forms, cells, knowledge),
            Merit.of(candidates),
            pinned_in(candidates, demands),
        )

    def uses(self, chosen: Booleans) -> Integers:
        """For each label of `knowledge.copies`, how many forms have that item or a copy."""
        return np.bincount(self.knowledge.copies, chosen.sum(axis=0)).astype(np.intp)


def pinned_in(candidates: Sequence[Candidate], demands: Demands) -> Booleans:
    row_of = {each.id: row for row, each in enumerate(candidates)}
    pinned = np.zeros((demands.forms, len(candidates)), bool)
    for form, item in demands.pins:
        pinned[form - 1, row_of[item]] = True
    return pinned


class Clock:
    """Work is bounded by counts, so that a seed repeats. The clock is only the last resort."""

    def __init__(self, seconds: float) -> None:
        self._deadline = time.monotonic() + seconds
        self.interfered = False

    def left(self) -> float:
        """In seconds. Whoever is told 0 must stop."""
        seconds = max(self._deadline - time.monotonic(), 0)
        self.interfered |= not seconds
        return seconds
