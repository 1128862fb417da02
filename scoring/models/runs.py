"""Scoring runs."""

from typing import Any

from django.conf import settings
from django.db import models
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse
from django.utils.translation import gettext as _

from assessment.models import Exam
from evenmark.models import CourseRow, Job


class RunManager(models.Manager["Run"]):
    def get_queryset(self) -> models.QuerySet["Run"]:
        return super().get_queryset().select_related("job").defer("ratings", "result", "anchor")


class Run(CourseRow):
    """One fit of the model, with all that is needed to repeat it."""

    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="runs")
    number = models.PositiveIntegerField()
    job = models.OneToOneField(Job, models.CASCADE, related_name="+")
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    automatic = models.BooleanField(default=False)
    """Evenmark started it. It has no options or ratings until a worker has fitted them."""
    options = models.JSONField()
    """The fields of the engine's `Options`, the seed among them."""
    dealt_at_random = models.BooleanField(default=False)
    """Evenmark knew so itself, so `random_allocation` is not the instructor's word."""
    marks_version = models.PositiveIntegerField()
    ratings = models.BinaryField()
    """The marks and rubric as they stood, packed by `scoring.archive`."""
    anchor = models.BinaryField(null=True)
    """Its own copy of the calibration.json whose scale it is on, if any."""
    anchor_name = models.TextField(blank=True, default="")
    freed_raters = models.JSONField(default=list)
    result = models.BinaryField(null=True)
    """The engine's `Result`, packed likewise."""
    converged = models.BooleanField(default=False)
    engine_version = models.CharField(max_length=50, blank=True)
    seconds = models.FloatField(default=0)
    """How long it kept a worker busy."""

    objects = RunManager()

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint("exam", "number", name="evenmark_run_number")]

    def __str__(self) -> str:
        return _("Run %(number)d") % {"number": self.number}

    def get_absolute_url(self) -> str:
        return reverse("evenmark:run", args=[self.pk])

    @property
    def is_stale(self) -> bool:
        """Whether the marks or the rubric have changed since it started."""
        return self.marks_version != self.exam.marks_version


class SupersededRun(CourseRow):
    """What is left of a deleted automatic run: enough to lead its address to a newer one."""

    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    former_id = models.BigIntegerField(unique=True)
    number = models.PositiveIntegerField()

    def __str__(self) -> str:
        return _("Run %(number)d") % {"number": self.number}


class Rescoring(CourseRow):
    """An exam that is scored again whenever its `marks_version` is past the settled one."""

    course_lookup = "exam__course"

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="+")
    settled_version = models.PositiveIntegerField(default=0)
    """The last version that was scored, had nothing to score, or was given up on."""

    def __str__(self) -> str:
        return str(self.exam)


@receiver(post_delete, sender=Run)
def _delete_job(instance: Run, **kwargs: Any) -> None:
    """A worker that is still fitting the run loses its claim, and stops."""
    Job.objects.filter(pk=instance.job_id).delete()
