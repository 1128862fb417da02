import numpy as np
import pytest

from scoring.engine.measurements import Labels
from scoring.reports.examinees.page import ExamineesReport
from scoring.reports.examinees.profile import Profile
from scoring.reports.findings import findings
from scoring.reports.page import standalone_report
from scoring.reports.rubric.dimensions import same_dimension
from scoring.reports.rubric.page import RubricReport
from scoring.reports.tables import result_tables
from tests.scoring.engine import simulate
from tests.scoring.engine.support import converged
from tests.scoring.reports.made_up import unconverged
from tests.scoring.reports.measured import TWO, measured


def said(result):
    return {each.topic: each for each in RubricReport(result).findings}


def test_dimensions_are_defined_in_words_under_their_names():
    assert said(measured(labels=Labels(("Ideas", ""))))["dimensions"].sentences[:2] == (
        "“Ideas” is defined by Claim and Evidence.",
        "“Dimension 2” is defined by Grammar and Style.",
    )


def test_faulty_criterion_defines_no_dimension_and_reaches_the_summary():
    result = measured([[0.1, 2], [2, 0.2], [2, 0.2], [2, 0.2]], ("backwards", "", "", ""))
    assert "No sound criterion is mainly about “Dimension 2”" in said(result)["dimensions"].text
    assert "Runs backwards: Claim" in [each.title for each in findings(result)]


def test_dimensions_that_hardly_differ_are_called_nearly_the_same():
    result = measured([[7.4, 7], [7, 7.4], [8, 7], [7, 7]])
    assert said(result)["dimensions"].title == "The criteria measure nearly the same"


@pytest.mark.parametrize(
    ("intended", "loadings", "first"),
    [
        ("AABB", TWO, "“A” shows as “Dimension 1”, in Claim and Evidence."),
        ("AAAB", TWO, "Grammar was meant for “A”, but goes with “Dimension 2”."),
        ("AABB", [[2.0]] * 4, "The marks do not tell these groups apart: A and B."),
        ("AABB", [*TWO[:3], [1, 1]], "Style was meant for “B”, but defines no dimension."),
    ],
)
def test_intended_groups_are_compared_with_the_dimensions(intended, loadings, first):
    result = measured(loadings, labels=Labels(intended=tuple(intended)))
    assert said(result)["intended"].sentences[0] == first


@pytest.mark.parametrize(
    ("before", "now", "place"),
    [
        (TWO, np.array(TWO) * 1.2 + 0.1, 0),
        (TWO, np.fliplr(TWO), 1),
        (TWO, [TWO[0], TWO[2], TWO[1], TWO[3]], None),
        (TWO, [[2.0], [1.8], [0.3], [0.5]], None),
        ([[8, 7], [8, 7], [7, 8], [7, 8]], [[8, 7], [7, 8], [8, 7], [7, 8]], None),
    ],
)
def test_dimension_is_the_same_only_while_the_same_criteria_make_it(before, now, place):
    assert same_dimension(np.array(before), 0, np.array(now)) == place


def test_blurred_level_is_named_unless_its_criterion_is_at_fault_itself():
    faults = {"level_faults": ("", "blurred", "")}
    assert said(measured(**faults))["blurred"].sentences[0] == "In Claim: 2.5."
    assert list(said(measured(verdicts=("noise", "", "", ""), **faults))) == ["dimensions", "noise"]


def test_examinees_page_gives_reliability_and_the_worth_of_a_rater_in_points():
    assert [each.title for each in ExamineesReport(measured()).findings] == [
        "The scores tell examinees apart well",
        "One more rater a script would narrow the margin from 1.50 to 1.20 points",
        "1 examinee’s marks disagree more than usual",
        "Raters differ measurably in how hard they mark",
    ]


def test_profile_says_only_what_is_clear_and_is_blank_where_unmarked():
    assert Profile(measured(), 0).sentences[:2] == [
        "Clearly above the class average: Claim.",
        "Clearly below the class average: Style.",
    ]
    assert Profile(measured(), 3).grid.rows[3] == ["Style", "–", "–", "", "2.67"]
    assert not Profile(measured(), 4)


def test_tables_hold_the_figures_and_the_names():
    tables = result_tables(measured(labels=Labels(("Ideas", ""), ("A", "A", "B", ""))))
    assert tables["criterion_checks"].rows[0] == (
        "Claim",
        "",
        1,
        "Ideas",
        "A",
        0.25,
        0.5,
        0.4,
        1,
        1,
    )
    assert tables["reliability"].rows[0] == ("model_score", 3, 1, 3, 0.9, 4.333333)
    assert tables["levels"].rows[1] == ("Claim", 2.5, 4, -1, 0.46, "")


def test_unconverged_fit_shows_no_measurement():
    assert "reliability" not in result_tables(unconverged())
    assert "Wright map" not in standalone_report(unconverged(), "Essay")


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    ("shape", "options"),
    [
        ({"criteria": 1}, {}),
        ({"tasks": 2}, {"model": "grm"}),
        ({"criteria": 4, "levels": 2}, {"dimensions": 3}),
        ({"examinees": 1, "raters": 1, "each": 1}, {}),
    ],
)
def test_any_design_gives_whole_pages_and_tables(shape, options):
    result = converged(simulate.exam(0, **shape)[1], **options)
    page = standalone_report(result, "Essay")
    assert ("Wright map" in page, "nan" in page.split("</style>")[1].split("<script>")[0]) == (
        True,
        False,
    )
    assert len(result_tables(result)["profiles"].rows) == len(result.scores.examinees)
    assert Profile(result, 0).charts[0].rows == [each.name for each in result.criteria]
