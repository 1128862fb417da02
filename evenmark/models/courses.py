"""Courses, and who does what in them."""

from typing import Any, ClassVar, TypeAlias

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

User: TypeAlias = Any
"""An instance of the project's AUTH_USER_MODEL, whichever that is."""


class CourseRow(models.Model):
    """A row that belongs to one course, as every row of Evenmark's does."""

    course_lookup: ClassVar[str] = "course"
    """The lookup that leads from this model to its course."""
    owner_lookup: ClassVar[str]
    """On a rater's or student's own rows, the lookup that leads to their account."""

    class Meta:
        abstract = True


class Course(CourseRow):
    course_lookup = "pk"

    name = models.CharField(_("name"), max_length=200)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("course")
        verbose_name_plural = _("courses")
        ordering = ["name", "pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:course", args=[self.pk])


class Role(models.TextChoices):
    INSTRUCTOR = "instructor", _("Instructor")
    RATER = "rater", _("Rater")
    STUDENT = "student", _("Student")


class Membership(CourseRow):
    owner_lookup = "user"

    course = models.ForeignKey(
        Course, models.CASCADE, related_name="memberships", verbose_name=_("course")
    )
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        related_name="evenmark_memberships",
        verbose_name=_("user"),
    )
    role = models.CharField(_("role"), max_length=20, choices=Role)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint("course", "user", name="evenmark_one_role")]

    def __str__(self) -> str:
        return f"{self.user} ({self.get_role_display()})"
