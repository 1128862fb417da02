"""What marks are given on."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assessment.models.exams import Exam
from evenmark.models import Course, CourseRow


class Rubric(CourseRow):
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    exam = models.ForeignKey(Exam, models.CASCADE, null=True, related_name="rubrics")
    """Null in the course's library. An exam has copies, so no edit reaches another exam."""
    name = models.CharField(_("name"), max_length=200)
    inferred = models.BooleanField(default=False)
    """Nobody stated the scales, so they follow the range of the marks."""
    version = models.PositiveIntegerField(default=0)
    """Rises with each save, so that a stale tab is noticed."""

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:rubric", args=[self.pk])


class Criterion(CourseRow):
    """With no levels, or if `ranged`, any mark from `minimum` to `maximum` is allowed."""

    course_lookup = "rubric__course"

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="criteria")
    name = models.TextField(_("name"))
    description = models.TextField(_("description"), blank=True)
    ranged = models.BooleanField(default=False)
    """The levels only describe bands, each up to its points."""
    position = models.PositiveIntegerField()
    minimum = models.FloatField(_("lowest mark"))
    maximum = models.FloatField(_("highest mark"))
    weight = models.FloatField(_("weight"), default=1)

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("rubric", "name", name="evenmark_criterion_name")]

    def __str__(self) -> str:
        return self.name


class Level(CourseRow):
    course_lookup = "criterion__rubric__course"

    criterion = models.ForeignKey(Criterion, models.CASCADE, related_name="levels")
    points = models.FloatField(_("points"))
    name = models.TextField(_("name"), blank=True)
    descriptor = models.TextField(_("descriptor"), blank=True)

    class Meta:
        ordering = ["points"]
        constraints = [models.UniqueConstraint("criterion", "points", name="evenmark_level_points")]

    def __str__(self) -> str:
        return f"{self.points:g}"
