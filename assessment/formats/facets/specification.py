"""The statements of a Facets specification that bear on what its data mean."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from assessment.formats.faults import quote
from evenmark.errors import InputError
from evenmark.tables import limits
from evenmark.tables.delimited import Text
from evenmark.tables.sheet import tidy
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop

# Facets takes any spelling that starts with enough letters to tell its statements apart.
STATEMENTS = {
    "da": "data",
    "de": "delements",
    "dv": "dvalues",
    "ent": "entered",
    "fac": "facets",
    "int": "inter-rater",
    "k": "null",
    "la": "labels",
    "mi": "missing",
    "mo": "models",
    "nu": "null",
    "ra": "rating scale",
    "rep": "replication",
}
SPAN = re.compile(r"([0-9]{1,10})(?: ?[-_] ?([0-9]{1,10})a?)?")


class Line(NamedTuple):
    """A line's values, without its comment."""

    place: str
    number: int
    cells: list[str]

    def fault(self, message: str) -> InputError:
        return InputError(
            _("%(place)s, row %(number)s: %(message)s")
            % {"place": self.place, "number": self.number, "message": message}
        )

    def unsupported(self, what: str) -> InputError:
        return self.fault(
            _("%(what)s cannot be read. Remove it, or save the marks as a table.") % {"what": what}
        )

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    def whole(self, index: int) -> int:
        if not re.fullmatch("[0-9]{1,10}", self.cell(index)):
            raise self.fault(
                _("%(text)s should be a whole number.") % {"text": quote(self.cell(index))}
            )
        return int(self.cells[index])


@dataclass
class Facet:
    """One facet of Labels=. An element without a label has ""."""

    name: str
    dummy: bool = False
    labels: dict[int, str] = field(default_factory=dict)
    groups: dict[int, str] = field(default_factory=dict)


@dataclass
class Specification:
    name: str
    settings: dict[str, Line] = field(default_factory=dict)
    facets: dict[int, Facet] = field(default_factory=dict)
    models: list[Line] = field(default_factory=list)
    scales: dict[str, str] = field(default_factory=dict)
    dvalues: list[Line] = field(default_factory=list)
    data: Iterator[Line] = field(default_factory=lambda: iter(()))

    def values(self, statement: str, *default: str) -> list[str]:
        line = self.settings.get(statement)
        return [cell for cell in line.cells if cell] if line else list(default)


def span(text: str) -> range | None:
    """The element numbers that "7" or "1-5" stands for."""
    match = SPAN.fullmatch(text)
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else None


def split_lines(text: Text) -> Iterator[Line]:
    for number, line in enumerate(text.lines(), 1):
        cells = [
            tidy(cell).strip('"') for cell in re.split("[,=\t]", line.partition(";")[0].strip())
        ]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield Line(text.name, number, cells)


def read_specification(text: Text) -> Specification:
    """Everything up to Data=; the lines after it are left in `data`, unread."""
    spec = Specification(text.name)
    lines = split_lines(text)
    facet: Facet | None = None
    block = ""
    for line in lines:
        first = line.cells[0].lower()
        if first.startswith("%") and block != "data":
            raise line.unsupported(_("An included file"))
        if first == "*":
            block, facet = ("labels" if block == "labels" else ""), None
        elif block == "labels" and (facet or first[:1].isdigit()) and not first.startswith("da"):
            if facet:
                _add_elements(facet, line)
            else:
                facet = Facet(
                    line.cell(1) or _("facet %(number)s") % {"number": first},
                    line.cell(2).upper() in ("D", "X"),
                )
                spec.facets[line.whole(0)] = facet
        elif not first[:1].isalpha() or (block == "models" and first in ("x", "-x")):
            _add_to_block(spec, block, line)
        else:
            block = next((name for key, name in STATEMENTS.items() if first.startswith(key)), "")
            values = line._replace(cells=[cell for cell in line.cells[1:] if cell])
            spec.settings[block] = values
            if block == "data":
                spec.data = lines
                return spec
            if block == "rating scale":
                spec.scales[values.cell(0).lower()] = values.cell(1) or "R"
            elif values.cells:
                _add_to_block(spec, block, values)
    raise InputError(
        _("%(name)s is a Facets specification without Data=, so it has no marks.")
        % {"name": text.name}
    )


def _add_to_block(spec: Specification, block: str, line: Line) -> None:
    if block in ("models", "dvalues"):
        listed = spec.models if block == "models" else spec.dvalues
        listed.append(line._replace(cells=[cell for cell in line.cells if cell]))
    elif block == "rating scale" and (line.cell(4) or line.cells[0].startswith("-")):
        raise line.unsupported(_("A rating scale that recodes the data"))


def _add_elements(facet: Facet, line: Line) -> None:
    numbers = span(line.cells[0])
    if not numbers:
        raise line.fault(
            _("%(text)s is not an element number. Is a “*” missing?")
            % {"text": quote(line.cells[0])}
        )
    if line.cell(4) not in ("", "1", "1.0") or line.cell(5):
        raise line.unsupported(_("A weighted or merged element"))
    limits.check(
        line.place, gettext_noop("elements"), len(facet.labels) + len(numbers), limits.MAX_ROWS
    )
    for number in numbers:
        facet.labels[number] = line.cell(1) or facet.labels.get(number, "")
        if line.cell(3):
            facet.groups[number] = line.cell(3)
