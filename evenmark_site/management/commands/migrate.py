from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.core.files import locks
from django.core.management import call_command
from django.core.management.commands import migrate
from django.db import connection

from evenmark.errors import InputError
from evenmark_site.starting import folder_lock

LOCK = int.from_bytes(b"evenmark")


class Command(migrate.Command):
    help = "Bring the database up to date. Machines that do so together take turns."

    def handle(self, *args: Any, **options: Any) -> None:
        with migrating_alone():
            super().handle(*args, **options)
            if not (options["plan"] or options["check_unapplied"]):
                call_command("createcachetable", verbosity=0)


@contextmanager
def migrating_alone() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with folder_lock("migrating", locks.LOCK_EX):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('server_encoding')")
        if cursor.fetchone() != ("UTF8",):
            raise InputError("The database must be made with the encoding UTF8.")
        cursor.execute("SELECT pg_advisory_lock(%s)", [LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [LOCK])
