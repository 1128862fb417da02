import json
from dataclasses import replace

import numpy as np
import pytest

from assessment.ratings import Task
from evenmark.errors import InputError
from scoring.archive import pack, unpack
from scoring.engine.anchoring import fitting
from scoring.engine.anchoring.design import Design
from scoring.engine.anchoring.values import Anchor
from scoring.engine.api import apply_calibration, score_ratings
from scoring.engine.options import Options
from scoring.engine.results import Result
from scoring.reports.findings import findings
from scoring.reports.provenance import provenance
from tests.scoring.engine.sittings import Panel
from tests.scoring.engine.support import rows


def anchored(ratings, calibration, **options):
    return score_ratings(ratings, Options(**options), anchor=Anchor(calibration)).result


def later(raters, **design):
    """Another sitting of the exam of `two_years`."""
    panel = Panel.of(3, harsher=1.5)
    truth, ratings = panel.sit(raters, **design)
    return panel.fair_totals(truth), ratings


def own_classes(shared=0):
    """Two raters mark 60 examinees each, and the first also marks some of the second's."""
    examinee = np.concatenate([np.arange(120), 60 + np.arange(shared)])
    rater = np.concatenate([np.arange(120) // 60, np.zeros(shared, int)])
    return np.stack([examinee, 0 * examinee, rater], 1)


def test_abler_year_scores_higher_although_its_raters_are_harsher(years):
    # The mean's standard error is about 0.25 points.
    assert years.freed.scores.adjusted.mean() == pytest.approx(years.fair.mean(), abs=0.6)
    assert years.freed.scores.raw.mean() < years.fair.mean() - 1
    assert years.freed.anchoring.gain_points.lower[0] > 0


def test_earlier_estimates_are_held(years):
    for now, before in zip(years.held.criteria, years.earlier.criteria, strict=True):
        assert now.thresholds == pytest.approx(before.thresholds)
        assert now.loadings == pytest.approx(before.loadings)
    severity = years.earlier.raters.severity.mean[:4]
    assert years.held.raters.severity.mean[:4] == pytest.approx(severity, abs=1e-3)
    assert years.held.scores.theta.mean() == pytest.approx(
        years.held.anchoring.ability_mean.mean[0], abs=0.05
    )


def test_rater_who_changed_is_pointed_out_and_can_be_freed(years):
    moved = years.held.anchoring.raters
    assert moved.is_displaced.tolist() == [False, True, False, False]
    assert abs(moved.logits[1] - 2.5) < 2.5 * moved.error[1]
    said = {each.topic: each for each in findings(years.held)}["displaced-raters"].text
    assert f"r0001 now marks a script {moved.points[1]:.1f} points harder" in said
    found = years.freed.anchoring
    assert (found.raters.names, found.freed) == (("r0000", "r0002", "r0003"), ("r0001",))
    assert not found.raters.is_displaced.any()


def test_criterion_that_got_harder_is_pointed_out(years):
    ratings = later([0, 2, 3], examinees=150)[1]
    ratings = replace(ratings, score=np.maximum(ratings.score - (ratings.criterion == 2), 0))
    moved = anchored(ratings, years.earlier.calibration).anchoring.criteria
    assert moved.is_displaced.tolist() == [False, False, True]
    assert 0.5 < moved.points[2] < 1.2


def test_own_calibration_gives_the_same_scores_and_survives_storage(years):
    result = unpack(pack(years.freed), Result)
    again = apply_calibration(json.loads(json.dumps(result.calibration)), years.second)
    assert again.adjusted.tolist() == result.scores.adjusted.tolist()
    assert result.anchoring.new_raters == ("r0006", "r0007", "r0008")


def test_third_sitting_reaches_the_first_scale_through_the_second(years):
    fair, ratings = later([1, 6, 7, 9], examinees=150, abler=-0.5, changes={1: 2.5})
    third = anchored(ratings, years.freed.calibration)
    assert third.scores.adjusted.mean() == pytest.approx(fair.mean(), abs=0.8)
    assert third.criteria[0].thresholds == pytest.approx(years.earlier.criteria[0].thresholds)
    assert provenance(third)["scale_id"] == provenance(years.earlier)["scale_id"]
    assert not third.anchoring.raters.is_displaced.any()


def test_lone_returning_rater_cannot_be_checked_and_that_is_said(years):
    result = anchored(later([0, 6], markings=own_classes(shared=15))[1], years.earlier.calibration)
    assert np.isnan(result.anchoring.raters.logits).all()
    assert "one-anchor" in [each.topic for each in findings(result)]


def test_new_rater_who_shares_no_script_needs_random_allocation(years):
    panel = Panel.of(3, harsher=1.5)
    truth, ratings = panel.sit([0, 6], markings=own_classes())
    with pytest.raises(InputError, match="No shared script links “r0006”"):
        anchored(ratings, years.earlier.calibration)
    dealt = anchored(ratings, years.earlier.calibration, random_allocation=True)
    # Whatever luck the dealing had is taken for severity.
    luck = (truth.theta[60:].mean() - truth.theta[:60].mean()) * truth.loadings.mean()
    apart = truth.severity[6] - truth.severity[0] - luck
    assert np.diff(dealt.raters.severity.mean)[0] == pytest.approx(apart, abs=0.5)


def test_new_task_is_measured_beside_an_earlier_one(years):
    panel = Panel.of(3)
    panel.truth.task_difficulty = np.array([0.0, 1.5])
    ratings = panel.sit([0, 2, 6], 80)[1]
    result = anchored(ratings, years.earlier.calibration)
    assert result.anchoring.new_tasks == ("t1",)
    assert result.task_difficulty.mean == pytest.approx([0, 1.5], abs=0.5)
    with pytest.raises(InputError, match="Nobody who did “t1” also did"):
        anchored(rows(ratings, ratings.task == ratings.examinee % 2), years.earlier.calibration)


def with_criterion(ratings, **changes):
    first, *rest = ratings.rubric.criteria
    return replace(
        ratings, rubric=replace(ratings.rubric, criteria=(replace(first, **changes), *rest))
    )


def test_design_that_cannot_carry_the_scale_is_refused(years):
    ratings, calibration = years.second, years.earlier.calibration
    essay = replace(ratings.rubric, tasks=(Task("Essay", ratings.rubric.tasks[0].criteria),))
    blind = calibration | {"sitting": calibration["sitting"] | {"model": "grm"}}
    for marks, anchor, cause in [
        (
            replace(ratings, raters=tuple("abcdefg")),
            Anchor(calibration),
            "No rater has marked in both",
        ),
        (ratings, Anchor(calibration, freed=ratings.raters[:4]), "no returning rater is left"),
        (ratings, Anchor(calibration, freed=("Kim",)), "has no rater “Kim” to free"),
        (replace(ratings, rubric=essay), Anchor(calibration), "Nobody who did “Essay”"),
        (with_criterion(ratings, name="Tone"), Anchor(calibration), "no criterion “Tone”"),
        (with_criterion(ratings, maximum=5), Anchor(calibration), "now runs from 0 to 5"),
        (with_criterion(ratings, levels=(0, 2, 4)), Anchor(calibration), "other levels"),
        (ratings, Anchor(blind), "ignores raters"),
        (ratings, Anchor({}), "did not converge"),
    ]:
        with pytest.raises(InputError, match=cause):
            Design.of(marks, anchor, at_random=False)


def test_fit_that_does_not_settle_is_not_passed_off_as_anchored(years, monkeypatch):
    monkeypatch.setattr(fitting, "MOST_ROUNDS", 1)
    result = anchored(years.second, years.earlier.calibration)
    assert (result.convergence.converged, result.anchoring, result.calibration) == (False, None, {})
    assert np.isnan(result.scores.adjusted).all()
