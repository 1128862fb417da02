"""How the marks compare with what the model expects, as a run returns it. NaN is blank.

A mark's *expectation* is for a rater of ordinary consistency with this rater's severity and reach.
It rests on the examinee's other markings or, where there is none, on this marking's other marks.
People, tasks, criteria and times are given by their places in the result's lists of them.
"""

from dataclasses import dataclass

from evenmark.arrays import Floats, Integers


@dataclass(frozen=True, eq=False)
class Estimates:
    """Estimates with their central 90% intervals."""

    mean: Floats
    lower: Floats
    upper: Floats


@dataclass(frozen=True, eq=False)
class MeanSquares:
    """One entry for each rater, criterion, task or examinee. About 1 is as expected."""

    marks: Integers
    infit: Floats
    outfit: Floats


@dataclass(frozen=True, eq=False)
class Agreement:
    """For each rater: how often another rater's mark on the same cell was at the same level."""

    pairs: Integers
    observed: Floats
    expected: Floats


@dataclass(frozen=True, eq=False)
class Biases:
    """An entry for each rater and each criterion, or task, that they marked; sorted by rater."""

    rater: Integers
    part: Integers
    marks: Integers
    size: Floats
    """Σ(x − E) / ΣV; above 0 is kinder than this rater is elsewhere."""
    error: Floats
    """The standard error of the size."""
    points: Floats
    """The mean excess: of a mark for a criterion, and of a weighted total for a task."""


@dataclass(frozen=True, eq=False)
class LevelUse:
    """How many marks each rater gave at each level, shaped (rater, criterion, level)."""

    observed: Integers
    expected: Floats
    """From the group's average rater, on the same scripts."""


@dataclass(frozen=True, eq=False)
class Unexpected:
    """The marks with |z| ≥ 2, sorted by rater and then the most unexpected first."""

    rater: Integers
    examinee: Integers
    task: Integers
    criterion: Integers
    score: Floats
    expected: Floats
    z: Floats


@dataclass(frozen=True, eq=False)
class Periods:
    """Each rater's timed markings in up to six runs, sorted by rater and time."""

    rater: Integers
    first: tuple[str, ...]
    last: tuple[str, ...]
    markings: Integers
    points: Estimates
    """How much harder they marked a script than they do on the whole."""


@dataclass(frozen=True, eq=False)
class Links:
    """Each pair of raters who share scripts, once."""

    rater: Integers
    other: Integers
    scripts: Integers


@dataclass(frozen=True, eq=False)
class Diagnosis:
    rater_fit: MeanSquares
    criterion_fit: MeanSquares
    task_fit: MeanSquares
    examinee_fit: MeanSquares
    agreement: Agreement
    criterion_biases: Biases
    task_biases: Biases
    level_use: LevelUse
    unexpected: Unexpected
    periods: Periods
    links: Links
