"""Reading and writing files of questions, without Django."""

from itembank.formats.banks import EXPORT_FORMATS, ExportFormat, read_bank, write_bank

__all__ = ["EXPORT_FORMATS", "ExportFormat", "read_bank", "write_bank"]
