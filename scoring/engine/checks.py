"""Refuse marks and options that cannot be fitted, saying why."""

import numpy as np

from evenmark.errors import InputError
from scoring.engine.marks import Marks, run_numbers
from scoring.engine.models import most_dimensions
from scoring.engine.options import MODELS, ONE_DIMENSIONAL_MODELS, Options

_LARGEST_MARK = 1_000_000
"""Beyond this, the kernels' 32-bit numbers could not tell one point from the next."""


def check_marks(marks: Marks) -> None:
    """The readers check files row by row; this guards marks that a program put together."""
    rubric = marks.rubric
    weights = np.concatenate([marks.criterion_weights, marks.task_weights])
    if not np.all(np.isfinite(weights) & (weights >= 0)):
        raise InputError("Every weight in the rubric must be a number, zero or more.")
    ends = np.array([(each.minimum, each.maximum) for each in rubric.criteria])
    if np.any(np.abs(ends) > _LARGEST_MARK):
        raise InputError(f"A scale must lie within ±{_LARGEST_MARK:,}.")
    cells = run_numbers(marks.marking, marks.criterion)
    faults = {
        "is off its scale": np.isinf(marks.score) | rubric.disallows(marks.criterion, marks.score),
        "is for a task that does not use it": ~marks.task_criteria[marks.task, marks.criterion],
        "is given twice by one rater at one time": np.diff(cells, prepend=-1) == 0,
    }
    for cause, at_fault in faults.items():
        if at_fault.any():
            name = rubric.criteria[marks.criterion[at_fault.argmax()]].name
            raise InputError(f"A mark of {marks.score[at_fault.argmax()]:g} on “{name}” {cause}.")


def check_options(options: Options, marks: Marks, raters: tuple[str, ...]) -> None:
    if not len(marks.score):
        raise InputError("There are no marks to score.")
    if options.model not in MODELS:
        raise InputError(f"There is no model “{options.model}”. Choose from {', '.join(MODELS)}.")
    if options.seed < 0 or options.max_draws < 1:
        raise InputError("The seed must be zero or more, and the most draws one or more.")
    criteria = len(marks.rubric.criteria)
    most = most_dimensions(options.model, criteria, asked_for=True)
    if options.dimensions is not None and not 1 <= options.dimensions <= most:
        allowed = f"from 1 to {most}" if most > 1 else "1"
        limit = f"{criteria} {'criterion' if criteria == 1 else 'criteria'}"
        if options.model in ONE_DIMENSIONAL_MODELS:
            limit = f"the model “{options.model}”"
        raise InputError(f"With {limit}, the number of dimensions must be {allowed}.")
    reference = options.reference_rater
    if reference is not None and reference not in (raters[r] for r in np.unique(marks.rater)):
        raise InputError(f"The reference rater “{reference}” has given no marks.")
