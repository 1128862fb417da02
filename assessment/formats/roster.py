"""Reading a list of examinees and raters: a spreadsheet, an LMS's export, or bare numbers."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from email.utils import parseaddr

from assessment.formats import roster_words as words
from assessment.formats.faults import Faults, quote
from assessment.formats.roster_columns import Columns, Row, find_columns
from assessment.formats.roster_words import Use
from assessment.formats.spelling import ROUNDED_NUMBER, identity
from assessment.formats.words import as_typed, fold, word
from evenmark.errors import InputError
from evenmark.tables import Source, limits, read_sheets
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop, ngettext

MOST_PEOPLE = 100_000
LONGEST_DETAIL = 200
ADDRESS = re.compile(r"[^\s@,;<>]+@[^\s@,;<>]+")
CAPACITY = re.compile(r"([0-9]{1,6})(?:[.,]0+)?")
NO_VALUE = {"", "-", "n/a", "none", "nolimit", "unlimited", "nogroups", "なし", "グループなし"}


@dataclass(frozen=True)
class Entry:
    """One person. A blank says nothing, so it leaves what the exam has."""

    place: str
    is_rater: bool
    code: str
    name: str = ""
    email: str = ""
    sections: tuple[str, ...] = ()
    """Cells as they were written: only the exam can tell whether a comma parts two names."""
    conflicts: tuple[str, ...] = ()
    capacity: int | None = None
    other_ids: tuple[str, ...] = ()
    is_peer: bool = False
    """An examinee who also marks."""


@dataclass
class RosterReading:
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def read_roster(source: Source, of_raters: bool | None = None, encoding: str = "") -> RosterReading:
    """Everybody in the file, once each. `of_raters` is for rows that name no role."""
    reading, faults = RosterReading(), Faults()
    sheets = [sheet for sheet in read_sheets(source, encoding) if len(sheet)]
    limits.check(source.name, gettext_noop("rows"), sum(map(len, sheets)), MOST_PEOPLE)
    found: dict[tuple[bool, str], Entry] = {}
    for sheet in sheets:
        columns = find_columns(sheet, of_raters, may_be_bare=len(sheets) == 1)
        if columns is None:
            reading.notes.append(
                _("%(place)s is left out: it has no heading such as “Name”.")
                % {"place": sheet.place}
            )
            continue
        limits.check(source.name, gettext_noop("people"), len(columns), MOST_PEOPLE)
        reading.notes += columns.notes
        for entry in _entries(columns, reading.notes, faults):
            key = (entry.is_rater, fold(entry.code))
            found[key] = _merged(found[key], entry, faults) if key in found else entry
    faults.refuse()
    if not found:
        raise InputError(
            _(
                "%(name)s lists nobody. Give each person a row, under headings such as "
                "“Student ID”, “Name” and “Email”, or give one candidate number on each line."
            )
            % {"name": source.name}
        )
    reading.entries = list(found.values())
    return reading


def _entries(columns: Columns, notes: list[str], faults: Faults) -> Iterator[Entry]:
    remarks = defaultdict(list)
    for row in columns.rows():
        roles = {word(each) for each in re.split("[,;/、]", row.first(Use.ROLE)) if each.strip()}
        sits = bool(roles & (words.EXAMINEE_ROLES | words.PEER_ROLES))
        marks = bool(roles & (words.RATER_ROLES | words.PEER_ROLES))
        entry = _entry(row, marks and not sits if roles else columns.of_raters, faults)
        is_named = any(map(str.isalnum, entry.code))
        if not is_named or words.NOT_PEOPLE & {word(entry.code), word(entry.name)}:
            remarks[_("Left out, as no person")].append(row.number)
        elif roles and roles <= words.ONLOOKER_ROLES:
            remarks[_("Left out, as neither examinee nor rater")].append(row.number)
        elif roles and not (sits or marks):
            role = quote(row.first(Use.ROLE))
            faults.add(
                _("%(place)s: the role %(role)s is not known. Use examinee, rater or peer.")
                % {"place": row.place, "role": _(role)}
            )
        else:
            if not entry.email and fold(row.first(Use.EMAIL)) not in NO_VALUE:
                remarks[_("Read without an e-mail address, which is not valid")].append(row.number)
            yield replace(entry, is_peer=True) if sits and marks else entry
    for remark, numbers in remarks.items():
        rows = ", ".join(map(str, numbers[:10])) + ", …" * (len(numbers) > 10)
        wording = ngettext(
            "%(remark)s: %(place)s, row %(rows)s.",
            "%(remark)s: %(place)s, rows %(rows)s.",
            len(numbers),
        )
        notes.append(wording % {"remark": remark, "place": columns.sheet.place, "rows": rows})


def _entry(row: Row, is_rater: bool, faults: Faults) -> Entry:
    ids, name = row.identify(is_rater)
    written = [row.first(Use.EMAIL), *ids]
    email = next(filter(None, map(_address, written)), "")
    code, *other_ids = ids or [email or name]
    sections = _given(row.first(Use.SECTION))
    if ROUNDED_NUMBER.fullmatch(code):
        faults.add(
            _(
                "%(place)s: a spreadsheet has rounded the id to %(code)s. Use the original "
                "workbook, or format the ids as text."
            )
            % {"place": row.place, "code": quote(code)}
        )
    if long := next((each for each in (code, name, email) if len(each) > LONGEST_DETAIL), None):
        faults.add(
            _("%(place)s: %(long)s is longer than %(limit)s characters.")
            % {"place": row.place, "long": quote(long), "limit": LONGEST_DETAIL}
        )
    entry = Entry(row.place, is_rater, identity(code), name, email, sections)
    if not is_rater:
        return replace(entry, other_ids=tuple(other_ids))
    return replace(
        entry,
        other_ids=tuple(other_ids),
        conflicts=_given(*row.all(Use.CONFLICTS)),
        capacity=_capacity(row, faults),
    )


def _given(*cells: str) -> tuple[str, ...]:
    return tuple(cell for cell in cells if fold(cell) not in NO_VALUE)


def _address(text: str) -> str:
    text = as_typed(text).removeprefix("mailto:")
    text = parseaddr(text)[1] if "<" in text else text
    return text if ADDRESS.fullmatch(text) else ""


def _capacity(row: Row, faults: Faults) -> int | None:
    for text in _given(row.first(Use.CAPACITY)):
        if number := CAPACITY.fullmatch(re.sub(r"[, ](?=[0-9]{3}$)", "", as_typed(text))):
            return int(number[1])
        faults.add(
            _("%(place)s: the capacity %(text)s is not a whole number of scripts.")
            % {"place": row.place, "text": quote(text)}
        )
    return None


def _merged(first: Entry, again: Entry, faults: Faults) -> Entry:
    """Somebody who is listed once for each of their sections."""
    for before, now in ((first.name, again.name), (first.email, again.email)):
        if before and now and fold(before) != fold(now):
            faults.add(
                _(
                    "%(place)s: %(code)s is %(now)s here, but %(before)s in %(other_place)s. Give "
                    "each person an id of their own."
                )
                % {
                    "place": again.place,
                    "code": quote(again.code),
                    "now": quote(now),
                    "before": quote(before),
                    "other_place": first.place,
                }
            )
            break
    return replace(
        first,
        name=first.name or again.name,
        email=first.email or again.email,
        sections=tuple(dict.fromkeys(first.sections + again.sections)),
        conflicts=first.conflicts + again.conflicts,
        capacity=again.capacity if first.capacity is None else first.capacity,
        is_peer=first.is_peer or again.is_peer,
    )
