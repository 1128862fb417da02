"""Which criteria define each dimension, what it is called, and whether it is still the same one."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, Integers
from scoring.engine.measurements import BACKWARDS, CONSTANT, NOISE
from scoring.engine.results import Result

NO_DIMENSION = -1
DEFINING_SHARE = 0.6
"""Of a criterion's squared loadings. Below it, the criterion is shared among the dimensions."""
_SAME_CONGRUENCE, _SAME_SHARES, _SAME_PATTERN = 0.95, 0.3, 0.8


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

    Positive loadings are always fairly congruent. So each criterion must also keep its share in the
    dimension, and the same criteria must have the larger shares.
    """
    if before.shape != now.shape:
        return None
    congruence = _cosines(before, now)
    nearest = int(congruence[dimension].argmax())
    old, new = shares(before)[:, [dimension]], shares(now)[:, [nearest]]
    is_same = (
        congruence[:, nearest].argmax() == dimension
        and congruence[dimension, nearest] >= _SAME_CONGRUENCE
        and np.abs(old - new).max() <= _SAME_SHARES
        and (now.shape[1] == 1 or _cosines(old - old.mean(), new - new.mean()) >= _SAME_PATTERN)
    )
    return nearest if is_same else None


def _cosines(one: Floats, other: Floats) -> Floats:
    """Between each column of one and each of the other."""
    lengths = np.outer(np.linalg.norm(one, axis=0), np.linalg.norm(other, axis=0))
    return np.asarray(one.T @ other / (lengths + 1e-300))
