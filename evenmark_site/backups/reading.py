"""Restoring a backup, from this version of Evenmark or an earlier one."""

import json
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files import locks
from django.core.management import call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from evenmark.errors import InputError
from evenmark_site.backups import replacing
from evenmark_site.backups.rows import insert_rows, set_last_id, tables_after
from evenmark_site.backups.writing import FORMAT, MANIFEST
from evenmark_site.folder import KEY_FILE
from evenmark_site.starting import folder_lock

# A changed byte in a zip file's headers can pass for encryption, or an unknown compression.
UNREADABLE = (BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
DAMAGE = (*UNREADABLE, KeyError, TypeError, ValueError, ValidationError)


class Restored(NamedTuple):
    rows: int
    made_at: str
    secret_key: str
    set_aside: str
    """Where the data that was replaced is now, if there was any."""


def restore_backup(path: Path, replace: bool) -> Restored:
    with folder_lock("running", locks.LOCK_EX | locks.LOCK_NB) as alone, _opened(path) as archive:
        if not alone or replacing.is_used_elsewhere():
            raise InputError("The site is running. Stop its servers and workers first.")
        if (had_data := replacing.holds_data()) and not replace:
            raise InputError(
                f"There is data in {settings.DATA_PLACE} already. "
                "Add --replace to set it aside and put the backup in its place."
            )
        name = f"replaced_{timezone.now():%Y%m%d_%H%M%S_%f}"
        folder = settings.DATA_DIR / name
        if connection.vendor == "sqlite":
            place, emptied = str(folder), replacing.new_sqlite(folder)
        else:
            place = f"the schema {name}, and its key in {folder}"
            emptied = replacing.new_postgresql(name if had_data else None)
        with emptied, _damage_named(path):
            restored = _fill(archive)
        _replace_key(restored.secret_key, folder)
        # A site that used SQLite before may want that file again, and so its key.
        left_sqlite = connection.vendor != "sqlite" and any(settings.DATA_DIR.glob("*.sqlite3"))
        if not (had_data or left_sqlite):
            shutil.rmtree(folder)
        call_command("migrate", interactive=False, verbosity=0)
    return restored._replace(set_aside=place if had_data else "")


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    with file:
        with _damage_named(path):
            archive = ZipFile(file)
            if json.loads(archive.read(MANIFEST))["format"] != FORMAT:
                raise InputError(f"{path} is from a later version of Evenmark. Upgrade this one.")
            if archive.testzip():
                raise BadZipFile
        yield archive


@contextmanager
def _damage_named(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (DataError, IntegrityError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"This database refuses {path}: {cause}. Nothing was changed.") from None
    except DAMAGE as error:
        message = f"{path} is damaged, or is not a backup of Evenmark. Nothing was changed."
        raise InputError(message) from error


def _fill(archive: ZipFile) -> Restored:
    """Make the tables as they were, and fill them."""
    manifest: dict[str, Any] = json.loads(archive.read(MANIFEST))
    migrations = {(app, name) for app, name in manifest["migrations"]}
    tables = tables_after(migrations)
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [step for step in everything if (step[0].app_label, step[0].name) in migrations]
    executor.migrate(list(migrations), plan)
    total = 0
    with transaction.atomic():
        # On PostgreSQL this defers again the keys that the migrations left immediate.
        connection.check_constraints()
        for name, table in tables.items():
            with archive.open(f"tables/{name}") as stream:
                total += (rows := insert_rows(table, stream))
            if rows != manifest["tables"][name]["rows"]:
                raise BadZipFile
            set_last_id(table, manifest["tables"][name]["last_id"])
        connection.check_constraints()
    return Restored(total, manifest["made_at"], archive.read(KEY_FILE).decode(), "")


def _replace_key(key: str, aside: Path) -> None:
    kept = settings.DATA_DIR / KEY_FILE
    aside.mkdir(mode=0o700, exist_ok=True)
    if kept.exists():
        shutil.copy2(kept, aside)
    with tempfile.NamedTemporaryFile("w", dir=settings.DATA_DIR, delete=False) as draft:
        draft.write(key)
    Path(draft.name).replace(kept)
