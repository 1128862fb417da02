"""Reading a table of who is to mark whom: an examinee, one or more raters, and perhaps a task."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from assessment.formats.choices import Role
from assessment.formats.header import Headed, find_header
from assessment.formats.roster import NO_VALUE
from assessment.formats.words import KEYS, RATER_HEADING, fold, key_role, word
from evenmark.errors import InputError
from evenmark.tables import Source, limits, read_sheets
from evenmark.wording import gettext, gettext_noop

MOST_ROWS = 200_000


class Allocation(NamedTuple):
    place: str
    examinee: str
    rater: str
    task: str


class Names:
    """Finds a row by its code, or failing that by a name or address that only it has.

    Each row is an id, a code, and any such details.
    """

    def __init__(self, rows: Iterable[tuple[Any, ...]]) -> None:
        self._tiers: list[dict[str, set[int]]] = [defaultdict(set) for _ in range(4)]
        exact, folded, described, unpadded = self._tiers
        for pk, code, *details in rows:
            exact[code].add(pk)
            folded[fold(code)].add(pk)
            for detail in filter(None, details):
                described[fold(detail)].add(pk)
            # A spreadsheet turns 007 into 7.
            if code.isdigit():
                unpadded[code.lstrip("0")].add(pk)

    def find(self, text: str) -> set[int]:
        keys = [text, *[fold(text)] * 3]
        found = (tier.get(key) for tier, key in zip(self._tiers, keys, strict=True))
        return next(filter(None, found), set())


def read_allocations(source: Source) -> list[Allocation]:
    """One for each rater who is named. A row that names none leaves its examinee undealt."""
    sheets = [sheet for sheet in read_sheets(source) if len(sheet)]
    limits.check(source.name, gettext_noop("rows"), sum(map(len, sheets)), MOST_ROWS)
    found = [each for sheet in sheets for each in _allocations(find_header(sheet, _meaning))]
    if not found:
        raise InputError(
            gettext(
                "%(name)s gives no script to a rater. It needs the headings “Examinee” and "
                "“Rater”, with a row for each marking under them."
            )
            % {"name": source.name}
        )
    return found


def _meaning(heading: str) -> Role | None:
    return Role.RATER if RATER_HEADING.fullmatch(word(heading)) else key_role(heading)


def _best(table: Headed, role: Role) -> list[int]:
    """The columns with the likeliest heading for the role, as an id is before a name."""
    ranks = {at: KEYS[text][1] for at, text in enumerate(table.words) if key_role(text) == role}
    return [at for at, rank in ranks.items() if rank == min(ranks.values())]


def _allocations(table: Headed) -> Iterator[Allocation]:
    numbered = [
        at for at, text in enumerate(table.words) if _meaning(text) == Role.RATER != key_role(text)
    ]
    examinees, tasks = _best(table, Role.EXAMINEE), _best(table, Role.TASK)
    raters = sorted(_best(table, Role.RATER) + numbered)
    for index, number in enumerate(table.rows.row_numbers.tolist() if examinees else ()):
        cells, place = (
            table.rows.row(index),
            gettext("%(place)s, row %(number)s") % {"place": table.rows.place, "number": number},
        )
        for rater in (cells[at] for at in raters if fold(cells[at]) not in NO_VALUE):
            yield Allocation(place, cells[examinees[0]], rater, cells[tasks[0]] if tasks else "")
