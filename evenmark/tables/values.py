"""What goes into the table readers, and what goes into the writers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from evenmark.errors import InputError
from evenmark.tables import limits
from evenmark.wording import gettext as _

Cell = str | int | float | None


@dataclass(frozen=True)
class Source:
    """A file as the user supplied it. Messages call it by `name`."""

    name: str
    content: bytes = field(repr=False)

    @classmethod
    def from_path(cls, path: str | Path) -> Self:
        """Load a file, but no more of it than it takes to see that it is past the limit."""
        try:
            with Path(path).open("rb") as file:
                content = file.read(limits.MAX_BYTES + 1)
        except OSError as error:
            raise InputError(
                _("%(path)s cannot be opened: %(cause)s.") % {"path": path, "cause": error.strerror}
            ) from error
        limits.check_bytes(str(path), len(content))
        return cls(str(path), content)


@dataclass(frozen=True)
class Table:
    """A table to write. A `str` is always text, a number a number, and None or NaN a blank."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
