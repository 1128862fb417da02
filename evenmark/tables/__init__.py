"""Reading and writing CSV, TSV and xlsx files, without Django."""

from evenmark.tables.values import Cell, Source, Table
from evenmark.tables.writing import csv_bytes, xlsx_bytes

__all__ = ["Cell", "Source", "Table", "csv_bytes", "xlsx_bytes"]
