"""Marks of awkward shapes are fitted, and what cannot be fitted is refused."""

from dataclasses import replace

import numpy as np
import pytest

from assessment.ratings import Mark, Ratings
from evenmark.errors import InputError
from scoring.engine.api import score_ratings
from scoring.engine.options import MODELS, Options
from tests.scoring.engine.simulate import exam
from tests.scoring.engine.support import as_marks, converged


def remarked(change, **shape):
    """An exam with no rubric, whose every mark is changed."""
    marks = as_marks(exam(1, **shape)[1])
    return Ratings.from_marks(each._replace(score=change(each)) for each in marks)


def jittered(each):
    return 20 * each.score + (int(each.examinee[1:]) * 7 + int(each.rater[1:]) * 3) % 20


DESIGNS = {
    "one criterion": lambda: exam(1, criteria=1)[1],
    "one rater": lambda: exam(1, raters=1, each=1)[1],
    "one mark each": lambda: exam(1, criteria=1, each=1)[1],
    "single-marked": lambda: exam(1, each=1)[1],
    "pass or fail": lambda: exam(1, levels=2)[1],
    "one examiner a station": lambda: exam(1, criteria=1, each=1, tasks=6)[1],
    "two tasks": lambda: exam(1, tasks=2)[1],
    "more raters than examinees": lambda: exam(1, examinees=300, raters=2000, each=3)[1],
    "one examinee": lambda: exam(1, examinees=1, raters=2)[1],
    "percentages": lambda: remarked(jittered),
    "halves below zero": lambda: remarked(lambda each: each.score / 2 - 1),
    "different scales": lambda: remarked(lambda each: each.score * (1 + int(each.criterion[1:]))),
    "an unused level": lambda: remarked(lambda each: 3 if each.score == 2 else each.score),
    "a constant criterion": lambda: remarked(lambda each: each.score * (each.criterion != "c00")),
    "all marks equal": lambda: remarked(lambda each: 3),
    "a rater of one mark": lambda: remarked(
        lambda each: 4 if each.rater == "r0000" else each.score
    ),
    "a single mark": lambda: Ratings.from_marks([Mark("a", "r", "c", 3)]),
    "a rater who gave nothing": lambda: remarked(
        lambda each: np.nan if each.rater == "r0000" else each.score
    ),
}


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("design", DESIGNS)
def test_every_model_scores_everyone_within_the_scale(design, model):
    scores = converged(DESIGNS[design](), model=model).scores
    for score in (scores.adjusted, scores.model_lower, scores.model_upper):
        assert np.all((scores.lowest <= score) & (score <= scores.highest))


@pytest.mark.parametrize("model", MODELS)
def test_raters_who_always_agree_are_not_corrected(model):
    ratings = remarked(lambda each: int(each.examinee[1:]) % 5)
    scores = converged(ratings, model=model).scores
    assert scores.adjusted == pytest.approx(scores.raw, abs=0.12)


def test_a_criterion_that_nobody_marked_leaves_everyone_incomplete():
    scores = converged(remarked(lambda m: np.nan if m.criterion == "c00" else m.score)).scores
    assert not scores.complete.any()


def test_spreads_that_the_design_cannot_measure_are_said_to_be_assumed():
    spreads = converged(DESIGNS["single-marked"]()).spreads
    assert {each.name for each in spreads if each.assumed} == {"criterion", "marking"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (Options(model="rasch"), "no model “rasch”"),
        (Options(dimensions=4), "With 3 criteria, the number of dimensions must be from 1 to 3"),
        (Options("grm", 2), "With the model “grm”, the number of dimensions must be 1"),
        (Options(seed=-1), "seed must be zero or more"),
        (Options(reference_rater="nobody"), "“nobody” has given no marks"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        score_ratings(exam(1)[1], options)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("score", 9, "off its scale"),
        ("score", np.inf, "off its scale"),
        ("score", np.nan, "no marks to score"),
        ("criterion", 0, "given twice"),
    ],
)
def test_impossible_marks_are_refused(column, value, message):
    _, ratings = exam(1)
    with pytest.raises(InputError, match=message):
        score_ratings(replace(ratings, **{column: np.full(len(ratings.score), value)}))


def test_progress_never_falls_and_an_exception_from_it_stops_the_run():
    seen = []
    score_ratings(exam(1, criteria=5)[1], on_progress=seen.append)
    fractions = [each.fraction for each in seen]
    assert fractions == sorted(fractions)
    assert 0.8 < fractions[-1] < 1
    assert {each.stage for each in seen} == {"dimensions", "warmup", "sampling", "scoring"}

    def cancel(_):
        raise TimeoutError

    with pytest.raises(TimeoutError):
        score_ratings(exam(1)[1], on_progress=cancel)


@pytest.mark.parametrize("tasks", [1, 2])
def test_a_handful_of_second_markings_converges_soon(tasks):
    ratings = exam(2, examinees=300, each=[2] + [1] * 49, tasks=tasks)[1]
    assert converged(ratings).convergence.draws < 4000
