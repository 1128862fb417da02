"""Swapping the site's database for an empty one to fill. If that fails, nothing has changed.

What was there is moved aside unread, so it may be damaged or from a later version.
"""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings
from django.db import DatabaseError, connection, transaction

from evenmark_site.stores import APPLICATION, make_private

OUR_TABLES = ("evenmark_", "django_", "auth_")


def holds_data() -> bool:
    """A site that has only been started, or migrated, holds none."""
    try:
        with connection.cursor() as cursor:
            for name in _our_tables():
                if name == "auth_user" or name.startswith("evenmark_core_"):
                    cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(name)} LIMIT 1")
                    if cursor.fetchone():
                        return True
    except DatabaseError:
        if connection.vendor != "sqlite":
            raise
        return True  # A damaged file may yet be mended.
    return False


def is_used_elsewhere() -> bool:
    """By Evenmark on another machine, that is."""
    if connection.vendor == "sqlite":
        return False
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() "
            "AND application_name = %s AND pid <> pg_backend_pid()",
            [APPLICATION],
        )
        return cursor.fetchone() is not None


@contextmanager
def new_sqlite(aside: Path) -> Iterator[None]:
    """The block fills a new file. Then the old one goes to the folder `aside`."""
    live = Path(connection.settings_dict["NAME"])
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR) as scratch:
        connection.close()
        connection.settings_dict["NAME"] = draft = Path(scratch, live.name)
        make_private(draft)
        try:
            yield
        finally:
            connection.close()
            connection.settings_dict["NAME"] = live
        aside.mkdir(mode=0o700)
        for part in list(live.parent.glob(f"{live.name}*")):
            if part.name.removeprefix(live.name) in ("", "-wal", "-shm"):
                part.rename(aside / part.name)
        draft.rename(live)


@contextmanager
def new_postgresql(aside: str | None) -> Iterator[None]:
    """In one transaction, the old tables go to the schema `aside`, and the block makes new ones."""
    quote = connection.ops.quote_name
    with transaction.atomic(), connection.cursor() as cursor:
        old = [quote(name) for name in _our_tables()]
        if aside:
            cursor.execute(f"CREATE SCHEMA {quote(aside)}")
            for name in old:
                cursor.execute(f"ALTER TABLE {name} SET SCHEMA {quote(aside)}")
        elif old:
            cursor.execute(f"DROP TABLE {', '.join(old)}")
        yield


def _our_tables() -> list[str]:
    return [name for name in connection.introspection.table_names() if name.startswith(OUR_TABLES)]
