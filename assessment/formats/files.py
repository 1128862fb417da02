"""Opening the user's files as sheets, or as the text of a Facets specification."""

import re
from collections.abc import Callable

from assessment.formats.choices import Layout, ReadChoices
from evenmark.errors import InputError
from evenmark.tables import Sheet, Source
from evenmark.tables.delimited import Text, decode, delimited_sheet
from evenmark.tables.sheet import tidy
from evenmark.tables.workbook import is_workbook, workbook_sheets
from evenmark.wording import gettext as _

FACETS_LINE = re.compile(r"(?:^|[\r\n])[ \t]*(fac|la|mo)[a-z ]*=", re.IGNORECASE)
SEARCHED_CHARACTERS = 20_000


def open_file(
    source: Source, choices: ReadChoices, clean: Callable[[str], str] = tidy
) -> Text | list[Sheet]:
    """A workbook's sheets that have cells, or a text file as it is."""
    if is_workbook(source):
        return _filled(source.name, workbook_sheets(source, clean))
    return decode(source, choices.encoding)


def as_sheets(file: Text | list[Sheet], clean: Callable[[str], str] = tidy) -> list[Sheet]:
    return _filled(file.name, [delimited_sheet(file, clean)]) if isinstance(file, Text) else file


def is_specification(text: Text, choices: ReadChoices) -> bool:
    found = {key.lower() for key in FACETS_LINE.findall(text.content[:SEARCHED_CHARACTERS])}
    return len(found) >= (1 if choices.layout == Layout.FACETS else 2)


def _filled(name: str, sheets: list[Sheet]) -> list[Sheet]:
    if filled := [sheet for sheet in sheets if len(sheet)]:
        return filled
    raise InputError(_("%(name)s is empty.") % {"name": name})
