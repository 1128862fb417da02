"""Canvas's rubric CSV: a row for each criterion, with three columns for each of its ratings.

Evenmark's own export may add "Weight", "Min" and "Max" columns.
"""

from itertools import zip_longest

from assessment.formats import words
from assessment.formats.faults import Faults, quote
from assessment.formats.header import SEARCHED_ROWS
from assessment.formats.rubrics.cells import YES, one_line, read_number, read_weight, scale_levels
from assessment.formats.rubrics.frame import is_total
from assessment.grids import Grid, GridLevel, GridRow
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

RATING_COLUMNS = ("ratingname", "ratingdescription", "ratingpoints")


def canvas_grids(sheet: Sheet, name: str) -> list[Grid]:
    """The sheet's rubrics, or none if it is not laid out so. `name` is for one that has none."""
    for start in range(min(len(sheet), SEARCHED_ROWS)):
        headings = [words.word(text).rstrip("0123456789") for text in sheet.row(start)]
        if {"criterianame", "ratingpoints"} <= set(headings):
            break
    else:
        return []
    rubrics: dict[str, tuple[list[GridRow], list[str]]] = {}
    faults = Faults()
    for index in range(start + 1, len(sheet)):
        if (cells := sheet.row(index)) == sheet.row(start):
            continue
        named = dict(zip(headings, cells, strict=True))
        if not named["criterianame"] and (is_total(cells[0]) or sum(map(bool, cells)) == 1):
            continue
        name = one_line(named.get("rubricname", "")) or name
        rows, notes = rubrics.setdefault(name, ([], []))
        try:
            rows.append(_criterion(named, _ratings(headings, cells), notes))
        except InputError as error:
            faults.add(
                _("%(place)s, row %(number)s: %(error)s")
                % {"place": sheet.place, "number": sheet.row_numbers[index], "error": error}
            )
    faults.refuse()
    if not rubrics:
        raise InputError(
            _("%(place)s has no criteria below its headings.") % {"place": sheet.place}
        )
    return [Grid(name, tuple(rows), tuple(notes)) for name, (rows, notes) in rubrics.items()]


def _ratings(headings: list[str], cells: list[str]) -> list[GridLevel]:
    # People add ratings to a row without adding headings for them.
    while headings[-1] == "" and tuple(headings[(end := headings.index("")) - 3 : end]) == (
        RATING_COLUMNS
    ):
        headings = [*headings[:end], *RATING_COLUMNS, *headings[end + 3 :]]
    cells = cells + [""] * (len(headings) - len(cells))
    names, texts, points = (
        [cell for heading, cell in zip(headings, cells, strict=True) if heading == column]
        for column in RATING_COLUMNS
    )
    levels = []
    for name, text, number in zip_longest(names, texts, points, fillvalue=""):
        if number:
            levels.append(
                GridLevel(read_number(number, gettext_noop("rating’s score")), one_line(name), text)
            )
        elif name or text:
            raise InputError(
                _("the rating %(value)s has no points.") % {"value": quote(name or text)}
            )
    return levels


def _criterion(row: dict[str, str], ratings: list[GridLevel], notes: list[str]) -> GridRow:
    name = one_line(row["criterianame"])
    if not name:
        raise InputError(_("the criterion has no name."))
    span = None
    if words.fold(row.get("criteriaenablerange", "")) in YES:
        # In Canvas, the lowest rating's range reaches down to nothing.
        points = [0.0, *(level.points for level in ratings)]
        span = (
            read_number(row["min"], gettext_noop("min")) if row.get("min") else min(points),
            read_number(row["max"], gettext_noop("max")) if row.get("max") else max(points),
        )
        if span[0] >= span[1]:
            raise InputError(_("%(name)s needs a rating with some points.") % {"name": quote(name)})
    levels = tuple(ratings) if span and len(ratings) < 2 else scale_levels(name, ratings, notes)
    weight = read_weight(row.get("weight") or "1")
    return GridRow(name, levels, span, weight, row.get("criteriadescription", ""))
