"""Who is to mark which script."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.models.people import Rater
from assessment.models.scripts import Script
from evenmark.models import CourseRow


class Assignment(CourseRow):
    course_lookup = "rater__exam__course"
    owner_lookup = "rater__user"

    class Origin(models.TextChoices):
        RANDOM = "random", _("Dealt at random")
        CHOSEN = "chosen", _("Chosen by section, by file or by hand")
        LINK = "link", _("To link the raters")
        EXTRA = "extra", _("Another marking")
        APPEAL = "appeal", _("A student’s review")
        PRACTICE = "practice", _("Practice")

    class State(models.TextChoices):
        OPEN = "open", _("To mark")
        DONE = "done", _("Marked")
        PASSED_ON = "passed_on", _("Passed to the instructor")
        WITHDRAWN = "withdrawn", _("Withdrawn")

    script = models.ForeignKey(Script, models.CASCADE, related_name="assignments")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="assignments")
    origin = models.CharField(max_length=20, choices=Origin)
    state = models.CharField(max_length=20, choices=State, default=State.OPEN)
    note = models.TextField(blank=True)
    """Why the rater passed it to the instructor."""
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("script", "rater", name="evenmark_assignment")]

    def __str__(self) -> str:
        return f"{self.script} / {self.rater}"
