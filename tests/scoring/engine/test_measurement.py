from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.special import expit

from scoring.archive import pack, unpack
from scoring.engine.api import score_ratings
from scoring.engine.criterion_checks import check_criteria
from scoring.engine.marks import Marks
from scoring.engine.measurements import Separation
from scoring.engine.options import Options
from scoring.engine.results import Result
from tests.scoring.engine import simulate
from tests.scoring.engine.rubric_faults import SOUND, exam_with, known_exam
from tests.scoring.engine.support import converged, rows


def verdicts(ratings):
    marks, criteria = Marks.of(ratings), range(len(ratings.rubric.criteria))
    counts = [np.bincount(marks.score[marks.criterion == j].astype(int)) for j in criteria]
    return [each.verdict for each in check_criteria(marks, counts)]


@cache
def known():
    _, fair, usual, more = known_exam(0, 400, 10, 2, criteria=4)
    return fair, score_ratings(usual, Options(dimensions=1), keep_theta=True), more


def r2(one, other):
    return np.corrcoef(one, other)[0, 1] ** 2


@pytest.mark.parametrize("fault", ["noise", "backwards", "apart", "constant"])
def test_planted_fault_is_named_and_its_neighbours_are_not(fault):
    assert verdicts(exam_with(fault, 0, examinees=300)) == [fault, "", "", "", ""]


@pytest.mark.parametrize("kind", SOUND)
def test_sound_rubric_is_left_alone(kind):
    assert {each for seed in range(5) for each in verdicts(exam_with(kind, seed, 200))} == {""}


def test_single_marking_cannot_tell_noise_from_a_separate_skill():
    assert verdicts(exam_with("noise", 0, examinees=400, each=1)) == ["unrelated", "", "", "", ""]


def test_two_criteria_that_run_against_each_other_are_both_named():
    ratings = simulate.exam(0, examinees=200, criteria=2)[1]
    flipped = np.where(ratings.criterion == 0, 4 - ratings.score, ratings.score)
    assert verdicts(replace(ratings, score=flipped)) == ["backwards", "backwards"]


def test_criterion_that_only_repeats_the_raters_impression_is_noise():
    rng = np.random.default_rng(0)
    truth = simulate.typical(rng, 600, 6, loadings=[[0.0]] + [[2.0]] * 3)
    truth.spreads = (0, 0, 1.5)
    assert verdicts(simulate.mark(rng, truth, simulate.deal(rng, 600, 6, 2)))[0] == "noise"


def test_backward_criterion_keeps_a_positive_loading_and_is_found_all_the_same():
    result = converged(exam_with("backwards", 0), dimensions=1)
    assert result.criteria[0].loadings[0] > 0
    assert result.measurement.checks[0].verdict == "backwards"


@pytest.mark.parametrize("fault", ["blurred", "unused"])
def test_faulty_level_is_the_only_one_named(fault):
    levels = converged(exam_with(fault, 0, examinees=200), dimensions=1).measurement.levels
    assert [each.faults for each in levels] == [("", "", fault, "", "")] + [("",) * 5] * 4


def test_separation_of_posterior_means_agrees_with_the_formula_for_unshrunk_estimates():
    # A true variance of 4, measured with an error variance of 1, shrinks by 4/5.
    found = Separation(spread=0.8 * 5**0.5, error=0.8**0.5)
    assert (found.separation, found.reliability, found.strata) == pytest.approx((2, 0.8, 3))


def test_reliability_is_the_squared_correlation_with_the_truth_now_and_with_one_more_rater():
    fair, fit, more = known()
    found, then = fit.result.measurement, converged(more, dimensions=1)
    truly = [r2(each.scores.model, fair.sum(1)) for each in (fit.result, then)]
    # With 400 examinees, the standard error of such an r² is about 0.015.
    stated = [found.examinees.reliability, found.more_raters[0].reliability]
    assert stated == pytest.approx(truly, abs=0.04)
    assert found.more_raters[0].error == pytest.approx(then.measurement.examinees.error, rel=0.06)


def test_profile_adds_up_to_the_model_score_and_covers_the_true_marks():
    fair, fit, _ = known()
    marks = fit.result.measurement.profiles.marks
    assert marks.mean.sum(1) == pytest.approx(fit.result.scores.model, abs=0.04)
    assert np.mean((marks.lower <= fair) & (fair <= marks.upper)) == pytest.approx(0.9, abs=0.05)


def test_doubt_about_ability_is_that_of_the_samplers_draws():
    fit = known()[1]
    sampled = fit.draws()["theta"].std((0, 1))
    assert fit.result.measurement.profiles.theta_error == pytest.approx(sampled, rel=0.15)


def test_examinees_place_on_the_ruler_stands_at_their_score():
    result = known()[1].result
    ruler, places = result.measurement.ruler, result.measurement.profiles.place
    assert np.interp(places, ruler.places, ruler.totals) == pytest.approx(
        result.scores.model, abs=0.5
    )


def test_curves_and_information_are_those_of_the_graded_response_model():
    result = known()[1].result
    curves, thresholds = result.measurement.curves[0], result.criteria[0].thresholds

    def at_least(positions):
        inner = expit(positions[:, None] - thresholds)
        return np.pad(inner, ((0, 0), (1, 1)), constant_values=(1, 0))

    halo = next(each.mean for each in result.spreads if each.name == "marking")
    nodes, weights = np.polynomial.hermite_e.hermegauss(21)
    chances = [-np.diff(at_least(curves.positions + halo * node)) for node in nodes]
    assert curves.chances == pytest.approx(np.average(chances, 0, weights), abs=5e-3)
    assert result.measurement.levels[0].peak[1:-1] == pytest.approx(
        curves.chances.max(0)[1:-1], abs=5e-3
    )
    above = at_least(curves.pace * result.measurement.ruler.places)
    samejima = np.sum(np.diff(above * (1 - above)) ** 2 / -np.diff(above), 1)
    assert curves.information == pytest.approx(curves.pace**2 * samejima, abs=2e-3)


def test_reference_rater_moves_neither_the_wright_map_nor_the_raters_reliability():
    ratings = simulate.exam(0)[1]
    plain, pinned = (converged(ratings, reference_rater=r).measurement for r in (None, "r0002"))
    assert (plain.raters, plain.ruler.severity.tolist()) == (
        pinned.raters,
        pinned.ruler.severity.tolist(),
    )


def test_unmarked_criterion_or_examinee_has_a_blank_profile():
    ratings = simulate.exam(0)[1]
    gone = (ratings.examinee == 0) | ((ratings.examinee == 1) & (ratings.criterion == 2))
    profiles = converged(rows(ratings, ~gone)).measurement.profiles
    assert np.isnan(profiles.marks.mean[:3]).tolist() == [
        [True] * 3,
        [False, False, True],
        [False] * 3,
    ]
    assert np.isnan(profiles.place[:2]).tolist() == [True, False]


def test_measurement_survives_the_archive():
    before = known()[1].result.measurement
    after = unpack(pack(known()[1].result), Result).measurement
    assert (after.checks, after.more_raters) == (before.checks, before.more_raters)
    assert after.levels[0].faults == before.levels[0].faults
