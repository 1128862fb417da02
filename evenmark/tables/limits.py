"""How much the readers take. Each limit is checked before the memory that it guards is spent."""

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

MEGABYTE = 1_000_000
MAX_BYTES = 200 * MEGABYTE
MAX_UNPACKED_BYTES = 1_000 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 200_000
MAX_LINE = 10_000_000
MAX_CELLS = 50_000_000
ADVICE = gettext_noop("Delete what is not needed, or split it by exam.")


def check(
    name: str,
    what: str,
    amount: float,
    limit: int,
    advice: str = ADVICE,
) -> None:
    """Refuse a file that has more of something than the limit allows."""
    if amount > limit:
        cause = _(
            "%(name)s has more than %(limit)s %(what)s, which is the most that can be read."
        ) % {"name": name, "limit": f"{limit:,}", "what": _(what)}
        raise InputError(f"{cause} {_(advice)}" if advice else cause)


def check_bytes(name: str, size: int) -> None:
    check(name, gettext_noop("MB"), size / MEGABYTE, MAX_BYTES // MEGABYTE)


def check_shape(name: str, rows: int, columns: int) -> None:
    check(name, gettext_noop("rows"), rows, MAX_ROWS)
    check(name, gettext_noop("columns"), columns, MAX_COLUMNS)
    check(name, gettext_noop("cells"), rows * columns, MAX_CELLS)
