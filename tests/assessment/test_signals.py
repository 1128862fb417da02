"""What a host project hears."""

import pytest

from assessment.signals import marking_submitted
from tests import factories, grades
from tests.exams import assigned, open_exam


@pytest.fixture
def heard():
    found = []

    def listen(exam, revisions, **kwargs):
        found.append([(each.marking.examinee.code, each.number) for each in revisions])

    marking_submitted.connect(listen)
    yield found
    marking_submitted.disconnect(listen)


def test_a_marking_and_its_revision_are_announced_but_not_a_repeat(course, heard):
    assignment = assigned(open_exam(course, students=1, raters=1), "S1", "R1")
    for marks in ((4, 3), (4, 3), (2, 3)):
        grades.submit(assignment, *marks)
    assert heard == [[("S1", 1)], [("S1", 2)]]


def test_an_upload_announces_only_what_it_changed(course, instructor, heard):
    first = factories.HEADER + "Al,Kim,1,2\nBo,Kim,3,4\n"
    exam = factories.imported(course, instructor, first, rubric=factories.RUBRIC)
    factories.imported(course, instructor, first.replace("3,4", "2,4"), exam=exam, consent=True)
    assert heard == [[("Al", 1), ("Bo", 1)], [("Bo", 2)]]
