import numpy as np
import pytest

from assessment.strays import stray_marks

OUT_OF_4 = [0, 1, 2, 2, 3, 3, 4, 2] * 10


def strays(marks, criterion=None):
    marks = np.array(marks, float)
    return marks[stray_marks(np.array(criterion or [0] * len(marks)), marks)].tolist()


@pytest.mark.parametrize(
    ("rest", "slips"),
    [
        (OUT_OF_4, [44]),
        (OUT_OF_4, [44, 44]),
        (OUT_OF_4, [11, 23, 444]),
        (OUT_OF_4, [-99]),
        ([*OUT_OF_4, np.nan], [35]),
        ([0, 1] * 20, [11]),
        ([1, 2, 3], [44]),
        ([55, 62, 71, 80, 0], [677]),
    ],
)
def test_a_few_marks_far_beyond_the_rest_are_slips(rest, slips):
    assert strays([*rest, *slips]) == slips


@pytest.mark.parametrize(
    "marks",
    [
        [0, 0, *range(60, 100)],
        [0] * 30 + [100],
        [0] * 30 + [5, 77],
        [0] * 60 + [1] * 20 + [2] * 9 + [4, 4, 6, 15],
        [0, 1] * 30 + [5],
        [5, 12, 20, 22, 31, 88],
        [0, 3, 5, 8, 95],
        [*range(20, 45), 98],
        OUT_OF_4 + [20] * 10,
    ],
)
def test_zeros_skewed_marks_and_a_star_in_a_small_class_are_not(marks):
    assert strays(marks) == []


def test_each_criterion_is_held_against_its_own_marks():
    assert strays([*OUT_OF_4, 44, 30, 45], [0] * 81 + [1, 1]) == [44]
