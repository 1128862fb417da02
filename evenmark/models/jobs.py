"""Background work. The row, not the queue, says what is to be done and who is doing it."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from evenmark.models.courses import Course, CourseRow


class Job(CourseRow):
    class State(models.TextChoices):
        QUEUED = "queued", pgettext_lazy("job", "Waiting")
        RUNNING = "running", _("Running")
        DONE = "done", pgettext_lazy("job", "Finished")
        FAILED = "failed", _("Failed")
        CANCELLED = "cancelled", _("Cancelled")

    ACTIVE = (State.QUEUED, State.RUNNING)

    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=50)
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    """Counts the claims. Only the holder of the latest may report or commit."""
    stage = models.CharField(max_length=50, blank=True)
    fraction = models.FloatField(default=0)
    error = models.TextField(blank=True)
    language = models.CharField(max_length=35, blank=True)
    """That of whoever started it. Its error, and any other text that it writes, are in this."""
    created_at = models.DateTimeField(auto_now_add=True)
    heartbeat_at = models.DateTimeField(default=timezone.now)
    """The worker's last sign of life or, while the job waits, when it was last sent."""
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE
