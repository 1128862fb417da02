"""Calibrating items, against a simulator that shares no code with the engine."""

import numpy as np
import pytest

from itembank.response import chance_right
from scoring.engine.items.api import calibrate_items
from scoring.engine.items.values import UNKNOWN, Answers
from tests.scoring.engine.quizzes import sit_quiz


def answers_to(quiz, with_choices=True):
    response = quiz.chosen if with_choices else np.full(len(quiz.item), UNKNOWN)
    return Answers(quiz.student, quiz.item, quiz.right, response)


def table(rows):
    right = np.array(rows, bool)
    student, item = np.indices(right.shape).reshape(2, -1)
    return Answers(student, item, right.ravel(), np.full(right.size, UNKNOWN))


@pytest.mark.parametrize("adaptive", ["", "learning"])
def test_sparse_answers_recover_the_parameters_with_honest_intervals(adaptive):
    quiz = sit_quiz(1, 500, 80, 20, adaptive=adaptive)
    fit = calibrate_items(answers_to(quiz))
    curves, kept = fit.curves, ~fit.key_looks_wrong
    assert fit.converged
    assert kept.sum() >= 79
    for true, found, sd, most in [
        (quiz.difficulty, curves.difficulty, curves.difficulty_sd, 0.35),
        (quiz.discrimination, curves.discrimination, curves.discrimination_sd, 0.38),
    ]:
        errors = (found - true)[kept]
        assert np.sqrt(np.mean(errors**2)) < most
        # Of 80 intervals that share the doubt in the scale, 90% ± 5% cover.
        assert np.mean(np.abs(errors) < 1.645 * sd[kept]) > 0.75


def test_the_item_banks_curve_gives_back_the_share_who_were_right():
    quiz = sit_quiz(2, 300, 12)
    curves = calibrate_items(answers_to(quiz)).curves
    abilities = np.random.default_rng(0).normal(size=(20_000, 1))
    expected = chance_right(abilities, curves.difficulty, curves.discrimination).mean(0)
    assert expected == pytest.approx(np.bincount(quiz.item, quiz.right) / 300, abs=0.025)


@pytest.mark.parametrize(("with_choices", "fewest"), [(True, 10), (False, 8)])
def test_wrong_keys_are_found_and_sound_items_left_alone(with_choices, fewest):
    quizzes = [sit_quiz(seed, 140, 30, miskeyed=3, rough=seed % 2) for seed in range(4)]
    fits = [calibrate_items(answers_to(quiz, with_choices)) for quiz in quizzes]
    flagged = np.array([fit.key_looks_wrong for fit in fits])
    assert flagged[:, :3].sum() >= fewest
    assert flagged[:, 3:].sum() <= 2
    named = np.array([fit.keys.likelier for fit in fits])[:, :3][flagged[:, :3]]
    assert np.sum(named == (0 if with_choices else UNKNOWN)) >= fewest - 1


def test_a_wrong_key_leaves_the_other_items_as_they_would_be_without_it():
    quiz = sit_quiz(3, 300, 10, miskeyed=1)
    whole, rest = answers_to(quiz), answers_to(quiz).where(quiz.item > 0)
    fit = calibrate_items(whole)
    alone = calibrate_items(Answers(rest.student, rest.item - 1, rest.right, rest.response))
    assert fit.key_looks_wrong.tolist() == [True] + [False] * 9
    assert fit.curves.discrimination[1:] == pytest.approx(alone.curves.discrimination, abs=0.05)


def test_an_item_that_ignores_ability_is_flat_and_has_no_wrong_key():
    rng = np.random.default_rng(1)
    rows = rng.logistic(size=(400, 15)) < rng.normal(0, 1.3, (400, 1))
    rows[:, 0] = rng.random(400) < 0.4
    fit = calibrate_items(table(rows))
    assert (fit.keys.flatness > 0.5).tolist() == [True] + [False] * 14
    assert not fit.key_looks_wrong.any()


def test_items_that_all_or_none_got_right_are_very_easy_and_very_hard():
    rows = np.random.default_rng(0).random((30, 8)) < np.linspace(0.1, 0.9, 30)[:, None]
    rows[:, 0], rows[:, 1] = True, False
    difficulty = calibrate_items(table(rows), trusted=np.ones(8, bool)).curves.difficulty
    assert -8 < difficulty[0] < -2
    assert 2 < difficulty[1] < 8


@pytest.mark.parametrize("rows", [[[1]], [[1, 1]] * 30, [[0]] * 25, [[1, 0, 1]], [[1], [0]] * 200])
def test_the_least_of_tables_still_give_finite_figures(rows):
    fit = calibrate_items(table(rows))
    assert fit.converged
    assert np.isfinite(list(vars(fit.curves).values())).all()


def test_the_order_of_the_answers_changes_nothing():
    answers = answers_to(sit_quiz(4, 30, 6))
    turned = Answers(*(column[::-1] for column in vars(answers).values()))
    first, second = (calibrate_items(each).curves.difficulty for each in (answers, turned))
    assert first.tolist() == second.tolist()


def test_the_items_of_a_hard_quiz_are_not_doubted_for_being_hard():
    chance = np.random.default_rng(0)
    chances = chance_right(chance.normal(size=(40, 1)), chance.normal(2.5, 1, 30), 1.2)
    assert calibrate_items(table(chance.random(chances.shape) < chances)).key_looks_wrong.sum() <= 1
