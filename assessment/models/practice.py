"""Scripts to practise on. Their marks are kept apart from markings, and count for nothing."""

from django.db import models

from assessment.models.assignments import Assignment
from assessment.models.scripts import Script
from evenmark.models import CourseRow


class AgreedMarks(CourseRow):
    course_lookup = "script__task__exam__course"

    script = models.OneToOneField(Script, models.CASCADE, related_name="agreed")
    marks = models.JSONField()
    reasons = models.JSONField(default=dict)
    """Both are keyed as a revision's marks and comments are."""

    def __str__(self) -> str:
        return str(self.script)


class PracticeAttempt(CourseRow):
    course_lookup = "assignment__rater__exam__course"
    owner_lookup = "assignment__rater__user"

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="attempt")
    marks = models.JSONField()

    def __str__(self) -> str:
        return str(self.assignment)
