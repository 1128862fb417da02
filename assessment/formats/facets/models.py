"""Models=: which observations count, and the highest mark that each may have."""

import math
import re
from collections.abc import Sequence

import numpy as np

from assessment.formats.facets.elements import Elements
from assessment.formats.facets.specification import Line, Specification, span
from assessment.formats.faults import quote
from evenmark.arrays import Booleans, Floats
from evenmark.wording import gettext as _

# The top of an observation that no model matches, or that an "M" model makes missing.
LEFT_OUT = -1.0


def highest_marks(spec: Specification, positions: Sequence[Elements], count: int) -> Floats:
    """Each observation's highest mark under the first model that matches it."""
    if not spec.models:
        return np.full(count, math.inf)
    tops = np.full(count, math.nan)
    for model in spec.models:
        if len(model.cells) <= len(positions):
            raise model.fault(
                _("a model needs %(count)s facets and then a scale, such as R4.")
                % {"count": len(positions)}
            )
        if model.cell(len(positions) + 1) not in ("", "1", "1.0"):
            raise model.unsupported(_("A weighted model (weights go in a rubric file)"))
        matches = np.isnan(tops)
        for term, elements in zip(model.cells, positions, strict=False):
            matches &= _matches(model, term, elements)
        tops[matches] = _top(spec, model, model.cells[len(positions)])
    return np.where(np.isnan(tops), LEFT_OUT, tops)


def _matches(model: Line, term: str, elements: Elements) -> Booleans:
    if term.startswith("-"):
        raise model.unsupported(_("A paired comparison or a reversed facet"))
    plain = re.sub("[?$#BX]", "", term.upper())
    if not plain:
        return np.ones(len(elements.numbers), np.bool_)
    numbers = span(plain)
    if numbers is None:
        raise model.unsupported(_("The model term %(term)s") % {"term": quote(term)})
    return (elements.numbers >= numbers.start) & (elements.numbers < numbers.stop)


def _top(spec: Specification, model: Line, scale: str) -> float:
    code = spec.scales.get(scale.lower(), scale).upper()
    if match := re.fullmatch("[RB]([0-9]+)[KH]*", code):
        return float(match[1])
    tops = {"R": 9.0, "RK": 9.0, "D": 1.0, "P": math.inf, "M": LEFT_OUT}
    if code not in tops:
        raise model.unsupported(_("The scale %(scale)s") % {"scale": quote(scale)})
    return tops[code]
