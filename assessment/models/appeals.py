"""Students' requests for a review of their grade."""

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from assessment.models.grades import Grade
from assessment.models.people import Examinee
from assessment.models.scripts import Script
from evenmark.models import CourseRow


class Appeal(CourseRow):
    course_lookup = "examinee__exam__course"
    owner_lookup = "examinee__user"

    class State(models.TextChoices):
        ASKED = "asked", _("Waiting for your answer")
        GRANTED = "granted", _("Being marked again")
        DECLINED = "declined", _("Declined")
        FINISHED = "finished", _("Finished")

    examinee = models.OneToOneField(Examinee, models.CASCADE, related_name="+")
    grade = models.ForeignKey(Grade, models.CASCADE, related_name="+")
    """The version that they asked about."""
    reason = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=20, choices=State, default=State.ASKED)
    reply = models.TextField(blank=True)
    scripts = models.ManyToManyField(Script, related_name="+")
    """Those that a fresh rater marks."""
    outcome = models.ForeignKey(Grade, models.CASCADE, null=True, related_name="+")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.examinee)

    def get_absolute_url(self) -> str:
        return reverse("evenmark:appeal", args=[self.pk])
