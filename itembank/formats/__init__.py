"""Reading and writing files of questions, without Django."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from evenmark.tables import Source
from evenmark.tables.delimited import decode
from itembank.items import BankReading, Choice, Export, Item, ItemType
from itembank.markup import from_plain, plain_text


class ExportFormat(NamedTuple):
    label: str
    extension: str


EXPORT_FORMATS = {
    "moodle": ExportFormat("Moodle XML", ".xml"),
    "gift": ExportFormat("GIFT", ".gift"),
    "qti": ExportFormat("QTI package for Canvas", ".zip"),
    "xlsx": ExportFormat("Excel workbook", ".xlsx"),
    "jsonl": ExportFormat("JSON Lines", ".jsonl"),
}


def read_bank(source: Source, encoding: str | None = None) -> BankReading:
    """The questions in a file."""
    lines = decode(source, encoding or "").content.split("\n")
    items = [
        Item(
            str(record.get("id", "")),
            ItemType.CHOICE,
            from_plain(record["stem"]),
            choices=tuple(
                Choice(from_plain(text), (at in record["answer"]) / max(len(record["answer"]), 1))
                for at, text in enumerate(record["choices"])
            ),
            multiple=len(record["answer"]) > 1,
            path=tuple(record.get("path", ())),
        )
        for record in map(json.loads, filter(str.strip, lines))
    ]
    return BankReading("jsonl", tuple(items))


def write_bank(items: Sequence[Item], format: str) -> Export:
    """The items as a file in one of `EXPORT_FORMATS`."""
    if format != "jsonl":
        raise NotImplementedError(format)
    records = (
        {
            "id": item.id,
            "type": item.type,
            "stem": plain_text(item.stem),
            "choices": [plain_text(choice.text) for choice in item.choices],
            "answer": [at for at, choice in enumerate(item.choices) if choice.credit > 0],
            "path": item.path,
        }
        for item in items
    )
    return Export("".join(json.dumps(record) + "\n" for record in records).encode())
