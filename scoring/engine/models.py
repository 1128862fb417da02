"""The models on offer, and which of their terms a design can support."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from scoring.engine.cohorts import cohorts_of
from scoring.engine.kernels.structures import (
    CELL,
    COHORT,
    CONSISTENCY,
    HALO,
    MARKING,
    REACH,
    SCRIPT,
    SEVERITY,
    SPREADS,
)
from scoring.engine.marks import Marks
from scoring.engine.options import DEFAULT_MODEL, MAX_DIMENSIONS, ONE_DIMENSIONAL_MODELS

ASSUMED_SPREAD = 0.7
ASSUMED_LOADING = 2.0
_FEWEST_REPEATS = 5
"""Fewer scripts marked twice than this say nothing useful about the effects' spreads."""
_FEWEST_FOR_REACH = 10


@dataclass(frozen=True)
class SpreadPrior:
    """A spread with a half-normal prior of this scale, or one fixed at it. Zero drops the term."""

    scale: float = 0.0
    is_learned: bool = False


@dataclass(frozen=True)
class Model:
    """Terms and priors. The defaults are the paper's; spreads are in the kernels' order."""

    spreads: tuple[SpreadPrior, ...] = (SpreadPrior(),) * SPREADS
    loading_is_slope: bool = False
    loading_sd: float = 0.5
    loading_centre_sd: float = 0.0
    fixed_loading: float | None = None
    threshold_sd: float = 1.0
    threshold_growth: float = 0.0
    """The thresholds' prior means span ±1.5 · (levels − 2) to this power."""
    task_sd: float = 2.0
    shares_scale: bool = True
    fixed_reach: tuple[float, ...] = ()

    def with_spreads(self, fixed: dict[int, float]) -> Self:
        """With the spreads of these kinds fixed."""
        spreads = enumerate(self.spreads)
        return replace(
            self, spreads=tuple(SpreadPrior(fixed[n]) if n in fixed else own for n, own in spreads)
        )

    def with_reach(self, reach: Iterable[float]) -> Self:
        """With each rater's reach held at these values."""
        return replace(self.with_spreads({REACH: 1.0}), fixed_reach=tuple(reach))


_PAPER_RATERS = (SpreadPrior(1.0), SpreadPrior(0.5), *Model().spreads[2:])
_MODELS = {
    DEFAULT_MODEL: Model(
        tuple(SpreadPrior(scale, True) for scale in (1.0, 0.3, 0.5, 0.3, 1.0, 1.5, 1.5, 1.5)),
        loading_centre_sd=1.0,
        threshold_sd=4.0,
        threshold_growth=0.5,
        shares_scale=False,
    ),
    "yagi-uto": Model(_PAPER_RATERS),
    "uto-ueno": Model(_PAPER_RATERS, loading_is_slope=True),
    "mgrm": Model(),
    "grm": Model(loading_is_slope=True),
}


def model_for(
    name: str, marks: Marks, random_allocation: bool = False, learns_reach: bool = False
) -> Model:
    """The named model. The default drops or fixes what these marks cannot tell apart."""
    model = _MODELS[name]
    if name != DEFAULT_MODEL:
        return model
    markings = np.bincount(marks.script[marks.marking_starts])
    has_repeats = np.sum(markings > 1) >= min(_FEWEST_REPEATS, len(markings))
    has_criteria = marks.task_criteria.sum(1).max() > 1
    has_tasks = len(markings) > len(np.unique(marks.examinee))
    spreads = list(model.spreads)
    if len(np.unique(marks.rater)) == 1:
        spreads[SEVERITY] = spreads[CONSISTENCY] = SpreadPrior()
    if not has_tasks:
        spreads[SCRIPT] = SpreadPrior()
    elif not has_repeats and not has_criteria:
        spreads[SCRIPT] = SpreadPrior(ASSUMED_SPREAD)
    if not has_criteria:
        spreads[CELL] = spreads[MARKING] = SpreadPrior()
    elif not has_repeats:
        spreads[CELL] = spreads[MARKING] = SpreadPrior(ASSUMED_SPREAD)
    if not (spreads[MARKING].is_learned and spreads[SEVERITY].is_learned):
        spreads[HALO] = SpreadPrior()
    if random_allocation or not cohorts_of(marks).any():
        spreads[COHORT] = SpreadPrior()
    # Otherwise a class whose work is much alike would be read as a tutor of short reach.
    are_comparable = random_allocation or (has_repeats and np.mean(markings > 1) >= 0.5)
    has_busy_raters = np.median(marks.rater_markings[marks.rater]) >= _FEWEST_FOR_REACH
    has_middle = len(np.unique(marks.score)) > 2
    shows_reach = are_comparable and has_busy_raters and has_middle
    if not (learns_reach and shows_reach and spreads[SEVERITY].is_learned):
        spreads[REACH] = SpreadPrior()
    one_mark_each = not (has_repeats or has_criteria or has_tasks)
    fixed_loading = ASSUMED_LOADING if one_mark_each else None
    return replace(model, spreads=tuple(spreads), fixed_loading=fixed_loading)


def most_dimensions(name: str, criteria: int, asked_for: bool = False) -> int:
    """How many dimensions the criteria can identify (Ledermann's bound), or a user may ask for."""
    if name in ONE_DIMENSIONAL_MODELS:
        return 1
    identified = int((2 * criteria + 1 - (8 * criteria + 1) ** 0.5) / 2)
    return min(criteria if asked_for else max(identified, 1), MAX_DIMENSIONS)
