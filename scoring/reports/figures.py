"""The few counts that head a report."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.engine.results import Result
from scoring.reports.facts import scale
from scoring.reports.texts import count, number, range_of


class Figure(NamedTuple):
    label: str
    value: str


def key_figures(result: Result) -> list[Figure]:
    lowest, highest = (number(end, trim=True) for end in scale(result))
    tasks = len(result.rubric.tasks)
    return [
        Figure(_("Examinees"), count(len(result.scores.examinees))),
        Figure(_("Raters"), count(len(result.raters.raters))),
        Figure(_("Markings"), count(result.raters.markings.sum())),
        *([Figure(_("Tasks"), count(tasks))] if tasks > 1 else []),
        Figure(_("Criteria"), count(len(result.rubric.criteria))),
        Figure(_("Scale"), range_of(lowest, highest)),
    ]
