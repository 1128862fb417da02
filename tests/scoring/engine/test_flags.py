"""Faulty raters are named, and do not spoil everybody's scores."""

from dataclasses import replace

import numpy as np
import pytest

from assessment.formats import read_ratings
from evenmark.errors import InputError
from evenmark.tables import Source
from scoring.engine.api import apply_calibration, score_ratings
from scoring.engine.averages import median_of_others
from scoring.engine.marks import Marks
from scoring.engine.screening import raters_to_set_aside
from tests.scoring.engine.faults import FAULTS, exam_with_faults
from tests.scoring.engine.simulate import deal, exam, mark, typical
from tests.scoring.engine.support import converged, rows


def test_large_faults_raise_their_flags_and_sound_raters_get_few():
    flags = converged(exam_with_faults(0, 3), dimensions=1, random_allocation=True).raters.flags
    missed = [fault for fault, own in zip(FAULTS, flags, strict=False) if FAULTS[fault] not in own]
    assert missed == []
    assert sum(map(bool, flags[len(FAULTS) :])) <= 2


def test_the_two_drifting_raters_of_a_real_exam(shared):
    ratings = read_ratings([Source.from_path(shared / "ratings" / "uto_drift.csv")]).ratings
    result = converged(ratings)
    raters, periods = result.raters, result.diagnosis.periods
    harsher, kinder = raters.raters.index("R11"), raters.raters.index("R12")
    assert "drift" in raters.flags[harsher] and "drift" in raters.flags[kinder]
    assert raters.drift_points.lower[harsher] > 0 > raters.drift_points.upper[kinder]
    assert [periods.first[n] for n in np.flatnonzero(periods.rater == harsher)] == list("1234")


def test_without_times_or_shared_scripts_nothing_is_claimed():
    raters = converged(exam(1, each=1)[1]).raters
    for habit in (raters.spread, raters.halo, raters.drift_points):
        assert np.isnan(habit.mean).all()


def test_a_leaning_on_the_task_marked_last_is_not_drift():
    _, ratings = exam(2, raters=3, each=3, tasks=2, levels=9)
    kinder = (ratings.rater == 0) & (ratings.task == 1)
    moment = ratings.task * 80 + ratings.examinee
    times = tuple(f"{n:03}" for n in range(160))
    score = np.minimum(ratings.score + 2 * kinder, 8)
    result = converged(replace(ratings, score=score, time=moment, times=times))
    biases = result.diagnosis.task_biases
    assert biases.size[1] > 3 * biases.error[1]
    assert abs(result.raters.drift_points.mean[0]) < 1.5


@pytest.mark.parametrize("raters", [2, 3])
def test_a_drifting_rater_casts_no_blame_on_steady_colleagues(raters):
    _, ratings = exam(5, examinees=150, raters=raters, each=raters, levels=9)
    fall = np.rint(4 * (ratings.examinee / 149 - 0.5)) * (ratings.rater == 1)
    times = tuple(f"{n:03}" for n in range(150))
    score = np.clip(ratings.score - fall, 0, 8)
    result = converged(replace(ratings, score=score, time=ratings.examinee, times=times))
    assert [n for n, own in enumerate(result.raters.flags) if "drift" in own] == [1]


def test_full_marks_for_a_class_that_earned_them_are_not_set_aside():
    _, ratings = exam(6, raters=3, each=3)
    score = np.where((ratings.examinee < 4) & (ratings.rater > 0), ratings.score, 4)
    assert raters_to_set_aside(Marks.of(replace(ratings, score=score)), ratings.raters) == ("",) * 3


def test_one_central_rater_of_three_leaves_the_others_scores_spread_out():
    rng = np.random.default_rng(3)
    truth = replace(typical(rng, 120, 3, criteria=4), reach=[0.3, 1, 1], halo=[0.3, 1, 1])
    truth.consistency[0] = 3
    result = converged(mark(rng, truth, deal(rng, 120, 3, 2)), dimensions=1)
    assert ["central" in each for each in result.raters.flags] == [True, False, False]
    error = {
        name: 1 - np.corrcoef(getattr(result.scores, name), truth.theta[:, 0])[0, 1] ** 2
        for name in ("raw", "adjusted", "model")
    }
    assert max(error["model"], error["adjusted"]) < error["raw"]
    assert result.scores.model.std() > 0.75 * result.scores.raw.std()


def spoilt(reason, raters=3):
    _, ratings = exam(4, raters=raters, criteria=4)
    marks = 4 - ratings.score if reason == "reversed" else 3
    return replace(ratings, score=np.where(ratings.rater == 0, marks, ratings.score))


@pytest.mark.parametrize(
    ("reason", "flag"), [("reversed", "inconsistent"), ("constant", "central")]
)
def test_marks_that_do_not_follow_the_work_are_set_aside(reason, flag):
    ratings = spoilt(reason)
    result, without = converged(ratings), converged(rows(ratings, ratings.rater > 0))
    assert (result.raters.set_aside, result.raters.flags[0]) == ((reason, "", ""), (flag,))
    scores, lines = result.scores, result.scores.corrections
    assert scores.adjusted == pytest.approx(without.scores.adjusted, abs=1e-4)
    assert scores.model == pytest.approx(without.scores.model, abs=0.02)
    assert scores.raw == pytest.approx(np.bincount(ratings.examinee, ratings.score) / 2)
    explained = (scores.raw + np.bincount(lines.examinee, lines.points)).clip(0, 16)
    assert scores.adjusted == pytest.approx(explained, abs=1e-4)
    assert apply_calibration(result.calibration, ratings).adjusted.tolist() == list(scores.adjusted)


def test_work_that_only_such_a_rater_marked_keeps_its_mark_and_is_in_doubt():
    ratings = spoilt("constant")
    alone = ratings.examinee[ratings.rater == 0][0]
    scores = converged(rows(ratings, (ratings.examinee != alone) | (ratings.rater == 0))).scores
    assert (scores.adjusted[alone], scores.linked_group[alone]) == (12, 1)
    assert (scores.model_upper - scores.model_lower).argmax() == alone


def test_two_raters_who_contradict_each_other_are_named():
    with pytest.raises(InputError, match="“r0000” and “r0001” put the same scripts in opposite"):
        score_ratings(spoilt("reversed", raters=2))


def test_the_median_of_the_others():
    values = np.array([5, np.nan, 1, 2, 9])
    assert median_of_others(values) == pytest.approx([2, np.nan, 5, 5, 2], nan_ok=True)
    assert median_of_others(values[:4]) == pytest.approx([1.5, np.nan, 3.5, 3], nan_ok=True)


def test_marks_that_are_set_aside_tell_against_nobody_else():
    ratings = spoilt("reversed")
    found, without = (converged(r).diagnosis for r in (ratings, rows(ratings, ratings.rater > 0)))
    for name in ("criterion_fit", "task_fit", "examinee_fit"):
        assert getattr(found, name).marks.tolist() == getattr(without, name).marks.tolist()
    assert found.criterion_fit.infit.max() < 1.2 < 2 < found.rater_fit.infit[0]
    assert found.agreement.pairs[1:].tolist() == without.agreement.pairs[1:].tolist()
    assert found.agreement.observed[1:].tolist() == without.agreement.observed[1:].tolist()
    assert found.agreement.pairs[0] == np.sum(ratings.rater == 0)


def test_raising_a_mark_lowers_no_score_beside_a_short_reach_or_a_rater_set_aside():
    rng = np.random.default_rng(3)
    truth = replace(typical(rng, 120, 6, criteria=4), reach=[1, 0.1, 1, 1, 1, 1])
    ratings = mark(rng, truth, deal(rng, 120, 6, [3, 3, 2, 1]))
    score = np.where(ratings.rater == 0, 4 - ratings.score, ratings.score)
    result = converged(replace(ratings, score=score))
    assert result.raters.set_aside[0] == "reversed"
    assert result.calibration["raters"]["reach"][1] < 0.8

    def adjusted(marks):
        return apply_calibration(result.calibration, replace(ratings, score=marks)).adjusted

    before = adjusted(score)
    assert before.tolist() == result.scores.adjusted.tolist()
    for rater in range(6):
        raised = np.minimum(score + ((ratings.rater == rater) & (ratings.criterion == 0)), 4)
        assert np.min(adjusted(raised) - before) > -1e-6
