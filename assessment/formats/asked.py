"""Reading the markings to predict: a table of marks without its scores."""

import math
from collections.abc import Sequence
from dataclasses import replace

from assessment.formats.choices import DEFAULT_CHOICES, ReadChoices, Role
from assessment.formats.faults import Faults
from assessment.formats.files import as_sheets, open_file
from assessment.formats.roles import find_roles, marks_table
from assessment.formats.scales import rubric_spelling
from assessment.formats.summaries import summary_rows
from assessment.ratings import Mark, Rubric
from evenmark.errors import InputError
from evenmark.tables import Source
from evenmark.tables.column import Column


def read_asked(
    source: Source, choices: ReadChoices = DEFAULT_CHOICES, rubric: Rubric | None = None
) -> list[Mark]:
    """A `Mark` with a NaN score for each row, its text as given; "" where there is no column.

    With the `rubric` of the marks, tasks and criteria take its spelling, as those of the marks did.
    """
    tables = [marks_table(sheet, choices) for sheet in as_sheets(open_file(source, choices))]
    table = next((each for each in tables if each.recognised), tables[0])
    if not len(table.rows):
        raise InputError(f"{table.rows.place} has no rows below its first.")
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
    faults.add_each(
        examinee.blank() | rater.blank(),
        lambda at: f"{rows.place}, row {rows.row_numbers[at]}: name both an examinee and a rater.",
    )
    faults.refuse()
    if rubric:
        criterion = _spelled(criterion, [each.name for each in rubric.criteria])
        task = _spelled(task, [each.name for each in rubric.tasks])
    scores = [math.nan] * len(rows)
    before = (column.cells() for column in (examinee, rater, criterion))
    return list(map(Mark._make, zip(*before, scores, task.cells(), time.cells(), strict=True)))


def _spelled(column: Column, names: Sequence[str]) -> Column:
    return column.map(lambda text: rubric_spelling(text, names) or text)
