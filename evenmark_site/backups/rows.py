"""A table as a stream: each row is a line of JSON, followed by the bytes of its binary columns.

The models are those of the migrations that the database has had, so a backup can be made after
the package is upgraded and before the site is.
"""

import json
from collections.abc import Collection, Iterator
from typing import IO, Any

from django.db import DataError, connection, models
from django.db.migrations.loader import MigrationLoader

from evenmark.errors import InputError

Table = type[models.Model]
Migration = tuple[str, str]

# The queue is rebuilt from the jobs, and the rest concerns one installation at one moment.
PASSING = ("django_q_ormq", "django_q_task", "evenmark_site_")
BATCH_BYTES = 4_000_000


def tables_after(migrations: Collection[Migration]) -> dict[str, Table]:
    loader = MigrationLoader(None)
    if unknown := sorted(set(migrations) - loader.graph.nodes.keys()):
        raise InputError(
            f"The data is from a later version of Evenmark ({'.'.join(unknown[0])} is unknown). "
            "Upgrade this one first."
        )
    found = loader.project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {
        model._meta.db_table: model
        for model in found
        if not (model._meta.proxy or model._meta.db_table.startswith(PASSING))
    }


def write_rows(table: Table, stream: IO[bytes]) -> int:
    fields = _fields(table)
    binary = _binary(fields)
    rows = table._base_manager.order_by("pk").values_list(*(each.attname for each in fields))
    count = 0
    # A row with a binary column may hold many megabytes.
    for row in map(list, rows.iterator(chunk_size=4 if binary else 500)):
        contents = {at: row[at] for at in binary if row[at] is not None}
        for at, content in contents.items():
            row[at] = len(content)
        stream.writelines([json.dumps(row, default=str).encode() + b"\n", *contents.values()])
        count += 1
    return count


def insert_rows(table: Table, stream: IO[bytes]) -> int:
    """By plain SQL, since saving a model would stamp it with the present time."""
    fields, quote = _fields(table), connection.ops.quote_name
    columns = ", ".join(quote(each.column) for each in fields)
    values = ", ".join(["%s"] * len(fields))
    statement = f"INSERT INTO {quote(table._meta.db_table)} ({columns}) VALUES ({values})"
    count = 0
    with connection.cursor() as cursor:
        for batch in _batches(fields, stream):
            try:
                cursor.executemany(statement, batch)
            except DataError as error:
                raise DataError(f"in {table._meta.db_table}, {error}") from None
            count += len(batch)
    return count


def _batches(fields: list[Any], stream: IO[bytes]) -> Iterator[list[list[Any]]]:
    binary, batch, start = _binary(fields), [], 0
    for line in stream:
        row = json.loads(line)
        for at in binary:
            row[at] = None if row[at] is None else stream.read(row[at])
        pairs = zip(fields, row, strict=True)
        batch.append([each.get_db_prep_save(each.to_python(v), connection) for each, v in pairs])
        if stream.tell() - start > BATCH_BYTES:
            yield batch
            batch, start = [], stream.tell()
    yield batch


def _fields(table: Table) -> list[Any]:
    """By name, since their order in a model depends on how its migrations were grouped."""
    stored = (each for each in table._meta.local_concrete_fields if not each.generated)
    return sorted(stored, key=lambda each: each.attname)


def _binary(fields: list[Any]) -> list[int]:
    return [at for at, each in enumerate(fields) if isinstance(each, models.BinaryField)]


def last_id(table: Table) -> int:
    """The highest id ever given. A link to a deleted row must never lead to a new one."""
    if not table._meta.auto_field:
        return 0
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("SELECT seq FROM sqlite_sequence WHERE name = %s", _serial(table)[:1])
        else:
            sql = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(sql, _serial(table))
        return int((cursor.fetchone() or [0])[0] or 0)


def set_last_id(table: Table, last: int) -> None:
    if not (table._meta.auto_field and last):
        return
    name, column = _serial(table)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [name])
            cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [name, last])
        else:
            sql = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(sql, [name, column, last])


def _serial(table: Table) -> list[str]:
    return [table._meta.db_table, str(table._meta.pk.column)]
