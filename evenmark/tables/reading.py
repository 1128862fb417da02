"""Any supported file as sheets of text, told apart by content and not by name."""

from evenmark.tables.delimited import decode, delimited_sheet
from evenmark.tables.sheet import Sheet
from evenmark.tables.values import Source
from evenmark.tables.workbook import is_workbook, workbook_sheets


def read_sheets(source: Source, encoding: str = "") -> list[Sheet]:
    """A workbook's visible sheets, or a text file's one sheet."""
    if is_workbook(source):
        return workbook_sheets(source)
    return [delimited_sheet(decode(source, encoding))]
