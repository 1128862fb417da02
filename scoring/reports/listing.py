"""A table whose first page the server draws, and which report.js then sorts, searches and pages."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString

from scoring.reports.account import Accounts
from scoring.reports.texts import Fields, count, fill

PAGE_ROWS = 25


class Column(NamedTuple):
    """Cells show `field`, or `pattern` filled in, and are blank where the field is."""

    label: str
    field: str
    numeric: bool = True
    pattern: str = ""


class ShownCell(NamedTuple):
    text: str
    numeric: bool
    href: str


@dataclass(frozen=True)
class Listing:
    """The first column names the row. With `accounts`, a row opens to show its own."""

    caption: str
    fields: Fields
    columns: Sequence[Column]
    accounts: Accounts | None = None
    page_rows: int = PAGE_ROWS
    link: str = ""
    """A row's name links to this address followed by its field "link", unless that is blank."""

    def __len__(self) -> int:
        return len(self.fields[self.columns[0].field].codes)

    @property
    def total(self) -> str:
        return count(len(self))

    @property
    def is_paged(self) -> bool:
        return len(self) > self.page_rows

    @property
    def first_page(self) -> list[list[ShownCell]]:
        return [
            [
                ShownCell(self._text(column, row), column.numeric, self._href(row))
                for column in self.columns
            ]
            for row in range(min(len(self), self.page_rows))
        ]

    @property
    def data(self) -> SafeString:
        """JSON for a script element. Django's `json_script` would import the whole ORM."""
        content = {
            "fields": {name: texts.as_json() for name, texts in self.fields.items()},
            "columns": [column._asdict() for column in self.columns],
            "link": self.link,
            "pageRows": self.page_rows,
            "accounts": self.accounts and self.accounts.as_json(),
        }
        text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
        return SafeString(text.replace("<", "\\u003c"))

    def _href(self, row: int) -> str:
        end = self.link and self.fields["link"][row]
        return end and self.link + end

    def _text(self, column: Column, row: int) -> str:
        text = self.fields[column.field][row]
        return fill(column.pattern, self.fields, row) if text and column.pattern else text
