"""What a fit finds, against a known truth and against other software."""

from dataclasses import replace

import numpy as np
import pytest

from benchmarks.reference import agreement
from scoring.engine import api
from scoring.engine.api import score_ratings
from scoring.engine.options import Options
from tests.scoring.engine.simulate import deal, exam, mark, typical
from tests.scoring.engine.support import as_marks, converged, rows

TWO_SKILLS = [[2.4, 0.3]] * 3 + [[0.3, 1.8]] * 3


def test_corrected_scores_are_nearer_the_truth_and_their_intervals_honest():
    rng = np.random.default_rng(1)
    truth = typical(rng, 600, 8)
    truth.severity -= truth.severity.mean()
    truth.spreads = (0, 0, 0.7)
    scores = converged(mark(rng, truth, deal(rng, 600, 8, [1, 2]))).scores
    average = replace(truth, severity=np.zeros(400), consistency=np.ones(400))
    deserved = 3 * mark(rng, average, deal(rng, 600, 400, 400)).score.reshape(600, -1).mean(1)
    raw, adjusted, model = (
        np.std(each - deserved) for each in (scores.raw, scores.adjusted, scores.model)
    )
    assert model < adjusted < 0.95 * raw
    covered = np.mean((scores.model_lower <= deserved) & (deserved <= scores.model_upper))
    assert covered == pytest.approx(0.9, abs=4 * np.sqrt(0.09 / 600))


def test_predicted_totals_have_the_doubt_that_they_state():
    _, ratings = exam(2, examinees=700, raters=10, each=3, tasks=2)
    hidden = np.arange(len(ratings.score)) % 18 < 3
    said = score_ratings(rows(ratings, ~hidden)).predict(as_marks(rows(ratings, hidden)))
    z = (ratings.score[hidden].reshape(-1, 3).sum(1) - said.expected_total) / said.sd
    assert z.mean() == pytest.approx(0, abs=4 / np.sqrt(700))
    assert z.std() == pytest.approx(1, abs=4 / np.sqrt(2 * 700))


def test_only_raters_who_stand_out_are_flagged_whoever_is_the_reference():
    rng = np.random.default_rng(3)
    truth = typical(rng, 300, 7)
    truth.severity = np.array([1.5, -1.5, 0, 0, 0, 0, 0])
    truth.consistency = np.array([1, 1, 0.35, 1, 1, 1, 1])
    ratings = mark(rng, truth, deal(rng, 300, 7, 3))
    plain, named = (converged(ratings, reference_rater=name).raters for name in (None, "r0000"))
    assert plain.flags == named.flags == (("severe",), ("lenient",), ("inconsistent",), *[()] * 4)
    assert named.severity.mean == pytest.approx(
        plain.severity.mean - plain.severity.mean[0], abs=1e-4
    )


@pytest.mark.parametrize("shared_scripts", [1, 5])
def test_a_strong_class_is_not_taken_for_a_lenient_tutor(shared_scripts):
    covered, kept = [], []
    for seed in range(10):
        rng = np.random.default_rng(seed)
        truth = replace(typical(rng, 200, 2), severity=np.zeros(2), consistency=np.ones(2))
        truth.theta += np.repeat([[-0.5], [0.5]], 100, 0)
        own = [(i, 0, i // 100) for i in range(200)] + [(i, 0, 1) for i in range(shared_scripts)]
        result = converged(mark(rng, truth, np.array(own)))
        severity, scores = result.raters.severity, result.scores
        covered.append(severity.lower[0] < 0 < severity.upper[0])
        raw, adjusted = (np.diff(s.reshape(2, -1).mean(1)) for s in (scores.raw, scores.adjusted))
        kept.append(adjusted / raw)
    assert sum(covered) >= 7
    assert np.mean(kept) > 0.5


def called_inconsistent(marks_of_last_rater):
    _, ratings = exam(6, examinees=200, raters=4, criteria=4)
    score = np.where(ratings.rater == 3, marks_of_last_rater[ratings.examinee], ratings.score)
    flags = converged(replace(ratings, score=score)).raters.flags
    return [rater for rater, own in enumerate(flags) if "inconsistent" in own]


def test_a_rater_who_guesses_an_overall_level_is_called_inconsistent():
    assert called_inconsistent(np.random.default_rng(1).integers(5, size=200)) == [3]


def test_a_rater_who_gives_everyone_the_same_casts_no_blame_on_the_others():
    assert set(called_inconsistent(np.full(200, 2))) <= {3}


def test_two_skills_are_found_and_their_draws_aligned():
    truth, ratings = exam(4, examinees=300, each=3, loadings=TWO_SKILLS)
    fit = score_ratings(ratings)
    assert [each.dimensions for each in fit.result.candidates] == [1, 2, 3]
    assert fit.result.dimensions == 2
    by_chain = fit.draws()["loadings"].mean(1)
    assert by_chain.argmax(-1).tolist() == [[0, 0, 0, 1, 1, 1]] * 4
    assert np.ptp(by_chain, 0).max() < 0.15
    assert np.diag(np.corrcoef(fit.result.scores.theta.T, truth.theta.T), 2).min() > 0.8


def test_halo_is_not_taken_for_a_dimension():
    rng = np.random.default_rng(5)
    truth = replace(typical(rng, 300, 6, criteria=6), spreads=(0, 0.5, 2.0))
    assert converged(mark(rng, truth, deal(rng, 300, 6, 2))).dimensions == 1


def test_a_chosen_dimension_that_will_not_converge_is_given_up(monkeypatch):
    def sample(problem, groups, seed, max_draws, *rest):
        return real(problem, groups, seed, 32 if problem.at.dimensions > 1 else max_draws, *rest)

    real = api.sample
    monkeypatch.setattr(api, "sample", sample)
    _, ratings = exam(4, examinees=150, each=3, loadings=TWO_SKILLS)
    assert converged(ratings).dimensions == 1
    assert not score_ratings(ratings, Options(dimensions=2)).result.convergence.converged


@pytest.mark.parametrize("name", ["uto_rubric", "conquest_writing"])
def test_real_marks_agree_with_a_many_facet_rasch_fit(shared, name):
    assert (
        min(agreement(shared / "ratings", name)[key] for key in ("severity", "model_score")) > 0.9
    )
