import pytest
from django.core.cache import cache

from tests.exams import open_exam
from tests.lms import rows
from tests.lms.server import running_lms


@pytest.fixture
def lms():
    cache.clear()
    with running_lms() as running:
        yield running


@pytest.fixture
def platform(lms, db):
    return rows.admit(lms)


@pytest.fixture
def lms_course(lms):
    return lms.add_course()


@pytest.fixture
def context(lms, platform, lms_course, course):
    """The tie between `lms_course` and `course`."""
    return rows.tie(lms, lms_course, course)


@pytest.fixture
def activity(lms, lms_course, context):
    """A deep link to an open exam, "Essay", which has no people yet."""
    exam = open_exam(context.course, students=0, raters=0)
    return lms.add_activity(lms_course, "Essay", {"evenmark_exam": str(exam.pk)})
