"""A rubric as people draw it: criteria down, levels across, and a descriptor in each cell."""

import re
from dataclasses import replace
from itertools import groupby

from assessment.formats import numbers, words
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.rubrics import cells
from assessment.formats.rubrics.cells import Pointed, one_line, pointed
from assessment.formats.rubrics.frame import Frame, LevelColumn, Rows, find_frame, is_total
from assessment.grids import Grid, GridLevel, GridRow
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.tables.sheet import column_letters

WEIGHT_IN_NAME = re.compile(
    r"(.+?) ?[(（\[]?(?<![0-9.])([0-9.]+ ?[%％]|(?<=[(（ ])[x×][0-9.]+)[)）\]]?"
)
WORTH_IN_NAME = re.compile(r"(.+?) ?[(（\[]([0-9.]+) ?(?:points|pts|marks|点)[)）\]]", re.I)
NO_SUCH_LEVEL = re.compile(r"[-–—―ー/／]+|n/?a", re.I)


def drawn_grid(sheet: Sheet, name: str, *, only_plain: bool) -> Grid | None:
    """The sheet's grid, either way round. `only_plain` wants headings that are clearly levels."""
    rows = [sheet.row(index) for index in range(len(sheet))]
    places = [f"row {number}" for number in sheet.row_numbers.tolist()]
    frame = find_frame(rows)
    if not (frame and frame.is_plain):
        turned = [
            list(each) for each in zip(*(r for r in rows if sum(map(bool, r)) > 1), strict=True)
        ]
        if (other := find_frame(turned)) and other.is_plain and not only_plain:
            rows, frame = turned, other
            places = [f"column {column_letters(at)}" for at in range(len(turned))]
    if frame is None or (only_plain and not frame.is_plain):
        return None
    if "task" in frame.fields:
        raise InputError(f"{sheet.place} is a grid with tasks. Give each task a sheet of its own.")
    return _read(frame, rows, [f"{sheet.place}, {place}" for place in places], name)


def _read(frame: Frame, rows: Rows, places: list[str], name: str) -> Grid | None:
    notes = [f"Columns left out: {listing(frame.unread)}."] if frame.unread else []
    blocks = _blocks(frame, rows)
    filled = {at for at, block in blocks.items() if any(_cells(block, frame.levels))}
    bare = [blocks[at][0][frame.fields["criterion"]] for at in blocks if at not in filled]
    if bare and filled:
        notes.append(f"Rows left out, since they describe no level: {listing(bare)}.")
    criteria, faults, guessed = [], Faults(), False
    for at in sorted(filled) or blocks:
        try:
            levels, guess = _levels(frame.levels, _cells(blocks[at], frame.levels))
            criteria.append(_criterion(frame, blocks[at], levels, notes))
            guessed |= guess
        except InputError as error:
            faults.add(f"{places[at]}: {error}")
    faults.refuse()
    if guessed:
        notes.append("The file gives the levels no points, so they count up from 1. Check them.")
    return Grid(name, tuple(criteria), tuple(notes), guessed) if criteria else None


def _blocks(frame: Frame, rows: Rows) -> dict[int, Rows]:
    """Each criterion's rows, by the first. Its points may have a row of their own."""
    blocks: dict[int, Rows] = {}
    column, block = frame.fields["criterion"], list[list[str]]()
    for at, row in enumerate(rows[frame.start :], frame.start):
        label = row[column]
        if any(map(is_total, row[: column + 1])):
            block = []
        elif row in rows[max(frame.start - 3, 0) : frame.start]:
            continue
        elif (
            not label or words.word(label) in words.SCORES or (block and label == block[0][column])
        ):
            block.append(row)
        else:
            block = blocks[at] = [row]
    return blocks


def _cells(block: Rows, levels: list[LevelColumn]) -> list[str]:
    """What the block says of each level. Points that stand alone go last, in brackets."""
    joined = []
    for level in levels:
        texts = [text for text, _ in groupby(row[level.at] for row in block) if text]
        alone = [text for text in texts if cells.ALONE.fullmatch(text)]
        points = [f"({text.strip('()（）[]【】')})" for text in alone[:1]]
        joined.append("\n".join([*(text for text in texts if text not in alone), *points]))
    return joined


def _levels(columns: list[LevelColumn], texts: list[str]) -> tuple[list[tuple[str, Pointed]], bool]:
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
        raise InputError(f"the level {quote(lacking)} has no points, but others have.")
    ranks = [rank for column in columns if (rank := cells.standing(column.name)) is not None]
    rising = columns if ranks and ranks[0] < ranks[-1] else columns[::-1]
    counts = {column.at: float(count) for count, column in enumerate(rising, 1)}
    return [(c.name, Pointed(counts[c.at], counts[c.at], text)) for c, text in pairs], True


def _criterion(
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
    if (most := pointed(worth.lstrip("/ "), (cells.ALONE,))) and top > 0 and most.high != top:
        notes.append(
            f"{quote(row.name)} is worth {numbers.show(most.high)} and its best level gives "
            f"{numbers.show(top)}, so its weight is {most.high / top:.4g}."
        )
        return replace(row, weight=most.high / top)
    return row
