"""Items, their versions, and the files that they show."""

import secrets

from django.db import models
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from evenmark.models import CourseRow, Record
from itembank.items import ItemType
from itembank.models.banks import Bank, Category

TYPE_LABELS = {
    ItemType.CHOICE: _("Multiple choice"),
    ItemType.TRUE_FALSE: _("True or false"),
    ItemType.SHORT_ANSWER: _("Short answer"),
    ItemType.NUMERICAL: _("Numerical"),
    ItemType.ESSAY: _("Essay"),
    ItemType.OTHER: _("Other type"),
}


def new_own_id() -> str:
    return f"em-{secrets.token_hex(6)}"


class BankItem(CourseRow):
    """Where an item stands. What it says is in its latest version, and in brief here for lists."""

    course_lookup = "bank__course"

    class State(models.TextChoices):
        DRAFT = "draft", _("Draft")
        APPROVED = "approved", _("Approved")
        RETIRED = "retired", _("Retired")

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="items")
    outside_id = models.TextField(blank=True)
    own_id = models.CharField(max_length=20, default=new_own_id)
    """Goes out in place of a missing outside id, so that the item is known if it comes back."""
    state = models.CharField(max_length=20, choices=State, default=State.DRAFT)
    category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="items")
    pinned = models.BooleanField(default=False)
    """The instructor filed it, so later proposals leave it there."""
    suggested_category = models.ForeignKey(Category, models.SET_NULL, null=True, related_name="+")
    confidence = models.FloatField(default=0)

    version = models.PositiveIntegerField(default=1)
    type = models.CharField(max_length=20)
    digest = models.CharField(max_length=32)
    excerpt = models.TextField()
    answer = models.TextField(blank=True)
    search_text = models.TextField()

    source = models.TextField(blank=True)
    """The name of the file that last gave it."""
    imported_as = models.CharField(max_length=32, blank=True)
    """Its content and place in that file, as a fingerprint."""

    class Meta:
        ordering = ["pk"]
        # The rows are wide with text, so a large bank is counted from these alone.
        indexes = [
            models.Index(
                fields=["bank", "state", "category", "type"], name="evenmark_item_standing"
            ),
            models.Index(fields=["bank", "digest"], name="evenmark_item_digest"),
        ]

    def __str__(self) -> str:
        return Truncator(self.excerpt).chars(50)

    def get_absolute_url(self) -> str:
        return reverse("evenmark:item", args=[self.pk])

    @property
    def export_id(self) -> str:
        return self.outside_id or self.own_id

    @property
    def type_label(self) -> str:
        return str(TYPE_LABELS[ItemType(self.type)])

    @property
    def is_editable(self) -> bool:
        return self.type != ItemType.OTHER


class ItemVersion(Record):
    course_lookup = "item__bank__course"

    item = models.ForeignKey(BankItem, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    content = models.JSONField()
    """The item with its choices, as `itembank.content` packs it."""
    digest = models.CharField(max_length=32)
    source = models.TextField(blank=True)
    """The file that it came in; empty if it was written in Evenmark."""

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("item", "number", name="evenmark_version_number")]

    def __str__(self) -> str:
        return _("Version %(number)d") % {"number": self.number}


class ItemTag(CourseRow):
    """A tag of an item's latest version, by which lists are narrowed."""

    course_lookup = "item__bank__course"

    item = models.ForeignKey(BankItem, models.CASCADE, related_name="tags")
    name = models.TextField()

    def __str__(self) -> str:
        return self.name


class ItemFile(CourseRow):
    """An image or attachment, kept once however many items and versions show it."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="files")
    digest = models.CharField(max_length=32)
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("bank", "digest", name="evenmark_file_once")]

    def __str__(self) -> str:
        return self.digest
