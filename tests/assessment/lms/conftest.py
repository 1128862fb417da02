from datetime import timedelta

import pytest
from django.utils import timezone

from assessment.grading import RAW, Rule
from assessment.lti import calls
from assessment.models import LtiIdentity
from assessment.services.grading import set_rule
from tests.grades import small_exam
from tests.lms import rows
from tests.lms.server import running_lms


class Clock:
    """It stands still but for Evenmark's pauses, and a test's own."""

    def __init__(self):
        self.time, self.pauses = timezone.now().replace(microsecond=0), []

    def pause(self, seconds):
        self.pauses.append(seconds)
        self.advance(seconds)

    def advance(self, seconds):
        self.time += timedelta(seconds=seconds)


@pytest.fixture
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr(calls, "pause", clock.pause)
    monkeypatch.setattr(timezone, "now", lambda: clock.time)
    return clock


@pytest.fixture
def lms(db, clock):
    with running_lms() as lms:
        rows.admit(lms)
        yield lms


@pytest.fixture
def there(lms):
    """The LMS's course."""
    return lms.add_course()


@pytest.fixture
def context(lms, there, course):
    return rows.tie(lms, there, course)


@pytest.fixture
def essay(course, instructor):
    """Raw scores of 7, 5, 5 and 2 out of 8, and S5 with no marks."""
    exam = small_exam(course)
    set_rule(exam, Rule(score=RAW), instructor, "No model")
    return exam


@pytest.fixture
def linked(essay, lms, there, context):
    """The essay as an activity with a column. The LMS knows S1 as s1, and all but S4 so."""
    for each in essay.examinees.exclude(code="S4"):
        subject = there.enrol(each.code.lower()).subject
        LtiIdentity.objects.create(issuer=lms.address, subject=subject, user=each.user)
    rows.link(lms, context, essay)
    return essay
