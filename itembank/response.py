"""The curve of a right-or-wrong item. Abilities in the calibrated group have mean 0 and SD 1."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Parameters:
    difficulty: float
    """The ability at which a right answer is as likely as a wrong one."""
    discrimination: float
    difficulty_sd: float
    calibrated: bool
    """From students' answers; otherwise it is an estimate from the item's wording."""


def chance_right(
    ability: ArrayLike, difficulty: ArrayLike, discrimination: ArrayLike
) -> NDArray[np.float64]:
    """1 / (1 + exp(−a (θ − b))). The arguments broadcast."""
    logit = np.multiply(discrimination, np.subtract(ability, difficulty))
    return np.asarray(0.5 + 0.5 * np.tanh(logit / 2))


def information(
    ability: ArrayLike, difficulty: ArrayLike, discrimination: ArrayLike
) -> NDArray[np.float64]:
    """a² p (1 − p). The arguments broadcast."""
    chance = chance_right(ability, difficulty, discrimination)
    return np.asarray(np.square(discrimination) * chance * (1 - chance))
