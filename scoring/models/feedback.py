"""Feedback that an instructor has shared with a rater."""

from django.db import models
from django.utils.translation import gettext as _

from assessment.models import Rater
from evenmark.models import Record


class RaterFeedback(Record):
    """A copy that outlives its run, since automatic runs are deleted."""

    course_lookup = "rater__exam__course"
    owner_lookup = "rater__user"

    rater = models.OneToOneField(Rater, models.CASCADE, related_name="+")
    run_number = models.PositiveIntegerField()
    portrait = models.BinaryField()
    """The rater's figures, packed by `scoring.archive`. Words follow the reader's language."""
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return _("Feedback for %(rater)s") % {"rater": self.rater}
