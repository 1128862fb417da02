"""How well the rubric measures the examinees, as a run returns it. NaN is blank.

A criterion's *position* is the quality of a script on it, in logits: its loadings times the
abilities, with the script's own effects. The *ruler* is the mean of the positions, each weighted by
the points that it is worth. Curves are the average rater's, on the average task.
"""

import math
from dataclasses import dataclass, field

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.diagnoses import Estimates

CONSTANT, BACKWARDS, NOISE = "constant", "backwards", "noise"
UNRELATED, APART = "unrelated", "apart"
UNUSED, BLURRED = "unused", "blurred"
NORMAL_MARGIN = 1.6448536
"""Half a central 90% interval, in standard deviations."""

_NOTHING = np.zeros(0)


@dataclass(frozen=True)
class Separation:
    """How far posterior means tell people apart.

    Unshrunk estimates vary by the true variance plus the error's, which is why Facets subtracts.
    Posterior means vary by the true variance less the error's, so here it is added.
    """

    spread: float = math.nan
    """The standard deviation of the posterior means."""
    error: float = math.nan
    """The root of the mean posterior variance."""

    @property
    def separation(self) -> float:
        return self.spread / self.error if self.error > 0 else math.nan

    @property
    def reliability(self) -> float:
        return self.separation**2 / (1 + self.separation**2)

    @property
    def strata(self) -> float:
        return (4 * self.separation + 1) / 3


@dataclass(frozen=True, eq=False)
class CriterionCurves:
    positions: Floats
    chances: Floats
    """Shaped (position, level), and averaged over the rater's halo."""
    pace: float
    """How far the criterion's position rises with each logit of the ruler."""
    information: Floats
    """What one mark tells of the place on the ruler, at each of `Ruler.places`."""


@dataclass(frozen=True, eq=False)
class LevelCheck:
    """An entry for each of a criterion's levels."""

    marks: Integers
    peak: Floats
    """The chance of this level for the work that suits it best; 1 at both ends."""
    faults: tuple[str, ...]
    """Empty, `UNUSED` or `BLURRED`."""
    distinct: int
    """How many levels would fit in the same span, if each had a peak of a third."""


@dataclass(frozen=True)
class CriterionCheck:
    """From the marks alone: the loadings' prior is positive, so they cannot show these faults."""

    relation: float
    """The mean correlation with the other criteria, bar those that run backwards."""
    agreement: float
    """The correlation between two raters' marks for one script."""
    verdict: str
    """Empty, `CONSTANT`, `BACKWARDS` or `NOISE`; or, for one that has nothing to do with the rest,
    `APART` if raters agree on it and `UNRELATED` if that cannot be told."""


@dataclass(frozen=True, eq=False)
class Ruler:
    places: Floats
    totals: Floats
    """The expected total at each place, over the tasks that everybody must take, if any."""
    information: Floats
    """Of one whole marking, less than the criteria's sum by what its marks have in common."""
    severity: Floats
    """Each rater's place: against their group's average, never against the reference rater."""


@dataclass(frozen=True, eq=False)
class Profiles:
    """A row for each examinee."""

    place: Floats
    """On the ruler."""
    given: Floats
    """The mean of the marks on each criterion."""
    marks: Estimates
    """What the average rater would be expected to give on each criterion."""
    theta_error: Floats
    """The posterior standard deviation of each ability."""


_NO_RULER = Ruler(*[_NOTHING] * 4)
_NO_PROFILES = Profiles(_NOTHING, _NOTHING, Estimates(*[_NOTHING] * 3), _NOTHING)


@dataclass(frozen=True, eq=False)
class Measurement:
    """It is empty, and false, unless the fit converged."""

    curves: tuple[CriterionCurves, ...] = ()
    levels: tuple[LevelCheck, ...] = ()
    checks: tuple[CriterionCheck, ...] = ()
    ruler: Ruler = _NO_RULER
    profiles: Profiles = _NO_PROFILES
    examinees: Separation = field(default_factory=Separation)
    """Of the model scores, in points."""
    more_raters: tuple[Separation, ...] = ()
    """The same, as foreseen with one more rater on every script, and with two."""
    dimensions: tuple[Separation, ...] = ()
    raters: Separation = field(default_factory=Separation)
    """Of the severities, in logits."""

    def __bool__(self) -> bool:
        return bool(self.curves)


@dataclass(frozen=True)
class Labels:
    """What an instructor has said of the rubric. A run has none until they are put in."""

    dimensions: tuple[str, ...] = ()
    """A name, or "", for each dimension."""
    intended: tuple[str, ...] = ()
    """For each criterion, the name of the group that it was meant to be in, or ""."""
