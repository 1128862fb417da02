"""The audit trail, and rows that are written once."""

from typing import Any

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from evenmark.models.courses import Course, CourseRow


class Record(CourseRow):
    """Something that somebody did. It is added, and never changed."""

    author = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.SET_NULL,
        null=True,
        related_name="+",
        verbose_name=_("by"),
    )
    author_name = models.TextField(_("by"), blank=True)
    """Outlives the account."""
    created_at = models.DateTimeField(_("when"))

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self._state.adding:
            raise TypeError(f"A {self._meta.verbose_name} is never changed. Add another.")
        super().save(*args, **kwargs)


class AuditEntry(Record):
    course = models.ForeignKey(Course, models.CASCADE, related_name="+", verbose_name=_("course"))
    action = models.CharField(_("action"), max_length=50)
    subject = models.TextField(_("subject"))
    details = models.JSONField(_("details"), default=dict)

    class Meta:
        verbose_name = _("audit entry")
        verbose_name_plural = _("audit trail")
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.action}: {self.subject}"
