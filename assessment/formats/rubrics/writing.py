"""A rubric as a workbook that reads back the same."""

from contextlib import suppress

from assessment.formats.numbers import show
from assessment.formats.rubrics.reading import read_grids
from assessment.grids import Grid
from evenmark.errors import InputError
from evenmark.tables import Cell, Source, Table, xlsx_bytes

CANVAS_COLUMNS = ("Rubric Name", "Criteria Name", "Criteria Description", "Criteria Enable Range")
RATING_COLUMNS = ("Rating Name", "Rating Description", "Rating Points")


def grid_workbook(grid: Grid) -> bytes:
    """The familiar grid where that holds everything, and otherwise Canvas's columns."""
    if len({tuple(level[:2] for level in row.levels) for row in grid.rows}) == 1:
        drawn = xlsx_bytes([_drawn(grid)])
        with suppress(InputError):
            if read_grids(Source("rubric.xlsx", drawn))[0].rows == grid.rows:
                return drawn
    return xlsx_bytes([_by_rating(grid)])


def _drawn(grid: Grid) -> Table:
    levels = [f"{level.name} ({show(level.points)})".strip() for level in grid.rows[0].levels]
    rows: list[list[Cell]] = [
        [row.name, row.description, *(level.descriptor for level in row.levels), row.weight]
        for row in grid.rows
    ]
    return Table(grid.name, ["Criterion", "Description", *levels, "Weight"], rows)


def _by_rating(grid: Grid) -> Table:
    rows = []
    for row in grid.rows:
        cells: list[Cell] = [grid.name, row.name, row.description, str(bool(row.span)).lower()]
        cells += [row.weight, *(row.span or (None, None))]
        for level in row.levels:
            cells += [level.name, level.descriptor, level.points]
        rows.append(cells)
    widest = max(1, *(len(row.levels) for row in grid.rows))
    return Table(
        grid.name, [*CANVAS_COLUMNS, "Weight", "Min", "Max", *RATING_COLUMNS * widest], rows
    )
