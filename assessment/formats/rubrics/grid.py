"""A rubric as people draw it: criteria down, levels across, and a descriptor in each cell."""

from itertools import groupby
from typing import NamedTuple

from assessment.formats import words
from assessment.formats.faults import Faults, listing
from assessment.formats.rubrics import cells
from assessment.formats.rubrics.cells import pointed
from assessment.formats.rubrics.criteria import read_criterion, read_levels
from assessment.formats.rubrics.frame import (
    MOST_HEADING_ROWS,
    Frame,
    LevelColumn,
    Rows,
    find_frame,
    is_total,
)
from assessment.grids import Grid
from evenmark.errors import InputError
from evenmark.tables import Sheet
from evenmark.tables.sheet import column_letters
from evenmark.wording import gettext


def drawn_grid(sheet: Sheet, name: str, *, only_plain: bool) -> Grid | None:
    """The sheet's grid, either way round. `only_plain` wants headings that are clearly levels."""
    rows = [sheet.row(index) for index in range(len(sheet))]
    places = [
        gettext("row %(number)s") % {"number": number} for number in sheet.row_numbers.tolist()
    ]
    frame = find_frame(rows)
    if not (frame and frame.is_plain):
        turned = [
            list(each) for each in zip(*(r for r in rows if sum(map(bool, r)) > 1), strict=True)
        ]
        if (other := find_frame(turned)) and other.is_plain and not only_plain:
            rows, frame = turned, other
            places = [
                gettext("column %(column)s") % {"column": column_letters(at)}
                for at in range(len(turned))
            ]
    if frame is None or (only_plain and not frame.is_plain):
        return None
    if "task" in frame.fields:
        raise InputError(
            gettext("%(place)s is a grid with tasks. Give each task a sheet of its own.")
            % {"place": sheet.place}
        )
    return _read(frame, rows, [f"{sheet.place}, {place}" for place in places], name)


def _read(frame: Frame, rows: Rows, places: list[str], name: str) -> Grid | None:
    notes = (
        [gettext("Columns left out: %(unread)s.") % {"unread": listing(frame.unread)}]
        if frame.unread
        else []
    )
    blocks = _blocks(frame, rows)
    filled = {at for at, block in blocks.items() if any(_cells(block))}
    bare = [blocks[at].rows[0][frame.fields["criterion"]] for at in blocks if at not in filled]
    if bare and filled:
        notes.append(
            gettext("Rows left out, since they describe no level: %(bare)s.")
            % {"bare": listing(bare)}
        )
    criteria, faults, guessed = [], Faults(), False
    for at in sorted(filled) or blocks:
        try:
            levels, guess = read_levels(blocks[at].levels, _cells(blocks[at]))
            criteria.append(read_criterion(frame, blocks[at].rows, levels, notes))
            guessed |= guess
        except InputError as error:
            faults.add(f"{places[at]}: {error}")
    faults.refuse()
    if guessed:
        notes.append(
            gettext("The file gives the levels no points, so they count up from 1. Check them.")
        )
    return Grid(name, tuple(criteria), tuple(notes), guessed) if criteria else None


class Block(NamedTuple):
    """A criterion's rows, of which its points may have one to themselves."""

    levels: list[LevelColumn]
    rows: Rows


def _blocks(frame: Frame, rows: Rows) -> dict[int, Block]:
    """By the place of its first row, each criterion's block."""
    blocks: dict[int, Block] = {}
    column, levels, current = frame.fields["criterion"], frame.levels, list[list[str]]()
    for at, row in enumerate(rows[frame.start :], frame.start):
        label, texts = row[column], [row[level.at] for level in levels]
        describes = any(text and not cells.ALONE.fullmatch(text) for text in texts)
        heads_points = words.word(label) in words.SCORES and not describes
        if any(map(is_total, row[: column + 1])) and not describes:
            current = []
        elif row in rows[max(frame.start - MOST_HEADING_ROWS, 0) : frame.start] and describes:
            continue
        elif again := _headings_again(label, texts, levels):
            levels, current = again, []
        elif not label or heads_points or (current and label == current[0][column]):
            current.append(row)
        else:
            blocks[at] = Block(levels, current := [row])
    return blocks


def _headings_again(label: str, texts: list[str], levels: list[LevelColumn]) -> list[LevelColumn]:
    """The levels anew, if this row heads a further part of the rubric with its own points."""
    pairs = [
        (each, found) for each, text in zip(levels, texts, strict=True) if (found := pointed(text))
    ]
    same_names = all(found.words and found.words == each.name for each, found in pairs)
    if len(pairs) == len(levels) and (
        cells.field_of(label) == "criterion" or (same_names and not label)
    ):
        return [each._replace(name=found.words, points=found) for each, found in pairs]
    return []


def _cells(block: Block) -> list[str]:
    """What the block says of each level. Points that stand alone go last, in brackets."""
    joined = []
    for level in block.levels:
        given = (row[at] for at in (level.at, *level.beside) for row in block.rows)
        texts = [text for text, _ in groupby(given) if text]
        alone = [text for text in texts if cells.ALONE.fullmatch(text)]
        points = [f"({text.strip('()（）[]【】')})" for text in alone[:1]]
        joined.append("\n".join([*(text for text in texts if text not in alone), *points]))
    return joined
