"""Grades as the files that Moodle's and Canvas's gradebooks import.

Both read a blank as "erase this grade", so only those whose grade is to change have a row.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import NamedTuple

from assessment.formats.roster import ADDRESS
from assessment.formats.words import fold
from assessment.grading import exact, plain
from evenmark.tables import Cell, Table
from evenmark.tables.writing import looks_like_formula
from evenmark.wording import gettext as _

MOODLE, CANVAS = "moodle", "canvas"
NUMBER, LOGIN, CANVAS_ID, EMAIL = "number", "login", "canvas_id", "email"
MATCHES = {MOODLE: (EMAIL, NUMBER, LOGIN), CANVAS: (NUMBER, LOGIN, CANVAS_ID, EMAIL)}
"""What each LMS can find a student by. The first of those that fit most students is preferred."""

MADE_UP_CODE = re.compile("LMS-[0-9A-F]{8}")
"""What a student is given who comes by LTI with no number."""
MOODLE_KEYS = {NUMBER: "ID number", LOGIN: "Username", EMAIL: "Email address"}
MOODLE_NEW_ITEM = Decimal(100)
"""The maximum of a grade item that Moodle's import makes. A file cannot state another."""
CANVAS_COLUMNS = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
CANVAS_RESERVED = {*CANVAS_COLUMNS, "LastName", "FirstName", "Integration ID", "Root Account"}
CANVAS_OWN_WORDS = re.compile(
    "(Current|Final) (Score|Points|Grade)|Override (Score|Grade)|Points Possible"
)


class Entry(NamedTuple):
    """One student's line of a gradebook."""

    examinee_id: int
    code: str
    name: str
    email: str
    value: Decimal | None
    out_of: Decimal
    excused: bool = False
    had_grade: bool = False
    """An earlier version had a value, which the gradebook may still hold."""

    def scaled(self, top: Decimal) -> str:
        return "" if self.value is None else plain(exact(self.value * top / self.out_of, 2))


class Unmatched(NamedTuple):
    entry: Entry
    reason: str


class Export(NamedTuple):
    table: Table
    included: int
    unmatched: list[Unmatched]


def entries_for(lms: str, entries: Sequence[Entry]) -> list[Entry]:
    """Those with something to import. Moodle's files have no way to excuse."""
    return [
        each
        for each in entries
        if each.value is not None or each.had_grade or (each.excused and lms == CANVAS)
    ]


def best_match(lms: str, entries: Sequence[Entry]) -> str:
    wanted = entries_for(lms, entries)
    # Nothing shows that a number is a login or Canvas's own id, so those are never assumed.
    ways = [way for way in MATCHES[lms] if way in (NUMBER, EMAIL)]
    return max(ways, key=lambda way: sum(bool(_key(each, way)) for each in wanted))


def export(lms: str, title: str, entries: Sequence[Entry], match: str, top: Decimal) -> Export:
    """The file for a column whose maximum is `top`."""
    wanted, keys = entries_for(lms, entries), [_key(each, match) for each in entries]
    shared = _repeated(keys)
    found, unmatched = {}, []
    for entry in wanted:
        key = _key(entry, match)
        if why := _fault(key, match, shared):
            unmatched.append(Unmatched(entry, why))
        else:
            found[entry.examinee_id] = key
    title = " ".join(title.split())
    if lms == MOODLE:
        return Export(_moodle(title, wanted, found, match, top), len(found), unmatched)
    namesakes = _repeated([each.name or each.code for each in entries])
    table = _canvas(title, wanted, found, match, top, namesakes)
    return Export(table, len(wanted), unmatched)


def _key(entry: Entry, match: str) -> str:
    if match == EMAIL:
        return entry.email or (entry.code if ADDRESS.fullmatch(entry.code) else "")
    if match == CANVAS_ID:
        # Canvas would read "007" or "7b" as its user 7.
        return entry.code if re.fullmatch("[1-9][0-9]*", entry.code) else ""
    # A roster with no ids leaves the name, or else the address, in place of the number.
    is_name = entry.code == entry.name or (" " in entry.code and not entry.name)
    is_address = match == NUMBER and ADDRESS.fullmatch(entry.code)
    return "" if is_name or is_address or MADE_UP_CODE.fullmatch(entry.code) else entry.code


def _repeated(texts: Sequence[str]) -> Callable[[str], bool]:
    counts = Counter(map(fold, texts))
    return lambda text: counts[fold(text)] > 1


def _fault(key: str, match: str, is_shared: Callable[[str], bool]) -> str:
    if not key:
        return _("No e-mail address is known.") if match == EMAIL else _("No such id is known.")
    if is_shared(key):
        return _("Somebody else has “%(key)s” too.") % {"key": key}
    if looks_like_formula(key):
        return _("A spreadsheet would take “%(key)s” for a formula.") % {"key": key}
    return ""


def _moodle(
    title: str, entries: Sequence[Entry], keys: dict[int, str], match: str, top: Decimal
) -> Table:
    """One student whom Moodle cannot find stops its whole import, so those have no row."""
    tops = list(dict.fromkeys([top, MOODLE_NEW_ITEM]))
    heading = _("%(exam)s (out of %(top)s)")
    header = [MOODLE_KEYS[match], "Name"]
    header += [heading % {"exam": title, "top": plain(each)} for each in tops]
    rows: list[Sequence[Cell]] = [
        [keys[each.examinee_id], each.name, *map(each.scaled, tops)]
        for each in entries
        if each.examinee_id in keys
    ]
    return Table(title, header, rows)


def _canvas(
    title: str,
    entries: Sequence[Entry],
    keys: dict[int, str],
    match: str,
    top: Decimal,
    has_namesake: Callable[[str], bool],
) -> Table:
    """Canvas tries its own id, the SIS id, the login and the name, and then asks who is meant."""
    rows: list[Sequence[Cell]] = [["Points Possible", "", "", "", "", plain(top)]]
    column = {CANVAS_ID: 0, NUMBER: 1, LOGIN: 2, EMAIL: 2}[match]
    for entry in entries:
        ids, name = ["", "", ""], entry.name or entry.code
        ids[column] = keys.get(entry.examinee_id, "")
        # By name, Canvas would give both grades to the first of two namesakes.
        name = f"{name} [{entry.code}]" if has_namesake(name) else name
        rows.append([_for_canvas(name), *ids, "", "EX" if entry.excused else entry.scaled(top)])
    # A closing number in round brackets is read as the id of an assignment.
    title = re.sub(r"\((\d+)\)$", r"[\1]", _for_canvas(title))
    return Table(title, [*CANVAS_COLUMNS, title + "." * (title in CANVAS_RESERVED)], rows)


def _for_canvas(text: str) -> str:
    """Canvas drops a column, or misreads a row, that has one of its own phrases in this case."""
    return CANVAS_OWN_WORDS.sub(lambda found: found[0].capitalize(), text)
