import pytest

from tests.exams import open_exam


@pytest.fixture
def essay(course):
    return open_exam(course, students=3)


@pytest.fixture
def rubric(essay):
    return essay.rubrics.get()
