"""Reading the markings to predict: a table of marks without its scores."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import starmap

from assessment.formats.choices import DEFAULT_CHOICES, ReadChoices, Role
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.files import as_sheets, open_file
from assessment.formats.roles import find_roles, marks_table
from assessment.formats.scales import rubric_spelling
from assessment.formats.spelling import identity
from assessment.formats.summaries import summary_rows
from assessment.formats.words import fold
from assessment.ratings import Mark, Ratings, Rubric
from evenmark.arrays import Booleans
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.tables.column import Column
from evenmark.wording import gettext as _


def read_asked(
    source: Source, choices: ReadChoices = DEFAULT_CHOICES, ratings: Ratings | None = None
) -> list[Mark]:
    """A `Mark` with a NaN score for each row, its text as given; "" where there is no column.

    With the `ratings`, names take their spelling, and an unknown task or criterion is refused.
    """
    tables = [marks_table(sheet, choices) for sheet in as_sheets(open_file(source, choices))]
    table = next((each for each in tables if each.recognised), tables[0])
    if not len(table.rows):
        raise InputError(_("%(place)s has no rows below its first.") % {"place": table.rows.place})
    roles = find_roles(table, choices)
    for role in (Role.EXAMINEE, Role.RATER):
        if role not in roles.keys:
            raise roles.ask_for(role, [])
    rows = table.rows.take(~summary_rows(roles, ()))
    roles.table = replace(table, rows=rows)
    examinee, rater, criterion, task, time = map(
        roles.key, (Role.EXAMINEE, Role.RATER, Role.CRITERION, Role.TASK, Role.TIME)
    )
    faults = Faults()

    def refuse(faulty: Booleans, why: Callable[[int], str]) -> None:
        faults.add_each(
            faulty,
            lambda at: (
                _("%(place)s, row %(number)s: %(fault)s.")
                % {"place": rows.place, "number": rows.row_numbers[at], "fault": why(at)}
            ),
        )
        faults.refuse()

    refuse(examinee.blank() | rater.blank(), lambda at: _("name both an examinee and a rater"))
    if ratings:
        same = fold if choices.case == "same" else identity
        examinee = _known(examinee, ratings.examinees, same)
        rater = _known(rater, ratings.raters, same)
        criterion = _spelled(criterion, [each.name for each in ratings.rubric.criteria])
        task = _spelled(task, [each.name for each in ratings.rubric.tasks])
        pairs = zip(task.cells(), criterion.cells(), strict=True)
        why = Column.of(starmap(cache(partial(_unknown, ratings.rubric)), pairs))
        refuse(~why.blank(), why.__getitem__)
    scores = [math.nan] * len(rows)
    before = (column.cells() for column in (examinee, rater, criterion))
    return list(map(Mark._make, zip(*before, scores, task.cells(), time.cells(), strict=True)))


def _spelled(column: Column, names: Sequence[str]) -> Column:
    return column.map(lambda text: rubric_spelling(text, names) or text)


def _known(column: Column, ids: Sequence[str], same: Callable[[str], str]) -> Column:
    spelling = {same(each): each for each in ids}
    return column.map(lambda text: spelling.get(same(text), text))


def _unknown(rubric: Rubric, task: str, criterion: str) -> str:
    """Why nothing can be predicted for the task and criterion, or "" if something can."""
    tasks = {each.name: each.criteria for each in rubric.tasks}
    if not task and len(tasks) == 1:
        task = rubric.tasks[0].name
    if task not in tasks:
        if list(tasks) == [""]:
            return _("the marks have no tasks, so nothing can be predicted for %(task)s") % {
                "task": quote(task)
            }
        fault = (
            _("the marks have no task %(task)s") % {"task": quote(task)}
            if task
            else _("name the task")
        )
        return _("%(fault)s. The tasks are %(tasks)s") % {"fault": fault, "tasks": listing(tasks)}
    if criterion and criterion not in tasks[task]:
        wording = (
            _("the marks have no %(criterion)s in the task %(task)s. They have %(names)s")
            if task
            else _("the marks have no %(criterion)s. They have %(names)s")
        )
        return wording % {
            "criterion": quote(criterion),
            "task": quote(task),
            "names": listing(tasks[task]),
        }
    return ""
