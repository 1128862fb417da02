"""An anchored run on the pages that every run has."""

import numpy as np

from scoring.engine.anchoring.values import Anchor
from scoring.engine.api import score_ratings
from scoring.engine.calibration import Calibration, RaterValues
from scoring.reports.findings import findings
from scoring.reports.page import standalone_report
from scoring.reports.raters.chapter import RatersChapter
from tests.scoring.engine.support import rows


def test_the_details_of_an_anchored_run_say_nothing_of_chains(years):
    plain, anchored = (standalone_report(each, "Exam") for each in (years.earlier, years.held))
    for words in ("Largest R-hat", "Chains × draws", "allows no other number"):
        assert (words in plain, words in anchored) == (True, False)
    assert "That number is the earlier sitting’s." in anchored


def test_a_rater_who_has_changed_is_not_judged_by_the_earlier_sitting(years):
    assert (years.earlier.raters.flags[1], years.held.raters.flags[1]) == (("lenient",), ())
    chapter = RatersChapter(years.held)
    (finding,) = chapter.sheet(1).findings
    points = years.held.anchoring.raters.points[1]
    assert finding.title == (
        f"These marks are about {points:.1f} points harder than in the earlier sitting"
    )
    assert chapter.listing.fields["note"][1] == "Changed since the earlier sitting"
    assert "displaced" not in [each.topic for each in RatersChapter(years.freed).sheet(1).findings]


def test_a_lone_returning_rater_is_compared_with_the_earlier_ones(years):
    alone = rows(years.second, years.second.rater == 2)
    result = score_ratings(alone, anchor=Anchor(years.earlier.calibration)).result
    assert {"severity", "movement"} <= {each.topic for each in findings(result)}
    assert [each.topic for each in RatersChapter(result).sheet(2).findings] == ["severe"]


def test_newcomers_leave_the_standard_of_a_large_panel_as_it_was(years):
    earlier = Calibration.from_json(years.earlier.calibration)

    def panels(newcomers):
        shares = np.append(np.full(20, 0.05), np.zeros(newcomers))
        severity = np.append(np.linspace(-1, 1, 20), np.full(newcomers, 3))
        raters = RaterValues._make(np.resize(each, len(shares)) for each in earlier.raters)
        raters = raters._replace(share=shares, severity=severity)
        made = Calibration(earlier.rubric, (), raters, earlier.curves, earlier.cuts)
        return [each.tolist() for each in made.panels]

    assert panels(12) == panels(0)
