"""Keeping scripts' files in the database, a megabyte to a row.

Rows are written and deleted a few at a time, so a video never holds SQLite's one write lock for
long. A file therefore arrives belonging to nothing, and is attached in a later, short transaction.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from functools import partial
from typing import IO

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from assessment.files.chunks import CHUNK, open_chunks
from assessment.models import Exam, FileChunk, ScriptFile
from evenmark.conf import setting
from evenmark.errors import InputError
from evenmark.services.access import Row
from evenmark.tables.limits import MEGABYTE

CHUNKS_DELETED_AT_ONCE = 16
ROWS = 500
LONGEST_PATH = 500
ABANDONED_AFTER = timedelta(days=1)
# Control characters, halves of characters, and those that make "fdp.exe" read as "exe.pdf".
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


def largest_script() -> int:
    """The most bytes that one script's files may hold together."""
    return int(setting("MAX_SCRIPT_MEGABYTES") * MEGABYTE)


def check_size(name: str, size: int) -> None:
    if size > largest_script():
        why = _("“%(name)s” is too large: a script’s files can hold %(limit)g MB in all.")
        raise InputError(why % {"name": name, "limit": setting("MAX_SCRIPT_MEGABYTES")})


@contextmanager
def storing(exam: Exam, sources: Iterable[tuple[str, IO[bytes]]]) -> Iterator[list[ScriptFile]]:
    """Store each path's content. Whichever files the block does not attach are deleted."""
    delete_files(_loose().filter(created_at__lt=timezone.now() - ABANDONED_AFTER))
    writer = _Writer()
    try:
        for path, content in sources:
            path = unicodedata.normalize("NFC", UNPRINTABLE.sub("", path))[-LONGEST_PATH:]
            writer.write(ScriptFile(exam=exam, path=path), content)
        writer.flush()
        yield writer.files
    finally:
        delete_loose([file.pk for file in writer.files if file.pk])


class _Writer:
    """Commits about a megabyte at a time, whether of one video or of many essays."""

    def __init__(self) -> None:
        self.files: list[ScriptFile] = []
        self.chunks: list[FileChunk] = []

    def write(self, file: ScriptFile, content: IO[bytes]) -> None:
        self.files.append(file)
        digest = hashlib.sha256()
        while chunk := content.read(CHUNK):
            check_size(file.name, file.size + len(chunk))
            if sum(len(each.content) for each in self.chunks) >= CHUNK or self.chunks[ROWS:]:
                self.flush()
            digest.update(chunk)
            self.chunks.append(FileChunk(file=file, number=file.size // CHUNK, content=chunk))
            file.size += len(chunk)
        file.digest = digest.hexdigest()
        if file.pk:
            file.save(update_fields=["size", "digest"])

    @transaction.atomic
    def flush(self) -> None:
        ScriptFile.objects.bulk_create([file for file in self.files if not file.pk])
        FileChunk.objects.bulk_create(self.chunks)
        self.chunks = []


def _loose() -> QuerySet[ScriptFile]:
    return ScriptFile.objects.filter(script=None, former=None, batch=None)


def delete_loose(ids: list[int]) -> None:
    """Delete those of the files that belong to nothing. Call it outside a transaction."""
    for files in in_parts(_loose(), ids):
        delete_files(files)


def in_parts(rows: QuerySet[Row], ids: list[int]) -> Iterator[QuerySet[Row]]:
    """The rows with these ids, in sets that are small enough for any database to be asked for."""
    for start in range(0, len(ids), ROWS):
        yield rows.filter(pk__in=ids[start : start + ROWS])


def delete_files(files: QuerySet[ScriptFile]) -> None:
    chunks = FileChunk.objects.filter(file__in=files).values_list("pk", flat=True)
    while some := list(chunks[:CHUNKS_DELETED_AT_ONCE]):
        FileChunk.objects.filter(pk__in=some).delete()
    if files.exists():
        files.delete()


def read_range(file: ScriptFile, start: int, stop: int) -> Iterator[bytes]:
    for number in range(start // CHUNK, -(-stop // CHUNK)):
        offset = number * CHUNK
        yield _chunk(file.pk, number)[max(start - offset, 0) : stop - offset]


def _chunk(file_id: int, number: int) -> bytes:
    return bytes(FileChunk.objects.get(file=file_id, number=number).content)


def open_file(file: ScriptFile) -> IO[bytes]:
    """The content as a seekable file, of which only a few chunks are in memory at a time."""
    return open_chunks(file.size, partial(_chunk, file.pk))
