"""Many examinees' files at once: unpacked, matched by name, previewed and then imported."""

import re
from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import IO, NamedTuple
from zipfile import ZipFile, ZipInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.files import zips
from assessment.files.matching import Person, Roster
from assessment.models import Batch, Exam, Examinee, ScriptFile, Task
from assessment.services import collecting
from assessment.services.collecting import Delivery
from assessment.services.scripts import Uploaded
from assessment.services.storage import ROWS, check_size, delete_loose, in_parts, storing
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action

MAX_FILES = 5_000
MAX_UNPACKED_MEGABYTES = 2_000
CANDIDATES_KEPT = 5

IMPORTED = register_action(
    "batch.imported", gettext_lazy("Imported %(count)s scripts from “%(batch)s” into “%(subject)s”")
)


class Earlier(StrEnum):
    """What to do where an examinee already has other work."""

    REPLACE = "replace"
    ADD = "add"
    LEAVE = "leave"


class Arrival(NamedTuple):
    path: str
    size: int
    upload: Uploaded
    zipped: tuple[ZipFile, ZipInfo] | None = None


def roster_of(exam: Exam) -> Roster:
    return Roster(Person(*row) for row in exam.examinees.values_list("pk", "code", "name", "email"))


def create_batch(task: Task, uploads: Sequence[Uploaded]) -> Batch:
    """Store the files, and those in any zips. Nothing reaches a script until it is imported."""
    roster = roster_of(task.exam)
    arrivals = sorted(_arrivals(uploads, roster), key=lambda each: _natural(each.path))
    name = ", ".join(upload.name or "" for upload in uploads[:3]) + (", …" if uploads[3:] else "")
    if not arrivals:
        raise InputError(_("There are no files in “%(name)s”.") % {"name": name})
    with zips.damage_refused(name), storing(task.exam, _opened(arrivals)) as files:
        matches = roster.match([file.path for file in files])
        for file, match in zip(files, matches, strict=True):
            # An empty file is listed as unmatched, so that its examinee is seen to have nothing.
            file.examinee_id = match.owner if file.size else None
            file.candidates = match.candidates[:CANDIDATES_KEPT]
        with transaction.atomic():
            batch = task.batches.create(name=name)
            for file in files:
                file.batch = batch
            # As an update, this is many times quicker than bulk_update.
            ScriptFile.objects.bulk_create(
                files,
                ROWS,
                update_conflicts=True,
                unique_fields=["pk"],
                update_fields=["batch", "examinee", "candidates"],
            )
    return batch


def _arrivals(uploads: Sequence[Uploaded], roster: Roster) -> list[Arrival]:
    arrivals: list[Arrival] = []
    for upload in uploads:
        name = upload.name or ""
        if name.lower().endswith(".zip") and upload.file:
            archive = zips.open_zip(name, upload.file, MAX_UNPACKED_MEGABYTES)
            # One examinee's own zip stands for a folder of theirs.
            folder = f"{name[:-4]}/" if roster.exactly(name[:-4]) else ""
            for path, member in zips.members(archive, roster.familiarity):
                arrivals.append(Arrival(folder + path, member.file_size, upload, (archive, member)))
        else:
            arrivals.append(Arrival(name, upload.size, upload))
        unpacked = sum(each.size for each in arrivals) / 1e6
        if len(arrivals) > MAX_FILES or unpacked > MAX_UNPACKED_MEGABYTES:
            why = _("An upload can hold %(files)s files and %(size)s MB. Send it in several parts.")
            raise InputError(why % {"files": MAX_FILES, "size": MAX_UNPACKED_MEGABYTES})
    for each in arrivals:
        check_size(each.path, each.size)
    return arrivals


def _opened(arrivals: list[Arrival]) -> Iterator[tuple[str, IO[bytes]]]:
    for path, _size, upload, zipped in arrivals:
        with zipped[0].open(zipped[1]) if zipped else upload.open() as content:
            yield path, content


def _natural(path: str) -> list[str]:
    """Page 2 comes before page 10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", path.lower())]


def find_examinee(exam: Exam, typed: str) -> Examinee:
    """The one examinee whose code, name or e-mail address this is."""
    if examinee := exam.examinees.filter(code=typed).first():
        return examinee
    found = roster_of(exam).exactly(typed)
    if len(found) != 1:
        several = _("Several examinees are called “%(name)s”. Type the number instead.")
        nobody = _("No examinee is called “%(name)s”. Check it, or add them on the People tab.")
        raise InputError((several if found else nobody) % {"name": typed})
    return exam.examinees.get(pk=found.pop())


def give_file(batch: Batch, file_id: int, examinee: Examinee) -> None:
    if not batch.files.filter(pk=file_id, size__gt=0).update(examinee=examinee):
        raise InputError(_("That file is empty, or is no longer in this upload."))


def unmatch(batch: Batch, examinee_id: int) -> None:
    batch.files.filter(examinee=examinee_id).update(examinee=None)


def plan_batch(batch: Batch) -> list[Delivery]:
    return collecting.plan_deliveries(batch.task, matched_in(batch), batch.files.all())


def matched_in(batch: Batch) -> QuerySet[Examinee]:
    return Examinee.objects.filter(pk__in=batch.files.values("examinee"))


def obstacle(delivery: Delivery, replace: bool = True) -> str:
    """Why these files cannot go into their examinee's script, if they cannot."""
    try:
        delivery.new_files(replace)
    except InputError as error:
        return str(error)
    return ""


def import_batch(batch: Batch, author: User, earlier: Earlier | None, reason: str = "") -> int:
    """Returns how many scripts changed. The batch stays while it has files still to be placed."""
    task, replace = batch.task, earlier == Earlier.REPLACE
    with transaction.atomic():
        planned = collecting.lock_deliveries(task, matched_in(batch), batch.files.all())
        settled = [each for each in planned if each.adds_nothing or not obstacle(each)]
        wanted = [each for each in settled if not each.adds_nothing]
        if earlier is None and any(each.has_work for each in wanted):
            raise InputError(_("Some examinees already have other work. Choose what to do."))
        if earlier == Earlier.LEAVE:
            wanted = [each for each in wanted if not each.has_work]
        for each in wanted:
            if why := obstacle(each, replace):
                raise InputError(f"{each.examinee}: {why}")
        collecting.deliver(task, wanted, replace, reason, author)
        done_with = [file.pk for each in settled for file in each.files]
        for files in in_parts(batch.files.all(), done_with):
            files.update(batch=None)
        if wanted:
            record(
                task.exam.course, author, IMPORTED, task.exam, count=len(wanted), batch=batch.name
            )
        Batch.objects.filter(pk=batch.pk, files=None).delete()
    delete_loose(done_with)
    return len(wanted)


def discard_batch(batch: Batch) -> None:
    with transaction.atomic():
        ids = list(batch.files.values_list("pk", flat=True))
        batch.files.update(batch=None)
        batch.delete()
    delete_loose(ids)
