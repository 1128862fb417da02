"""What has been fetched from an LMS, and what has been sent to it."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from assessment.models.exams import Exam
from assessment.models.lti import LtiContext
from assessment.models.people import Examinee
from evenmark.models import CourseRow, Job


class RosterSync(CourseRow):
    """The latest fetch of a course's members."""

    course_lookup = "context__course"

    context = models.OneToOneField(LtiContext, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.CASCADE, related_name="+")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    """Null if it started by itself."""
    outcome = models.JSONField(null=True)
    """The fields of an `Outcome`, once it has succeeded."""

    def __str__(self) -> str:
        return str(self.context)


class Passback(CourseRow):
    """The sending of one exam's grades to the LMS."""

    course_lookup = "exam__course"

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    language = models.CharField(max_length=35, blank=True)
    """The instructor's, for the jobs that start by themselves."""
    top = models.DecimalField(max_digits=24, decimal_places=2, default=100)
    """The maximum of a column that Evenmark makes."""
    own_column = models.TextField(blank=True)
    """The column that Evenmark found or made, because no link had one."""
    deleted_columns = models.JSONField(default=list)
    planned_columns = models.JSONField(default=list)
    error = models.TextField(blank=True)
    """Why nothing at all could be sent on the last try."""
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.exam)


class Delivery(CourseRow):
    """What the gradebook should hold for one examinee, and how far that has come."""

    course_lookup = "passback__exam__course"

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("grade for the LMS", "Waiting")
        SENT = "sent", pgettext_lazy("grade for the LMS", "Sent")
        FAILED = "failed", _("Failed")
        NO_ACCOUNT = "no_account", _("No LMS account")
        NOTHING = "nothing", _("Nothing to send")

    passback = models.ForeignKey(Passback, models.CASCADE, related_name="deliveries")
    examinee = models.OneToOneField(Examinee, models.CASCADE, related_name="+")
    state = models.CharField(max_length=20, choices=State, db_index=True)
    subject = models.CharField(max_length=255, blank=True)
    value = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    """Null if the gradebook should hold nothing from Evenmark."""
    out_of = models.DecimalField(max_digits=24, decimal_places=2, null=True)
    version = models.PositiveIntegerField(default=0)
    """Rises whenever it is queued, so that the answer about an older grade settles nothing."""
    cells = models.JSONField(default=list)
    """The column and subject of each cell that may hold a score, noted before that is sent."""
    submitted = models.JSONField(default=list)
    """The cells that have ever taken one. Canvas counts each new submission as an attempt."""
    sent_at = models.DateTimeField(null=True)
    error = models.TextField(blank=True)
    tries = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return str(self.examinee)
