"""What a result means, in plain words and rubric points, for someone with no statistics."""

from scoring.engine.results import Result
from scoring.reports.findings import anchoring, cautions, choices, habits, raters, scores
from scoring.reports.findings.values import Finding
from scoring.reports.rubric import faults

__all__ = ["Finding", "findings", "rater_findings"]


def findings(result: Result) -> list[Finding]:
    """The findings that apply. Whatever stops the scores from being corrected comes first."""
    found = (
        cautions.unconverged(result),
        habits.set_aside(result),
        *_footing(result),
        *faults.faults_in_grades(result),
        raters.unusable_reference(result),
        raters.severity(result),
        scores.movement(result),
        choices.unequal_tasks(result),
        cautions.unlinked(result),
        cautions.own_parts(result),
        cautions.random_allocation(result),
        scores.incomplete(result),
        scores.unmarked(result),
        *_habits(result),
        scores.precision(result),
        cautions.assumptions(result),
        cautions.overconfidence(result),
    )
    return [finding for finding in found if finding]


def rater_findings(result: Result) -> list[Finding]:
    """Those about the raters, with the biases, which are too fine a point for the summary."""
    found = (
        cautions.unconverged(result),
        habits.set_aside(result),
        *_footing(result),
        raters.unusable_reference(result),
        raters.severity(result),
        *_habits(result),
        habits.bias(result),
    )
    return [finding for finding in found if finding]


def _habits(result: Result) -> list[Finding | None]:
    makers = (raters.consistency, habits.narrow_range, habits.halo, habits.drift)
    return [make(result) for make in makers]


def _footing(result: Result) -> list[Finding | None]:
    return [*anchoring.anchored(result)] or [cautions.uncorrected(result)]
