"""The kernels' log density and gradient, against the model written out in plain numpy."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, log_expit

from scoring.engine.cohorts import cohorts_of
from scoring.engine.kernels.posterior import log_posterior
from scoring.engine.marks import Marks
from scoring.engine.models import model_for
from scoring.engine.problem import Problem, aligned_zeros
from scoring.engine.scales import Scales
from scoring.engine.starts import Starts
from tests.scoring.engine.simulate import exam

CASES = {
    "paper": ("yagi-uto", 2, {}),
    "uto-ueno": ("uto-ueno", 1, {}),
    "grm": ("grm", 1, {}),
    "mgrm": ("mgrm", 3, {}),
    "default": ("evenmark", 2, {"each": [1, 2, 3], "tasks": 2}),
    "mostly single-marked": ("evenmark", 2, {"each": [1, 1, 1, 2, 3], "tasks": 2}),
    "dealt at random": ("evenmark", 1, {"each": [1, 1, 1, 2]}),
    "cohorts": ("evenmark", 2, {"raters": 3}),
    "single-marked": ("evenmark", 1, {"each": 1}),
    "one criterion": ("evenmark", 1, {"criteria": 1}),
    "long scale, some raters": ("evenmark", 1, {"levels": 32, "raters": 40}),
    "many raters": ("evenmark", 1, {"raters": 90, "each": 4}),
}


@pytest.fixture(params=CASES)
def problem(request):
    name, dimensions, shape = CASES[request.param]
    _, ratings = exam(1, examinees=37, **shape)
    missing = np.random.default_rng(2).random(len(ratings.score)) < 0.1
    marks = Marks.of(replace(ratings, score=np.where(missing, np.nan, ratings.score)))
    model = model_for(name, marks, request.param == "dealt at random", learns_reach=True)
    return Problem.of(marks, Scales.of(marks, model.shares_scale), model, dimensions)


def kernel(problem, state):
    gradient = aligned_zeros(problem.at.end)
    model = (problem.layout.blocks, problem.at, problem.prior)
    return log_posterior(*model, state, gradient, problem.workspace(), True), gradient


def criteria_of(problem, state):
    """Loadings, thresholds with their infinite ends, and the log prior with its Jacobian."""
    model, prior, dimensions = problem.model, problem.prior, problem.at.dimensions
    free = problem.criterion_rows(state)
    positive = 0.5 * np.logaddexp(0, 2 * free)
    loadings, logs = positive[:, :dimensions], np.log(positive[:, :dimensions]).ravel()
    covariance = model.loading_sd**2 * np.eye(len(logs)) + model.loading_centre_sd**2
    value = -0.5 * logs @ np.linalg.solve(covariance, logs) - logs.sum()
    value += log_expit(2 * free).sum()
    bounds = []
    for j, anchor in enumerate(prior.threshold_anchors):
        steps = np.cumsum([0, *np.delete(positive[j, dimensions:], anchor)])
        thresholds = free[j, dimensions + anchor] + steps - steps[anchor]
        value -= log_expit(2 * free[j, dimensions + anchor])
        value -= 0.5 * np.sum((thresholds - prior.threshold_means[j]) ** 2) / model.threshold_sd**2
        bounds.append([-np.inf, *thresholds, np.inf])
    return loadings, np.array(bounds), value


def plain_density(problem, state):
    at, marks, model, blocks = problem.at, problem.marks, problem.model, problem.layout.blocks
    loadings, bounds, value = criteria_of(problem, state)
    tasks, spreads = state[at.tasks : at.spreads], state[at.spreads : at.spreads + 8]
    value -= 0.5 * (np.sum(state[at.theta :] ** 2) + np.sum(tasks**2) / model.task_sd**2)
    for spread, prior in zip(spreads, model.spreads, strict=True):
        value -= 0.5 * (spread / prior.scale) ** 2 if prior.is_learned else 0
    bounds_of = (at.severity, at.consistency, at.halo, at.reach, at.cohort, at.theta)
    own_spreads = np.repeat(spreads[:5], np.diff(bounds_of))
    widths = np.sqrt(1 + problem.prior.information * own_spreads**2)
    standard = state[at.severity : at.theta] / widths
    value -= np.sum(0.5 * standard**2 + np.log(widths))
    severity, log_consistency, log_halo, log_reach, cohort = np.split(
        standard * own_spreads, np.array(bounds_of[1:-1]) - at.severity
    )

    slot, lane = np.divmod(problem.layout.script_places[marks.script], 16)
    theta = state[at.theta : at.script].reshape(-1, at.dimensions, 16)
    theta = theta[blocks.slot_block[slot], :, lane]
    reach = np.exp(log_reach[marks.rater]) if len(log_reach) else 1
    slope = np.exp(log_consistency[marks.rater]) * reach
    if model.loading_is_slope:
        position, slope = theta[:, 0], slope * loadings[marks.criterion, 0]
    else:
        position = np.sum(theta * loadings[marks.criterion], 1)
    position = position - (severity[marks.rater] + tasks[marks.task]) / reach
    if len(cohort):
        position -= cohort[cohorts_of(marks)[marks.examinee]]
    if model.spreads[5].scale:
        position += spreads[5] * state[at.script + 16 * slot + lane]
    if model.spreads[7].scale:
        nth = marks.marking - marks.marking[marks.script_starts][marks.script]
        halo = spreads[7] * np.exp(log_halo[marks.rater]) / reach
        position += halo * state[at.marking + 16 * (blocks.slot_rows[slot] + nth) + lane]
        repeated = np.bincount(marks.script, nth) > 0
        shared = repeated[marks.script] | (repeated.mean() >= 0.5)
        cell = at.cell + 16 * (blocks.slot_effects[slot] + marks.criterion) + lane
        position[shared] += spreads[6] * state[cell[shared]]
        slope = slope / np.sqrt(1 + ~shared * (slope * spreads[6] / 1.702) ** 2)
    level = marks.score.astype(int)
    at_least, above = (
        expit(slope * (position - bounds[marks.criterion, k] / reach)) for k in (level, level + 1)
    )
    return value + np.log(at_least - above).sum()


def test_log_density_is_that_of_the_model(problem):
    states = [Starts(problem).state(np.random.default_rng(seed)) for seed in range(3)]
    ours = [kernel(problem, state)[0] for state in states]
    plain = [plain_density(problem, state.astype(float)) for state in states]
    assert np.diff(ours) == pytest.approx(np.diff(plain), abs=0.01)


def test_gradient_matches_finite_differences(problem):
    state = Starts(problem).state(np.random.default_rng(0))
    live = np.flatnonzero(problem.prior.is_live)
    differences = [
        (plain_density(problem, state + nudge) - plain_density(problem, state - nudge)) / 2e-5
        for nudge in 1e-5 * np.eye(len(state))[live]
    ]
    assert kernel(problem, state)[1][live] == pytest.approx(differences, rel=2e-3, abs=2e-3)


def test_density_stays_finite_far_from_the_marks(problem):
    state = Starts(problem).state(np.random.default_rng(0))
    near = kernel(problem, state)[0]
    state[problem.at.theta : problem.at.script] *= -200
    far, gradient = kernel(problem, state)
    assert -np.inf < far < near
    assert np.isfinite(gradient).all()
