"""What the instructor has decided in the review queue."""

from django.db import models

from assessment.models import Examinee
from evenmark.models import Record


class AcceptedCase(Record):
    """The instructor looked at an examinee's marks and let them stand."""

    course_lookup = "examinee__exam__course"

    examinee = models.OneToOneField(Examinee, models.CASCADE, related_name="+")
    stamp = models.CharField(max_length=64)
    """A digest of the marks that counted. It holds only while they are the same."""
    reason = models.TextField()

    def __str__(self) -> str:
        return str(self.examinee)
