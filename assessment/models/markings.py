"""The marks themselves."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.models.people import Examinee, Rater
from assessment.models.tasks import Task
from assessment.models.uploads import Upload
from evenmark.models import CourseRow, Record


class Marking(CourseRow):
    """One rater's judgement of one script. Its marks are those of its latest revision."""

    course_lookup = "task__exam__course"

    task = models.ForeignKey(Task, models.CASCADE, related_name="markings")
    examinee = models.ForeignKey(Examinee, models.CASCADE, related_name="markings")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="markings")
    time = models.TextField(_("time"), blank=True)
    """The sitting or date, as the file gave it. A repeat at another time is another marking."""
    marked_at = models.DateTimeField(null=True)
    """When it was first submitted in the scoring form."""
    excluded = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint("task", "examinee", "rater", "time", name="evenmark_marking")
        ]

    def __str__(self) -> str:
        return f"{self.examinee} / {self.rater}"


class Revision(Record):
    """All of a marking's marks, as they stood after one change."""

    course_lookup = "marking__task__exam__course"

    marking = models.ForeignKey(Marking, models.CASCADE, related_name="revisions")
    number = models.PositiveIntegerField()
    marks = models.JSONField()
    """From a criterion's id to its mark. A missing mark has no entry."""
    comments = models.JSONField(default=dict)
    """From a criterion's id, or "" for the whole script, to the rater's words for the student."""
    upload = models.ForeignKey(Upload, models.RESTRICT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint("marking", "number", name="evenmark_revision")]

    def __str__(self) -> str:
        return f"{self.marking} ({self.number})"
