"""Which facet each position of a data line belongs to, and which element each value names."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from assessment.formats.facets.observations import element_type
from assessment.formats.facets.specification import Facet, Line, Specification, span
from assessment.formats.words import fold
from evenmark.arrays import Integers
from evenmark.tables.column import Column
from evenmark.wording import gettext as _

UNLISTED, NULL = -1, 0
MOST_FACETS = 50


@dataclass(frozen=True, eq=False)
class Elements:
    """One position's elements: their numbers (or `UNLISTED` or `NULL`), and their names."""

    facet: Facet
    numbers: Integers
    names: Column


def entry_order(spec: Specification) -> list[int]:
    """The facet at each position; 0 where the position is to be skipped."""
    if line := spec.settings.get("entered"):
        order = [line.whole(at) for at in range(len(line.cells))]
    else:
        line = spec.settings.get("facets")
        count = line.whole(min(1, len(line.cells) - 1) if line.cells else 0) if line else 0
        order = list(range(1, min(count or len(spec.facets), MOST_FACETS) + 1))
    for number in filter(None, order):
        spec.facets.setdefault(number, Facet(_("facet %(number)s") % {"number": number}))
    return order


def fixed_values(spec: Specification, width: int) -> dict[int, str]:
    """What Dvalues= puts at each position that the data leave out; "" if it comes from another."""
    fixed = {}
    for line in spec.dvalues:
        source = line.whole(1) if len(line.cells) > 2 else 1
        if not (0 < line.whole(0) <= width and 0 < source <= width):
            raise line.fault(_("Dvalues= names a facet outside 1 to %(width)s.") % {"width": width})
        if len(line.cells) < 2 or line.cell(1).startswith("$"):
            raise line.unsupported(_("This form of Dvalues="))
        fixed[line.whole(0) - 1] = line.cell(1) if len(line.cells) == 2 else ""
    return fixed


def resolve(spec: Specification, order: list[int], written: list[Column]) -> dict[int, Elements]:
    """The elements at each position that is not skipped."""
    found = {at: _elements(spec, facet, written[at]) for at, facet in enumerate(order) if facet}
    for line in spec.dvalues:
        at = line.whole(0) - 1
        if len(line.cells) > 2 and at in found:
            if line.whole(1) - 1 not in found:
                raise line.fault(_("Dvalues= refers to a facet that Entered= skips."))
            found[at] = _elements(spec, order[at], _derived(line, found[line.whole(1) - 1]))
    return found


def _derived(line: Line, source: Elements) -> Column:
    """An element that is another's group, or part of its label."""
    numbers, codes = np.unique(source.numbers, return_inverse=True)
    if line.cell(2).lower().startswith("$g"):
        texts = [source.facet.groups.get(number, "") for number in numbers.tolist()]
    else:
        start = line.whole(2) - 1
        labels = (source.facet.labels.get(number, "") for number in numbers.tolist())
        texts = [label[start : start + line.whole(3)].strip() for label in labels]
    return Column(texts, codes).map(str)


def _elements(spec: Specification, number: int, written: Column) -> Elements:
    facet = spec.facets[number]
    by_label = {fold(label): element for element, label in facet.labels.items() if label}
    uses = Counter(map(fold, facet.labels.values()))
    null = next(iter(spec.values("null")), "0")
    labels_first = element_type(spec, number).startswith("L")

    def element(text: str) -> int:
        if text in ("", null):
            return NULL
        numbers = span(text) if text.isdigit() else None
        by_number = numbers[0] if numbers and numbers[0] in facet.labels else None
        by_name = by_label.get(fold(text)) if uses[fold(text)] == 1 else None
        matches = (by_name, by_number) if labels_first else (by_number, by_name)
        unmatched = UNLISTED if facet.labels else (numbers[0] if numbers else 2**40)
        return next((match for match in matches if match is not None), unmatched)

    def name(text: str) -> str:
        found = element(text)
        label = facet.labels.get(found)
        if label is None:
            return "" if found == NULL else text
        if not label:
            return str(found)
        # A label that several elements share, as in "1-500, student", cannot tell them apart.
        return (
            label
            if uses[fold(label)] == 1 and not _taken(label, found, facet)
            else f"{label} ({found})"
        )

    numbers = np.array([element(text) for text in written.texts])[written.codes]
    return Elements(facet, numbers, written.map(name))


def _taken(label: str, element: int, facet: Facet) -> bool:
    """Whether the label is the number by which an element without a label goes."""
    numbers = span(label)
    return bool(numbers and numbers[0] != element and facet.labels.get(numbers[0]) == "")
