"""One rater's figures. They name no other rater and no examinee, so they can be shared as they are.

Shared feedback stores a `Portrait` with `scoring.archive`, so a new field needs a default.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    """With its 90% interval; NaN is blank."""

    mean: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Leaning:
    """A bias on one criterion or task."""

    name: str
    markings: int
    points_harder: float
    logits_harder: float
    error: float
    is_tested: bool
    is_notable: bool


@dataclass(frozen=True)
class LevelCounts:
    """The marks on the criteria of one scale, and what the average rater would have given."""

    criteria: tuple[str, ...]
    levels: tuple[float, ...]
    given: tuple[int, ...]
    expected: tuple[float, ...]


@dataclass(frozen=True)
class Period:
    first: str
    last: str
    markings: int
    points_harder: Estimate


@dataclass(frozen=True)
class Portrait:
    markings: int
    shared_scripts: int
    colleagues: int
    """The other raters of the same linked group."""
    not_compared: str
    """Empty, or why there are no estimates: "unconverged", "reversed", "constant", "no-marks",
    "model" or "alone"."""
    is_against_reference: bool
    """Severity and consistency are against a rater whom the instructor chose."""
    is_default_model: bool
    has_criteria: bool
    """Whether a marking has several marks."""
    decimals: int
    script_range: float
    flags: tuple[str, ...]
    severity_points: Estimate
    severity: Estimate
    consistency: Estimate
    spread: Estimate
    halo: Estimate
    drift_points: Estimate
    marks: int
    unexpected_marks: int
    infit: float
    outfit: float
    pairs: int
    agreement: float
    expected_agreement: float
    criterion_leanings: tuple[Leaning, ...]
    task_leanings: tuple[Leaning, ...]
    level_counts: tuple[LevelCounts, ...]
    periods: tuple[Period, ...]
    displaced_points: float = 0.0
    """How much harder than in the earlier sitting, if an anchored run holds a rater who changed."""
