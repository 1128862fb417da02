from math import inf, nan

import pytest

from assessment.ratings import Criterion, Mark, Ratings, Rubric, Task
from evenmark.errors import InputError

CRITERIA = (Criterion("A", 0, 2, levels=(0, 0.3, 2)), Criterion("B", 0, 4))
ESSAY = Rubric(CRITERIA, (Task("Essay", ("A", "B")),))
TWO_TASKS = Rubric(CRITERIA, (Task("Essay", ("A",)), Task("Talk", ("B",))))
MARK = Mark("Ann", "Kim", "A", 2)


@pytest.mark.parametrize(
    ("marks", "rubric", "cause"),
    [
        ([], None, "There are no marks."),
        ([], ESSAY, "There are no marks."),
        ([MARK._replace(criterion="Z")], ESSAY, "no criterion “Z”. It has “A”, “B”."),
        ([MARK._replace(task="Talk")], ESSAY, "no task “Talk”. It has “Essay”."),
        ([MARK], TWO_TASKS, "A mark names no task, but the rubric has “Essay”, “Talk”."),
        ([MARK], Rubric(CRITERIA, (Task("", ("A", "E")),)), "no criterion “E”"),
        ([MARK, MARK._replace(score=1)], ESSAY, "Mark 2: 1 for “A”, from “Kim” to “Ann”, is off"),
        ([MARK._replace(criterion="B", score=4.5)], ESSAY, "4.5 for “B”"),
        ([MARK._replace(score=inf)], None, "inf for “A”"),
        ([MARK._replace(score="good")], None, "must be a number"),
        ([Mark(f"E{n}", "Kim", "A", n) for n in (1, 2, 3, 44)], None, "Mark 4: 44 for “A”"),
    ],
)
def test_marks_that_cannot_be_scored_are_refused_with_the_cause(marks, rubric, cause):
    with pytest.raises(InputError) as caught:
        Ratings.from_marks(marks, rubric)
    assert cause in str(caught.value)


def test_unequal_columns_are_refused_with_their_lengths():
    with pytest.raises(InputError, match="examinee 1, rater 1, criterion 1, score 1, time 2"):
        Ratings.from_columns(["Ann"], ["Kim"], ["A"], [1], time=["1", "2"])


def test_a_mark_with_no_task_belongs_to_the_only_one():
    marks = [MARK, Mark("Ann", "Kim", "B", 1, "Essay")]
    assert Ratings.from_marks(marks, ESSAY).task.tolist() == [0, 0]


def test_a_missing_mark_and_a_rounding_error_are_on_the_scale():
    marks = [MARK._replace(score=nan), Mark("Bo", "Kim", "A", 0.1 + 0.2)]
    assert Ratings.from_marks(marks, ESSAY).examinees == ("Ann", "Bo")


def test_a_criterion_with_only_missing_marks_runs_from_0_to_0():
    rubric = Ratings.from_marks([MARK, Mark("Ann", "Kim", "B", nan)]).rubric
    assert rubric.criteria == (Criterion("A", 2, 2), Criterion("B", 0, 0))
