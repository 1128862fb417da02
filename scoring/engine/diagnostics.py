"""Whether the chains have converged."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from evenmark.arrays import Floats
from scoring.engine.kernels.diagnostics import diagnose_rows

DRAW_MULTIPLE = 32
_SETTLED_RHAT, _SETTLED_ESS, _SETTLED_SHARE = 1.01, 400, 0.99
_WORST_RHAT, _WORST_ESS = 1.05, 100
_COLUMNS_AT_ONCE = 64


@lru_cache(maxsize=4)
def _normal_quantiles(count: int) -> Floats:
    shares = (np.arange(1, count + 1) - 3 / 8) / (count + 1 / 4)
    return np.array(list(map(NormalDist().inv_cdf, shares.tolist())), np.float32)


@dataclass(frozen=True, eq=False)
class Diagnostics:
    """R-hat and the bulk effective sample size of each quantity."""

    rhat: Floats
    ess: Floats

    @classmethod
    def of(cls, *groups: NDArray[Any]) -> Self:
        """Each group is shaped (chain, draw, quantity), with a multiple of 32 draws."""
        figures = []
        for draws in groups:
            chains, length, quantities = draws.shape
            for start in range(0, quantities, _COLUMNS_AT_ONCE):
                columns = np.ascontiguousarray(draws[:, :, start : start + _COLUMNS_AT_ONCE])
                rows = np.ascontiguousarray(columns.reshape(chains * length, -1).T, np.float32)
                figures.append(np.empty((2, len(rows))))
                diagnose_rows(rows, chains, _normal_quantiles(chains * length), *figures[-1])
        return cls(*np.hstack(figures))

    @property
    def share_settled(self) -> float:
        return float(np.mean((self.rhat <= _SETTLED_RHAT) & (self.ess >= _SETTLED_ESS)))

    @property
    def converged(self) -> bool:
        within_limits = self.rhat.max() <= _WORST_RHAT and self.ess.min() >= _WORST_ESS
        return bool(within_limits and self.share_settled >= _SETTLED_SHARE)

    @property
    def shortfall(self) -> float:
        """A low guess at how many times as many draws would converge, since checks are cheap."""
        tail = 1 - _SETTLED_SHARE
        needs = (
            (np.quantile(self.rhat, 1 - tail) - 1) / (_SETTLED_RHAT - 1),
            _SETTLED_ESS / np.quantile(self.ess, tail),
            _WORST_ESS / self.ess.min(),
        )
        return float(np.clip(np.nan_to_num(max(needs), nan=2.0) * 0.8, 1.1, 2.0))
