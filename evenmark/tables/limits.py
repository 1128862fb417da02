"""How much the readers take. Each limit is checked before the memory that it guards is spent."""

from evenmark.errors import InputError

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1_000 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 200_000
MAX_LINE = 10_000_000
MAX_CELLS = 50_000_000


def check(
    name: str,
    what: str,
    amount: float,
    limit: int,
    advice: str = "Delete what is not needed, or split it by exam.",
) -> None:
    """Refuse a file that has more of something than the limit allows."""
    if amount > limit:
        cause = f"{name} has more than {limit:,} {what}, which is the most that can be read."
        raise InputError(f"{cause} {advice}".rstrip())


def check_bytes(name: str, size: int) -> None:
    check(name, "MB", size / MEGABYTE, MAX_BYTES // MEGABYTE)


def check_shape(name: str, rows: int, columns: int) -> None:
    check(name, "rows", rows, MAX_ROWS)
    check(name, "columns", columns, MAX_COLUMNS)
    check(name, "cells", rows * columns, MAX_CELLS)
