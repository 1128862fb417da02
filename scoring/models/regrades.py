"""The jobs that bring released grades up to date."""

from django.db import models

from assessment.models import Exam
from evenmark.models import CourseRow, Job


class Regrade(CourseRow):
    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.job)
