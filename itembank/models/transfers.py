"""Files on their way into a bank, and out of it."""

from django.db import models
from django.urls import reverse

from evenmark.models import Course, CourseRow, Record
from itembank.models.banks import Bank


class BankImport(CourseRow):
    """A file that is held for its preview."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="bank_imports")
    bank = models.ForeignKey(Bank, models.CASCADE, null=True, related_name="imports")
    """Null where the file is to start a bank."""
    name = models.CharField(max_length=255)
    content = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:bank_preview", args=[self.pk])


class BankExportManager(models.Manager["BankExport"]):
    def get_queryset(self) -> models.QuerySet["BankExport"]:
        return super().get_queryset().defer("content", "losses", "fingerprints")


class BankExport(Record):
    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="exports")
    assembly = models.ForeignKey("Assembly", models.CASCADE, null=True, related_name="exports")
    """The test whose forms it holds. Null for an export of the bank itself."""
    name = models.TextField()
    item_count = models.PositiveIntegerField()
    content = models.BinaryField()
    losses = models.JSONField()
    """[item, what, whether the whole item is missing]."""
    fingerprints = models.JSONField()
    """From each item's id to what the receiver has of it, to tell later what has changed."""

    objects = BankExportManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:bank_exported", args=[self.pk])
