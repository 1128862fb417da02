"""The options that a run gets: the instructor's, with what Evenmark knows of the dealing."""

from dataclasses import replace

from django.utils.translation import gettext as _

from assessment.models import Assignment, Exam
from assessment.ratings import Ratings
from assessment.services.assignments import left_to_chance
from evenmark.errors import InputError
from evenmark.models import Job
from scoring.engine.models import most_dimensions
from scoring.engine.options import Options
from scoring.models import Run


def known_allocation(exam: Exam) -> bool | None:
    """Whether scripts were dealt at random, or None if only the instructor can say."""
    if (known := left_to_chance(exam)) is not None:
        return known
    chosen = Assignment.objects.filter(rater__exam=exam, origin=Assignment.Origin.CHOSEN)
    return False if chosen.exclude(state=Assignment.State.WITHDRAWN).exists() else None


def with_allocation(options: Options, known: bool | None) -> Options:
    return options if known is None else replace(options, random_allocation=known)


def check_allocation(options: Options, known: bool | None) -> None:
    if options.random_allocation and known is False:
        raise InputError(
            _(
                "Some scripts were dealt by section, file or hand, or conflicts of interest or "
                "late and redealt scripts steered the deal, which is not at random."
            )
        )


def chosen_run(exam: Exam) -> Run | None:
    """The instructor's last run that was not cancelled or in vain. Later ones keep its choices."""
    return exam.runs.filter(automatic=False, job__state__in=(*Job.ACTIVE, Job.State.DONE)).first()


def chosen_options(exam: Exam) -> Options:
    kept = chosen_run(exam)
    if kept is None:
        return Options()
    options = Options(**kept.options)
    return replace(options, random_allocation=False) if kept.dealt_at_random else options


def suited_to(ratings: Ratings, options: Options) -> Options:
    """Without any choice that the marks have outlived, such as an excluded reference rater."""
    if options.reference_rater not in ratings.raters:
        options = replace(options, reference_rater=None)
    most = most_dimensions(options.model, len(ratings.rubric.criteria), asked_for=True)
    return replace(options, dimensions=None) if (options.dimensions or 0) > most else options
