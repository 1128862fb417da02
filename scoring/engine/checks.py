"""Refuse marks and options that cannot be fitted, saying why."""

import numpy as np

from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import ngettext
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
        raise InputError(_("Every weight in the rubric must be a number, zero or more."))
    ends = np.array([(each.minimum, each.maximum) for each in rubric.criteria])
    if np.any(np.abs(ends) > _LARGEST_MARK):
        raise InputError(_("A scale must lie within ±%(limit)s.") % {"limit": f"{_LARGEST_MARK:,}"})
    cells = run_numbers(marks.marking, marks.criterion)
    faults = {
        _("A mark of %(mark)g on “%(name)s” is off its scale."): (
            np.isinf(marks.score) | rubric.disallows(marks.criterion, marks.score)
        ),
        _("A mark of %(mark)g on “%(name)s” is for a task that does not use it."): (
            ~marks.task_criteria[marks.task, marks.criterion]
        ),
        _("A mark of %(mark)g on “%(name)s” is given twice by one rater at one time."): (
            np.diff(cells, prepend=-1) == 0
        ),
    }
    for message, at_fault in faults.items():
        if at_fault.any():
            name = rubric.criteria[marks.criterion[at_fault.argmax()]].name
            raise InputError(message % {"mark": marks.score[at_fault.argmax()], "name": name})


def check_options(options: Options, marks: Marks, raters: tuple[str, ...]) -> None:
    if not len(marks.score):
        raise InputError(_("There are no marks to score."))
    if options.model not in MODELS:
        raise InputError(
            _("There is no model “%(model)s”. Choose from %(models)s.")
            % {"model": options.model, "models": ", ".join(MODELS)}
        )
    if options.seed < 0 or options.max_draws < 1:
        raise InputError(_("The seed must be zero or more, and the most draws one or more."))
    criteria = len(marks.rubric.criteria)
    most = most_dimensions(options.model, criteria, asked_for=True)
    if options.dimensions is not None and not 1 <= options.dimensions <= most:
        if options.model in ONE_DIMENSIONAL_MODELS:
            message = _("With the model “%(model)s”, the number of dimensions must be 1.")
        elif most > 1:
            message = _(
                "With %(count)s criteria, the number of dimensions must be from 1 to %(most)s."
            )
        else:
            message = ngettext(
                "With %(count)s criterion, the number of dimensions must be 1.",
                "With %(count)s criteria, the number of dimensions must be 1.",
                criteria,
            )
        raise InputError(message % {"model": options.model, "count": criteria, "most": most})
    reference = options.reference_rater
    if reference is not None and reference not in (raters[r] for r in np.unique(marks.rater)):
        raise InputError(
            _("The reference rater “%(reference)s” has given no marks.") % {"reference": reference}
        )
