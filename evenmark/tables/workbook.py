"""Excel workbooks, read as the text of their cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from typing import IO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from evenmark.errors import InputError
from evenmark.tables import limits
from evenmark.tables.sheet import Sheet, build_sheet, tidy
from evenmark.tables.values import Source
from evenmark.wording import gettext, gettext_noop

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
FILLED_CELL = re.compile(rb"""\sr=["']([A-Za-z]{1,7})([0-9]{1,10})["'][^<>]*+(?<!/)>""")
DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError)


def is_workbook(source: Source) -> bool:
    return source.content.startswith((ZIP, OLD_OFFICE))


def workbook_sheets(source: Source, clean: Callable[[str], str] = tidy) -> list[Sheet]:
    """The worksheets that are not hidden, with merged cells repeated down their rows."""
    limits.check_bytes(source.name, len(source.content))
    try:
        _check_size(source)
        with CalamineWorkbook.from_filelike(io.BytesIO(source.content)) as book:
            names = [
                each.name
                for each in book.sheets_metadata
                if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
            ]
            sheets = (book.get_sheet_by_name(name, load_merged_cells=True) for name in names)
            return [build_sheet(source.name, each.name, "", _rows(each), clean) for each in sheets]
    except DAMAGE as error:
        raise _unreadable(source) from error


def _unreadable(source: Source) -> InputError:
    return InputError(
        gettext(
            "%(name)s is damaged, has a password, or is not an xlsx workbook. Open it and "
            "save it as xlsx or CSV, without a password."
        )
        % {"name": source.name}
    )


def _check_size(source: Source) -> None:
    """Calamine allocates a sheet's whole rectangle, so one stray far cell could exhaust memory."""
    with zipfile.ZipFile(io.BytesIO(source.content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise _unreadable(source)
        unpacked = sum(member.file_size for member in archive.infolist()) / limits.MEGABYTE
        most = limits.MAX_UNPACKED_BYTES // limits.MEGABYTE
        limits.check(source.name, gettext_noop("MB when unpacked"), unpacked, most)
        cells = 0
        for member in archive.infolist():
            if "sheets/" in member.filename:
                with archive.open(member) as xml:
                    rows, columns = _extent(xml)
                cells += rows * columns
                limits.check_shape(source.name, rows, columns)
                limits.check(source.name, gettext_noop("cells"), cells, limits.MAX_CELLS)


def _extent(xml: IO[bytes]) -> tuple[int, int]:
    rows, columns, rest = 0, 0, b""
    while block := xml.read(limits.MEGABYTE):
        found = FILLED_CELL.findall(rest + block)
        rest = block[-1000:]
        for letters in {letters for letters, _ in found}:
            places = enumerate(reversed(letters.upper()))
            columns = max(columns, sum((letter - 64) * 26**place for place, letter in places))
        rows = max([rows, *map(int, {number for _, number in found})])
    return rows, columns


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    if sheet.start is None:
        return
    left = [""] * sheet.start[1]
    starting: dict[int, list[tuple[int, int]]] = {}
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        starting.setdefault(top, []).append((column, bottom))
    merged: list[tuple[int, int, str]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = left + [cell if type(cell) is str else _text(cell) for cell in cells]
        if merged or number in starting:
            merged = [each for each in merged if each[1] >= number]
            merged += [(at, end, row[at]) for at, end in starting.get(number, ()) if at < len(row)]
            for column, _, text in merged:
                row[column] = text
        yield row


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
    return cell.value if isinstance(cell, CellError) else str(cell)
