import numpy as np
import pytest

from scoring.disagreement import Given, gaps


def flagged(markings, span=20, step=1):
    """`markings` are (script, rater, total), on one criterion."""
    script, rater, total = np.array(markings).T
    given = Given(script.astype(int), rater.astype(int), 0 * script.astype(int), total * 1.0)
    scales = np.array([span], float), np.array([step], float)
    found = gaps(given, np.zeros(int(script.max()) + 1, int), *scales)
    return np.flatnonzero(found.unexplained > found.limit).tolist()


def pairs(totals):
    return [(at, rater, each) for at, pair in enumerate(totals) for rater, each in enumerate(pair)]


@pytest.mark.parametrize(
    ("totals", "scale", "expected"),
    [
        ([(10, 15)], {}, []),
        ([(10, 16)], {}, [0]),
        ([(3,), (19,)], {}, []),
        ([(1, 2)], {"span": 3}, []),
        ([(1, 3)], {"span": 3}, [0]),
        ([(0, 1)], {"span": 1}, [0]),
        ([(0, 0)], {"span": 0}, []),
        ([(10, 10, 18)], {}, [0]),
        ([(10,) * 9 + (18,)], {}, []),
    ],
)
def test_first_scripts_are_judged_by_the_scale_alone(totals, scale, expected):
    assert flagged(pairs(totals), **scale) == expected


def test_steadily_harsh_rater_raises_no_case_but_their_slip_does():
    steady = [(8 + at % 5, 15 + at % 5) for at in range(12)]
    assert flagged(pairs([*steady, (2, 19), (12, 12), (16, 9)])) == [12, 14]


def test_limit_follows_how_far_apart_these_raters_usually_are_up_to_half_the_scale():
    noisy = [(10, 10 + gap) for gap in (3, -3) * 6]
    assert flagged(pairs([*noisy, (5, 13), (15, 4)])) == [13]


def test_only_criteria_that_both_raters_marked_are_compared():
    given = Given(*map(np.array, ([0, 0, 0], [0, 0, 1], [0, 1, 0], [4.0, 10.0, 3.0])))
    assert gaps(given, np.array([0]), np.array([20.0]), np.array([1.0])).marked.tolist() == [1]
