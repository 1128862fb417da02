from collections import Counter

import numpy as np
import pytest
from scipy import integrate, special, stats

from itembank.adaptive import (
    GRID,
    UNKNOWN,
    Attempt,
    Curves,
    Reason,
    choose_next,
    likely_share,
    posterior,
)
from itembank.response import Parameters, chance_right


def calibrated(*difficulties, slope=2.0, sd=0.0):
    return [Parameters(b, slope, sd, True) for b in difficulties]


def draws(items, attempts=(), count=300, **more):
    curves, chance = Curves.of(items), np.random.default_rng(1)
    allowed = np.ones(len(items), bool)
    return Counter(choose_next(curves, allowed, attempts, chance, **more) for _ in range(count))


def session(size, length, missed=()):
    """The turns of a student who misses these turns, counted from 0, and no others."""
    curves, chance, attempts, turns = Curves.of([UNKNOWN] * size), np.random.default_rng(2), [], []
    for at in range(length):
        turns.append(choose_next(curves, np.ones(size, bool), attempts, chance))
        attempts.append(Attempt(turns[-1][0], float(at not in missed)))
    return turns


def test_the_posterior_mean_agrees_with_numerical_integration():
    def density(ability):
        right, wrong = special.expit(2 * (ability - 1)), special.expit(-2 * (ability + 0.5))
        return stats.norm.pdf(ability) * right * wrong

    mean = integrate.quad(lambda x: x * density(x), -9, 9)[0] / integrate.quad(density, -9, 9)[0]
    weights = posterior(Curves.of(calibrated(1, -0.5)), [Attempt(0, 1), Attempt(1, 0)])
    assert weights @ GRID == pytest.approx(mean, abs=1e-6)


def test_an_uncertain_item_has_the_curve_of_its_average():
    curves = Curves.of(calibrated(0.5, sd=1.0))
    difficulties = stats.norm.ppf(np.linspace(0.0005, 0.9995, 1000), 0.5, 1.0)
    average = chance_right(GRID[:, None], difficulties, 2.0).mean(axis=1)
    assert chance_right(GRID, 0.5, curves.slope[0]) == pytest.approx(average, abs=0.015)


def test_a_second_try_is_no_evidence():
    curves = Curves.of(calibrated(0))
    once, twice = [Attempt(0, 0)], [Attempt(0, 0), Attempt(0, 1)]
    assert posterior(curves, twice).tolist() == posterior(curves, once).tolist()


@pytest.mark.parametrize(("credit", "expected"), [(1, 2), (0, 0)])
def test_the_next_item_suits_the_answers_so_far(credit, expected):
    attempts = [Attempt(row, credit) for row in (3, 4, 5)]
    assert set(draws(calibrated(-1.5, 0, 1.5, 0, 0, 0), attempts)) == {(expected, Reason.NEW)}


def test_a_sure_item_is_preferred_to_a_doubtful_or_miskeyed_one():
    items = [*calibrated(0, sd=0.5, slope=1.5), *calibrated(0), *calibrated(0, slope=-3)]
    assert set(draws(items)) == {(1, Reason.NEW)}


def test_a_class_starts_on_varied_items_whether_or_not_they_are_calibrated():
    assert len(draws([UNKNOWN] * 20)) == 20
    assert len(draws([*calibrated(0, slope=3), *calibrated(*np.linspace(1, 5, 99))])) == 5


def test_new_items_get_a_fifth_of_the_questions():
    found = draws([*calibrated(0), UNKNOWN, UNKNOWN], count=1000)
    assert found[0, Reason.NEW] == pytest.approx(800, abs=4 * np.sqrt(1000 * 0.2 * 0.8))
    assert len(found) == 3


def test_a_miss_leads_to_an_unseen_item_on_the_same_knowledge_however_hard():
    items, attempts = calibrated(0, 0, 3, 0, 0), [Attempt(3, 1), Attempt(0, 0)]
    assert set(draws(items, attempts, related=[2, 3])) == {(2, Reason.SAME_KNOWLEDGE)}
    assert set(draws(items, attempts, related=[3], familiar=[4])) == {(1, Reason.NEW)}


def test_nothing_is_repeated_until_all_is_seen_and_then_not_at_once():
    rows = [row for row, _ in session(12, 60)]
    assert sorted(rows[:12]) == list(range(12))
    assert all(row not in rows[max(0, at - 5) : at] for at, row in enumerate(rows))
    assert set(rows[12:]) == set(range(12))


def test_a_missed_item_comes_back_later_each_time_until_it_is_right():
    turns = session(60, 50, missed={0, 6})
    assert [at for at, turn in enumerate(turns) if turn == (turns[0][0], Reason.MISSED)] == [6, 17]


def test_a_student_who_misses_everything_still_meets_new_items():
    reasons = [reason for _, reason in session(60, 36, missed=range(36))]
    assert reasons[6:] == [Reason.MISSED, Reason.NEW, Reason.NEW] * 10


def test_a_lone_item_is_given_again():
    assert session(1, 3, missed={0}) == [(0, Reason.NEW), (0, Reason.MISSED), (0, Reason.REPEAT)]


def test_the_range_allows_for_hard_questions_and_narrows():
    curves, rows = Curves.of(calibrated(*[2] * 40, *[-1] * 160)), np.ones(200, bool)
    half_right = [Attempt(row, row % 2) for row in range(40)]
    few, many = likely_share(curves, rows, half_right[:6]), likely_share(curves, rows, half_right)
    assert 0.75 < few[0] < many[0] < 0.8 + 0.2 / 2 < many[1] < few[1]
