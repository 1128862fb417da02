"""A workbook's images, kept as text on a sheet of their own so that rows can be sorted freely."""

from base64 import b64encode
from collections.abc import Iterable
from contextlib import suppress
from hashlib import sha256

from evenmark.tables import Sheet, Table
from itembank.formats.gathering import Broken, file_content
from itembank.items import Image

HEADER = ["File key", "File name", "Part", "Base64"]
PART_LENGTH = 32_000


def file_key(image: Image) -> str:
    return "f" + sha256(image.name.encode() + b"\0" + image.content).hexdigest()[:16]


def files_table(images: Iterable[Image]) -> Table:
    rows: list[list[str | int]] = []
    for image in dict.fromkeys(images):
        key, text = file_key(image), b64encode(image.content).decode()
        for part, start in enumerate(range(0, len(text) or 1, PART_LENGTH), 1):
            rows.append([key, image.name, part, text[start : start + PART_LENGTH]])
    return Table("Files", HEADER, rows)


def is_files_sheet(sheet: Sheet) -> bool:
    return sheet.row(0) == HEADER


def stored_files(sheets: Iterable[Sheet]) -> dict[str, Image]:
    """The files that are whole, by their keys."""
    rows = [sheet.row(at) for sheet in sheets for at in range(1, len(sheet))]
    parts: dict[str, tuple[str, list[str]]] = {}
    for key, name, _, text in sorted(rows, key=lambda row: row[2].zfill(9)):
        parts.setdefault(key, (name, []))[1].append(text)
    files = {}
    for key, (name, texts) in parts.items():
        with suppress(Broken):
            files[key] = Image(name, file_content(name, "".join(texts)))
    return {key: image for key, image in files.items() if file_key(image) == key}
