"""How hard a bank's items are likely to be, before anybody has answered them."""

from django.db import models

from evenmark.models import CourseRow, Job
from itembank.models.banks import Bank


class BankEstimates(CourseRow):
    """A bank has one from the time that any of its items has a known difficulty."""

    course_lookup = "bank__course"

    bank = models.OneToOneField(Bank, models.CASCADE, primary_key=True, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    requests = models.PositiveIntegerField(default=0)
    """Rises with each change, so that a job knows whether it has seen the latest."""
    stamp = models.CharField(max_length=32, blank=True)
    """New with each `rows`, so that a web process knows when its copy is old."""
    basis = models.CharField(max_length=32, blank=True)
    """A digest of all that the model learnt from."""
    calibrated = models.PositiveIntegerField(default=0)
    imported = models.PositiveIntegerField(default=0)
    """How many items it learnt from by their answers, and by a share that came in a file."""
    model = models.BinaryField(default=b"")
    """A `DifficultyModel`; empty while too few items are known."""
    rows = models.BinaryField(default=b"")
    """An array of `itembank.services.estimates.ROW`, for the items that are not calibrated."""

    def __str__(self) -> str:
        return self.stamp
