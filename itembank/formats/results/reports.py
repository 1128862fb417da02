"""Moodle's Grades and Responses reports, and Canvas's Student Analysis.

They are known by their shape where that is enough, since their headings are translated.
"""

import re
from collections import defaultdict
from statistics import fmean

import numpy as np

from evenmark.arrays import Integers
from itembank.formats.answers import folded
from itembank.formats.results import words
from itembank.formats.results.sittings import Grid, Sittings
from itembank.formats.results.values import Asked, Layout, Results
from itembank.formats.results.words import CLOCK, number_in, word

MOODLE_TOTAL = re.compile(r"[^\d/]{1,30}/ ?\d+([.,]\d+)?")
MOODLE_GRADE = re.compile(r"([^\d/]{1,12}\d+\w?) ?/ ?(\d+(?:[.,]\d+)?)")
MOODLE_PART = re.compile(r"(\D{1,30}?) ?(\d+)")
CANVAS_QUESTION = re.compile(r"(\d+):(?: (.*))?")
QUESTION, RESPONSE, RIGHT = range(3)
ROLES = {
    **dict.fromkeys(words.ITEMS, QUESTION),
    **dict.fromkeys(words.RESPONSES, RESPONSE),
    **dict.fromkeys(words.KEYS, RIGHT),
}
MOODLE_COLUMNS = 6
"""The fewest before the total: two of names, the state, and three of times."""


def unordered(text: str) -> tuple[str, ...]:
    """The same for two of Moodle's summaries that differ only in how options were shuffled."""
    return tuple(sorted(re.split(r" ?[:;] ", folded(text))))


def canvas_report(grid: Grid) -> Results | None:
    """Each question has a column of answers, and then one of points headed by its worth."""
    found = {
        at: (question[2] or question[1], number_in(worth))
        for at, (heading, worth) in enumerate(zip(grid.headings, grid.headings[1:], strict=False))
        if (question := CANVAS_QUESTION.fullmatch(heading)) and not CANVAS_QUESTION.fullmatch(worth)
    }
    if all(points is None for _text, points in found.values()):
        return None
    sheet, about = grid.sheet, range(min(found))
    # Its first two columns are the name and the id, unless the quiz was anonymous.
    is_named = len(about) > 4 and not grid.words[0].startswith(("section", "セクション"))
    is_added = grid.says(about[:1], words.SUMMARIES)
    sittings = Sittings(grid, ~is_added, about, [1] if is_named else [])
    questions = []
    for at, (text, points) in found.items():
        # Both are blank where a question group gave this student other questions.
        rows = sittings.firsts[sheet.codes[sittings.firsts, at : at + 2].any(1)]
        texts, scores = sheet.codes[rows, at : at + 2].T
        if points != 0:
            questions.append(Asked.of(sheet, grid.headings[at], text, rows, texts, scores, points))
    return sittings.results(Layout.CANVAS, questions, len(sittings.firsts))


def moodle_report(grid: Grid) -> Results | None:
    """Columns about the student and the attempt, the total, and then the questions.

    Two of three signs make it one: all those columns, the total, and the questions' headings.
    """
    headings, sheet = grid.headings, grid.sheet
    total = next((at for at, each in enumerate(headings) if MOODLE_TOTAL.fullmatch(each)), None)
    after = list(enumerate(headings))[0 if total is None else total + 1 :]
    grades = {at: found for at, each in after if (found := MOODLE_GRADE.fullmatch(each))}
    parts = {at: found for at, each in after if (found := MOODLE_PART.fullmatch(each))}
    # A quiz that is not graded has no total.
    about = range(min(parts, default=0) if total is None else total)
    is_whole = len(about) >= MOODLE_COLUMNS and sheet.columns([*about]).where(CLOCK.search).any()
    is_worded = any(ROLES.get(word(found[1])) == RESPONSE for found in parts.values())
    is_worded |= any(found[1].startswith("Q. ") for found in grades.values())
    if not (grades or parts) or sum([is_whole, is_worded, total is not None]) < 2:
        return None
    finished = np.ones(len(sheet), np.bool_)
    if total is not None:
        finished = ~sheet.columns(total).where(words.is_blank)
    is_average = np.count_nonzero(sheet.codes[:, about], axis=1) <= 1
    if not is_whole:
        is_average &= grid.says(about, words.SUMMARIES)
    sittings = Sittings(grid, finished & ~is_average, about, about[:2])
    rows = sittings.firsts
    layout = Layout.MOODLE_GRADES if grades else Layout.MOODLE_RESPONSES
    questions = _grades(grid, grades, rows) if grades else _responses(grid, parts, rows)
    return sittings.results(layout, questions, len(rows), int(np.sum(~finished & ~is_average)))


def _grades(grid: Grid, grades: dict[int, re.Match[str]], rows: Integers) -> list[Asked]:
    sheet, questions = grid.sheet, []
    for at, (name, worth) in ((at, found.groups()) for at, found in grades.items()):
        # Words are "Requires grading", in whatever language.
        is_marked = sheet.columns(at).where(lambda t: words.is_blank(t) or number_in(t) is not None)
        own = rows[is_marked[rows]]
        if points := number_in(worth):
            questions.append(Asked.of(sheet, name, name, own, 0, sheet.codes[own, at], points))
    return questions


def _responses(grid: Grid, parts: dict[int, re.Match[str]], rows: Integers) -> list[Asked]:
    """A random question's place holds several questions, and one of those may have any place."""
    sheet, places = grid.sheet, defaultdict(list)
    for at, found in parts.items():
        places[found[2]].append(at)
    met: dict[object, tuple[str, str, str, dict[int, int]]] = {}
    for place, columns in places.items():
        roles = _roles(grid, columns, [word(parts[at][1]) for at in columns])
        if RESPONSE not in roles:
            continue
        texts, rights = (
            grid.cells(roles[role]) if role in roles else [""] * len(sheet)
            for role in (QUESTION, RIGHT)
        )
        shown = [r for r in rows.tolist() if QUESTION not in roles or not words.is_blank(texts[r])]
        keys = {row: (unordered(texts[row]), unordered(rights[row])) for row in shown}
        is_pooled = QUESTION in roles and len(set(keys.values())) > 1
        heading = grid.headings[roles.get(QUESTION, roles[RESPONSE])]
        for row, key in keys.items():
            about = (heading, texts[row], "" if words.is_blank(rights[row]) else rights[row])
            answers = met.setdefault(key if is_pooled else (place, key), (*about, {}))[-1]
            answers[row] = sheet.codes[row, roles[RESPONSE]]
    return [
        Asked.of(sheet, heading, text, np.array([*own]), np.array([*own.values()]), right=right)
        for heading, text, right, own in met.values()
    ]


def _roles(grid: Grid, columns: list[int], names: list[str]) -> dict[int, int]:
    """Which of a place's columns is which. Any of the three may have been left out."""
    if all(name in ROLES for name in names):
        return {ROLES[name]: at for name, at in zip(names, columns, strict=True)}
    first = RESPONSE if len(columns) == 1 else QUESTION
    if len(columns) == 2:
        one, other = (fmean(map(len, grid.cells(at))) for at in columns)
        first = QUESTION if one > 2 * other else RESPONSE
    return dict(enumerate(columns, first))
