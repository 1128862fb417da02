"""What an instructor has said of an exam's dimensions and criteria. It outlasts any one run."""

from django.db import models

from assessment.models import Exam
from evenmark.models import CourseRow


class RubricLabels(CourseRow):
    course_lookup = "exam__course"

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="+")
    dimensions = models.JSONField(default=list)
    """Each has its `name`, and the `loadings` by criterion in which it was number `dimension`."""
    intended = models.JSONField(default=dict)
    """The name of each criterion's intended group, by the criterion's name."""

    def __str__(self) -> str:
        return str(self.exam)
