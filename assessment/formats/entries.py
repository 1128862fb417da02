"""Marks from any layout in one shape, each with the place in its file that it came from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from assessment.formats.choices import Role
from evenmark.arrays import Booleans, Floats, Integers
from evenmark.tables import limits
from evenmark.tables.column import Column
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

KEY_ROLES = (Role.EXAMINEE, Role.RATER, Role.TASK, Role.CRITERION, Role.TIME)
# The criterion of marks that name none.
HOLISTIC = "score"
MAX_MARKS = 10_000_000


def check_marks(name: str, count: int) -> None:
    limits.check(name, gettext_noop("marks"), count, MAX_MARKS)


@dataclass(frozen=True, eq=False)
class Entries:
    """One entry for each mark; a missing one is NaN. `heading` is blank in the long layout."""

    keys: dict[Role, Column]
    score: Floats
    place: Column
    row: Integers
    heading: Column
    state: Integers
    """What its row, or its examinee's column, says in place of marks: a place in `STATES`."""

    @classmethod
    def chain(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        check_marks(_("The set of files"), sum(len(part.score) for part in parts))
        return cls(
            {role: Column.chain([part.keys[role] for part in parts]) for role in KEY_ROLES},
            np.concatenate([part.score for part in parts]),
            Column.chain([part.place for part in parts]),
            np.concatenate([part.row for part in parts]),
            Column.chain([part.heading for part in parts]),
            np.concatenate([part.state for part in parts]),
        )

    def take(self, which: Booleans | Integers) -> Self:
        keys = {role: column.take(which) for role, column in self.keys.items()}
        place, heading = self.place.take(which), self.heading.take(which)
        return type(self)(
            keys, self.score[which], place, self.row[which], heading, self.state[which]
        )

    def with_key(self, role: Role, column: Column) -> Self:
        return replace(self, keys={**self.keys, role: column})

    def where(self, index: int) -> str:
        """The file, row and column of an entry."""
        column = (
            _(", column “%(heading)s”") % {"heading": self.heading[index]}
            if self.heading[index]
            else ""
        )
        return _("%(place)s, row %(row)s%(column)s") % {
            "place": self.place[index],
            "row": self.row[index],
            "column": column,
        }
