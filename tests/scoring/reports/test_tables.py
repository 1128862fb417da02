import json
from dataclasses import replace

import numpy as np

from assessment.ratings import Task
from evenmark.tables import csv_bytes
from scoring.engine.results import ExtraMarking, Predictions
from scoring.reports.tables import predictions_table, result_tables, summary
from tests.scoring.reports import made_up


def lines(table):
    return csv_bytes(table).decode("utf-8-sig").splitlines()


def test_examinees_without_a_score_are_blank_with_the_reason():
    assert lines(result_tables(made_up.small())["examinees"]) == [
        "examinee,raw_score,adjusted_score,model_score,model_lower,model_upper,linked_group,"
        "theta_1,status",
        "Ann,12.0,12.9,12.32,10.82,13.82,1,0.58,scored",
        "Bo,16.0,14.2,13.36,11.86,14.86,1,0.84,scored",
        "Cy,19.0,20.0,18.0,16.5,19.5,1,2.0,scored",
        "Di,,,,,,1,,incomplete",
        "Ed,,,,,,,,no marks",
    ]


def test_raters_have_intervals_and_flags_joined_by_semicolons():
    raters = made_up.raters(["Hart"], [2], [0.5], [("severe", "inconsistent")])
    result = made_up.small()
    scores = made_up.scores(["Ann"], [12], [(0, 0, 12, 1)])
    result = replace(result, raters=raters, scores=scores, diagnosis=made_up.no_diagnosis(1, 1))
    assert lines(result_tables(result)["raters"]) == [
        "rater,markings,severity,severity_lower,severity_upper,severity_points,consistency,flags,"
        "severity_points_lower,severity_points_upper,consistency_lower,consistency_upper,"
        "linked_group,set_aside,spread,spread_lower,spread_upper,halo,halo_lower,halo_upper,"
        "drift_points,drift_points_lower,drift_points_upper,marks,infit,outfit,shared_scripts,"
        "agreement_pairs,agreement_observed,agreement_expected",
        "Hart,2,0.5,0.375,0.625,2.0,0.5,severe;inconsistent,1.5,2.5,0.25,0.75,1,,,,,,,,,,,0,,,0,0,,",
    ]


def test_a_criterion_with_a_shorter_scale_leaves_blanks():
    assert lines(result_tables(made_up.small())["criteria"]) == [
        "criterion,loading_1,threshold_1,threshold_2,level_0,level_1,level_2",
        "Argument,1.5,-1.0,1.0,0.0,5.0,10.0",
        "Style,0.75,0.25,,0.0,10.0,",
    ]


def test_the_dimensions_tried_are_listed_with_the_one_chosen():
    assert lines(result_tables(made_up.small())["dimensions"]) == [
        "dimensions,chosen,marginal_bic,aic,bic",
        "1,1,100.0,90.0,110.0",
        "2,0,104.5,88.0,125.0",
    ]


def test_extra_markings_have_a_table_only_where_there_are_some():
    assert list(result_tables(made_up.small(candidates=()))) == [
        "examinees",
        "raters",
        "criteria",
        "corrections",
    ]
    result = made_up.split([1, 1, 2], extra_markings=(ExtraMarking("Kim", "Ann", ""),))
    assert lines(result_tables(result)["extra_markings"]) == ["rater,examinee", "Kim,Ann"]


def test_an_unconverged_fit_gives_raw_scores_and_flags_nobody():
    tables = result_tables(made_up.unconverged())
    assert lines(tables["examinees"])[1].startswith("Ann,12.0,,,,,1,")
    assert tables["examinees"].rows[0][-1] == "not converged"
    assert lines(tables["raters"])[1] == "Hart,2,,,,,,,,,,,1,,,,,,,,,,,0,,,1,0,,"
    assert lines(tables["criteria"])[1] == "Argument,,,,0.0,5.0,10.0"


def test_an_unconverged_fit_gives_no_task_difficulty_or_spread():
    tasks = tuple(Task(name, ("Style",)) for name in "AB")
    result = replace(
        made_up.unconverged(),
        rubric=replace(made_up.RUBRIC, tasks=tasks),
        task_difficulty=made_up.estimates([1, -1], 0.5),
        diagnosis=made_up.no_diagnosis(3, 5, tasks=2),
    )
    assert lines(result_tables(result)["tasks"])[1:] == ["A,,,,,", "B,,,,,"]
    assert summary(result)["spreads"] == [
        {"name": "marking", "mean": None, "lower": None, "upper": None, "assumed": False}
    ]


def test_the_summary_is_strict_json_even_where_a_figure_is_unknown():
    figures = json.loads(json.dumps(summary(made_up.unconverged()), allow_nan=False))
    expected = {
        "model": "evenmark",
        "dimensions": 1,
        "converged": False,
        "max_rhat": 1.4,
        "min_ess": None,
        "linked_groups": 1,
        "sampling_cpu_seconds": 0.25,
        "incomplete_examinees": 2,
    }
    assert {name: figures[name] for name in expected} == expected


def test_predictions_have_a_task_or_time_column_only_if_asked_with_one():
    predictions = Predictions(("007",), ("Kim",), ("",), ("2",), np.array([7.5]), np.array([1.0]))
    assert lines(predictions_table(predictions)) == [
        "examinee,rater,time,expected_total,sd",
        "007,Kim,2,7.5,1.0",
    ]
