"""Finding which column of a roster holds what."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from assessment.formats import roster_words as words
from assessment.formats.faults import listing
from assessment.formats.header import SEARCHED_CELLS, SEARCHED_ROWS
from assessment.formats.roster_words import Use, use_of
from assessment.formats.words import word
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.wording import gettext

JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
NUMBERED = re.compile(r"\S*\d\S*")
OWN_USES = {
    False: (Use.EXAMINEE_ID, Use.EXAMINEE, Use.EXAMINEE_NAME),
    True: (Use.RATER_ID, Use.RATER, Use.RATER_NAME),
}


class Row(NamedTuple):
    place: str
    number: int
    cells: list[str]
    uses: dict[Use, list[int]]

    def all(self, *uses: Use) -> list[str]:
        """The filled cells of these uses, the preferred first."""
        return [self.cells[at] for use in uses for at in self.uses.get(use, ()) if self.cells[at]]

    def first(self, *uses: Use) -> str:
        return next(iter(self.all(*uses)), "")

    def identify(self, is_rater: bool) -> tuple[list[str], str]:
        """The person's ids, the best first, and their name."""
        own = OWN_USES[is_rater]
        if is_rater and not any(use in self.uses for use in own):
            own = OWN_USES[False]
        own_id, either, own_name = own
        ids, loose = self.all(own_id, Use.ID, Use.COUNTER), self.first(either)
        parts = [self.first(Use.FIRST_NAME), self.first(Use.LAST_NAME)]
        if JAPANESE.search("".join(parts)):
            parts.reverse()
        name = " ".join(filter(None, parts))
        whole = self.first(own_name, Use.NAME)
        # Beside a column of surnames, “Name” is the given name.
        name = f"{whole} {name}" if whole and name and name not in whole else whole or name
        if loose and (name or not ids):
            return [*ids, loose], name
        return ids, name or loose


@dataclass
class Columns:
    sheet: Sheet
    """The rows under the headings."""
    uses: dict[Use, list[int]]
    of_raters: bool
    notes: list[str] = field(default_factory=list)
    is_list: bool = False
    """Every word in it is a candidate number."""

    def __len__(self) -> int:
        return len(" ".join(self.sheet.row(0)).split()) if self.is_list else len(self.sheet)

    def rows(self) -> Iterator[Row]:
        for index, number in enumerate(self.sheet.row_numbers.tolist()):
            place, cells = (
                gettext("%(place)s, row %(number)s")
                % {"place": self.sheet.place, "number": number},
                self.sheet.row(index),
            )
            for each in [[code] for code in " ".join(cells).split()] if self.is_list else [cells]:
                yield Row(place, number, each, self.uses)


def find_columns(sheet: Sheet, of_raters: bool | None, *, may_be_bare: bool) -> Columns | None:
    """None for a sheet without headings, unless it `may_be_bare`."""
    meanings = [
        set(map(use_of, filter(None, sheet.row(at)[:SEARCHED_CELLS]))) - {None}
        for at in range(min(len(sheet), SEARCHED_ROWS))
    ]
    counts = [len(each) if each & words.IDENTIFYING else 0 for each in meanings]
    top = counts.index(max(counts))
    if not counts[top] or (counts[top] == 1 and _is_person(sheet.row(top))):
        return _bare(sheet, bool(of_raters)) if may_be_bare else None
    headings, below = sheet.row(top), sheet.take(slice(top + 1, None))
    below = below.take((below.codes != sheet.codes[top]).any(axis=1))
    uses = defaultdict(list)
    known = [(words.USES[word(text)], at) for at, text in enumerate(headings) if use_of(text)]
    for (use, _), at in sorted(known, key=lambda each: each[0][1]):
        alone = len(words.IDENTIFYING & meanings[top]) == 1
        if use != Use.COUNTER or alone or _are_ids(below.columns(at).cells()):
            uses[use].append(at)
    used = {at for columns in uses.values() for at in columns}
    unused = [text for at, text in enumerate(headings) if text and at not in used]
    notes = (
        [
            gettext("Not read from %(place)s: %(unused)s.")
            % {"place": sheet.place, "unused": listing(unused)}
        ]
        if unused
        else []
    )
    if of_raters is None:
        of_raters = word(sheet.name or "-") in words.RATER_ROLES or _lists_raters(uses)
    return Columns(below, dict(uses), of_raters, notes)


def _is_person(cells: list[str]) -> bool:
    """As “S1, Ann, student” is, in a file that has roles but no headings."""
    return bool(NUMBERED.fullmatch(next(filter(None, cells)))) and not use_of(cells[0])


def _are_ids(cells: list[str]) -> bool:
    numbers = list(filter(None, cells))
    counting = [str(number + 1) for number in range(len(numbers))]
    return numbers != counting and len(set(numbers)) == len(numbers)


def _lists_raters(uses: dict[Use, list[int]]) -> bool:
    if Use.ROLE in uses or any(use in uses for use in OWN_USES[False]):
        return False
    # After the name, a column “Tutor” says whose student somebody is.
    leftmost = min(words.IDENTIFYING & uses.keys(), key=lambda use: min(uses[use]))
    return leftmost in OWN_USES[True] or Use.CAPACITY in uses or Use.CONFLICTS in uses


def _bare(sheet: Sheet, of_raters: bool) -> Columns:
    """Without headings: a list of numbers or names, or rows of a number, a name and an address."""
    notes, firsts = [], [next(filter(None, sheet.row(at))) for at in range(len(sheet))]
    numbered = [bool(NUMBERED.fullmatch(text)) for text in firsts]
    titles = numbered.index(True) if any(numbered) else 0
    if 0 < titles <= min(3, len(sheet) - titles) and all(numbered[titles:]):
        notes.append(
            gettext("Taken for a title or heading, and left out: %(firsts)s.")
            % {"firsts": listing(firsts[:titles])}
        )
        sheet = sheet.take(slice(titles, None))
    filled = np.flatnonzero(sheet.codes.any(axis=0)).tolist()
    columns = {at: list(filter(None, sheet.columns(at).texts)) for at in filled[:SEARCHED_CELLS]}
    tokens = [token for cells in columns.values() for cell in cells for token in cell.split()]
    if len(sheet) == 1 and all(map(NUMBERED.fullmatch, tokens)) and "@" not in "".join(tokens[1:2]):
        return Columns(sheet, {Use.ID: [0]}, of_raters, notes, is_list=True)
    emails = [at for at, cells in columns.items() if all("@" in cell for cell in cells)]
    ids = [at for at in filled[:1] if len(filled) == 1 or all(map(NUMBERED.fullmatch, columns[at]))]
    names = [at for at in columns if at not in emails + ids]
    if len(names) > 1 or not (ids or emails) or any(columns[at][0].isdigit() for at in names):
        raise InputError(
            gettext(
                "%(place)s has several columns, and no headings that say what they hold. Add "
                "a first row with headings such as “Student ID”, “Name”, “Email” and "
                "“Section”."
            )
            % {"place": sheet.place}
        )
    return Columns(sheet, {Use.ID: ids, Use.NAME: names, Use.EMAIL: emails}, of_raters, notes)
