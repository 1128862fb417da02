"""Which criteria define each dimension, what it is called, and whether it is still the same one."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, Integers
from scoring.engine.measurements import BACKWARDS, CONSTANT, NOISE
from scoring.engine.results import Result

NO_DIMENSION = -1
DEFINING_SHARE = 0.6
"""Of a criterion's squared loadings. Below it, the criterion is shared among the dimensions."""
_SAME_CONGRUENCE, _SAME_SHARES = 0.95, 0.3


def loadings_of(result: Result) -> Floats:
    """Shaped (criterion, dimension)."""
    return np.array([each.loadings for each in result.criteria])


def dimension_names(result: Result) -> list[str]:
    given = result.labels.dimensions or ("",) * result.dimensions
    return [name or _("Dimension %(number)s") % {"number": n} for n, name in enumerate(given, 1)]


def shares(loadings: Floats) -> Floats:
    return np.asarray(loadings**2 / (np.sum(loadings**2, 1, keepdims=True) + 1e-12))


def homes(result: Result) -> Integers:
    """The dimension that each criterion defines. A shared or faulty one has `NO_DIMENSION`."""
    own = shares(loadings_of(result))
    is_sound = [
        each.verdict not in (BACKWARDS, CONSTANT, NOISE) for each in result.measurement.checks
    ]
    return np.where((own.max(1) >= DEFINING_SHARE) & is_sound, own.argmax(1), NO_DIMENSION)


def defining_criteria(result: Result) -> list[list[str]]:
    """For each dimension, the strongest first."""
    loadings, home = loadings_of(result), homes(result)
    return [
        [result.criteria[j].name for j in np.argsort(-np.abs(column)) if home[j] == dimension]
        for dimension, column in enumerate(loadings.T)
    ]


def same_dimension(before: Floats, dimension: int, now: Floats) -> int | None:
    """Where a dimension of earlier loadings is among those of the same criteria now, if it is.

    Positive loadings are always fairly congruent, so each criterion must also keep its share in it.
    """
    if before.shape != now.shape:
        return None
    congruence = (
        before.T @ now / np.outer(*(np.linalg.norm(each, axis=0) for each in (before, now)))
    )
    nearest = int(congruence[dimension].argmax())
    moved = np.abs(shares(before)[:, dimension] - shares(now)[:, nearest]).max()
    is_mutual = congruence[:, nearest].argmax() == dimension
    is_same = congruence[dimension, nearest] >= _SAME_CONGRUENCE and moved <= _SAME_SHARES
    return nearest if is_mutual and is_same else None
