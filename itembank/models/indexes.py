"""What the engine has worked out about a bank's items."""

from django.db import models

from evenmark.models import CourseRow
from itembank.models.banks import Bank
from itembank.models.items import BankItem


class ItemAnalysis(CourseRow):
    """The slow work on one item, kept so that it is done once."""

    course_lookup = "item__bank__course"

    item = models.OneToOneField(BankItem, models.CASCADE, primary_key=True, related_name="+")
    digest = models.CharField(max_length=32)
    """Of the content that was analysed."""
    engine = models.CharField(max_length=200)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class BankIndex(CourseRow):
    course_lookup = "bank__course"

    bank = models.OneToOneField(Bank, models.CASCADE, primary_key=True, related_name="+")
    engine = models.CharField(max_length=200)
    stamp = models.CharField(max_length=32)
    """New with each `content`, so that a web process knows when its copy is old."""
    digests = models.JSONField()
    """From the id of each item in the index to the digest of its content there."""
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.stamp


class DuplicatePair(CourseRow):
    """Two items that look the same. It awaits review while neither is retired."""

    course_lookup = "first__bank__course"

    first = models.ForeignKey(BankItem, models.CASCADE, related_name="+")
    second = models.ForeignKey(BankItem, models.CASCADE, related_name="+")
    similarity = models.FloatField()
    dismissed = models.BooleanField(default=False)
    """The instructor wants both."""

    class Meta:
        ordering = ["-similarity", "first_id", "second_id"]
        constraints = [models.UniqueConstraint("first", "second", name="evenmark_pair_once")]

    def __str__(self) -> str:
        return f"{self.first_id}, {self.second_id}"
