"""Holding uploaded files, and the answers about how to read them, until they are imported."""

from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction

from assessment.formats import ReadChoices
from assessment.models import Exam, Upload, UploadFile
from evenmark.models import Course, User
from evenmark.services.uploads import check_upload_size
from evenmark.tables import Source


@transaction.atomic
def create_upload(
    course: Course,
    exam: Exam | None,
    files: Sequence[Source],
    rubric: Source | None,
    author: User,
) -> Upload:
    """Hold files of marks for the exam, or for a new one."""
    sources = [*files, rubric] if rubric else files
    check_upload_size(sum(len(source.content) for source in sources))
    upload = Upload.objects.create(course=course, exam=exam, author=author)
    UploadFile.objects.bulk_create(
        UploadFile(upload=upload, name=each.name, content=each.content, is_rubric=each is rubric)
        for each in sources
    )
    return upload


def upload_sources(upload: Upload, *, is_rubric: bool) -> list[Source]:
    rows = upload.files.filter(is_rubric=is_rubric).values_list("name", "content")
    return [Source(name, bytes(content)) for name, content in rows]


def upload_choices(upload: Upload) -> ReadChoices:
    return ReadChoices(**upload.choices)


def choose_reading(upload: Upload, choices: ReadChoices) -> None:
    upload.choices = {name: answer for name, answer in asdict(choices).items() if answer}
    Upload.objects.filter(pk=upload.pk, imported_at=None).update(choices=upload.choices)


@transaction.atomic
def discard_upload(upload: Upload) -> None:
    """Delete the files, unless they were imported."""
    Upload.objects.filter(pk=upload.pk, imported_at=None).delete()
