"""Writing questions as a workbook that a teacher can edit and import again."""

import re
from collections.abc import Sequence
from string import ascii_uppercase

from evenmark.tables import Cell, Table, xlsx_bytes
from evenmark.tables.writing import CELL_LENGTH
from evenmark.wording import gettext
from itembank.formats.losses import Unwritable, lost_settings, without_blank_choices, write_each
from itembank.formats.moodle.conventions import numeral
from itembank.formats.records import TYPED, Record, record_of
from itembank.formats.table.cells import ANSWER_SEPARATORS, joined
from itembank.formats.table.files import file_key, files_table
from itembank.formats.table.headings import EXTRA_PREFIX, is_recognised
from itembank.items import Export, Item, ItemType

Row = dict[tuple[str, int], Cell]
"""Cells by the kind of column, and its number from 1 where there are several of a kind."""

ORDER = ["ID", "Type", "Name", "Category", "Question", "Choice", "Answer", "Tolerance", "Multiple"]
ORDER += ["Credits", "Points", "Feedback", "Tags", "HTML", "File keys"]
EDGE_BREAK = re.compile(r"^\s*<br>|<br>\s*$")
MAX_EXTRA_COLUMNS = 500
ALWAYS = [("ID", 0), ("Type", 0), ("Question", 0), ("Answer", 0)]


def write_xlsx(items: Sequence[Item]) -> Export:
    extra: dict[str, None] = {}
    written, losses = write_each(items, lambda item, lost: _row(item, extra, lost))
    used = {*ALWAYS, *(key for _, row in written for key, cell in row.items() if cell != "")}
    # A gap in the numbered columns would shift those after it.
    used |= {(kind, earlier) for kind, number in used for earlier in range(1, number)}
    columns = sorted(used, key=lambda key: (ORDER.index(key[0]), key[1]))
    lettered = all(number <= len(ascii_uppercase) for _, number in columns)
    header = [_heading(kind, number, lettered) for kind, number in columns]
    header += [
        EXTRA_PREFIX + name if is_recognised(name) or name.startswith(EXTRA_PREFIX) else name
        for name in extra
    ]
    rows = [[*map(row.get, columns), *map(item.extra.get, extra)] for item, row in written]
    tables = [Table("Questions", header, rows)]
    if images := [image for item, _ in written for image in item.images]:
        tables.append(files_table(images))
    return Export(xlsx_bytes(tables), losses)


def _heading(kind: str, number: int, lettered: bool) -> str:
    if not number:
        return kind
    return f"{kind} {ascii_uppercase[number - 1] if lettered and kind != 'Category' else number}"


def _row(item: Item, extra: dict[str, None], lost: list[str]) -> Row:
    """The item's cells. The headings of its extra columns join `extra`."""
    item = without_blank_choices(item, lost)
    lost += lost_settings(item, "table")
    texts = (item.stem, item.feedback, *(t for c in item.choices for t in (c.text, c.feedback)))
    # A cell loses the line breaks at its ends, unless they are written as HTML.
    record = record_of(item, any(EDGE_BREAK.search(text) for text in texts if "<br>" in text))
    choices, answer = _choices_and_answer(item, record)
    kind = item.type.value
    if item.original and item.original.format == "table":
        kind, answer = item.original.type, item.original.text
    # Credits tell a question that has no right answer from one whose answer was forgotten.
    all_right = len(record["answer"]) == len(item.choices)
    unsaid = not all_right if item.type in TYPED else bool(choices) and not record["answer"]
    credits = [c.credit for c in item.choices] if unsaid or "credits" in record else []
    single = {
        "ID": item.id,
        "Type": kind,
        "Name": item.name,
        "Question": record["stem"],
        "Answer": answer,
        "Tolerance": "; ".join(map(numeral, record.get("tolerances", ()))),
        "Multiple": ("no", "yes")[item.multiple] if "multiple" in record else "",
        "Credits": "; ".join(map(numeral, credits)),
        "Feedback": record.get("feedback"),
        "Tags": item.tags and joined(list(item.tags), ", "),
        "HTML": "html" in record and "yes",
        "File keys": " ".join(map(file_key, item.images)),
    }
    row: Row = {(heading, 0): cell for heading, cell in single.items() if cell}
    if "points" in record:
        row["Points", 0] = item.points
    numbered = {"Category": item.path, "Choice": choices, "Feedback": record.get("choice_feedback")}
    for heading, several in numbered.items():
        for number, text in enumerate(several or (), 1):
            row[heading, number] = text
    if max(map(len, map(str, (*row.values(), *item.extra.values())))) > CELL_LENGTH:
        raise Unwritable(
            gettext("a text of more than %(limit)s characters, which no cell can hold")
            % {"limit": f"{CELL_LENGTH:,}"}
        )
    for heading in item.extra:
        if heading in extra or len(extra) < MAX_EXTRA_COLUMNS:
            extra[heading] = None
        else:
            lost.append(
                gettext("an extra column beyond the first %(limit)s") % {"limit": MAX_EXTRA_COLUMNS}
            )
    return row


def _choices_and_answer(item: Item, record: Record) -> tuple[list[str], str]:
    texts, right = record["choices"], record["answer"]
    if item.type in TYPED:
        return [], joined(texts, "\n", ANSWER_SEPARATORS)
    if item.type is ItemType.TRUE_FALSE and texts == ["True", "False"] and len(right) == 1:
        return [], texts[right[0]]
    if len(texts) > len(ascii_uppercase):
        return texts, ", ".join(f"Choice {position + 1}" for position in right)
    return texts, ", ".join(ascii_uppercase[position] for position in right)
