"""Feedback for one rater, as one file that stands alone."""

from scoring.reports import standalone
from scoring.reports.page import STYLESHEETS
from scoring.reports.raters.sheet import Sheet
from scoring.reports.raters.values import Portrait


def feedback_file(portrait: Portrait, exam: str, rater: str, note: str) -> str:
    context = {
        "sheet": Sheet(portrait, for_rater=True),
        "exam": exam,
        "rater": rater,
        "note": note,
        **standalone.assets(("scoring/report-page.css", *STYLESHEETS), ()),
    }
    return standalone.render("scoring/report/raters/feedback_file.html", context)
