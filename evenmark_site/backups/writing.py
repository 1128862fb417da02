"""Making a backup while the site runs."""

import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from importlib.metadata import version
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from evenmark.errors import InputError
from evenmark_site.backups.rows import last_id, tables_after, write_rows
from evenmark_site.folder import KEY_FILE

FORMAT = 1
MANIFEST = "evenmark-backup.json"


def write_backup(path: Path) -> int:
    """Write a file that only its owner can read, whole or not at all. Returns its rows."""
    try:
        if path.exists():
            raise InputError(f"{path} exists already. Choose another name.")
        with tempfile.TemporaryDirectory(prefix=".evenmark-", dir=path.parent) as scratch:
            with tempfile.NamedTemporaryFile(dir=scratch, delete=False) as draft:
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1) as archive, _snapshot():
                    rows = _fill(archive)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).rename(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    return rows


def _fill(archive: ZipFile) -> int:
    migrations = sorted(MigrationRecorder(connection).applied_migrations())
    if not migrations:
        # As when cron runs without the site's environment. An empty backup would look like one.
        raise InputError(f"There is no site in {settings.DATA_PLACE} to back up.")
    tables = {}
    for name, table in tables_after(migrations).items():
        with archive.open(f"tables/{name}", "w", force_zip64=True) as stream:
            tables[name] = {"rows": write_rows(table, stream), "last_id": last_id(table)}
    archive.writestr(KEY_FILE, settings.SECRET_KEY)
    made = {"format": FORMAT, "version": version("evenmark"), "made_at": timezone.now().isoformat()}
    archive.writestr(MANIFEST, json.dumps(made | {"migrations": migrations, "tables": tables}))
    return sum(each["rows"] for each in tables.values())


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read sees the database as the first one did, and no writer has to wait."""
    block: AbstractContextManager[None]
    if connection.vendor == "sqlite":
        # `atomic` would take the write lock.
        begin, block = "BEGIN DEFERRED", _rolled_back()
    else:
        begin = "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
        block = transaction.atomic()
    with block, connection.cursor() as cursor:
        cursor.execute(begin)
        yield


@contextmanager
def _rolled_back() -> Iterator[None]:
    try:
        yield
    finally:
        connection.rollback()
