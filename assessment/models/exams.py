"""An exam, and when it is sat."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from evenmark.models import Course, CourseRow


class Exam(CourseRow):
    course = models.ForeignKey(
        Course, models.CASCADE, related_name="exams", verbose_name=_("course")
    )
    name = models.CharField(_("name"), max_length=200)
    opens_at = models.DateTimeField(_("opens"), null=True, blank=True)
    """Until this is set, students see nothing of the tasks."""
    closes_at = models.DateTimeField(_("closes"), null=True, blank=True)
    tasks_to_choose = models.PositiveSmallIntegerField(default=0)
    """How many of the optional tasks each examinee answers; 0 leaves that to them."""
    blind = models.BooleanField(default=True)
    """Raters are not told whose script they mark."""
    marks_version = models.PositiveIntegerField(default=0)
    """Rises with every change to what a scoring run reads."""
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        verbose_name = _("exam")
        verbose_name_plural = _("exams")
        ordering = ["-pk"]
        constraints = [models.UniqueConstraint("course", "name", name="evenmark_exam_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:exam", args=[self.pk])
