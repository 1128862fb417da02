"""What a result means, in plain words and rubric points, for someone with no statistics."""

from scoring.engine.results import Result
from scoring.reports.findings import cautions, choices, raters, scores
from scoring.reports.findings.values import Finding

__all__ = ["Finding", "findings"]


def findings(result: Result) -> list[Finding]:
    """The findings that apply. Whatever stops the scores from being corrected comes first."""
    found = (
        cautions.unconverged(result),
        cautions.uncorrected(result),
        raters.severity(result),
        scores.movement(result),
        choices.unequal_tasks(result),
        cautions.unlinked(result),
        cautions.own_parts(result),
        cautions.random_allocation(result),
        scores.incomplete(result),
        scores.unmarked(result),
        raters.consistency(result),
        scores.precision(result),
        cautions.assumptions(result),
        cautions.overconfidence(result),
    )
    return [finding for finding in found if finding]
