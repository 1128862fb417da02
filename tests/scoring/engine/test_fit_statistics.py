"""A small exam's fit statistics, against the same worked out mark by mark on a grid."""

from itertools import product

import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import norm

from assessment.ratings import Criterion, Mark, Ratings, Rubric, Task
from scoring.engine import habits
from scoring.engine.calibration import Calibration, RaterValues
from scoring.engine.fit_statistics import diagnose
from scoring.engine.kernels.structures import MARKING, SPREADS, Curves
from scoring.engine.marks import Marks
from scoring.engine.residuals import Residuals
from scoring.engine.work import Work

LOADINGS, HALO = np.array([1.2, 0.8]), 0.5
THRESHOLDS = np.array([[-1.5, 1.0], [-0.5, 2.0]])
SEVERITY, REACH = np.array([0.6, -0.1, -0.5]), np.array([1.0, 1.3, 0.7])
WORTH = np.array([1.0, 2.0, 4.0])
LEVELS = {
    # (examinee, rater): the level on each criterion
    (0, 0): (0, 0), (0, 1): (1, 0), (0, 2): (1, 1),
    (1, 0): (1, 1), (1, 1): (2, 1), (1, 2): (2, 1),
    (2, 0): (2, 2), (2, 1): (2, 2), (2, 2): (0, 1),
    (3, 0): (0, 2), (3, 1): (0, 0),
    (4, 1): (1, 1), (4, 2): (1, 0),
}  # fmt: skip
GRID = np.linspace(-6, 6, 121)
NORMAL = norm.pdf(GRID) / norm.pdf(GRID).sum()


def chances(rater, criterion, ability):
    """Shaped (ability, impression, level)."""
    seen = REACH[rater] * LOADINGS[criterion] * ability - SEVERITY[rater]
    above = expit((seen[:, None] + HALO * GRID)[..., None] - THRESHOLDS[criterion])
    return -np.diff(above, prepend=1, append=0)


def belief(examinee, without=None):
    weights = NORMAL.copy()
    for (who, rater), levels in LEVELS.items():
        if who == examinee and rater != without:
            both = [chances(rater, j, GRID)[..., level] for j, level in enumerate(levels)]
            weights *= np.prod(both, 0) @ NORMAL
    return weights / weights.sum()


def by_hand():
    """A row for each mark: rater, criterion, x − E and V."""
    rows = []
    for ((examinee, rater), levels), j in product(LEVELS.items(), range(2)):
        own = np.einsum("a,i,aik->k", belief(examinee, rater), NORMAL, chances(rater, j, GRID))
        expected = own @ WORTH
        rows.append((rater, j, WORTH[levels[j]] - expected, own @ (WORTH - expected) ** 2))
    return np.array(rows).T


@pytest.fixture(scope="module")
def diagnosis():
    rubric = Rubric(
        tuple(Criterion(name, 1, 4, 1, tuple(WORTH)) for name in "ab"), (Task("", ("a", "b")),)
    )
    given = [
        Mark(f"e{examinee}", f"r{rater}", name, WORTH[level])
        for (examinee, rater), levels in LEVELS.items()
        for name, level in zip("ab", levels, strict=True)
    ]
    ratings, ones = Ratings.from_marks(given, rubric), np.ones(3)
    curves = Curves(
        *(LOADINGS[:, None].copy(), np.ones(2), THRESHOLDS),
        *(np.tile(WORTH, (2, 1)), np.array([3, 3]), np.zeros(1), HALO * np.eye(SPREADS)[MARKING]),
    )
    raters = RaterValues(
        *(ones.astype(int), SEVERITY, 0 * ones, HALO * ones, REACH, ones / 3),
        *(0 * ones, 0 * ones, ones == 0),
    )
    cuts = np.tile([1.5, 3], (2, 1))
    work = Work(
        Calibration(rubric, ratings.raters, raters, curves, cuts), Marks.of(ratings), raters
    )
    residuals = Residuals(work, work.answer(with_positions=True).positions)
    return diagnose(residuals, habits.drift(residuals, ratings.times)[1])


def test_infit_and_outfit(diagnosis):
    rater, criterion, excess, variance = by_hand()
    for found, owner in ((diagnosis.rater_fit, rater), (diagnosis.criterion_fit, criterion)):
        owns = [owner == each for each in np.unique(owner)]
        outfit = [np.mean(excess[own] ** 2 / variance[own]) for own in owns]
        infit = [np.sum(excess[own] ** 2) / np.sum(variance[own]) for own in owns]
        # The engine takes each examinee's posterior to be normal; the grid does not.
        assert found.outfit == pytest.approx(outfit, rel=0.01)
        assert found.infit == pytest.approx(infit, rel=0.01)
    assert diagnosis.rater_fit.marks.tolist() == [8, 10, 8]


def test_bias_on_each_criterion(diagnosis):
    rater, criterion, excess, variance = by_hand()
    owns = [(rater == r) & (criterion == j) for r, j in product(range(3), range(2))]
    biases = diagnosis.criterion_biases
    size = [excess[own].sum() / variance[own].sum() for own in owns]
    assert biases.size == pytest.approx(size, abs=0.01)
    assert biases.error == pytest.approx([variance[own].sum() ** -0.5 for own in owns], rel=0.01)
    assert biases.points == pytest.approx([excess[own].mean() for own in owns], abs=0.01)


def test_agreement(diagnosis):
    observed, expected = [[], [], []], [[], [], []]
    for (examinee, rater), (who, other), j in product(LEVELS, LEVELS, range(2)):
        if examinee == who and rater != other:
            ability = np.array([belief(examinee) @ GRID])
            own, theirs = (NORMAL @ chances(each, j, ability)[0] for each in (rater, other))
            observed[rater].append(LEVELS[examinee, rater][j] == LEVELS[examinee, other][j])
            expected[rater].append(own @ theirs)
    assert diagnosis.agreement.pairs.tolist() == [14, 16, 14]
    assert diagnosis.agreement.observed == pytest.approx(list(map(np.mean, observed)))
    assert diagnosis.agreement.expected == pytest.approx(list(map(np.mean, expected)), abs=0.002)


def test_unexpected_marks(diagnosis):
    _, _, excess, variance = by_hand()
    z, found = excess / np.sqrt(variance), diagnosis.unexpected
    assert len(found.z) > 0
    assert sorted(found.z) == pytest.approx(sorted(z[abs(z) >= 2]), rel=0.02)
    assert (found.rater[0], found.examinee[0], found.criterion[0], found.score[0]) == (0, 3, 1, 4)


def test_level_use_and_links(diagnosis):
    use, links = diagnosis.level_use, diagnosis.links
    assert use.observed[0].tolist() == [[2, 1, 1], [1, 1, 2]]
    assert use.expected.sum(2) == pytest.approx(use.observed.sum(2))
    pairs = np.stack([links.rater, links.other, links.scripts], 1)
    assert pairs.tolist() == [[0, 1, 4], [0, 2, 3], [1, 2, 4]]
