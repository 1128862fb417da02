"""What marks are given on."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from evenmark.models import Course, CourseRow


class Rubric(CourseRow):
    course = models.ForeignKey(Course, models.CASCADE, related_name="+")
    name = models.CharField(_("name"), max_length=200)
    inferred = models.BooleanField(default=False)
    """Nobody stated the scales, so they follow the range of the marks."""

    def __str__(self) -> str:
        return self.name


class Criterion(CourseRow):
    """With no levels, any mark from `minimum` to `maximum` is allowed."""

    course_lookup = "rubric__course"

    rubric = models.ForeignKey(Rubric, models.CASCADE, related_name="criteria")
    name = models.TextField(_("name"))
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

    class Meta:
        ordering = ["points"]
        constraints = [models.UniqueConstraint("criterion", "points", name="evenmark_level_points")]

    def __str__(self) -> str:
        return f"{self.points:g}"
