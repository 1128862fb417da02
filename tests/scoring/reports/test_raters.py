from dataclasses import is_dataclass, replace

import numpy as np
import pytest

from assessment.ratings import Task
from evenmark.tables import csv_bytes
from scoring.engine import diagnoses, habits
from scoring.engine.options import Options
from scoring.reports import charts
from scoring.reports.account import explain
from scoring.reports.findings import findings, rater_findings
from scoring.reports.raters import measures
from scoring.reports.raters.biases import JudgedBiases
from scoring.reports.raters.chapter import MOST_PAGES, RatersChapter
from scoring.reports.tables import result_tables
from scoring.reports.withholding import supported
from tests.scoring.reports import made_up
from tests.scoring.reports.diagnosed import (
    biases,
    diagnosed,
    marked,
    with_diagnosis,
    with_one_set_aside,
    with_raters,
)

UNSETTLED = made_up.unconverged().convergence


def sheet(result, rater=0):
    return RatersChapter(result).sheet(rater)


def figures(result, rater=0):
    return {each.label: each for each in sheet(result, rater).measures}


def notes(result):
    return [row[1].text for row in RatersChapter(result).listing.first_page]


def lines(result, name):
    return csv_bytes(result_tables(result)[name]).decode("utf-8-sig").splitlines()


def test_a_raters_page_opens_with_findings_in_points_and_what_to_do():
    severe, drift, bias = sheet(diagnosed()).findings
    assert severe.title == "These marks are 2.1 points harder than the average rater’s"
    assert drift.title == "These marks became about 3.0 points kinder from first to last"
    assert bias.text == (
        "On Argument they are 1.50 points kinder. On Style they are 1.50 points harder. "
        "Go over what the rubric asks for in Argument and Style together."
    )


def test_a_raters_figures_come_with_their_ranges():
    assert [(*each[:3], each.flag) for each in sheet(diagnosed()).measures] == [
        ("Severity", "+2.1", "likely +1.6 to +2.6", "Harder"),
        ("Consistency", "1.00", "likely 0.75 to 1.25", ""),
        ("Spread", "105%", "likely 95% to 115%", ""),
        ("Halo", "0.90", "likely 0.70 to 1.10", ""),
        ("Drift", "−3.0", "likely −4.0 to −2.0", "Changed over time"),
        ("Agreement", "50%", "45% expected", ""),
        ("Fit", "infit 1.00", "outfit 1.25", ""),
    ]


def test_points_against_a_reference_rater_are_not_given_as_against_the_average():
    page = sheet(diagnosed(options=Options(reference_rater="Kim")))
    assert page.findings[0].title == "These marks are harder than the average rater’s"
    assert "than the rater chosen as the standard" in page.measures[0].meaning


@pytest.mark.parametrize(
    ("panels", "reason"),
    [
        ([(0,), (1,), (2,)], "No colleague marked the same scripts."),
        (
            [(0, 1, 2)] * 9,
            "Too few markings: it needs 10 scripts shared with colleagues, and has 9.",
        ),
        ([(0, 1, 2)] * 10, "The markings have no times, or too few to put them in order."),
    ],
)
def test_a_blank_drift_says_why(panels, reason):
    assert figures(marked(panels))["Drift"][1:4] == ("", "", reason)
    assert measures.FEWEST_SHARED == habits.FEWEST_MARKINGS


def test_halo_is_blank_for_want_of_a_second_criterion():
    rubric = replace(made_up.RUBRIC, tasks=(Task("", ("Style",)),))
    meaning = figures(marked([(0, 1, 2)] * 20, rubric=rubric))["Halo"].meaning
    assert meaning == "It needs more than one criterion."


@pytest.mark.parametrize(
    ("result", "topic"),
    [
        (marked([(0, 1, 2)] * 9), "few"),
        (marked([(0, 1, 2)] * 10), "sound"),
        (marked([(0,), (1, 2)], groups=[2, 1, 1]), "alone"),
        (diagnosed(options=Options(model="grm")), "model"),
        (diagnosed(convergence=UNSETTLED), "unconverged"),
    ],
)
def test_a_rater_is_called_sound_only_where_the_marks_could_show_otherwise(result, topic):
    assert [each.topic for each in sheet(result).findings] == [topic]


def test_levels_are_counted_over_the_criteria_of_one_scale():
    assert sheet(diagnosed()).chart_grids[0].rows == [
        ("0", "35", "29.0"),
        ("5", "20", "20.0"),
        ("10", "25", "31.0"),
    ]


@pytest.mark.parametrize(
    ("points", "z", "marks", "infit", "stands_out"),
    [
        (1.0, 2.9, 40, 1, True),
        (-1.0, 2.9, 40, 0.5, True),
        (1.0, 2.6, 40, 1, False),  # Clear by itself, but not as one of six.
        (0.9, 9, 40, 1, False),
        (3.0, 9, 9, 1, False),
        (1.0, 2.9, 40, 2, False),
    ],
)
def test_a_bias_needs_evidence_among_all_comparisons_and_a_size(
    points, z, marks, infit, stands_out
):
    fit = diagnoses.MeanSquares(np.full(3, 80), np.full(3, infit), np.ones(3))
    result = with_diagnosis(diagnosed(), criterion_biases=biases(points, z, marks), rater_fit=fit)
    assert JudgedBiases.of(result).criteria.notable.tolist() == [stands_out] * 2 + [False] * 4


def test_what_all_of_a_raters_criteria_have_in_common_is_no_bias():
    plain = biases(0, 0)
    shifted = replace(plain, size=plain.size + 2, points=plain.points + 3)
    rows = sheet(with_diagnosis(diagnosed(), criterion_biases=shifted)).leanings[0].rows
    assert rows == [("Argument", "40", "0.00", "–"), ("Style", "40", "0.00", "–")]


def test_a_bias_on_a_task_needs_another_task_to_compare_with():
    rubric = replace(
        made_up.RUBRIC, tasks=(Task("A", ("Argument", "Style")), Task("B", ("Style",)))
    )
    rater, part = np.array([[0, 0, 1], [0, 1, 0]])
    size = np.array([-1, 1.0, 1])
    found = diagnoses.Biases(
        rater, part, np.full(3, 40), size, np.full(3, 0.1), np.array([-0.75, 0.75, 2])
    )
    result = with_diagnosis(diagnosed(rubric=rubric), task_biases=found)
    assert sheet(result).leanings[1].rows == [
        ("A", "20", "+0.75", "–"),
        ("B", "40", "−0.75", "Kinder"),
    ]
    assert JudgedBiases.of(result).raters.tolist() == [0]


def test_the_habits_are_in_the_findings_the_list_and_the_chart():
    result = diagnosed()
    titles = [
        "The marks of Kim keep to a narrower range than colleagues’",
        "In the marks of 佐藤, the criteria move together more than in colleagues’",
        "The standard of Hart changed as the marking went on",
    ]
    assert [each.title for each in rater_findings(result)][1:4] == titles
    assert set(titles) < {each.title for each in findings(result)}
    assert notes(result) == [
        "Harder, Changed over time, Uneven on the rubric",
        "Narrow range",
        "Criteria move together",
    ]
    chart = charts.rater_chart(result)
    assert chart.rows == ["Hart △", "佐藤 ≡", "Kim ◇"]
    assert dict(chart.signs)["◇"] == "Narrow range"


def test_a_rater_who_is_set_aside_heads_the_findings_and_has_no_estimates():
    result = with_one_set_aside()
    first = findings(result)[0]
    assert (first.level, first.title) == ("stop", "The marks of Kim were set aside")
    assert "1 examinee has a script that nobody else marked" in first.text
    assert notes(result) == ["", "Set aside", ""]
    assert ([each.topic for each in sheet(result, 1).findings], figures(result, 1)) == (
        ["reversed"],
        {},
    )


def test_an_account_does_not_call_a_rater_who_is_set_aside_hard_or_kind():
    shared, alone, untouched = (explain(with_one_set_aside(), n) for n in range(3))
    assert shared.headline.startswith("Ann goes from 11.00 to 15.25 points. Marks that were set")
    assert shared.lines[2] == (
        "Kim gave 3, which was set aside in favour of the other marks for this work",
        "+4.00",
    )
    assert alone.lines[1].label.endswith("and stands in until somebody else marks this work")
    assert "set aside" not in str(untouched)


def test_the_tables_hold_the_diagnostics():
    result = diagnosed()
    assert lines(result, "raters")[1].endswith(
        ",1,,1.05,0.95,1.15,0.9,0.7,1.1,-3.0,-4.0,-2.0,80,1.0,1.25,40,160,0.5,0.45"
    )
    assert lines(result, "rater_bias")[:3] == [
        "rater,on,name,marks,points_harder,logits_harder,standard_error,adjusted_p,stands_out",
        "Hart,criterion,Argument,40,-1.5,-0.5,0.1,7.5e-05,1",
        "Hart,criterion,Style,40,1.5,0.5,0.1,7.5e-05,1",
    ]
    assert lines(result, "rater_levels")[4:7] == [
        "Hart,Style,0.0,25,21.0",
        "Hart,Style,10.0,15,19.0",
        "Kim,Argument,0.0,10,8.0",
    ]
    assert lines(result, "unexpected_marks")[1] == "Hart,Pupil3,Style,0.0,8.5,-3.25"
    assert lines(result, "rater_drift")[1:] == [
        "Hart,Mon,Tue,20,1.0,0.5,1.5",
        "Hart,Wed,Wed,20,-1.0,-1.5,-0.5",
    ]
    assert lines(result, "rater_links")[1:] == ["Hart,Kim,40", "Hart,佐藤,40", "Kim,佐藤,40"]


def test_an_unconverged_fit_keeps_no_fraction_but_the_observed_agreement():
    def known(part, path):
        if is_dataclass(part):
            return [at for name, each in vars(part).items() for at in known(each, f"{path}.{name}")]
        is_fraction = isinstance(part, np.ndarray) and part.dtype.kind == "f"
        return [path] if is_fraction and np.isfinite(part).any() else []

    result = supported(diagnosed(convergence=UNSETTLED))
    assert known(result.raters, "") + known(result.diagnosis, "") == [".agreement.observed"]
    assert not {"rater_bias", "unexpected_marks", "rater_drift"} & set(result_tables(result))


def test_of_very_many_raters_the_file_has_pages_for_those_who_stand_out_most():
    result = made_up.large(2000, 500)
    result = with_raters(result, set_aside=("",) * 499 + ("constant",))
    pages = RatersChapter(result).pages
    assert (len(pages), pages[-1].rater) == (MOST_PAGES, "R0499")
    assert {page.sheet.findings[0].topic for page in pages} == {"severe", "lenient", "constant"}
