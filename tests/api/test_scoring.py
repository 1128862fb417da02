"""Runs, their results, the rule and releasing."""

import csv
from dataclasses import replace

import pytest

from evenmark.api import address
from tests import factories
from tests.scoring.reports.made_up import small


def test_a_run_answers_202_once_and_is_cancelled_through_its_job(caller, exam):
    started = caller("start_run", exam, seed=7)
    job = started.json()["job"]
    assert (started.status_code, started["Location"]) == (202, address("read_job", job["id"]))
    assert caller.ok("start_run", exam)["job"] == job
    run = caller.client.get(started.json()["result"]).json()
    assert (run["options"]["seed"], run["job"]["can_cancel"]) == (7, True)
    assert caller("list_examinee_scores", run).status_code == 409
    assert caller.ok("cancel_job", job)["state"] == "cancelled"
    assert caller.ok("cancel_run", run)["job"]["state"] == "cancelled"
    assert [each["id"] for each in caller.rows("list_runs", exam, state="cancelled")] == [run["id"]]


@pytest.mark.parametrize(
    ("route", "kind", "figure"),
    [
        ("list_examinee_scores", "examinee", "adjusted_score"),
        ("list_rater_measures", "rater", "severity"),
    ],
)
def test_results_are_the_figures_of_the_files(caller, exam, instructor, route, kind, figure):
    run = factories.finished_run(exam, instructor, small())
    table = caller.ok("read_run_file", run, f"{kind}s.csv").decode("utf-8-sig").splitlines()
    filed = [
        (row[kind], float(row[figure]) if row[figure] else None) for row in csv.DictReader(table)
    ]
    rows = caller.rows(route, run)
    assert [(row[f"{kind}_code"], row[figure]) for row in rows] == filed != []
    assert caller.rows(route, run, code=filed[1][0]) == [rows[1]]


def test_criteria_come_with_their_thresholds(caller, exam, instructor):
    rows = caller.rows("list_criterion_measures", factories.finished_run(exam, instructor, small()))
    expected = [(each.name, list(each.thresholds)) for each in small().criteria]
    assert [(row["name"], row["thresholds"]) for row in rows] == expected


def test_a_fit_that_did_not_settle_gives_a_summary_and_no_scores(caller, exam, instructor):
    unsettled = replace(small().convergence, converged=False, max_rhat=float("inf"))
    run = factories.finished_run(exam, instructor, replace(small(), convergence=unsettled))
    summary = caller.ok("read_run_summary", run)
    assert (summary["converged"], summary["max_rhat"]) == (False, None)
    for route in ("list_examinee_scores", "list_rater_measures", "list_criterion_measures"):
        assert caller(route, run).json()["code"] == "conflict"


def test_a_rule_has_one_kind_of_result_and_can_be_sent_back(caller, exam):
    bands = [{"name": "B", "lowest": 0}, {"name": "A", "lowest": 6.5}]
    assert "one kind of result" in caller.refused("replace_rule", exam, bands=bands, pass_mark=0)
    rule = caller.ok("replace_rule", exam, score="raw", step=0.5, bands=bands)
    assert (rule["bands"], rule["step"]) == (bands[::-1], 0.5)
    assert caller.ok("replace_rule", exam, **rule) == caller.ok("read_rule", exam) == rule
    assert caller.refused("replace_rule", exam, score="raw") == "Give a reason."


def test_nothing_is_released_but_what_was_previewed(caller, exam):
    unscored = caller.ok("preview_release", exam)
    assert unscored["obstacle"] == "The marks have not been scored yet."
    assert caller.refused("release_grades", exam, token=unscored["token"]) == unscored["obstacle"]
    caller.ok("replace_rule", exam, score="raw", pass_mark=5)
    token, bo = caller.ok("preview_release", exam)["token"], exam.examinees.get(code="Bo")
    caller.ok("set_grade", bo, value=5.25, reason="Illness")
    assert "nothing was released" in caller.refused("release_grades", exam, token=token)
    release = caller.ok("release_grades", exam, token=caller.ok("preview_release", exam)["token"])
    assert caller.rows("list_releases", exam) == [release]
    columns = ("examinee_code", "grade", "result", "rank", "released")
    assert [tuple(map(row.get, columns)) for row in caller.rows("list_grades", exam)] == [
        ("007", 6.5, "passed", 1, True),
        ("Bo", 5.25, "passed", 2, True),
        ("Cy", None, "", None, True),
    ]
    caller.ok("undo_set_grade", bo, reason="No note came")
    factories.run_scoring_jobs()
    assert caller.rows("list_grades", exam, examinee_code="Bo")[0]["result"] == "failed"
