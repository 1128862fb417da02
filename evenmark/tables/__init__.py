"""Reading and writing CSV, TSV and xlsx files, without Django."""

from evenmark.tables.reading import read_sheets
from evenmark.tables.sheet import Sheet
from evenmark.tables.values import Cell, Source, Table
from evenmark.tables.writing import csv_bytes, xlsx_bytes

__all__ = ["Cell", "Sheet", "Source", "Table", "csv_bytes", "read_sheets", "xlsx_bytes"]
