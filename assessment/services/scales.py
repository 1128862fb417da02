"""A task's criteria as a rater meets them: typed marks are read and checked here."""

import hashlib
import json
import math
from collections.abc import Mapping, Sequence

import numpy as np
from django.utils.translation import gettext as _

from assessment.formats.faults import listing
from assessment.formats.numbers import MAYBE_THOUSANDS, parse, show
from assessment.models import Criterion, Task
from assessment.services.rubrics import plain_criterion
from evenmark.errors import InputError

# What the full stop and comma keys give while a Japanese input method is on.
DECIMAL_SIGNS = str.maketrans("。、", "..")


def criteria_of(task: Task) -> list[Criterion]:
    return list(task.criteria.order_by("position", "pk").prefetch_related("levels"))


def criterion_named(criteria: Sequence[Criterion], name: str) -> Criterion:
    for each in criteria:
        if each.name == name:
            return each
    why = _("The task has no such criterion. It has: %(names)s.")
    raise InputError(why % {"names": listing([each.name for each in criteria])})


def rubric_stamp(criteria: Sequence[Criterion]) -> str:
    """A digest of everything that the form shows of these criteria."""
    shown = [
        [each.pk, each.name, each.description, each.ranged, each.minimum, each.maximum, each.weight]
        + [[level.points, level.name, level.descriptor] for level in each.levels.all()]
        for each in criteria
    ]
    return hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:16]


def read_mark(criterion: Criterion, typed: str | float | None) -> float:
    """The mark, which must be on the criterion's scale. A blank is a fault, never a zero."""
    text = "" if typed is None else str(typed).strip().translate(DECIMAL_SIGNS)
    mark, scale = parse(text), plain_criterion(criterion)
    facts = {"criterion": criterion.name, "mark": text}
    if not text:
        raise InputError(_("“%(criterion)s” has no mark yet.") % facts)
    if scale.maximum >= 1000 and "," in text and MAYBE_THOUSANDS.fullmatch(text):
        raise InputError(_("“%(criterion)s”: write %(mark)s without a comma.") % facts)
    if math.isfinite(mark) and not scale.disallows(np.array([mark]))[0]:
        return mark
    if scale.levels:
        facts["levels"] = ", ".join(map(show, scale.levels))
        raise InputError(_("“%(criterion)s” takes one of %(levels)s, not %(mark)s.") % facts)
    facts |= {"lowest": show(scale.minimum), "highest": show(scale.maximum)}
    raise InputError(
        _("“%(criterion)s” takes a number from %(lowest)s to %(highest)s, not %(mark)s.") % facts
    )


def read_marks(
    criteria: Sequence[Criterion], typed: Mapping[str, str | float | None]
) -> dict[str, float]:
    """A mark for every one of the criteria, by its id."""
    return {str(each.pk): read_mark(each, typed.get(str(each.pk))) for each in criteria}


def total(criteria: Sequence[Criterion], marks: Mapping[str, float]) -> float | None:
    """The weighted sum, or None if a mark is missing."""
    if any(str(each.pk) not in marks for each in criteria):
        return None
    return sum(each.weight * marks[str(each.pk)] for each in criteria)


def highest_total(criteria: Sequence[Criterion]) -> float:
    return sum(each.weight * each.maximum for each in criteria)
