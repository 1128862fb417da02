"""Examinees' work."""

import secrets

from django.db import models

from assessment.models.people import Examinee
from assessment.models.tasks import Task
from evenmark.models import CourseRow


def new_label() -> str:
    return "".join(secrets.choice("23456789ABCDEFGHJKMNPQRSTUVWXYZ") for _ in range(6))


class Script(CourseRow):
    """One examinee's work on one task. A live performance has one, with nothing in it."""

    course_lookup = "task__exam__course"
    owner_lookup = "examinee__user"

    task = models.ForeignKey(Task, models.CASCADE, related_name="scripts")
    examinee = models.ForeignKey(Examinee, models.CASCADE, null=True, related_name="scripts")
    """Null for a practice script."""
    label = models.CharField(max_length=10, default=new_label)
    """What raters know it by. It is random, so it says nothing of the examinee."""
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    """Rises with each save, so that a stale tab is noticed."""
    handed_in_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("task", "examinee", name="evenmark_script")]

    def __str__(self) -> str:
        return self.label
