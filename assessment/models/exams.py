"""An exam, its tasks, and the people who sit and mark it."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assessment.models.rubrics import Criterion, Rubric
from evenmark.models import Course, CourseRow


class Exam(CourseRow):
    course = models.ForeignKey(
        Course, models.CASCADE, related_name="exams", verbose_name=_("course")
    )
    name = models.CharField(_("name"), max_length=200)
    rubric = models.ForeignKey(Rubric, models.RESTRICT, related_name="exams")
    marks_version = models.PositiveIntegerField(default=0)
    """Rises with every change to the marks or the rubric."""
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


class Task(CourseRow):
    """A piece of work in an exam. An exam's only task may have no name."""

    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="tasks")
    name = models.TextField(_("task"), blank=True)
    position = models.PositiveIntegerField()
    weight = models.FloatField(_("weight"), default=1)
    optional = models.BooleanField(_("optional"), default=False)
    criteria = models.ManyToManyField(Criterion, related_name="tasks")

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("exam", "name", name="evenmark_task_name")]

    def __str__(self) -> str:
        return self.name


class Participant(CourseRow):
    """Somebody known in an exam by a name or number, who need not have an account."""

    course_lookup = "exam__course"

    code = models.TextField(_("name or number"))
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return self.code


class Examinee(Participant):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="examinees")

    class Meta:
        constraints = [models.UniqueConstraint("exam", "code", name="evenmark_examinee_code")]


class Rater(Participant):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="raters")

    class Meta:
        constraints = [models.UniqueConstraint("exam", "code", name="evenmark_rater_code")]
