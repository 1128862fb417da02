"""Short ways to read and write the made-up files of these tests."""

import io
import zipfile

import openpyxl

from evenmark.tables import Source
from itembank.formats import EXPORT_FORMATS, read_bank, write_bank
from itembank.items import Choice, Item, ItemType

PNG = b"\x89PNG\r\n\x1a\n made up"


def read(content, name="bank.txt", encoding=None):
    content = content.encode() if isinstance(content, str) else content
    return read_bank(Source(name, content), encoding)


def only(content, name="bank.txt"):
    reading = read(content, name)
    assert reading.faults == ()
    (item,) = reading.items
    return item


def faults(reading):
    return [(fault.place, fault.cause) for fault in reading.faults]


def answers(item):
    return [(choice.text, choice.credit) for choice in item.choices]


def right(item):
    return [choice.text for choice in item.choices if choice.credit > 0]


def again(items, format):
    """The items after they are written and read back."""
    reading = read(write_bank(items, format).content, "bank" + EXPORT_FORMATS[format].extension)
    assert reading.faults == ()
    return list(reading.items)


def lost(item, format):
    return [(loss.what, loss.whole_item) for loss in write_bank([item], format).losses]


def choice_item(**changes):
    usual = {
        "id": "q1",
        "type": ItemType.CHOICE,
        "stem": "Which?",
        "choices": (Choice("this", 1.0), Choice("that")),
    }
    return Item(**usual | changes)


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return file.getvalue()
