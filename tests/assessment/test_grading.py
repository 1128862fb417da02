from decimal import Decimal as D
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.grading import DIRECTIONS, SCORES, STEPS, Band, Boundary, Cut, Rule, ranks
from assessment.statement import statement_of

BANDS = (Band("A", D(80)), Band("B", D("69.5")))


@pytest.mark.parametrize(
    ("rule", "score", "highest", "written"),
    [
        (Rule(step=D(1)), 59.5, 100, "60"),
        (Rule(step=D(1)), 58.5, 100, "59"),
        (Rule(step=D(1)), 59.4999, 100, "59"),
        (Rule(step=D(1), direction="down"), 59.99, 100, "59"),
        (Rule(step=D(1), direction="up"), 59.01, 100, "60"),
        (Rule(step=D(1), direction="up"), 7.2, 7.5, "7.5"),
        (Rule(), 2.675, 10, "2.68"),
        (Rule(), -0.001, 10, "0.00"),
        (Rule(step=D("0.1"), direction="up"), 0.1 + 0.2, 10, "0.3"),
        (Rule(step=D("0.1"), direction="down"), 0.7 + 0.1, 10, "0.8"),
        (Rule(step=D("0.25")), 3.125, 10, "3.25"),
        (Rule(step=D(5), percent=True), 14.5, 20, "75%"),
        (Rule(step=D(1), percent=True), 17.85, 30, "60%"),
        (Rule(step=D(1), percent=True, direction="down"), 10 / 3, 20 / 3, "50%"),
        (Rule(step=D(1), percent=True, direction="down"), 0.29, 1, "29%"),
    ],
)
def test_scores_round_as_a_teacher_expects(rule, score, highest, written):
    assert rule.written(rule.grade(score, highest)) == written


def test_results_go_by_the_rounded_grade():
    rule = Rule(step=D(1), kind="pass_mark", pass_mark=D(60))
    assert [rule.result(rule.grade(score, 100)) for score in (59.49, 59.5)] == ["failed", "passed"]
    banded = Rule(kind="bands", bands=BANDS)
    results = [banded.result(D(grade)) for grade in ("80", "79.99", "69.5", "69.49")]
    assert results == ["band:A", "band:B", "band:B", "below"]


@pytest.mark.parametrize(
    ("places", "results"),
    [
        (1, ["placed", "unplaced", "unplaced", "unplaced"]),
        (2, ["placed", "tied", "tied", "unplaced"]),
        (3, ["placed", "placed", "placed", "unplaced"]),
        (9, ["placed"] * 4),
    ],
)
def test_a_tie_for_the_last_place_is_shown_and_not_broken(places, results):
    rule, grades = Rule(kind="places", places=places), [D(9), D(7), D("7.00"), D(5)]
    assert [rule.result(grade, rule.cut(reversed(grades))) for grade in grades] == results
    assert ranks(grades) == {9: 1, 7: 2, 5: 4}


def test_boundaries_are_the_unrounded_points_at_which_a_result_begins():
    rule = Rule(percent=True, step=D(1), kind="bands", bands=BANDS)
    assert rule.boundaries(20) == [Boundary("band:A", 15.9), Boundary("band:B", 13.9)]
    places = Rule(step=D(1), direction="down", kind="places", places=3)
    assert places.boundaries(20, Cut(D(12), tied=False)) == [Boundary("placed", 12.0)]


@pytest.mark.parametrize(
    "rule", [Rule(), Rule(kind="bands", bands=BANDS), Rule(kind="pass_mark", pass_mark=D(0))]
)
def test_a_rule_comes_back_from_json(rule):
    assert Rule.from_json(rule.to_json()) == rule


def test_the_statement_goes_from_raw_score_through_correction_to_rounding():
    lines = statement_of(Rule(percent=True, step=D(1)), 12.5, 13.2312, 20).lines
    assert [line[:2] for line in lines] == [
        ("Raw score, out of 20", "12.50"),
        ("Correction for how strictly it was marked", "+0.73"),
        ("Adjusted score", "13.23"),
        ("13.23 out of 20, in percent", "66.15%"),
        ("Rounded to the nearest 1", "−0.15%"),
        ("Grade", "66%"),
    ]


def test_the_statement_prints_more_decimals_where_two_would_round_the_other_way():
    lines = statement_of(Rule(step=D(1)), 60, 59.496, 100).lines
    assert [line.amount for line in lines] == ["60.000", "−0.504", "59.496", "−0.496", "59"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.builds(
        Rule,
        st.sampled_from(SCORES),
        st.booleans(),
        st.sampled_from(STEPS),
        st.sampled_from(list(DIRECTIONS)),
    ),
    st.floats(0, 1),
    st.floats(0, 1),
    st.sampled_from([7.5, 12, 30, 100]),
)
def test_every_statement_adds_up_as_printed(rule, raw, score, highest):
    score = raw if rule.score == "raw" else score
    lines = statement_of(rule, raw * highest, score * highest, highest).lines
    points, *rest = (Fraction(line.amount.replace("−", "-").rstrip("%")) for line in lines)
    if rule.score != "raw":
        correction, total, *rest = rest
        assert points + correction == total
        points = total
    if rule.percent:
        percent, *rest = rest
        assert abs(100 * points / Fraction(highest) - percent) <= Fraction(1, 200)
        points = percent
    rounding, grade = rest
    assert points + rounding == grade == rule.grade(score * highest, highest)
    assert grade == min(rule.rounded(D(points.numerator) / points.denominator), rule.top(highest))
