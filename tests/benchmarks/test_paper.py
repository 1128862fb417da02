"""The reproduction of Yagi and Uto (2019) measures what it says that it does."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from benchmarks.paper import (
    dimensions,
    halo,
    overlap,
    panels,
    published,
    recovery,
    sampler,
    stability,
)
from benchmarks.paper.gibbs import Schedule, all_free, gibbs
from benchmarks.paper.identify import identified, rescaled
from benchmarks.paper.running import with_error
from benchmarks.paper.simulate import PAPER_DESIGNS, Design, Parameters, simulate
from tests.scoring.engine.support import rows


def chances_above(given):
    """Equation 5, shaped (examinee, rater, criterion, threshold)."""
    position = (given.theta @ given.loadings.T)[:, None, :, None] - given.severity[:, None, None]
    return expit(given.consistency[:, None, None] * (position - given.thresholds))


def test_simulated_marks_follow_equation_5_and_dummy_items_equation_9():
    truth, ratings = simulate(Design(2, 3, 4, examinees=2000), 1, 0, dummies=True)
    marks = np.empty((2000, 4, 5))
    marks[ratings.examinee, ratings.rater, ratings.criterion] = ratings.score
    whole = truth._replace(
        loadings=np.vstack([truth.loadings, [[1.65, 0.22], [0.22, 1.65]]]),
        thresholds=np.vstack([truth.thresholds, [[0, np.inf, np.inf]] * 2]),
    )
    residuals = (marks[..., None] > np.arange(3)) - chances_above(whole)
    for weight in (np.ones(2000), *truth.theta.T):
        assert np.abs(np.tensordot(weight, residuals, 1) / 2000).max() < 4 * 0.5 / np.sqrt(2000)
    assert [len(each.levels) for each in ratings.rubric.criteria] == [4, 4, 4, 2, 2]


def test_published_figures_line_up_with_the_designs():
    at = PAPER_DESIGNS.index(Design(dimensions=3, criteria=10, raters=5))
    assert (published.RMSE.theta[at], published.BIAS.severity[at]) == (0.444, -0.017)
    assert (published.TRUE_RANK["BIC"][at], published.TRUE_RANK["AIC"][at]) == (2.76, 2.08)


def test_a_standard_error_is_of_the_mean():
    assert with_error([1, 2, 3, 6], 2) == "3.00 (1.08)"


def test_a_change_of_scale_keeps_the_chances_and_the_identified_quantities():
    truth, _ = simulate(Design(2, 5, 5), 1, 0)
    sheared = rescaled(truth, np.array([[1.2, 0.3], [-0.1, 0.8]]), np.array([0.5, -1]), 1.7, 0.4)
    assert chances_above(sheared) == pytest.approx(chances_above(truth))
    turned = rescaled(truth, np.array([[0.6, 0.8], [-0.8, 0.6]]), np.zeros(2), 1.7, 0.4)
    assert identified(turned) == pytest.approx(identified(truth))


def test_errors_leave_out_the_dummy_items():
    truth = Parameters(*[np.zeros(2)] * 5)
    found = recovery.errors(Parameters(*[np.array([1.0, -7.0, 99.0])] * 5), truth)
    assert found.tolist() == [[5.0] * 5, [-3.0] * 5]


def test_the_engine_on_the_dummy_scale_errs_as_the_papers_procedure_does():
    design = Design(2, 5, 10)
    found, converged = recovery.engine_errors(design, 1, 0)
    assert converged
    assert found == pytest.approx(recovery.gibbs_errors(design, 1, 0), abs=0.06)


@pytest.mark.parametrize("name", Parameters._fields)
def test_gibbs_draws_a_lone_parameter_as_quadrature_does(name):
    truth, ratings = simulate(Design(2, 3, 3, examinees=7), 1, 0)
    ratings = rows(ratings, np.arange(len(ratings.score)) % 5 > 0)
    at = (1, 1)[: getattr(truth, name).ndim]

    def with_value(value):
        changed = getattr(truth, name).copy()
        changed[at] = value
        return truth._replace(**{name: changed})

    def likelihood(value):
        above = chances_above(with_value(value))
        chances = -np.diff(above, prepend=1, append=0)
        cells = ratings.examinee, ratings.rater, ratings.criterion, ratings.score.astype(int)
        return chances[cells].prod()

    is_factor = name in ("loadings", "consistency")
    ends = truth.thresholds[1, [0, 2]] if name == "thresholds" else (-5, 5)
    normal = np.linspace(*ends, 400)
    values = np.exp(0.5 * normal) if is_factor else normal
    weights = np.exp(-0.5 * normal**2) * [likelihood(each) for each in values]
    mean = np.average(values, weights=weights)
    sd = np.sqrt(np.average((values - mean) ** 2, weights=weights))
    chain = gibbs(ratings, with_value(np.nan), np.random.default_rng(1), Schedule(41_000, 1000, 5))
    draws = getattr(chain, name)[:, *at]
    assert (draws.mean(), draws.std()) == pytest.approx((mean, sd), abs=0.05 * sd)


def test_gibbs_reaches_the_engines_posterior_and_a_wrong_one_would_show():
    ratings = simulate(Design(2, 4, 4, examinees=12), 1, 0)[1]
    ours = identified(sampler.engine_draws(ratings, 1)).astype(float)
    theirs = identified(sampler.gibbs_draws(ratings, 1, Schedule(42_000, 2000, 10))).astype(float)
    same, widened = sampler.disagreement(ours, theirs), sampler.disagreement(ours, 1.1 * theirs)
    for figure in ("mean: RMS z", "sd: RMS z"):
        assert same[figure] < 1.5 < 3 < widened[figure]


def test_gibbs_refuses_marks_that_the_papers_priors_do_not_fit():
    ratings = simulate(Design(1, 3, 3), 1, 0)[1]
    halves = replace(ratings, score=ratings.score / 2)
    with pytest.raises(ValueError, match="four levels"):
        gibbs(halves, all_free(halves, 1), np.random.default_rng(1), Schedule())


def test_every_criterion_finds_two_dimensions_in_a_large_design():
    chosen, ranks = dimensions.judge(Design(2, 15, 15), 1, 0)
    assert (chosen["AIC"], chosen["BIC"], chosen["ours, evenmark"]) == (2, 2, 2)
    assert (ranks["AIC"], ranks["BIC"]) == (1, 1)


def test_strong_halo_misleads_the_papers_model_but_not_the_default():
    assert halo.choices(halo.DESIGNS[2], 2.0, 1, 0)[:2] == [1, 2]


def test_panels_that_are_compared_share_no_rater():
    compared = stability.PAIRS[panels.disjoint(stability.PAIRS)]
    assert [len(set(each.flat)) for each in compared] == [4] * 15


def test_shrinking_scores_does_not_make_them_more_stable():
    scores = np.random.default_rng(1).normal(size=(5000, 3, 1)) / 2 + 7
    assert panels.rmse(scores, [[0, 1], [1, 2]]) == pytest.approx(np.sqrt(2) / 2, rel=0.02)
    assert panels.relative_rmse(scores, [[0, 1], [1, 2]]) == pytest.approx(np.sqrt(2), rel=0.02)


def test_a_mode_is_the_commonest_mark_and_a_tie_goes_either_way():
    marks = np.tile([[1.0, 1], [3, 1], [3, 2], [3, 2], [4, 4]], (100, 1, 1))
    modes = panels.Scripts(np.zeros((100, 5), int), marks).modes(np.random.default_rng(1))
    assert [set(each) for each in modes.marks[:, 0].T] == [{3}, {1, 2}]


def test_correcting_for_raters_steadies_scores_where_raters_differ(monkeypatch):
    monkeypatch.setattr(stability, "FOLDS", 2)
    ratings = simulate(Design(2, 5, 8, examinees=60, raters_per_script=5), 1, 0)[1]
    scores = stability.panel_scores(ratings, 1)
    first = np.isin(ratings.rater, np.unique(ratings.rater[ratings.examinee == 0])[:2])
    assert scores["plain average"][0, 0] == ratings.score[first & (ratings.examinee == 0)].sum() / 2
    compared = panels.disjoint(stability.PAIRS)
    found = {name: panels.relative_rmse(each, compared) for name, each in scores.items()}
    assert found["yagi-uto: model, held out"] < 0.8 * found["raters fixed: model, held out"]


def test_panels_that_overlap_agree_better_than_disjoint_pairs():
    overlapping, apart = overlap.theta_rmse("yagi-uto", 1, 0)
    assert overlapping < 0.7 * apart
