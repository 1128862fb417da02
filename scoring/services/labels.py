"""Naming dimensions, and saying which criteria were meant to go together."""

from dataclasses import replace
from typing import Any

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from assessment.models import Exam
from assessment.services.exams import lock_exam
from evenmark.errors import InputError
from evenmark.models import User
from evenmark.services.audit import record, register_action
from scoring.engine.measurements import Labels
from scoring.engine.results import Result
from scoring.models import RubricLabels
from scoring.reports.rubric.dimensions import loadings_of, same_dimension

LONGEST_LABEL = 60
_MOST_KEPT = 20
LABELLED = register_action(
    "rubric.labelled", gettext_lazy("Named the dimensions and intended groups of “%(subject)s”")
)


def labelled(exam: Exam, result: Result) -> Result:
    """The result with the exam's labels, bar the names of dimensions that it does not have."""
    stored, names = _stored(exam), [""] * result.dimensions
    for entry in stored.dimensions:
        if (place := _place(entry, result)) is not None:
            names[place] = entry["name"]
    intended = tuple(stored.intended.get(each.name, "") for each in result.criteria)
    return replace(result, labels=Labels(tuple(names), intended))


def lapsed_names(exam: Exam, result: Result) -> list[str]:
    """Names that fit no dimension here, unless every dimension has been named afresh."""
    if not result.measurement or all(labelled(exam, result).labels.dimensions):
        return []
    return [each["name"] for each in _stored(exam).dimensions if _place(each, result) is None]


@transaction.atomic
def set_labels(exam: Exam, result: Result, labels: Labels, author: User) -> None:
    """Label this result's dimensions and criteria.

    A name is kept with the loadings that the instructor saw, and is always matched against those,
    so that it cannot follow a dimension through many small changes to a new meaning. Names of
    dimensions that this result lacks are kept, since another run may have them.
    """
    given = [name for name in labels.dimensions if name]
    if not result.measurement:
        raise InputError(_("This run has no dimensions to name. Score the exam again."))
    if len(set(given)) < len(given):
        raise InputError(_("Give each dimension a different name."))
    exam = lock_exam(exam)
    stored, loadings = (
        _stored(exam),
        {each.name: each.loadings.tolist() for each in result.criteria},
    )
    others = [e for e in stored.dimensions if _place(e, result) is None and e["name"] not in given]
    stored.dimensions = others[-_MOST_KEPT:] + [
        {"name": name, "dimension": n, "loadings": loadings}
        for n, name in zip(range(result.dimensions), labels.dimensions, strict=True)
        if name
    ]
    stored.intended |= dict(zip(loadings, labels.intended, strict=True))
    stored.save()
    record(exam.course, author, LABELLED, exam, dimensions=given, intended=stored.intended)


def _stored(exam: Exam) -> RubricLabels:
    return RubricLabels.objects.filter(exam=exam).first() or RubricLabels(exam=exam)


def _place(entry: dict[str, Any], result: Result) -> int | None:
    criteria = [each.name for each in result.criteria]
    if not result.measurement or set(entry["loadings"]) != set(criteria):
        return None
    before = np.array([entry["loadings"][name] for name in criteria])
    return same_dimension(before, entry["dimension"], loadings_of(result))
