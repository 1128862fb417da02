"""The rules that make a score fit to be a grade."""

import json
import os
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assessment.ratings import Mark, Ratings
from evenmark.errors import InputError
from scoring.engine.api import apply_calibration, score_ratings
from scoring.engine.options import MODELS, Options
from tests.scoring.engine.simulate import deal, exam, mark, typical
from tests.scoring.engine.support import as_marks, converged, rows

quick = settings(max_examples=60, deadline=None, derandomize=True, database=None)
few = settings(quick, max_examples=5)
SCORES = ("raw", "adjusted", "model", "model_lower", "model_upper")
CRITERIA, TOP = ("c00", "c01", "c02"), 4

models = st.sampled_from(MODELS)
scripts = st.dictionaries(
    st.sampled_from([f"r{r:04}" for r in range(5)] + ["a stranger"]),
    st.lists(st.integers(0, TOP), min_size=3, max_size=3),
    min_size=1,
)


@cache
def fitted(model="evenmark"):
    _, ratings = exam(1)
    return ratings, converged(ratings, model=model)


def marks_of(script, name="late"):
    return [
        Mark(name, rater, criterion, level, "t0")
        for rater, levels in script.items()
        for criterion, level in zip(CRITERIA, levels, strict=True)
    ]


def scored(marks, model="evenmark"):
    result = fitted(model)[1]
    return apply_calibration(result.calibration, Ratings.from_marks(marks, result.rubric))


def table(scores):
    return np.stack([getattr(scores, name) for name in SCORES], 1)


@quick
@given(models, scripts, st.data())
def test_raising_a_mark_never_lowers_the_adjusted_score(model, script, data):
    before = marks_of(script, "a")
    after = marks_of(script, "b")
    n = data.draw(st.integers(0, len(after) - 1))
    after[n] = after[n]._replace(score=min(after[n].score + 1, TOP))
    lower, higher = scored(before + after, model).adjusted
    assert 0 <= lower <= higher <= 3 * TOP


@quick
@given(models, scripts, scripts)
def test_equal_marks_from_the_same_raters_score_equally(model, script, other):
    marks = marks_of(script, "a") + marks_of(other, "b") + marks_of(script, "c")
    first, _, last = table(scored(marks, model))
    assert first.tolist() == last.tolist()
    assert first[3] <= first[2] <= first[4]


@few
@given(scripts)
def test_a_late_script_moves_nobody_else(script):
    ratings, result = fitted()
    with_late = scored(as_marks(ratings) + marks_of(script))
    assert np.array_equal(table(with_late)[:-1], table(result.scores))


@pytest.mark.parametrize("stored", [{"format": 1}, {"format": 2}, None])
def test_a_damaged_calibration_is_refused(stored):
    with pytest.raises(InputError, match="not a calibration"):
        apply_calibration(stored, fitted()[0])


def test_a_calibration_survives_json():
    ratings, result = fitted()
    stored = json.loads(json.dumps(result.calibration, allow_nan=False))
    assert np.array_equal(table(apply_calibration(stored, ratings)), table(result.scores))


@few
@given(st.integers(0, 2**32), st.sampled_from([1, 2, 3, 8]))
def test_neither_the_order_of_rows_nor_the_threads_change_anything(seed, cores):
    ratings, result = fitted()
    order = np.random.default_rng(seed).permutation(len(ratings.score))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "cpu_count", lambda: cores)
        again = converged(rows(ratings, order))
    assert np.array_equal(table(again.scores), table(result.scores))
    assert again.calibration == result.calibration


def test_another_seed_moves_no_grade_by_more_than_a_sliver():
    ratings, result = fitted()
    change = np.abs(converged(ratings, seed=2).scores.adjusted - result.scores.adjusted)
    assert 0 < change.max() < 0.005 * 3 * TOP


@quick
@given(scripts, st.data())
def test_a_missing_mark_is_never_a_zero(script, data):
    marks = marks_of(script)
    lost = data.draw(st.sets(st.sampled_from(marks), max_size=len(marks) - 1))
    kept = [each for each in marks if each not in lost]
    scores = scored(kept)
    blanked = scored(kept + [each._replace(score=np.nan) for each in lost])
    assert np.array_equal(table(blanked), table(scores), equal_nan=True)
    given_marks = [[each.score for each in kept if each.criterion == name] for name in CRITERIA]
    assert scores.complete[0] == all(given_marks)
    if all(given_marks):
        assert scores.raw[0] == pytest.approx(sum(map(np.mean, given_marks)))
    else:
        assert np.isnan([scores.raw, scores.adjusted]).all()
    assert np.isfinite(scores.model[0])


def test_a_raters_repeat_is_averaged_within_that_rater_first():
    again = [each._replace(time="later") for each in marks_of({"r0000": [4, 4, 4]})]
    scores = scored(marks_of({"r0000": [2, 2, 2], "r0001": [1, 1, 1]}) + again)
    assert scores.raw.tolist() == [6]


def test_a_time_on_every_mark_does_not_split_a_marking():
    ratings, result = fitted()
    stamps = np.random.default_rng(1).permutation(len(ratings.score))
    stamped = replace(ratings, time=stamps, times=tuple(f"{n:04}" for n in range(len(stamps))))
    assert np.array_equal(table(converged(stamped).scores), table(result.scores))


def test_a_guest_who_marks_a_few_scripts_barely_moves_the_others():
    ratings = exam(3, examinees=60, raters=2)[1]
    guest = [Mark(ratings.examinees[0], "guest", name, 0, "t0") for name in CRITERIA]
    scores = converged(Ratings.from_marks(as_marks(ratings) + guest, ratings.rubric)).scores
    assert np.abs(scores.adjusted - scores.raw)[1:].max() < 0.1


def test_a_criterion_of_no_weight_need_not_be_marked():
    ratings = fitted()[0]
    criteria = (replace(ratings.rubric.criteria[0], weight=0), *ratings.rubric.criteria[1:])
    ratings = replace(ratings, rubric=replace(ratings.rubric, criteria=criteria))
    scores = converged(rows(ratings, (ratings.criterion > 0) | (ratings.examinee > 9))).scores
    assert np.isfinite(scores.adjusted).all()


def test_weights_and_optional_tasks_set_the_total():
    _, ratings = exam(2, tasks=2)
    first, second = ratings.rubric.tasks
    criteria = (replace(ratings.rubric.criteria[0], weight=3), *ratings.rubric.criteria[1:])
    tasks = (first, replace(second, weight=2, optional=True))
    ratings = replace(ratings, rubric=replace(ratings.rubric, criteria=criteria, tasks=tasks))
    skipped = (ratings.examinee == 0) & (ratings.task == 1)
    absent = (ratings.examinee == 1) & (ratings.task == 0)
    ratings = rows(ratings, ~skipped & ~absent)
    scores = converged(ratings).scores
    points = ratings.score * np.array([3, 1, 1])[ratings.criterion] * (1 + ratings.task) / 2
    expected = np.bincount(ratings.examinee, points)
    expected[1] = np.nan
    assert scores.raw == pytest.approx(expected, nan_ok=True)
    assert scores.highest[:3].tolist() == [20, 60, 60]


@pytest.mark.parametrize(("raters", "model"), [(1, "evenmark"), (4, "evenmark"), (4, "yagi-uto")])
def test_work_that_every_rater_marked_is_not_moved(raters, model):
    scores = converged(exam(3, raters=raters, each=raters)[1], model=model).scores
    assert np.array_equal(scores.adjusted, scores.raw)


def test_a_model_without_raters_corrects_nothing():
    scores = fitted("mgrm")[1].scores
    assert np.array_equal(scores.adjusted, scores.raw)


def two_classes(seed, gap):
    """Two pairs of raters, each with a class of its own; the second pair is harsher by `gap`."""
    rng = np.random.default_rng(seed)
    truth = typical(rng, 160, 4)
    truth.severity = np.array([-0.6, 0.6, gap - 0.6, gap + 0.6])
    markings = deal(rng, 160, 2, [2, 1])
    markings[:, 2] += 2 * (markings[:, 0] >= 80)
    return mark(rng, truth, markings)


@few
@given(st.integers(0, 1000), st.floats(-2, 2))
def test_unlinked_groups_are_corrected_only_within_themselves(seed, gap):
    result = converged(two_classes(seed, gap))
    change = (result.scores.adjusted - result.scores.raw).reshape(2, 40, 2)
    assert result.linked_groups == 2
    assert not change[:, :, 0].any()
    assert np.abs(change[:, :, 1]).mean() > 0.2
    assert result.raters.severity.mean.reshape(2, 2).sum(1) == pytest.approx(0, abs=1e-4)


def test_random_allocation_corrects_across_unlinked_groups():
    result = converged(two_classes(1, 2.0), random_allocation=True)
    easy, hard = (result.scores.adjusted - result.scores.raw).reshape(2, -1).mean(1)
    assert result.linked_groups == 1
    assert easy < -0.5 < 0.5 < hard


def test_the_extra_markings_that_are_named_link_the_groups():
    ratings = two_classes(1, 2.0)
    (extra,) = converged(ratings).extra_markings
    added = [Mark(extra.examinee, extra.rater, name, 2, extra.task) for name in CRITERIA]
    assert converged(Ratings.from_marks(as_marks(ratings) + added)).linked_groups == 1


def test_an_unconverged_fit_gives_no_grades():
    result = score_ratings(fitted()[0], Options(max_draws=32)).result
    assert not result.convergence.converged
    assert np.array_equal(result.scores.raw, fitted()[1].scores.raw)
    assert np.isnan(table(result.scores)[:, 1:]).all()
    assert result.calibration == {}
    assert not any(result.raters.flags)
