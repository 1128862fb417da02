"""What one page says of a rater or an examinee, the others do not contradict."""

from dataclasses import replace

import numpy as np

from assessment.ratings import Task
from scoring.engine.diagnoses import MeanSquares
from scoring.engine.measurements import Measurement, Separation
from scoring.engine.options import Options
from scoring.engine.results import Convergence
from scoring.reports import charts, listings
from scoring.reports.account import explain
from scoring.reports.examinees.findings import examinee_findings
from scoring.reports.findings import findings
from scoring.reports.raters.chapter import RatersChapter
from scoring.reports.tables import result_tables, statuses
from tests.scoring.reports import made_up
from tests.scoring.reports.diagnosed import marked, with_diagnosis, with_one_set_aside


def titles(result):
    return {each.topic: each.title for each in findings(result)}


def test_a_reference_rater_who_is_set_aside_is_nobodys_yardstick():
    result = replace(with_one_set_aside(), options=Options(reference_rater="Kim"))
    found = {each.topic: each for each in findings(result)}
    assert found["reference"].title == "Kim cannot be the reference rater"
    assert "points from the average rater" in found["severity"].text
    assert "Kim" not in charts.rater_chart(result).description


def test_work_that_only_a_set_aside_rater_marked_is_nowhere_called_a_grade():
    result = with_one_set_aside()
    assert statuses(result) == ["scored", "set aside", "scored"]
    assert [listings.scores(result).fields["status"][n] for n in range(3)] == [
        "",
        "Marks set aside",
        "",
    ]
    account = explain(result, 1)
    assert "The scores here are not a grade" in account.headline
    assert "model score is" not in str(account.notes)
    assert "model score is" in str(explain(result, 0).notes)


def test_the_margin_of_a_typical_score_is_of_those_who_have_a_grade():
    result = made_up.small()
    scores, complete = result.scores, result.scores.complete
    upper = np.where(complete, np.arange(5) * 2.0, 100)
    scores = replace(scores, model_lower=np.zeros(5), model_upper=upper)
    assert "about 1.0 points" in titles(replace(result, scores=scores))["precision"]


def test_reliability_is_judged_as_it_is_shown():
    found = Separation(spread=1.995, error=1)
    result = made_up.small(measurement=Measurement(examinees=found))
    first = examinee_findings(result)[0]
    assert found.reliability < 0.8
    assert first.title == "The scores tell examinees apart well"
    assert first.text.startswith("Their reliability is 0.80:")


def test_marks_that_never_vary_are_not_said_to_be_unshared():
    measures = RatersChapter(marked([(0, 1, 2)] * 3)).sheet(0).measures
    meanings = {each.label: each.meaning for each in measures}
    assert meanings["Agreement"] == "Every mark is on a criterion that never varies."


def test_an_anchored_fit_that_did_not_settle_is_not_sent_for_more_draws():
    no_chains = Convergence(False, np.nan, np.nan, 0, 0, 0, 0.25)
    first = findings(replace(made_up.unconverged(), convergence=no_chains))[0]
    assert first.text.endswith("Score again without the anchor.")


def test_the_table_of_tasks_has_their_fit():
    result = made_up.small(
        rubric=replace(made_up.RUBRIC, tasks=tuple(Task(name, ("Style",)) for name in "AB")),
        task_difficulty=made_up.estimates([1, -1], 0.5),
    )
    fit = MeanSquares(np.full(2, 9), np.array([0.75, 1.5]), np.array([0.5, 2]))
    table = result_tables(with_diagnosis(result, task_fit=fit))["tasks"]
    assert [row[-2:] for row in (table.header, *table.rows)] == [
        ("infit", "outfit"),
        (0.75, 0.5),
        (1.5, 2),
    ]
