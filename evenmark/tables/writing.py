"""Tables as CSV and xlsx files in which users' text can never run as a formula."""

import csv
import io
import math
import re
from collections.abc import Iterable
from numbers import Integral, Real

from evenmark.errors import InputError
from evenmark.tables.values import Cell, Table
from evenmark.wording import gettext as _

FORMULA_START = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?")
SHEET_ROWS, SHEET_COLUMNS, SHEET_NAME_LENGTH = 1_048_576, 16_384, 31
CELL_LENGTH = 32_767


def looks_like_formula(text: str) -> bool:
    """Whether a spreadsheet that opens a CSV file might evaluate this text."""
    return bool(FORMULA_START.match(text)) and not NEGATIVE_NUMBER.fullmatch(text)


def csv_bytes(table: Table) -> bytes:
    """UTF-8 with the byte-order mark that Excel needs; formula-like text gets an apostrophe."""
    text = io.StringIO()
    writer = csv.writer(text)
    for row in (table.header, *table.rows):
        writer.writerow(
            "'" + cell if isinstance(cell, str) and looks_like_formula(cell) else cell
            for cell in map(_plain, row)
        )
    return text.getvalue().encode("utf-8-sig")


def xlsx_bytes(tables: Iterable[Table]) -> bytes:
    """A workbook with one sheet for each table, and text typed as text."""
    import xlsxwriter  # Slow to import, and most runs write no workbook.

    file = io.BytesIO()
    names: set[str] = set()
    # Row by row through a temporary file is a third faster than in memory, and far smaller.
    with xlsxwriter.Workbook(file, {"constant_memory": True}) as book:
        bold = book.add_format({"bold": True})
        for table in tables:
            if len(table.rows) >= SHEET_ROWS or len(table.header) > SHEET_COLUMNS:
                raise InputError(
                    _("%(name)s is too large for an Excel sheet. Use CSV instead.")
                    % {"name": table.name}
                )
            sheet = book.add_worksheet(_sheet_name(table.name, names))
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(table.header):
                cells = [heading, *(row[column] for row in table.rows[:50] if column < len(row))]
                longest = max(len(cell) for cell in cells if isinstance(cell, str))
                sheet.set_column(column, column, min(max(longest + 2, 12), 60))
                sheet.write_string(0, column, heading, bold)
            for number, row in enumerate(table.rows, 1):
                for column, cell in enumerate(map(_plain, row)):
                    if isinstance(cell, int | float):
                        sheet.write_number(number, column, cell)
                    elif cell:
                        sheet.write_string(number, column, cell)
    return file.getvalue()


def _plain(cell: object) -> Cell:
    """The cell as a built-in type; numpy's scalars come here too."""
    if cell is None or isinstance(cell, str):
        return cell
    if type(cell) is float and math.isfinite(cell):  # Most cells; the checks below are slow.
        return cell + 0.0
    if isinstance(cell, Integral):
        return int(cell)
    if isinstance(cell, Real):
        number = float(str(cell)) + 0.0  # By way of text, so that a float32 0.1 stays 0.1.
        if math.isnan(number):
            return None
        return number if math.isfinite(number) else str(number)
    return str(cell)


def _sheet_name(wanted: str, taken: set[str]) -> str:
    """A name that Excel allows and that no earlier sheet has; it joins `taken`."""
    base = re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", wanted)[:SHEET_NAME_LENGTH].strip("' ") or "Sheet"
    name, copy = base, 1
    while name.casefold() in taken:
        copy += 1
        name = f"{base[: SHEET_NAME_LENGTH - len(str(copy)) - 1]} {copy}"
    taken.add(name.casefold())
    return name
