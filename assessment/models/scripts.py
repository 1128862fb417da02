"""Examinees' work."""

import secrets

from django.db import models
from django.urls import reverse

from assessment.models.exams import Exam
from assessment.models.people import Examinee
from assessment.models.tasks import Task
from evenmark.models import CourseRow, Record


def new_label() -> str:
    return "".join(secrets.choice("23456789ABCDEFGHJKMNPQRSTUVWXYZ") for _ in range(6))


def new_key() -> int:
    return secrets.randbelow(10**18)


class Script(CourseRow):
    """One examinee's work on one task. A live performance has one, with nothing in it."""

    course_lookup = "task__exam__course"
    owner_lookup = "examinee__user"

    task = models.ForeignKey(Task, models.CASCADE, related_name="scripts")
    examinee = models.ForeignKey(Examinee, models.CASCADE, null=True, related_name="scripts")
    """Null for a practice script."""
    label = models.CharField(max_length=10, default=new_label)
    """What raters know it by. It is random, so it says nothing of the examinee."""
    text = models.TextField(blank=True)
    version = models.PositiveIntegerField(default=0)
    """Rises with each save, so that a stale tab is noticed."""
    saved_at = models.DateTimeField(null=True)
    handed_in_at = models.DateTimeField(null=True)
    """Null while it is a draft, which still counts once the examinee's time is up."""
    set_aside = models.BooleanField(default=False)
    """The examinee chose another optional task instead. The work is kept, and not marked."""

    class Meta:
        constraints = [models.UniqueConstraint("task", "examinee", name="evenmark_script")]

    def __str__(self) -> str:
        return self.label


class FormerScript(Record):
    """What a script held before an instructor replaced it."""

    course_lookup = "script__task__exam__course"

    script = models.ForeignKey(Script, models.CASCADE, related_name="formers")
    text = models.TextField(blank=True)
    reason = models.TextField(blank=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.script} ({self.created_at:%Y-%m-%d})"


class Batch(CourseRow):
    """Many examinees' files for one task, held until they are imported or discarded."""

    course_lookup = "task__exam__course"

    task = models.ForeignKey(Task, models.CASCADE, related_name="batches")
    name = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("evenmark:batch", args=[self.pk])


class ScriptFileManager(models.Manager["ScriptFile"]):
    def get_queryset(self) -> models.QuerySet["ScriptFile"]:
        return super().get_queryset().defer("rendering")


class ScriptFile(CourseRow):
    """A file of a script, a former script or a batch. With none, it is coming or going."""

    course_lookup = "exam__course"

    key = models.BigIntegerField(default=new_key, unique=True)
    """What addresses know it by. It is random, whereas ids follow the names in a zip."""
    exam = models.ForeignKey(Exam, models.CASCADE, related_name="+")
    script = models.ForeignKey(Script, models.CASCADE, null=True, related_name="files")
    former = models.ForeignKey(FormerScript, models.CASCADE, null=True, related_name="files")
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="files")
    examinee = models.ForeignKey(Examinee, models.SET_NULL, null=True, related_name="+")
    """When an instructor uploads it, whose it is taken to be."""
    candidates = models.JSONField(default=list)
    """In a batch, the ids of some examinees whom its name fits, if it fits no one alone."""
    path = models.TextField()
    """As it was uploaded, with its folders in a zip. It may name the examinee."""
    size = models.PositiveBigIntegerField(default=0)
    digest = models.CharField(max_length=64)
    rendering = models.JSONField(null=True)
    """The fields of a `Rendering`, from when it is first shown."""
    created_at = models.DateTimeField(auto_now_add=True)

    objects = ScriptFileManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class FileChunk(CourseRow):
    course_lookup = "file__exam__course"

    file = models.ForeignKey(ScriptFile, models.CASCADE, related_name="chunks")
    number = models.PositiveIntegerField()
    content = models.BinaryField()

    class Meta:
        constraints = [models.UniqueConstraint("file", "number", name="evenmark_file_chunk")]

    def __str__(self) -> str:
        return f"{self.file} ({self.number})"
