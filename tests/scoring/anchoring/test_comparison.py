from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest

from assessment.grading import Rule
from scoring.engine.options import Options
from scoring.reports.comparing.page import Comparison
from scoring.reports.comparing.pairing import Pairing
from scoring.reports.comparing.sides import Side
from tests.scoring.reports.diagnosed import with_one_set_aside, with_raters
from tests.scoring.reports.made_up import estimates, small, unconverged

PASS_AT_FIVE = Rule(kind="pass_mark", pass_mark=Decimal(5))


def side(name, result=None, **changes):
    return replace(Side.of_result(name, result or small(), PASS_AT_FIVE, str.title), **changes)


def scored(name, top=10.0, **scores):
    values = np.array(list(scores.values()), float)
    return side(
        name,
        examinees=tuple(scores),
        scores=dict.fromkeys(("raw", "adjusted", "model"), values),
        highest=np.full(len(values), top),
        score_range=(0.0, top),
    )


def said(*sides):
    comparison = Comparison(Pairing(*sides))
    assert "<svg" in comparison.standalone()
    return {e.topic: f"{e.title}. {e.text}" for e in (*comparison.causes, *comparison.effects)}


def test_run_beside_itself_shows_no_difference():
    found = said(side("A"), side("B"))
    titles = [found[topic].partition(".")[0] for topic in ("marks", "options", "scores", "raters")]
    assert titles == [
        "The marks are the same",
        "The options are the same",
        "No score moves",
        "No rater clearly differs",
    ]


def test_scores_ranks_and_results_that_move_are_named():
    sides = scored("A", Ann=4, Bo=6, Cy=8, Di=np.nan), scored("B", Ann=7, Bo=4.5, Cy=8, Di=9, Ed=1)
    found = said(*sides)
    assert "Scores that move: 2 of 3" in found["scores"]
    assert "Ann (+3.0) and Bo (−1.5)" in found["scores"]
    assert "From “Failed” to “Passed”: Ann. From “Passed” to “Failed”: Bo." in found["results"]
    assert "Ann moves furthest, from rank 3 to 2." in found["ranks"]
    assert "Examinees only in B: Ed." in found["marks"]
    rows = Comparison(Pairing(*sides)).tables()["compared_examinees"].rows
    assert rows[0] == ("Ann", 4, 7, 3, 3, 2, "Failed", "Passed")


def test_changed_and_added_markings_are_counted():
    totals = {("Ann", "", "Kim"): 3.0, ("Bo", "", "Kim"): 4.0}
    later = totals | {("Bo", "", "Kim"): 5.0, ("Bo", "", "Lee"): 2.0}
    found = said(side("A", totals=totals), side("B", totals=later))["marks"]
    assert found.endswith("Markings only in B: 1 of 3. Markings with another total: 1, for Bo.")


@pytest.mark.parametrize(
    ("scale", "verdict"), [("x", "Both are on one scale"), ("y", "not on one")]
)
def test_runs_of_different_people_say_whether_their_means_can_be_compared(scale, verdict):
    first, second = scored("A", Ann=4, Bo=6), scored("B", Cy=7, Di=8)
    found = said(replace(first, scale_id="x"), replace(second, scale_id=scale))
    assert "The mean score is 5.0 in A, and 7.5 in B." in found["sittings"]
    assert verdict in found["sittings"]
    assert not {"scores", "ranks", "results"} & set(found)


def test_different_scales_are_compared_in_percent():
    found = said(scored("A", Ann=4, Bo=6), scored("B", top=20.0, Ann=8, Bo=14))
    assert "Those that move most: Bo (+10.0)." in found["scores"]
    assert "compared as percentages" in found["rubric"]
    assert "raters" not in found


def test_unconverged_run_is_compared_by_raw_scores_alone():
    found = said(side("A"), side("B", unconverged()))
    assert found["scores"].startswith("No score moves. Raw scores are compared")
    assert not {"raters", "results"} & set(found)


def test_rater_who_changed_stands_out_from_a_shift_of_the_average(years):
    found = said(side("A", years.earlier), side("B", years.freed, scale_id="other"))
    assert found["raters"].startswith("1 rater differs. r0001 marks")
    assert "Anchored to: None in A, and Last year in B." in found["options"]


def test_raters_whom_one_run_did_not_measure_are_not_said_to_have_changed():
    options = Options("grm", reference_rater="Kim")
    alike = with_raters(small(options=options), severity_points=estimates([0, 0, 0], 0))
    assert "raters" not in said(side("A", alike), side("B"))
    against_kim = estimates([2, 0, 1], np.array([0.5, 0, 0.5]))
    result = with_raters(small(options=Options(reference_rater="Kim")), severity_points=against_kim)
    assert [row.points for row in side("A", result).raters.values()] == [2, 0, 1]


def test_work_with_only_set_aside_marks_neither_passes_nor_fails():
    assert side("A", with_one_set_aside()).results == ["Passed", "", "Passed"]
