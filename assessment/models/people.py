"""The people who sit and mark an exam."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from assessment.models.exams import Exam
from evenmark.models import Course, CourseRow, Job, Role


class Named(CourseRow):
    """Somebody known by a name or number, who need not have an account."""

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


class Person(Named):
    """Who an examinee or rater is throughout the course, and their invitation to it."""

    course = models.ForeignKey(Course, models.CASCADE, related_name="people")
    role = models.CharField(max_length=20, choices=Role)
    """Student or rater: examinee 1 is not rater 1."""
    token = models.CharField(max_length=50, null=True, unique=True)  # noqa: DJ001
    """The secret in their link, until it is used or cancelled."""
    expires_at = models.DateTimeField(null=True)
    mailing = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    """The job that was asked to send the link."""
    sent_at = models.DateTimeField(null=True)

    @property
    def is_invited(self) -> bool:
        return bool(self.token and self.expires_at and self.expires_at > timezone.now())


class Participant(Named):
    """A person's place in one exam."""

    course_lookup = "exam__course"

    person = models.ForeignKey(Person, models.SET_NULL, null=True, related_name="%(class)ss")
    """Null until `link_people` has seen the row."""

    class Meta:
        abstract = True

    def get_absolute_url(self) -> str:
        return reverse(f"evenmark:edit_{self._meta.model_name}", args=[self.pk])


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
        constraints = [
            models.UniqueConstraint("exam", "code", name="evenmark_examinee_code"),
            models.UniqueConstraint("exam", "user", name="evenmark_examinee_user"),
        ]


class Rater(Participant):
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="raters")
    sections = models.JSONField(default=list)
    """The names of the sections that they teach."""
    capacity = models.PositiveIntegerField(null=True, blank=True)
    """The most scripts that they take."""
    conflicts = models.ManyToManyField(Examinee, related_name="conflicted_raters")
    """Everybody whom they must not mark: those named, and those of `conflict_sections`."""
    named_conflicts = models.ManyToManyField(Examinee, related_name="+")
    conflict_sections = models.JSONField(default=list)
    peer = models.OneToOneField(Examinee, models.SET_NULL, null=True, related_name="as_rater")
    """The examinee who is this same person."""
    dropped_out = models.BooleanField(default=False)
    """They are dealt nothing more. What they finished still counts."""
    excluded = models.BooleanField(default=False)
    """None of their markings counts, and they are dealt nothing more."""

    class Meta:
        constraints = [
            models.UniqueConstraint("exam", "code", name="evenmark_rater_code"),
            models.UniqueConstraint("exam", "user", name="evenmark_rater_user"),
        ]


class Roster(CourseRow):
    """A file of people, held only until its preview is accepted or discarded."""

    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="rosters")
    name = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
