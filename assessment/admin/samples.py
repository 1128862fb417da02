"""The first rows of uploaded files, laid out for the preview."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.translation import gettext as _

from assessment.formats import Preview, Role
from assessment.formats.choices import LAYOUT_LABELS, ROLE_LABELS
from evenmark.errors import InputError
from evenmark.tables import Source, read_sheets

MOST_TABLES = 3
MOST_COLUMNS = 40
MOST_ROWS = 8


class Column(NamedTuple):
    heading: str
    role: str = ""
    reason: str = ""

    @property
    def answers(self) -> list[tuple[str, str]]:
        """Each role as an answer for `ReadChoices`; the one that it has now answers nothing."""
        return [
            ("" if role == self.role else f"{self.heading}={role}", _(label))
            for role, label in ROLE_LABELS.items()
        ]

    @property
    def holds_marks(self) -> bool:
        return self.role == Role.MARKS

    @property
    def is_ignored(self) -> bool:
        return self.role == Role.IGNORED


@dataclass(frozen=True)
class Sample:
    name: str
    encoding: str
    layout: str
    columns: list[Column]
    rows: list[list[tuple[str, Column]]]
    columns_left_out: int


def read_samples(previews: Sequence[Preview]) -> list[Sample]:
    """The files as the reader understood them."""
    return [
        _sample(
            each.name,
            each.encoding,
            _(LAYOUT_LABELS[each.layout]),
            [Column(column.heading, column.role, column.reason) for column in each.columns],
            each.first_rows,
        )
        for each in previews[:MOST_TABLES]
    ]


def raw_samples(sources: Sequence[Source], encoding: str) -> list[Sample]:
    """The cells of files that are not understood yet, so that the user can see what is asked."""
    samples = []
    for source in sources[:MOST_TABLES]:
        with suppress(InputError):
            for sheet in filter(len, read_sheets(source, encoding)):
                # Faults are reported by row, so each row starts with its number.
                numbers = enumerate(sheet.row_numbers[:MOST_ROWS].tolist())
                rows = [[_("Row %d") % number, *sheet.row(index)] for index, number in numbers]
                columns = [Column("", Role.IGNORED), *[Column("")] * (len(rows[0]) - 1)]
                samples.append(_sample(sheet.place, sheet.encoding, "", columns, rows))
    return samples[:MOST_TABLES]


def _sample(
    name: str, encoding: str, layout: str, columns: list[Column], rows: Sequence[Sequence[str]]
) -> Sample:
    # Of a very wide table, the columns that are not marks are the ones worth checking.
    by_interest = sorted(range(len(columns)), key=lambda at: columns[at].holds_marks)
    shown = sorted(by_interest[:MOST_COLUMNS])
    return Sample(
        name,
        encoding.upper().replace("_", "-"),
        layout,
        [columns[at] for at in shown],
        [[(row[at], columns[at]) for at in shown] for row in rows[:MOST_ROWS]],
        len(columns) - len(shown),
    )
