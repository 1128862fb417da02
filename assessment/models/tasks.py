"""The pieces of work that an exam asks for."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from assessment.models.exams import Exam
from assessment.models.people import Rater
from assessment.models.rubrics import Criterion, Rubric
from evenmark.models import CourseRow


class Task(CourseRow):
    """An exam's only task may have no name."""

    course_lookup = "exam__course"

    class HandIn(models.TextChoices):
        TEXT = "text", _("Students type their answer")
        FILES = "files", _("Students hand in files")
        EITHER = "either", _("Students type, or hand in files")
        COLLECTED = "collected", _("You upload the scripts")
        LIVE = "live", _("No script: a live performance, or work on paper")

    exam = models.ForeignKey(Exam, models.CASCADE, related_name="tasks")
    name = models.TextField(_("task"), blank=True)
    prompt = models.TextField(blank=True)
    """HTML, sanitised on display."""
    hand_in = models.CharField(max_length=20, choices=HandIn, default=HandIn.LIVE)
    position = models.PositiveIntegerField()
    weight = models.FloatField(_("weight"), default=1)
    optional = models.BooleanField(_("optional"), default=False)
    rubric = models.ForeignKey(Rubric, models.RESTRICT, related_name="tasks")
    criteria = models.ManyToManyField(Criterion, related_name="tasks")
    """All of the rubric's, unless a file of marks gave the task only some."""
    raters = models.ManyToManyField(Rater, related_name="tasks")
    """With none named, any of the exam's raters may mark it."""

    class Meta:
        ordering = ["position"]
        constraints = [models.UniqueConstraint("exam", "name", name="evenmark_task_name")]

    def __str__(self) -> str:
        return self.name


class PromptFile(CourseRow):
    """A picture, or other file, that a task's question shows. It is the task's own copy."""

    course_lookup = "task__exam__course"

    task = models.ForeignKey(Task, models.CASCADE, related_name="prompt_files")
    name = models.TextField()
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
