"""One criterion of a drawn grid: its levels, their points, and its weight."""

import re
from dataclasses import replace

from assessment.formats import numbers
from assessment.formats.faults import quote
from assessment.formats.rubrics import cells
from assessment.formats.rubrics.cells import Pointed, one_line, pointed
from assessment.formats.rubrics.frame import (
    Frame,
    LevelColumn,
    Rows,
)
from assessment.grids import GridLevel, GridRow
from evenmark.errors import InputError
from evenmark.wording import gettext, gettext_noop

WEIGHT_IN_NAME = re.compile(
    r"(.+?) ?[(（\[]?(?<![0-9.])([0-9.]+ ?[%％]|(?<=[(（ ])[x×][0-9.]+)[)）\]]?"
)
WORTH_IN_NAME = re.compile(r"(.+?) ?[(（\[]([0-9.]+) ?(?:points|pts|marks|点)[)）\]]", re.I)
NO_SUCH_LEVEL = re.compile(r"[-–—―ー/／]+|n/?a", re.I)


def read_levels(
    columns: list[LevelColumn], texts: list[str]
) -> tuple[list[tuple[str, Pointed]], bool]:
    """Each level's name, points and descriptor, and whether the points are a guess."""
    pairs = [
        pair for pair in zip(columns, texts, strict=True) if not NO_SUCH_LEVEL.fullmatch(pair[1])
    ]
    headed = all(column.points for column in columns)
    patterns = cells.CERTAIN if headed else cells.LIKELY
    own = [(column.name, pointed(text, patterns)) for column, text in pairs if text]
    if own and all(points for _, points in own):
        return [(name, points) for name, points in own if points], False
    if headed:
        return [(c.name, c.points._replace(words=text)) for c, text in pairs if c.points], False
    if any(column.points for column in columns):
        lacking = next(column.name for column in columns if not column.points)
        raise InputError(
            gettext("the level %(lacking)s has no points, but others have.")
            % {"lacking": quote(lacking)}
        )
    ranks = [rank for column in columns if (rank := cells.standing(column.name)) is not None]
    rising = columns if ranks and ranks[0] < ranks[-1] else columns[::-1]
    counts = {column.at: float(count) for count, column in enumerate(rising, 1)}
    return [(c.name, Pointed(counts[c.at], counts[c.at], text)) for c, text in pairs], True


def read_criterion(
    frame: Frame, block: Rows, levels: list[tuple[str, Pointed]], notes: list[str]
) -> GridRow:
    given = {
        field: next((row[at] for row in block if row[at]), "") for field, at in frame.fields.items()
    }
    name, _, description = given["criterion"].partition("\n")
    if pointed(description, (cells.ALONE,)):
        name, description = f"{name} {description}", ""
    for field, pattern in (("weight", WEIGHT_IN_NAME), ("max", WORTH_IN_NAME)):
        if not given.get(field) and (found := pattern.fullmatch(name)):
            name, given[field] = found.groups()
    scale = [GridLevel(points.high, title, points.words) for title, points in levels]
    row = GridRow(
        one_line(name),
        cells.scale_levels(name, scale, notes),
        description="\n".join(filter(None, (description, given.get("description")))),
    )
    top = row.levels[0].points
    if any(points.low < points.high for _, points in levels):
        row = replace(row, span=(min(points.low for _, points in levels), top))
    worth = given.get("max", "")
    if weight := given.get("weight") or (worth if worth.endswith(cells.PERCENT) else ""):
        return replace(row, weight=cells.read_weight(weight))
    written = pointed(worth.lstrip("/ "), (cells.ALONE,))
    most = (
        written.high if written else cells.read_number(worth, gettext_noop("max")) if worth else top
    )
    if most != top and top > 0:
        notes.append(
            gettext(
                "%(name)s is worth %(most)s and its best level gives %(top)s, so its weight "
                "is %(weight)s."
            )
            % {
                "name": quote(row.name),
                "most": numbers.show(most),
                "top": numbers.show(top),
                "weight": f"{most / top:.4g}",
            }
        )
        return replace(row, weight=most / top)
    return row
