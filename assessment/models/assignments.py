"""Who is to mark which script."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.models.exams import Exam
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
    reply = models.TextField(blank=True)
    """Why the instructor handed it back."""
    returnable = models.BooleanField(default=False)
    """It was withdrawn for no reason that keeps the rater from being dealt the script again."""
    wave = models.PositiveIntegerField(default=0)
    """Which deal it stems from, so that late or redealt scripts can be told from the rest."""
    lopsided = models.BooleanField(default=False)
    """Conflicts of interest steered its deal too much for that to count as random."""
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint("script", "rater", name="evenmark_assignment")]
        # Every page of the scoring form counts a rater's scripts, and names the last one marked.
        indexes = [
            models.Index(
                fields=["rater", "state", "finished_at", "origin"], name="evenmark_worklist"
            )
        ]

    def __str__(self) -> str:
        return f"{self.script} / {self.rater}"


class DealingChoice(CourseRow):
    """How an exam's scripts were last dealt, so that late ones are dealt the same way."""

    course_lookup = "exam__course"

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="dealing_choice")
    by_section = models.BooleanField(default=False)
    raters_per_script = models.PositiveSmallIntegerField(default=1)
    percent_with_another = models.PositiveSmallIntegerField(default=0)
    """The share of each task's scripts that get one rater more."""

    def __str__(self) -> str:
        return f"{self.raters_per_script} + {self.percent_with_another}%"
