"""Faults in a file, gathered so that the user can mend several at once."""

from collections.abc import Callable, Collection, Iterable
from itertools import islice

import numpy as np

from evenmark.arrays import Booleans
from evenmark.errors import InputError
from evenmark.wording import gettext as _

MOST_LISTED = 10
LONGEST_QUOTE = 40


class Faults:
    """The first few messages, and a count of all."""

    def __init__(self) -> None:
        self.messages: list[str] = []
        self.count = 0

    def add(self, message: str) -> None:
        self.count += 1
        if len(self.messages) < MOST_LISTED:
            self.messages.append(message)

    def add_each(self, faulty: Booleans, describe: Callable[[int], str]) -> None:
        """One fault for each true entry, described by its index."""
        indices = np.flatnonzero(faulty)
        self.count += len(indices)
        self.messages += map(describe, indices[: MOST_LISTED - len(self.messages)].tolist())

    def refuse(self) -> None:
        """Raise the faults, one a line, if there are any."""
        unlisted = self.count - len(self.messages)
        if self.count:
            more = (
                [_("… and %(unlisted)s more.") % {"unlisted": f"{unlisted:,}"}] if unlisted else []
            )
            raise InputError("\n".join([*self.messages, *more]))


def quote(text: str) -> str:
    return _("“%s”") % (text[:LONGEST_QUOTE] + "…" * (len(text) > LONGEST_QUOTE))


def listing(items: Collection[object], show: Callable[[str], str] = quote) -> str:
    """The first few items, and how many more there are."""
    first: Iterable[str] = map(str, islice(items, MOST_LISTED))
    more = (
        _(" and %(count)s more") % {"count": f"{len(items) - MOST_LISTED:,}"}
        if len(items) > MOST_LISTED
        else ""
    )
    return _(", ").join(map(show, first)) + more
