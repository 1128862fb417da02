"""Reading a file of rubrics, however it is laid out."""

from collections import Counter
from dataclasses import replace
from pathlib import PurePath

from assessment.formats import words
from assessment.formats.choices import DEFAULT_CHOICES, ReadChoices
from assessment.formats.faults import listing, quote
from assessment.formats.files import as_sheets, open_file
from assessment.formats.header import Headed
from assessment.formats.rubrics.canvas import canvas_grids
from assessment.formats.rubrics.grid import drawn_grid
from assessment.formats.rubrics.listed import list_grids, list_table, read_list
from assessment.formats.rubrics.stacked import stacked_grid
from assessment.grids import LONGEST_NAME, LONGEST_TEXT, MOST_CRITERIA, Grid
from assessment.ratings import Rubric, Task
from evenmark.errors import InputError
from evenmark.tables import Sheet, Source, limits
from evenmark.tables.sheet import tidy
from evenmark.wording import gettext, gettext_noop

MOST_CELLS, MOST_CHARACTERS = 100_000, 2_000_000


def read_grids(source: Source, choices: ReadChoices = DEFAULT_CHOICES) -> list[Grid]:
    """Every rubric in the file, with its wording, for somebody to check."""
    return [
        grid
        for name, found in _rubrics(source, choices)
        for grid in (
            list_grids(found, name) if isinstance(found, Headed) else [_named_apart(found)]
        )
    ]


def read_rubric(source: Source, choices: ReadChoices = DEFAULT_CHOICES) -> Rubric:
    """The scales to hold marks against.

    A rubric that names no task has one unnamed task, which stands for every task. Several grids
    in one file are each for the task of their name.
    """
    found = [each for _, each in _rubrics(source, choices)]
    grids = [_named_apart(each) for each in found if isinstance(each, Grid)]
    if isinstance(found[0], Headed) and len(found) == 1:
        return read_list(found[0])
    if len(grids) < len(found):
        raise InputError(
            gettext("%(name)s has a rubric on several sheets. Keep one, with a “task” column.")
            % {"name": source.name}
        )
    if any(grid.guessed for grid in grids):
        raise InputError(
            gettext(
                "%(name)s gives its levels no points. Head them, say, “Good (3)” and “Fair (2)”."
            )
            % {"name": source.name}
        )
    criteria = list(dict.fromkeys(row.scale for grid in grids for row in grid.rows))
    names = Counter(each.name for each in criteria)
    if twice := sorted(name for name, count in names.items() if count > 1):
        raise InputError(
            gettext(
                "%(name)s has several rubrics, which give %(twice)s different scales. Keep "
                "one rubric, or give those criteria different names."
            )
            % {"name": source.name, "twice": listing(twice)}
        )
    if not any(each.weight for each in criteria):
        raise InputError(
            gettext("%(name)s has no criterion that carries any weight.") % {"name": source.name}
        )
    tasks = (
        Task(grid.name if len(grids) > 1 else "", tuple(row.name for row in grid.rows))
        for grid in grids
    )
    return Rubric(tuple(criteria), tuple(tasks))


def _rubrics(source: Source, choices: ReadChoices) -> list[tuple[str, Grid | Headed]]:
    file = open_file(source, choices, _tidy_lines)
    sheets = as_sheets(file, _tidy_lines)
    found: list[tuple[str, Grid | Headed]] = []
    for sheet in sheets:
        if sheet.codes.size > MOST_CELLS and len(sheets) > 1:
            continue  # The marks may share a workbook with their rubric.
        limits.check(
            sheet.place,
            gettext_noop("cells"),
            sheet.codes.size,
            MOST_CELLS,
            gettext("Is it a rubric?"),
        )
        longest = max(map(len, sheet.texts))
        limits.check(sheet.place, gettext_noop("characters in a cell"), longest, LONGEST_TEXT, "")
        limits.check(
            sheet.place, gettext_noop("characters"), sum(map(len, sheet.texts)), MOST_CHARACTERS, ""
        )
        name = (sheet.name if len(sheets) > 1 else PurePath(source.name).stem)[:LONGEST_NAME]
        found += [(name, each) for each in _in_sheet(sheet, name)]
    # Beside a real rubric, a sheet that only might be one is taken for notes.
    found = [pair for pair in found if not getattr(pair[1], "guessed", False)] or found
    if not found:
        raise InputError(
            gettext(
                "%(name)s is not a rubric. It needs a column headed “criterion”, and then a "
                "column for each level, or “levels”, or “min” and “max”."
            )
            % {"name": source.name}
        )
    return found


def _in_sheet(sheet: Sheet, name: str) -> list[Grid] | list[Headed]:
    if grids := canvas_grids(sheet, name):
        return grids
    table = list_table(replace(sheet, texts=[tidy(text) for text in sheet.texts]))
    if grid := (table and stacked_grid(table, name)) or drawn_grid(
        sheet, name, only_plain=table is not None
    ):
        return [grid]
    return [table] if table else []


def _tidy_lines(text: str) -> str:
    return "\n".join(filter(None, map(tidy, text.splitlines())))


def _named_apart(grid: Grid) -> Grid:
    limits.check(quote(grid.name), gettext_noop("criteria"), len(grid.rows), MOST_CRITERIA, "")
    rows, notes, taken = [], list(grid.notes), set()
    for row in grid.rows:
        name, copy = row.name, 1
        while words.fold(name) in taken:
            copy += 1
            name = f"{row.name} {copy}"
        if copy > 1:
            notes.append(
                gettext("%(name)s comes again, so that one is now %(other_name)s.")
                % {"name": quote(row.name), "other_name": quote(name)}
            )
        taken.add(words.fold(name))
        rows.append(replace(row, name=name))
    return replace(grid, rows=tuple(rows), notes=tuple(notes))
