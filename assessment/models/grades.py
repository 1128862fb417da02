"""How an exam is graded, its releases, and the grades that they gave."""

from functools import cached_property

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.grading import Cut, Rule
from assessment.models.exams import Exam
from assessment.models.people import Examinee
from evenmark.models import CourseRow, Record


class Grading(CourseRow):
    """An exam's rule, and what its students see after release. With no row, the defaults hold."""

    course_lookup = "exam__course"

    exam = models.OneToOneField(Exam, models.CASCADE, related_name="+")
    rule = models.JSONField(null=True)
    """A plain `Rule`, or null while nobody has set one."""
    top = models.DecimalField(max_digits=24, decimal_places=2, null=True)
    """The exam's most points when its boundaries and set grades were chosen, if it had any."""
    shows_grade = models.BooleanField(default=True)
    shows_marks = models.BooleanField(default=False)
    shows_comments = models.BooleanField(default=False)
    shows_statement = models.BooleanField(default=False)
    takes_appeals = models.BooleanField(default=False)
    appeals_until = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return str(self.exam)


class SetGrade(Record):
    """A grade that an instructor gave in place of the one from the marks, in the rule's unit."""

    course_lookup = "examinee__exam__course"

    examinee = models.OneToOneField(Examinee, models.CASCADE, related_name="+")
    value = models.DecimalField(max_digits=14, decimal_places=2)
    reason = models.TextField()

    def __str__(self) -> str:
        return f"{self.examinee}: {self.value}"


class Release(Record):
    """All that later grades are worked out against."""

    course_lookup = "exam__course"

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="releases")
    number = models.PositiveIntegerField()
    current = models.BooleanField(default=True)
    """False once it is withdrawn or replaced."""
    reason = models.TextField(blank=True)
    frozen_rule = models.JSONField()
    cut_grade = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    cut_tied = models.BooleanField(default=False)
    frozen_names = models.JSONField()
    """A `Frame`: the rubric, and the names by which it and the calibration know each row."""
    calibration = models.JSONField(null=True)
    """The engine's; null if raw scores count."""
    run_number = models.PositiveIntegerField(null=True)

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint("exam", "number", name="evenmark_release_number"),
            models.UniqueConstraint(
                "exam", condition=models.Q(current=True), name="evenmark_one_release"
            ),
        ]

    def __str__(self) -> str:
        return _("Release %(number)d") % {"number": self.number}

    @cached_property
    def rule(self) -> Rule:
        return Rule.from_json(self.frozen_rule)

    @property
    def cut(self) -> Cut | None:
        return None if self.cut_grade is None else Cut(self.cut_grade, self.cut_tied)


class Grade(Record):
    """One version of an examinee's released grade."""

    course_lookup = "examinee__exam__course"
    owner_lookup = "examinee__user"

    class Status(models.TextChoices):
        GRADED = "graded", _("Graded")
        INCOMPLETE = "incomplete", _("Incomplete")
        ABSENT = "absent", _("Absent")
        EXCUSED = "excused", _("Excused")

    class Cause(models.TextChoices):
        RELEASE = "release", _("Released")
        APPEAL = "appeal", _("Marked again at the student’s request")
        LATE = "late", _("A late script was marked")
        MARKING = "marking", _("Another marking counts")
        EXCLUSION = "exclusion", _("A marking no longer counts")
        REVISION = "revision", _("A marking was revised")
        STATE = "state", _("Their state changed")
        SET = "set", _("The grade was set")
        UNSET = "unset", _("The set grade was undone")
        ADDED = "added", _("Added to the exam")
        TIE = "tie", _("Another grade in the tie for the last place changed")

    release = models.ForeignKey(Release, models.CASCADE, related_name="grades")
    examinee = models.ForeignKey(Examinee, models.CASCADE, related_name="grades")
    number = models.PositiveIntegerField()
    current = models.BooleanField(default=True)
    """The latest version in the current release."""
    cause = models.CharField(max_length=20, choices=Cause)
    status = models.CharField(max_length=20, choices=Status)
    value = models.DecimalField(max_digits=14, decimal_places=2, null=True)
    result = models.TextField(blank=True)
    """One of the codes of `assessment.grading`."""
    set_reason = models.TextField(blank=True)
    """Why an instructor set it; blank if it comes from the marks. Students never see this."""
    raw = models.FloatField(null=True)
    score = models.FloatField(null=True)
    """The score that counts, in points."""
    highest = models.FloatField(null=True)
    marks = models.JSONField(default=list)
    """A task's id, a criterion's id and the mean mark, for each that was marked."""
    revisions = models.JSONField(default=list)
    """A marking's id and its revision's id, for each marking that it rests on."""
    answered = models.JSONField(default=list)
    """The ids of the optional tasks that it had to have marks for."""
    drops_marks = models.BooleanField(default=False)
    """The score leaves out marks of a rater whom the fit set aside."""

    class Meta:
        constraints = [
            models.UniqueConstraint("examinee", "number", name="evenmark_grade_number"),
            models.UniqueConstraint(
                "examinee", condition=models.Q(current=True), name="evenmark_one_grade"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.examinee} ({self.number})"
