"""What a rater keeps at hand while marking."""

from django.db import models

from assessment.models.assignments import Assignment
from assessment.models.people import Rater
from assessment.models.rubrics import Criterion
from evenmark.models import CourseRow


class Draft(CourseRow):
    """The scoring form as it was last left. It outlives a submit, so that old tabs are noticed."""

    course_lookup = "assignment__rater__exam__course"
    owner_lookup = "assignment__rater__user"

    assignment = models.OneToOneField(Assignment, models.CASCADE, related_name="draft")
    state = models.JSONField()
    """`marks` and `comments`, keyed as a revision's are, with every mark as it was typed."""
    version = models.PositiveIntegerField(default=0)
    """Rises whenever the state changes."""
    revision = models.PositiveIntegerField(default=0)
    """The number of the marking's revision that the state was last level with."""
    pending = models.BooleanField(default=False)
    """It holds input that has not been submitted."""
    set_aside = models.JSONField(default=dict)
    """From a stale tab's name to its state, until the rater has chosen."""
    skipped_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.assignment} ({self.version})"


class SavedComment(CourseRow):
    course_lookup = "rater__exam__course"
    owner_lookup = "rater__user"

    rater = models.ForeignKey(Rater, models.CASCADE, related_name="saved_comments")
    criterion = models.ForeignKey(Criterion, models.SET_NULL, null=True, related_name="+")
    """Null for a comment on the whole script."""
    text = models.TextField()
    uses = models.PositiveIntegerField(default=0)
    """How many of the rater's markings have it."""

    class Meta:
        ordering = ["-uses", "pk"]

    def __str__(self) -> str:
        return self.text
