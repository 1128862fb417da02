"""The report, for the admin and as one file that stands alone.

A page links `STYLESHEETS` and `SCRIPTS` (static paths), puts `report_context(result)` in its
context, and includes any of these from scoring/report/ inside an element of class "em-report":

    findings.html   the key figures, and the findings in plain words
    raters.html     the chart of raters; raters/overview.html has their table, findings and links
    movement.html   the chart of raw against adjusted scores
    scores.html     the sortable, searchable table of scores, with each examinee's account
    details.html    folded away: logits, criteria.html, dimensions.html and diagnostics.html
    account.html    one examinee; it needs only `account`, from `scoring.reports.account.explain`
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from evenmark.charts.intervals import IntervalChart
from evenmark.charts.plots import Plot
from scoring.engine.results import Result
from scoring.reports import charts, details, facts, listings, standalone
from scoring.reports.anchoring import AnchorReport
from scoring.reports.contents import CHAPTERS
from scoring.reports.examinees.page import ExamineesReport
from scoring.reports.figures import Figure, key_figures
from scoring.reports.findings import Finding, findings
from scoring.reports.listing import Listing
from scoring.reports.raters.chapter import RatersChapter
from scoring.reports.rubric.page import RubricReport

STYLESHEETS = (
    "evenmark/charts.css",
    "evenmark/series.css",
    "scoring/report.css",
    "scoring/rubric.css",
)
SCRIPTS = ("scoring/report.js",)


@dataclass(frozen=True)
class Report:
    """What the fragments show. A part is worked out only if a page includes it."""

    result: Result
    account_address: str = ""

    @cached_property
    def figures(self) -> list[Figure]:
        return key_figures(self.result)

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.result)

    @cached_property
    def compares_raters(self) -> bool:
        return len(facts.compared_raters(self.result)) > 0

    @cached_property
    def rater_chart(self) -> IntervalChart:
        return charts.rater_chart(self.result)

    @cached_property
    def rater_overview(self) -> list[Plot]:
        return charts.rater_overview(self.result)

    @cached_property
    def movement_charts(self) -> list[Plot]:
        return charts.movement_charts(self.result)

    @cached_property
    def raters(self) -> RatersChapter:
        return RatersChapter(self.result)

    @cached_property
    def rubric(self) -> RubricReport:
        return RubricReport(self.result)

    @cached_property
    def examinees(self) -> ExamineesReport:
        return ExamineesReport(self.result, self.account_address)

    @cached_property
    def scores(self) -> Listing:
        return listings.scores(self.result)

    @cached_property
    def extra_markings(self) -> Listing:
        return listings.extra_markings(self.result)

    @cached_property
    def anchoring(self) -> AnchorReport | None:
        found = self.result.anchoring
        return AnchorReport(self.result, found) if found else None

    @cached_property
    def details(self) -> details.Details:
        return details.Details(self.result)


def report_context(result: Result) -> dict[str, Any]:
    return {"report": Report(result)}


def standalone_report(result: Result, title: str, notes: Sequence[str] = ()) -> str:
    """report.html, with styles and script inside it. `notes` say how the marks were read."""
    context = {
        **report_context(result),
        "title": title,
        "notes": notes,
        "chapters": [each for each in CHAPTERS if each.name != "anchoring" or result.anchoring],
        **standalone.assets(("scoring/report-page.css", *STYLESHEETS), SCRIPTS),
    }
    return standalone.render("scoring/report/standalone.html", context)
