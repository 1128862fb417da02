"""Banks, and the instructor's own categories."""

from django.db import models
from django.urls import reverse

from evenmark.models import Course, CourseRow, Job


class Bank(CourseRow):
    course = models.ForeignKey(Course, models.CASCADE, related_name="banks")
    name = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.PositiveIntegerField(default=0)
    """Rises with each change to an item or a category."""
    index_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    """The latest job to bring search, duplicates and suggested places up to date."""
    opening_stamp = models.CharField(max_length=32, blank=True, default="")
    """New whenever items are opened for practice or closed."""

    class Meta:
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:bank", args=[self.pk])


class Category(CourseRow):
    course_lookup = "bank__course"

    bank = models.ForeignKey(Bank, models.CASCADE, related_name="categories")
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="children")
    name = models.TextField()
    corrected = models.BooleanField(default=False)
    """The instructor shaped it, so later proposals keep it with its items."""

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
