"""Finding a rubric's grid in a sheet: which columns are levels, and where the criteria are."""

from dataclasses import dataclass
from typing import NamedTuple

from assessment.formats import words
from assessment.formats.header import SEARCHED_ROWS
from assessment.formats.rubrics.cells import (
    ALONE,
    CERTAIN,
    Pointed,
    field_of,
    one_line,
    pointed,
    standing,
)

LONGEST_HEADING = 80
MOST_HEADING_ROWS = 3
LIST_FIELDS = ("min", "step", "weight", "task weight")
LABELS = {*words.SCORES, "performancelevels", "levelsofachievement", "評価尺度", "達成度", "到達度"}
CORNERS = {
    "",
    "skill",
    "skills",
    "area",
    "element",
    "component",
    "outcome",
    "objective",
    "standard",
}
Rows = list[list[str]]


class LevelColumn(NamedTuple):
    at: int
    name: str
    points: Pointed | None
    beside: tuple[int, ...] = ()
    """The column of its points, if each level has one."""


@dataclass(frozen=True)
class Frame:
    start: int
    """The first row below the headings."""
    levels: list[LevelColumn]
    fields: dict[str, int]
    """The column of "criterion", and of any "description", "weight", "max" or "task"."""
    unread: list[str]
    """The headings of other columns that hold something."""
    is_plain: bool
    """Whether the headings themselves show that these columns are levels."""


def find_frame(rows: Rows) -> Frame | None:
    if (span := _heading_rows(rows)) is None:
        return None
    top, start = span
    headings = [
        list(dict.fromkeys(row[at] for row in rows[top:start] if row[at]))
        for at in range(len(rows[0]))
    ]
    body = [[row[at] for row in rows[start:] if row[at]] for at in range(len(headings))]
    roles = [_role(texts) for texts in headings]
    for at in range(1, len(roles)):
        if roles[at] in ("", "levels", "other") and any(body[:at]) and _bear_points(body[at]):
            roles[at] = "level"
    named = _criterion_column(roles, body)
    if named is None:
        return None
    levels = plain = [_level(at, headings[at]) for at, role in enumerate(roles) if role == "level"]
    if sum(each.points is not None or _bear_points(body[each.at]) for each in plain) < 2:
        unknown = [at for at in range(named + 1, len(roles)) if headings[at] and not roles[at]]
        levels = sorted(plain + [_level(at, headings[at]) for at in unknown if body[at]])
    if len(levels) < 2:
        return None
    if all(roles[each.at + 1 : each.at + 2] == ["max"] for each in levels):
        levels = [each._replace(beside=(each.at + 1,)) for each in levels]
    used = {at for each in levels for at in (each.at, *each.beside)}
    fields = {"criterion": named}
    for at, role in enumerate(roles):
        role = "description" if role == "criterion" and at > named else role
        if role in ("description", "weight", "max", "task") and body[at] and at not in used:
            fields.setdefault(role, at)
    used.update(fields.values())
    unread = [
        texts[-1] for at, texts in enumerate(headings) if texts and body[at] and at not in used
    ]
    return Frame(start, levels, fields, unread, is_plain=len(plain) >= 2)


def _heading_rows(rows: Rows) -> tuple[int, int] | None:
    """Where the headings start and end. A grid with points in every cell may have none."""
    for top, row in enumerate(rows[:SEARCHED_ROWS]):
        corner = row[0] if len(row) > 2 else ""
        if not (field_of(corner) or words.word(corner) in CORNERS) and _bear_points(row[1:3]):
            below = [text for other in rows[top + 1 : top + 2] for text in other[1:3]]
            if _bear_points(below):
                return top, top
        if _is_heading(row):
            break
    else:
        return None
    start = top + 1
    while start < min(len(rows), top + MOST_HEADING_ROWS) and _continues(rows[top], rows[start]):
        start += 1
    if top and _continues(rows[top], rows[top - 1]) and _covers(rows[top - 1], rows[top]):
        top -= 1
    is_labelled = any(field_of(text) == "criterion" for row in rows[top:start] for text in row)
    # Below a full row, this is a row of numbers in some other table.
    return (top, start) if is_labelled or not any(map(all, rows[:top])) else None


def _bear_points(cells: list[str]) -> bool:
    """Whether each cell has both words and points."""
    return bool(cells) and all((each := pointed(text, CERTAIN)) and each.words for text in cells)


def is_total(text: str) -> bool:
    return bool(words.TOTAL.fullmatch(words.word(text)))


def _is_level(text: str) -> bool:
    if len(text) > LONGEST_HEADING or field_of(text) or is_total(text):
        return standing(text) is not None
    return pointed(text) is not None or standing(text) is not None


def _is_heading(row: list[str]) -> bool:
    filled = [text for text in row if text and not text.endswith((":", "："))]
    if len(filled) >= 2 and "criterion" in map(field_of, filled):
        return True
    levels = sum(map(_is_level, filled))
    return levels >= 2 and levels > sum(not field_of(text) for text in filled) / 2


def _continues(heading: list[str], row: list[str]) -> bool:
    """Whether the row holds more of the headings: it names no criterion."""
    fields = [field_of(text) for text in heading]
    first = next((at for at, text in enumerate(heading) if text and _is_level(text)), 1)
    stub = fields.index("criterion") + 1 if "criterion" in fields else max(first, 1)
    return sum(map(bool, row[stub:])) >= 2 and all(
        text in ("", above) or field_of(text) in ("levels", "max") or _is_label(text)
        for text, above in zip(row[:stub], heading, strict=False)
    )


def _covers(upper: list[str], heading: list[str]) -> bool:
    return all(text for text, below in zip(upper, heading, strict=True) if _is_level(below))


def _role(texts: list[str]) -> str:
    """A field, "level", "other" for what is neither, or "" if the headings do not say."""
    if any(map(_is_level, texts)):
        listed = next((each for each in map(field_of, texts) if each in LIST_FIELDS), "")
        return listed or "level"
    last = texts[-1] if texts else ""
    if texts and field_of(texts[0]) == "criterion" and _is_label(last):
        return "criterion"  # With "Points" below it, which heads the row of points.
    if words.word(last) in {*words.SCORES, *words.ROW_COUNTERS} or words.why_not_marks(last):
        return field_of(last) or "other"
    return field_of(last)


def _criterion_column(roles: list[str], body: Rows) -> int | None:
    """Of a column of groups and one of criteria, it is the one with more different names."""
    end = roles.index("level") if "level" in roles else len(roles)
    worded = [at for at in range(len(roles)) if not all(map(ALONE.fullmatch, body[at]))]
    named = [at for at in worded if roles[at] == "criterion"] or [
        at for at in worded if at < end and roles[at] in ("", "levels")
    ][:1]
    names = {at: {text for text in body[at] if not is_total(text)} for at in named}
    return max(named, key=lambda at: len(names[at]), default=None)


def _level(at: int, texts: list[str]) -> LevelColumn:
    """A label that spans the levels, such as "Ratings", is no part of the first one's name."""
    texts = [text for text in texts if _is_level(text) or not (field_of(text) or _is_label(text))]
    found = {text: points for text in texts if (points := pointed(text))}
    source = max(found, key=lambda text: bool(ALONE.fullmatch(text)), default=None)
    names = [found[text].words if text == source else text for text in texts]
    name = next((each for each in reversed(names) if each), "")
    return LevelColumn(at, one_line(name), found[source] if source else None)


def _is_label(text: str) -> bool:
    return words.word(text) in LABELS
