"""Tests that are assembled from a bank."""

from django.db import models
from django.urls import reverse

from evenmark.models import CourseRow, Job
from itembank.models.banks import Bank


class AssemblyManager(models.Manager["Assembly"]):
    def get_queryset(self) -> models.QuerySet["Assembly"]:
        return super().get_queryset().defer("knowledge")


class Assembly(CourseRow):
    """A request for parallel forms, and the forms that met it."""

    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="assemblies")
    name = models.CharField(max_length=200)
    holds_items = models.BooleanField(default=True)
    """The exam is still to come, so its items are kept out of practice."""
    asked = models.JSONField(default=dict)
    """The latest request, as a packed `Blueprint`."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    met = models.JSONField(default=dict)
    """The request that the forms meet. They outlast a later one that fails."""
    assembled_at = models.DateTimeField(null=True)
    """When the bank was read for them."""
    knowledge = models.BinaryField(default=b"")
    """Which items then tested the same knowledge, so that a swap is judged as the forms were."""
    shared = models.PositiveIntegerField(default=0)
    """How many items stand in several forms. An item and its duplicates count as one."""
    hurried = models.BooleanField(default=False)

    objects = AssemblyManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:assembly", args=[self.pk])

    @property
    def is_busy(self) -> bool:
        return self.job is not None and self.job.is_active


class FormItem(CourseRow):
    """An item's place in one form."""

    course_lookup = "assembly__bank__course"

    assembly = models.ForeignKey(Assembly, models.CASCADE, related_name="places")
    form = models.PositiveSmallIntegerField()
    """Counted from 1."""
    item = models.ForeignKey("BankItem", models.CASCADE, related_name="form_places")
    version = models.PositiveIntegerField(default=1)
    """The item's, when it was picked or its edit was accepted."""
    pinned = models.BooleanField(default=False)

    class Meta:
        ordering = ["form", "pk"]
        constraints = [
            models.UniqueConstraint("assembly", "form", "item", name="evenmark_once_in_a_form")
        ]

    def __str__(self) -> str:
        return f"{self.form}: {self.item}"

    def get_absolute_url(self) -> str:
        return reverse("evenmark:assembled_form", args=[self.assembly_id, self.form])
