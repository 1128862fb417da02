"""Reading questions from the sheets of a workbook, or from a CSV or TSV file."""

import re
from collections.abc import Sequence

import numpy as np

from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats import limits
from itembank.formats.gathering import Gathering
from itembank.formats.table.files import is_files_sheet, stored_files
from itembank.formats.table.headings import layout_of
from itembank.formats.table.rows import RowReader
from itembank.items import BankReading

HEADING_ROWS = 30
UNNAMED_SHEET = re.compile(r"(sheet|シート) ?\d*", re.I)


def read_table(name: str, format: str, sheets: Sequence[Sheet]) -> BankReading:
    gathering = Gathering(name, format)
    sheets = [sheet for sheet in sheets if len(sheet)]
    # A workbook stores a repeated text once, so its size says little.
    characters = sum(np.array([*map(len, s.texts)])[s.codes].sum() for s in sheets)
    limits.check(name, gettext_noop("characters"), characters, limits.MAX_CHARACTERS)
    files = stored_files(filter(is_files_sheet, sheets))
    headed = []
    for sheet in (sheet for sheet in sheets if not is_files_sheet(sheet)):
        limits.check(name, gettext_noop("columns"), sheet.codes.shape[1], limits.MAX_COLUMNS)
        if (top := _heading_row(sheet)) is None:
            gathering.notes.append(
                _("The sheet “%(name)s” has no Question column, so is left out.")
                % {"name": sheet.name}
            )
        else:
            headed.append((sheet, top))
    if not headed:
        raise InputError(
            _(
                "%(name)s has no column headed Question or 問題文. A table needs a row of "
                "headings, such as Question, A, B, C, D, Answer. Moodle XML, GIFT, Aiken, QTI "
                "and JSON Lines can be read too, but it is none of these."
            )
            % {"name": name}
        )
    for sheet, top in headed:
        limits.check(name, gettext_noop("questions"), len(sheet) - top - 1, limits.MAX_QUESTIONS)
        # Teachers keep a sheet for each chapter.
        is_chapter = len(headed) > 1 and not UNNAMED_SHEET.fullmatch(sheet.name)
        place = _("sheet “%(name)s”, row %(number)s") if sheet.name else _("row %(number)s")
        headings, *rows = map(sheet.row, range(top, len(sheet)))
        numbers = sheet.row_numbers[top + 1 :].tolist()
        numbered = {at: row for at, row in zip(numbers, rows, strict=True) if row != headings}
        reader = RowReader(headings, list(numbered.values()), files, gathering.notes)
        for number, row in numbered.items():
            where = place % {"name": sheet.name, "number": number}
            gathering.add(where, reader.item, row, [sheet.name] * is_chapter)
    return gathering.reading()


def _heading_row(sheet: Sheet) -> int | None:
    """The first row with a question column and another that is known, past any title."""
    layouts = [layout_of(sheet.row(at)) for at in range(min(len(sheet), HEADING_ROWS))]
    candidates = [at for at, layout in enumerate(layouts) if "stem" in layout.single]
    return max(candidates, key=lambda at: layouts[at].recognised > 1, default=None)
