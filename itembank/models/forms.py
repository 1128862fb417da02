"""Tests that are assembled from a bank."""

from django.db import models

from evenmark.models import CourseRow
from itembank.models.banks import Bank


class Assembly(CourseRow):
    """A request for parallel forms, and the forms that met it."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="assemblies")
    name = models.CharField(max_length=200)
    holds_items = models.BooleanField(default=True)
    """The exam is still to come, so its items are kept out of practice."""

    def __str__(self) -> str:
        return self.name


class FormItem(CourseRow):
    """An item's place in one form."""

    course_lookup = "assembly__bank__course"

    assembly = models.ForeignKey(Assembly, models.CASCADE, related_name="places")
    form = models.PositiveSmallIntegerField()
    """Counted from 1."""
    item = models.ForeignKey("BankItem", models.CASCADE, related_name="form_places")
    pinned = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.form}: {self.item}"
