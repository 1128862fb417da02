import pytest

from assessment.services.grids import grid_of
from evenmark.errors import InputError
from tests.assessment.setup.support import edit_first, levels, upload
from tests.exams import open_exam
from tests.marking import practice_script


@pytest.fixture
def rubric(course, instructor):
    exam = open_exam(course)
    practice_script(exam, instructor, 4, 1)
    return exam.rubrics.get()


def test_a_scale_cannot_lose_an_agreed_mark(rubric, instructor):
    before = grid_of(rubric)
    with pytest.raises(InputError, match="agreed mark of 4 for “Content”, which the new scale"):
        edit_first(rubric, instructor, levels=levels(3, 2, 1))
    with pytest.raises(InputError, match="agreed mark of 4 for “Content”"):
        marks, scales = "examinee,rater,Content,Style\nS1,R1,3,2\n", "Content,0-3\nStyle,0-4"
        upload(rubric.exam, instructor, marks, rubric=f"criterion,levels\n{scales}")
    assert grid_of(rubric) == before


def test_a_scale_that_keeps_the_agreed_marks_can_change(rubric, instructor):
    edit_first(rubric, instructor, levels=levels(6, 4, 2))
    assert rubric.criteria.get(name="Content").maximum == 6
