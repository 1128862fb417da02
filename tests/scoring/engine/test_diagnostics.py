import numpy as np
import pytest
from arviz_stats.base import array_stats
from scipy.signal import lfilter

from scoring.engine.diagnostics import Diagnostics


def chains(memory):
    return lfilter([1], [1, -memory], np.random.default_rng(1).normal(size=(4, 512, 20)), axis=1)


@pytest.mark.parametrize(
    "draws",
    [
        chains(0),
        chains(0.9),
        chains(-0.3),
        np.exp(chains(0.5)),
        1e4 + chains(0.5),
        chains(0) + 0.5 * np.arange(4)[:, None, None],
        chains(0) * np.arange(1, 5)[:, None, None],
    ],
    ids=["independent", "slow", "antithetic", "skewed", "far", "apart", "unequal spreads"],
)
def test_figures_agree_with_arviz(draws):
    found, axes = Diagnostics.of(draws), {"chain_axis": 0, "draw_axis": 1}
    assert found.rhat - 1 == pytest.approx(array_stats.rhat(draws, **axes) - 1, rel=0.1, abs=0.002)
    assert found.ess == pytest.approx(array_stats.ess(draws, **axes), rel=0.1)


@pytest.mark.parametrize(
    ("rhat", "ess", "converged"),
    [
        ([1.01], [400], True),
        ([1.05], [100], True),
        ([1.02, 1.0], [500, 399], False),
        ([1.051], [500], False),
        ([1.0], [99], False),
        ([np.nan], [500], False),
    ],
)
def test_one_in_a_hundred_may_be_unsettled_within_limits(rhat, ess, converged):
    found = Diagnostics(np.append(rhat, np.ones(99)), np.append(ess, np.full(99, 1000)))
    assert found.converged == converged


def test_draws_that_are_not_numbers_have_not_converged():
    draws = chains(0)
    draws[2, 100:, 3] = np.nan
    assert not Diagnostics.of(draws).converged
