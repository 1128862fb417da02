"""What a sitting is anchored to, and what the anchoring finds."""

from dataclasses import dataclass
from typing import Any

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.diagnoses import Estimates


@dataclass(frozen=True)
class Anchor:
    """An earlier run's `Result.calibration`. Raters, criteria and tasks are matched by name."""

    calibration: dict[str, Any]
    name: str = "calibration.json"
    """What reports call it."""
    freed: tuple[str, ...] = ()
    """Returning raters who are to be measured afresh."""


@dataclass(frozen=True, eq=False)
class Displacements:
    """How much harder each held rater, or criterion, would be if it alone were freed.

    Those that are displaced count as freed for the rest. NaN where nothing can show a change.
    """

    names: tuple[str, ...]
    markings: Integers
    logits: Floats
    error: Floats
    """The standard error, which includes that of the earlier estimate."""
    points_in_a_logit: Floats
    """Of a script's total."""
    is_displaced: Booleans
    """The change is both sure and large enough to matter."""

    @property
    def points(self) -> Floats:
        return self.logits * self.points_in_a_logit


@dataclass(frozen=True, eq=False)
class Anchoring:
    name: str
    raters: Displacements
    criteria: Displacements
    freed: tuple[str, ...]
    new_raters: tuple[str, ...]
    new_tasks: tuple[str, ...]
    gain_points: Estimates
    """One entry: how much more this sitting's work earns than the anchor's, from the same rater."""
    ability_mean: Estimates
    """For each dimension, in standard deviations of the sitting that set the scale."""
    ability_spread: float
    """Over that sitting's."""
