"""A whole file of questions, handed to the reader or writer of its format."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.tables.delimited import Text, decode, delimited_sheet
from evenmark.tables.workbook import is_workbook, workbook_sheets
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats import limits
from itembank.formats.aiken import read_aiken
from itembank.formats.archives import Archive, is_zip
from itembank.formats.detection import SAMPLE, declared_encoding, text_format
from itembank.formats.gift.reading import read_gift
from itembank.formats.gift.writing import write_gift
from itembank.formats.jsonl import read_jsonl, write_jsonl
from itembank.formats.moodle.reading import read_moodle
from itembank.formats.moodle.writing import write_moodle
from itembank.formats.qti import is_qti, read_qti, write_qti
from itembank.formats.safe_xml import parse_xml, peek_root
from itembank.formats.table.cells import cleaned
from itembank.formats.table.reading import read_table
from itembank.formats.table.writing import write_xlsx
from itembank.items import BankReading, Export, Item


class ExportFormat(NamedTuple):
    label: str
    extension: str
    write: Callable[[Sequence[Item]], Export]


EXPORT_FORMATS = {
    "moodle": ExportFormat("Moodle XML", ".xml", write_moodle),
    "gift": ExportFormat("GIFT", ".gift", write_gift),
    "qti": ExportFormat(gettext_noop("QTI package for Canvas"), ".zip", write_qti),
    "xlsx": ExportFormat(gettext_noop("Excel workbook"), ".xlsx", write_xlsx),
    "jsonl": ExportFormat("JSON Lines", ".jsonl", write_jsonl),
}
LINE_READERS = {"jsonl": read_jsonl, "gift": read_gift, "aiken": read_aiken}
DECLARATION = re.compile(r"<\?xml\s[^<>]*>")


def read_bank(source: Source, encoding: str | None = None) -> BankReading:
    """The questions in a file of any format, with the place and cause of each broken one.

    Raises `InputError` where the file as a whole is refused, or holds no question at all.
    """
    if is_zip(source.content) or is_workbook(source):
        reading = _read_package(source, encoding)
    else:
        reading = _read_text(decode(source, encoding or declared_encoding(source.content)))
    if not reading.items and not reading.faults:
        raise InputError(
            " ".join([_("%(name)s holds no questions.") % {"name": source.name}, *reading.notes])
        )
    return reading


def write_bank(items: Sequence[Item], format: str) -> Export:
    """The items as a file in one of `EXPORT_FORMATS`, with all that it could not carry."""
    return EXPORT_FORMATS[format].write(items)


def _read_package(source: Source, encoding: str | None) -> BankReading:
    names = []
    if is_zip(source.content):
        archive = Archive(source)
        names = archive.names
        if len(names) == 1 and not is_zip(content := archive.read(names[0])):
            return read_bank(Source(f"{source.name}/{names[0]}", content), encoding)
        # An OpenDocument file has a “mimetype”, and is best told to be saved as xlsx.
        if "xl/workbook.xml" not in archive and "mimetype" not in archive:
            return read_qti(source)
    reading = read_table(source.name, "xlsx", workbook_sheets(source, cleaned))
    if any(name.startswith("xl/media/") for name in names):
        note = _("Pictures that were pasted into the workbook are left out.")
        return replace(reading, notes=(*reading.notes, note))
    return reading


def _read_text(text: Text) -> BankReading:
    if not text.content or text.content.isspace():
        raise InputError(_("%(name)s is empty.") % {"name": text.name})
    format = text_format(text.name, text.content[:SAMPLE].replace("\r", "\n"))
    if format == "csv":
        return read_table(text.name, format, [delimited_sheet(text, cleaned)])
    lines = text.content.replace("\r\n", "\n").replace("\r", "\n")
    if format != "xml":
        limits.check(text.name, gettext_noop("lines"), lines.count("\n"), limits.MAX_LINES)
        return LINE_READERS[format](text.name, lines.replace("\n\ufeff", "\n"))
    root = peek_root(_as_utf8(lines[:SAMPLE]), text.name)
    if root is not None and root.tag == "quiz":
        return read_moodle(text.name, lines)
    source = Source(text.name, _as_utf8(lines))
    if root is not None and is_qti(root):
        return read_qti(source)
    parse_xml(source.content, source.name)  # If it is damaged, that is the more useful message.
    raise InputError(_("%(name)s is XML, but neither Moodle XML nor QTI.") % {"name": source.name})


def _as_utf8(xml: str) -> bytes:
    """The XML without its declaration, which may name the encoding that it used to have."""
    return DECLARATION.sub("", xml, count=1).encode()
