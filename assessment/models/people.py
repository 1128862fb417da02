"""The people who sit and mark an exam."""

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.models.exams import Exam
from evenmark.models import CourseRow


class Participant(CourseRow):
    """Somebody known in an exam by a name or number, who need not have an account."""

    course_lookup = "exam__course"
    owner_lookup = "user"

    code = models.TextField(_("name or number"))
    name = models.TextField(_("name"), blank=True)
    email = models.TextField(_("e-mail address"), blank=True)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.name} ({self.code})" if self.name not in ("", self.code) else self.code


class Examinee(Participant):
    class State(models.TextChoices):
        SITTING = "sitting", _("Sitting")
        ABSENT = "absent", _("Absent")
        EXCUSED = "excused", _("Excused")

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="examinees")
    section = models.TextField(_("section"), blank=True)
    state = models.CharField(max_length=20, choices=State, default=State.SITTING)
    opens_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(null=True, blank=True)
    """Their own times, in place of the exam's."""

    class Meta:
        constraints = [models.UniqueConstraint("exam", "code", name="evenmark_examinee_code")]


class Rater(Participant):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="raters")
    sections = models.JSONField(default=list)
    """The names of the sections that they teach."""
    capacity = models.PositiveIntegerField(null=True, blank=True)
    """The most scripts that they take."""
    conflicts = models.ManyToManyField(Examinee, related_name="conflicted_raters")
    peer = models.OneToOneField(Examinee, models.SET_NULL, null=True, related_name="as_rater")
    """The examinee who is this same person."""
    dropped_out = models.BooleanField(default=False)
    """They are dealt nothing more. What they finished still counts."""
    excluded = models.BooleanField(default=False)
    """None of their markings counts, and they are dealt nothing more."""

    class Meta:
        constraints = [models.UniqueConstraint("exam", "code", name="evenmark_rater_code")]
