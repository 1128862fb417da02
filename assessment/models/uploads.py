"""Files of marks: held for the preview, then kept as the source of what was imported."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from assessment.models.exams import Exam
from evenmark.models import Course, CourseRow


class Upload(CourseRow):
    course = models.ForeignKey(Course, models.CASCADE, related_name="uploads")
    exam = models.ForeignKey(Exam, models.CASCADE, null=True, related_name="uploads")
    """Null until an upload that starts a new exam is imported."""
    choices = models.JSONField(default=dict)
    """The fields of a `ReadChoices`."""
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    created_at = models.DateTimeField(auto_now_add=True)
    imported_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        names = [file.name for file in self.files.all()]
        return ", ".join(names if len(names) <= 4 else [*names[:3], f"… ({len(names)})"])

    def get_absolute_url(self) -> str:
        return reverse("evenmark:preview", args=[self.pk])


class UploadFileManager(models.Manager["UploadFile"]):
    def get_queryset(self) -> models.QuerySet["UploadFile"]:
        return super().get_queryset().defer("content")


class UploadFile(CourseRow):
    course_lookup = "upload__course"

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    is_rubric = models.BooleanField(default=False)
    content = models.BinaryField()

    objects = UploadFileManager()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name
