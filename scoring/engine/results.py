"""What a scoring run returns. Arrays follow the order of the ids beside them; NaN is blank.

Intervals are central 90% intervals. "Points" are rubric points of the exam's weighted total.
"""

from dataclasses import dataclass, field
from typing import Any

from assessment.ratings import Rubric
from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.anchoring.values import Anchoring
from scoring.engine.diagnoses import Diagnosis
from scoring.engine.diagnoses import Estimates as Estimates
from scoring.engine.measurements import Labels, Measurement
from scoring.engine.options import Options


@dataclass(frozen=True, eq=False)
class Corrections:
    """What each rater of each script adds to the examinee's score, sorted by examinee.

    An examinee's `points` sum to adjusted less raw, before that is kept within the scale.
    """

    examinee: Integers
    task: Integers
    rater: Integers
    given: Floats
    """The rater's own total for the script, with the criteria's weights, over what they marked."""
    points: Floats


@dataclass(frozen=True, eq=False)
class Scores:
    """The three scores of each examinee."""

    examinees: tuple[str, ...]
    raw: Floats
    adjusted: Floats
    model: Floats
    model_lower: Floats
    model_upper: Floats
    complete: Booleans
    """False where a required criterion or task has no mark; raw and adjusted are then blank."""
    lowest: Floats
    highest: Floats
    """The ends of the examinee's scale, which differ only with optional tasks."""
    linked_group: Integers
    """From 1, largest group first; 0 for an examinee with no marks."""
    theta: Floats
    """Shaped (examinee, dimension)."""
    corrections: Corrections


@dataclass(frozen=True, eq=False)
class Raters:
    """Each rater against the average rater of their linked group, or the reference rater."""

    raters: tuple[str, ...]
    markings: Integers
    linked_group: Integers
    severity: Estimates
    """In logits, for average work; above 0 is harsher."""
    severity_points: Estimates
    """How many points lower they mark a typical script."""
    consistency: Estimates
    """One over the error in a whole marking: 1 is average, and below 1 is more erratic."""
    spread: Estimates
    """The standard deviation of their totals over the average rater's, on the same work. This and
    the next two are never against the reference rater, and are blank if they cannot be told."""
    halo: Estimates
    """How far a script's marks stray together rather than apart, over the same for colleagues."""
    drift_points: Estimates
    """How many points harder they marked a script at their last marking than at their first."""
    flags: tuple[tuple[str, ...], ...]
    """Any of "severe", "lenient", "inconsistent", "central", "halo" and "drift", always against
    the group's average."""
    set_aside: tuple[str, ...]
    """Empty, or "reversed" or "constant" for a rater whose marks were left out of the fit and only
    stand in where nobody else marked. Such a rater has no estimates and is in no group."""


@dataclass(frozen=True, eq=False)
class CriterionFit:
    """A criterion's loadings, and a threshold below each of `levels` but the first."""

    name: str
    loadings: Floats
    levels: Floats
    thresholds: Floats


@dataclass(frozen=True)
class Spread:
    """The standard deviation of one kind of effect, in logits."""

    name: str
    """One of "marking", "criterion", "script", "ability", "cohort" and "severity"; or
    "consistency" or "halo", which are of logarithms."""
    mean: float
    lower: float
    upper: float
    assumed: bool
    """The design cannot measure it, so it was fixed, and the intervals rest on that value."""


@dataclass(frozen=True)
class Candidate:
    """One number of dimensions that was tried. Lower is better in all three."""

    dimensions: int
    criterion: float
    """The criterion that makes the choice: BIC on the marginal likelihood."""
    aic: float
    bic: float


@dataclass(frozen=True)
class Convergence:
    """Diagnostics over the severities, consistencies, spreads and model scores."""

    converged: bool
    max_rhat: float
    min_ess: float
    share_settled: float
    """The share with R-hat ≤ 1.01 and ESS ≥ 400."""
    chains: int
    draws: int
    """In each chain, after warm-up."""
    sampling_cpu_seconds: float


@dataclass(frozen=True)
class ExtraMarking:
    """A marking that would help to link the groups."""

    rater: str
    examinee: str
    task: str


@dataclass(frozen=True, eq=False)
class Result:
    """A whole run. Unless `convergence.converged`, every score but the raw one is blank."""

    options: Options
    rubric: Rubric
    dimensions: int
    candidates: tuple[Candidate, ...]
    convergence: Convergence
    scores: Scores
    raters: Raters
    diagnosis: Diagnosis
    criteria: tuple[CriterionFit, ...]
    task_difficulty: Estimates
    """In logits, in the rubric's order of tasks."""
    spreads: tuple[Spread, ...]
    linked_groups: int
    extra_markings: tuple[ExtraMarking, ...]
    calibration: dict[str, Any]
    """JSON-ready; `scoring.engine.api.apply_calibration` scores further marks against it."""
    measurement: Measurement = field(default_factory=Measurement)
    labels: Labels = field(default_factory=Labels)
    anchoring: Anchoring | None = None
    """With one, "the average rater" is the earlier sitting's, and `theta` is on its scale."""


@dataclass(frozen=True, eq=False)
class Predictions:
    """The total that each asked marking is expected to give, over the criteria asked about."""

    examinee: tuple[str, ...]
    rater: tuple[str, ...]
    task: tuple[str, ...]
    time: tuple[str, ...]
    expected_total: Floats
    sd: Floats
