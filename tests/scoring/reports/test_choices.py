from dataclasses import replace

import numpy as np

from assessment.ratings import Task
from scoring.reports.findings.choices import unequal_tasks
from tests.scoring.reports import made_up

BOTH = ("Argument", "Style")
EASY, HARD = (Task(name, BOTH, optional=True) for name in ("Easy", "Hard"))
SCATTER = (-2, -1, 0, 1, 2) * 2


def choosers(easy, hard, scatter=SCATTER):
    totals = [(task, mean + own) for task, mean in enumerate((easy, hard)) for own in scatter]
    return [(n, task, 0, total) for n, (task, total) in enumerate(totals)]


def finding(rows, *tasks):
    return unequal_tasks(made_up.by_task(rows, tasks or (EASY, HARD)))


def test_a_clear_gap_between_optional_tasks_is_given_in_points():
    found = finding(choosers(14, 9))
    assert found.title == "Scores are not corrected for which optional task was chosen"
    assert found.sentences[0] == (
        "Those who chose Easy average 14.0 points of 20 on it, and those who chose Hard average "
        "9.0 of 20."
    )


def test_a_gap_that_could_be_chance_is_not_mentioned():
    assert finding(choosers(12, 9, scatter=(-3, 0, 3))) is None
    assert finding(choosers(18, 2, scatter=(0, 1))) is None


def test_required_tasks_may_differ():
    assert finding(choosers(14, 9), Task("A", BOTH), Task("B", BOTH)) is None


def test_optional_tasks_that_everyone_did_are_no_choice():
    assert finding([(n, task, 0, 14 - 5 * task) for n in range(9) for task in (0, 1)]) is None


def test_a_task_on_a_shorter_scale_is_not_called_harder():
    assert finding(choosers(14, 7), EASY, replace(HARD, criteria=("Style",))) is None


def test_a_gap_that_the_raters_explain_is_not_put_down_to_the_task():
    result = made_up.by_task(choosers(14, 9), (EASY, HARD))
    lines = replace(result.scores.corrections, points=np.repeat([-2.5, 2.5], 10))
    assert unequal_tasks(replace(result, scores=replace(result.scores, corrections=lines))) is None


def test_a_required_task_shows_whether_abler_examinees_made_one_choice():
    def beside_required(optional, required):
        rows = sorted(optional + [(n, 2, 0, total) for n, _, _, total in required])
        return finding(rows, EASY, HARD, Task("Core", BOTH))

    assert beside_required(choosers(14, 9), choosers(14, 9)) is None
    hidden = beside_required(choosers(12, 12), choosers(9, 15))
    assert (
        "Easy average 15.0 points of 20 on it, and those who chose Hard average 9.0" in hidden.text
    )
