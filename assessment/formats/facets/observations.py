"""A Facets file's data lines, spread out to one observation each."""

import re
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from assessment.formats.entries import check_marks
from assessment.formats.facets.specification import Line, Specification, span, split_lines
from assessment.formats.faults import Faults, quote
from assessment.formats.reading import PREVIEW_ROWS
from evenmark.arrays import Integers
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.tables.column import Column
from evenmark.tables.delimited import Text
from evenmark.wording import gettext as _

File = Text | list[Sheet]
SPACED_NUMBERS = re.compile(r"[Rr]?[-0-9._]+a?( [-0-9._]+a?)+")


@dataclass(frozen=True, eq=False)
class Observations:
    """`elements` has a column for each position in a data line, as written."""

    elements: list[Column]
    value: Column
    place: Column
    row: Integers

    def first_rows(self) -> tuple[tuple[str, ...], ...]:
        shown = range(min(PREVIEW_ROWS, len(self.row)))
        return tuple(tuple(column[at] for column in (*self.elements, self.value)) for at in shown)


def data_lines(spec: Specification, others: Sequence[File]) -> Iterator[Line]:
    """The lines after Data=, or those of the files that it names. Nothing is read from disk."""
    unused = {_base_name(_name(file)): file for file in others}

    def lines_of(statement: Line, name: str) -> Iterator[Line]:
        file = unused.pop(_base_name(name), None)
        if file is None:
            raise statement.fault(
                _("the marks are in %(name)s. Supply both files together.") % {"name": quote(name)}
            )
        if isinstance(file, Text):
            return split_lines(file)
        return _sheet_lines(file[0])

    statement = spec.settings["data"]
    for name in filter(None, " ".join(statement.cells).split("+")):
        yield from lines_of(statement, name)
    for line in () if statement.cells else spec.data:
        if line.cells[0].startswith("%"):
            yield from lines_of(line, re.sub("^%(include )?", "", line.cells[0], flags=re.I))
        elif line.cells not in (["*"], ["```"]):
            yield line
    for file in unused.values():
        raise InputError(
            _("%(file)s is not named by Data= in %(name)s. Read it separately.")
            % {"file": _name(file), "name": spec.name}
        )


def _name(file: File) -> str:
    return file.name if isinstance(file, Text) else file[0].file


def _base_name(path: str) -> str:
    return re.split(r"[/\\]", path.strip('" '))[-1].casefold()


def _sheet_lines(sheet: Sheet) -> Iterator[Line]:
    for index, number in enumerate(sheet.row_numbers.tolist()):
        cells = sheet.row(index)
        cells = cells[: next((at for at, text in enumerate(cells) if text[:1] == ";"), None)]
        if any(cells):
            yield Line(sheet.place, number, cells)


def read_observations(
    spec: Specification,
    lines: Iterator[Line],
    order: list[int],
    fixed: dict[int, str],
    faults: Faults,
) -> Observations:
    """`order` has each position's facet, among them those that Dvalues= holds `fixed`."""
    width = len(order)
    replication = re.escape("".join(spec.values("replication", "R")))
    repeated = re.compile(rf"{replication}([0-9.]+)", re.IGNORECASE)
    # Where the data hold labels, "1-4" is no range and "R2" no replication.
    labelled = {at for at, facet in enumerate(order) if element_type(spec, facet).startswith("L")}
    place: dict[str, int] = {}
    codes, rows = array("i"), array("i")
    for line in lines:
        cells = _cells(line)
        if (times := repeated.fullmatch(cells[0])) and 0 not in labelled:
            if times[1] != "1":
                raise line.unsupported(
                    _("A replicated or weighted observation (%(cells)s)")
                    % {"cells": quote(cells[0])}
                )
            del cells[0]
        for position, text in sorted(fixed.items()):
            cells.insert(position, text)
        elements, values = cells[:width], cells[width:]
        while values and not values[-1]:
            values.pop()
        spans = {
            at: numbers
            for at, text in enumerate(elements)
            if not text.isdigit() and at not in labelled and (numbers := span(text))
        }
        at, numbers = next(iter(spans.items()), (-1, range(1)))
        if problem := _problem(elements, width, len(spans), len(values), len(numbers)):
            faults.add(str(line.fault(problem)))
            continue
        check_marks(spec.name, len(rows) + len(values))
        for number, value in zip(numbers, values or [""], strict=False):
            if spans:
                elements[at] = str(number)
            codes.extend([place.setdefault(t, len(place)) for t in (*elements, value, line.place)])
            rows.append(line.number)
    faults.refuse()
    if not rows:
        raise InputError(_("%(name)s has no marks after Data=.") % {"name": spec.name})
    *elements_used, value_used, place_used = (
        Column(list(place), column).take(slice(None))
        for column in np.array(codes, np.int32).reshape(len(rows), -1).T
    )
    return Observations(elements_used, value_used, place_used, np.array(rows))


def element_type(spec: Specification, facet: int) -> str:
    """N, L, NL or LN: whether a facet's elements go by number or label, and which first."""
    for value in spec.values("delements"):
        if match := re.fullmatch(rf"(?:{facet})?([NL]+)", value.upper()):
            return match[1]
    return "NL"


def _cells(line: Line) -> list[str]:
    """Blanks part values too, except inside a label."""
    if len(line.cells) == 1:
        return line.cells[0].split()
    spaced = (
        " " in cell and SPACED_NUMBERS.fullmatch(cell) and not span(cell) for cell in line.cells
    )
    return [
        piece
        for cell, split in zip(line.cells, spaced, strict=True)
        for piece in (cell.split() if split else [cell])
    ]


def _problem(elements: list[str], width: int, ranges: int, values: int, room: int) -> str:
    if len(elements) < width:
        return _("a data line needs %(width)s elements before its marks.") % {"width": width}
    if ranges > 1:
        return _("only one facet in a data line may be a range.")
    if values > room:
        return _("there are %(values)s marks, but elements for only %(room)s.") % {
            "values": values,
            "room": room,
        }
    return ""
