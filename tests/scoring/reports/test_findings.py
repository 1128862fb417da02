import pytest

from assessment.ratings import Task
from scoring.engine.options import Options
from scoring.engine.results import ExtraMarking, Spread
from scoring.reports.account import explain
from scoring.reports.findings import findings
from scoring.reports.findings.scores import movement
from scoring.reports.page import standalone_report
from scoring.reports.tables import result_tables
from tests.scoring.reports import made_up
from tests.scoring.reports.made_up import split


def said(result):
    return {each.topic: f"{each.title}. {each.text}" for each in findings(result)}


def test_the_hardest_and_kindest_raters_are_named_in_points_that_add_up():
    assert said(made_up.small())["severity"] == (
        "Hart marks 2.1 points harder than the average rater. Kim marks 1.8 points more kindly "
        "than the average rater. Between those two, the same work would differ by about 3.9 "
        "points. The figure for Hart rests on only 2 markings."
    )


def test_a_difference_that_could_be_chance_names_nobody():
    raters = made_up.raters(["Hart", "Kim"], [0.4, -0.3], [1, 1], [(), ()])
    assert said(made_up.small(raters=raters))["severity"] == (
        "No rater is clearly harder or kinder than the rest. The furthest is 0.4 points from the "
        "average rater, which could be chance."
    )


def test_a_sure_but_small_difference_is_not_denied():
    raters = made_up.raters(["Hart", "Kim"], [0.6, -0.3], [1, 1], [(), ()])
    assert said(made_up.small(raters=raters))["severity"] == (
        "The raters differ only a little. Hart marks 0.6 points harder than the average rater, "
        "and nobody differs by more."
    )


def test_many_erratic_raters_are_counted_and_named_from_the_worst():
    raters = made_up.raters("ABCD", [0] * 4, [0.6, 0.5, 0.4, 0.3], [("inconsistent",)] * 4)
    assert said(made_up.small(raters=raters))["consistency"].startswith(
        "4 raters mark less consistently than the rest. They are D, C, B and A."
    )


def test_a_reference_rater_is_named_as_the_yardstick():
    found = said(made_up.small(options=Options(reference_rater="佐藤")))
    assert found["severity"].startswith("Hart marks 2.1 points harder than 佐藤.")
    found = said(made_up.small(options=Options(reference_rater="Kim")))
    assert found["consistency"].startswith("佐藤 marks less consistently than the rest.")


def test_a_flagged_reference_rater_is_not_compared_with_themselves():
    raters = made_up.raters(["Hart", "Kim"], [0, -2.5], [1, 1], [("severe",), ()])
    result = made_up.small(raters=raters, options=Options(reference_rater="Hart"))
    assert said(result)["severity"] == (
        "Kim marks 2.5 points more kindly than Hart. Clearly harder than the average rater: Hart. "
        "Scores are corrected to the average rater all the same."
    )


def test_the_movement_of_scores_is_summed_up():
    assert said(made_up.small())["movement"] == (
        "Allowing for the raters moves scores by 1.23 points on average. 2 scores go up. "
        "1 score goes down. Bo moves furthest, from 16.00 to 14.20. "
        "Use the adjusted score as the grade."
    )


def test_a_movement_that_rounds_to_nothing_is_not_given_as_a_figure():
    lines = [(0, 0, 12, 0.01), (1, 1, 16, 0), (2, 2, 9, 0)]
    result = made_up.small(scores=made_up.scores(["Al", "Bo", "Cy"], [12, 16, 9], lines))
    assert movement(result).title == "Allowing for the raters hardly moves the scores"


def test_incomplete_and_unmarked_examinees_are_named_apart():
    found = said(made_up.small())
    assert "has no mark for Di." in found["incomplete"]
    assert found["unmarked"].endswith("The score is left blank, not zero, for Ed.")


def test_an_unconverged_fit_says_so_first_and_claims_nothing():
    assert list(said(made_up.unconverged())) == ["unconverged", "incomplete", "unmarked"]


def test_a_model_without_raters_claims_nothing_about_them():
    assert list(said(made_up.small(options=Options(model="grm")))) == [
        "no-rater-terms",
        "incomplete",
        "unmarked",
        "precision",
        "overconfidence",
    ]


def test_a_single_rater_is_compared_with_nobody():
    result = made_up.small(
        raters=made_up.raters(["Hart"], [0], [1], [()]),
        scores=made_up.scores(["Ann"], [12], [(0, 0, 12, 0)]),
    )
    assert list(said(result)) == ["one-rater", "precision"]


def test_unlinked_groups_come_with_the_marking_that_would_link_them():
    found = said(split([1, 1, 2], extra_markings=(ExtraMarking("佐藤", "Bo", ""),)))
    assert found["unlinked"].startswith("The raters form 2 groups that cannot be compared.")
    assert (
        "The least that would link them is 1 more marking: ask 佐藤 to mark the work of Bo. So "
        "thin a link tells little and corrects little: have each group mark five to ten scripts "
        "that another group has marked."
    ) in found["unlinked"]
    assert "harder than their group's average rater" in found["severity"]


QUESTIONS = [Task(f"Q{n}", ("Style",)) for n in (1, 2, 3)]
ONE_EACH = [(examinee, n, n, 3) for examinee in (0, 1) for n in range(3)]


def test_an_examiner_for_each_question_is_fair_and_needs_no_more_marking():
    extra = (ExtraMarking("Kim", "E0", "Q1"),)
    result = made_up.by_task(ONE_EACH, QUESTIONS, (1, 2, 3), extra_markings=extra)
    assert said(result)["own-parts"].startswith(
        "Every examinee had the same raters, so the grades are fair."
    )
    assert "unlinked" not in said(result)
    assert "extra_markings" not in result_tables(result)
    assert [note for note in explain(result, 0).notes if "group" in note] == []


def test_a_station_whose_linked_raters_share_out_the_examinees_is_fair():
    rows = [(0, 0, 0, 3), (0, 1, 2, 3), (1, 0, 1, 3), (1, 1, 2, 3)]
    assert "favour nobody" in said(made_up.by_task(rows, QUESTIONS[:2], (1, 1, 2)))["own-parts"]


@pytest.mark.parametrize(
    "rows",
    [
        [(0, 0, 0, 3), (0, 1, 2, 3), (1, 0, 1, 3), (1, 1, 2, 3)],
        [(0, 0, 0, 3), (0, 1, 1, 3), (1, 0, 0, 3), (1, 2, 2, 3)],
    ],
    ids=["two examiners at a station", "a choice of questions"],
)
def test_examinees_who_met_different_groups_are_not_called_comparable(rows):
    found = said(made_up.by_task(rows, QUESTIONS, (1, 2, 3)))
    assert ("unlinked" in found, "own-parts" in found) == (True, False)


@pytest.mark.parametrize(
    ("name", "meaning", "label"),
    [
        ("halo", "differ in being swayed by an overall", "log size of overall-impression error"),
        ("cohort", "the classes that different raters marked differ", "Ability of the classes"),
    ],
)
def test_the_halo_and_cohort_spreads_are_put_in_words(name, meaning, label):
    result = made_up.small(spreads=(Spread(name, 0.3, 0.3, 0.3, assumed=True),))
    assert meaning in said(result)["assumptions"]
    assert label in standalone_report(result, "Exam")


def test_a_rater_alone_in_a_group_is_not_judged():
    assert "consistency" not in said(split([1, 1, 2]))
    assert "Each group has one rater" in said(split([1, 2, 3]))["unlinked"]


def test_a_reference_rater_is_no_yardstick_for_another_group():
    found = said(split([1, 1, 2], options=Options(reference_rater="佐藤")))
    assert found["severity"].startswith("Hart marks 2.1 points harder than their group's average")


def test_random_allocation_says_what_it_assumes_and_is_not_suggested_again():
    found = said(split([1, 1, 2], options=Options(random_allocation=True)))
    assert "equally able examinees" in found["random-allocation"]
    assert "random" not in found["unlinked"]


def test_an_assumed_spread_is_owned_up_to():
    assert "assumptions" not in said(made_up.small())
    found = said(made_up.small(spreads=(Spread("marking", 0.8, 0.8, 0.8, assumed=True),)))
    assert "cannot show how much a rater's overall impression sways" in found["assumptions"]
