"""Finding the table of answers in a file, and reading it if it is a plain one."""

import re
from collections import defaultdict
from dataclasses import replace

import numpy as np

from evenmark.errors import InputError
from evenmark.tables import Sheet, Source, limits, read_sheets
from evenmark.wording import gettext as _
from evenmark.wording import gettext_noop
from itembank.formats.results import words
from itembank.formats.results.reports import canvas_report, moodle_report
from itembank.formats.results.sittings import Grid, Sittings
from itembank.formats.results.values import Asked, Layout, Results
from itembank.formats.results.words import number_in

MOST_QUESTIONS, MOST_ANSWERS = 20_000, 2_000_000
MOST_TITLE_ROWS = 20
WORTH = re.compile(r"(.+?) ?(?:/ ?([\d.,]+)|[(（\[]([\d.,]+ ?(?:点|pts?|points?))[)）\]])")
WORTH_ROWS = ("points", *(each for each in words.MAXIMA if each != "max"))
"""Max is more often a student."""
ASIDES = frozenset([*words.SUMMARIES, *words.CONTEXT, *words.SCORES])
NOT_QUESTIONS = ASIDES | {"", *words.IDENTITIES, *words.NAMES, *words.ATTEMPTS}


def read_results(source: Source, encoding: str = "") -> Results:
    """The answers in the file's largest sheet. Raises `InputError`."""
    sheets = read_sheets(source, encoding)
    sheet = max(sheets, key=lambda each: np.count_nonzero(each.codes), default=None)
    grid = _grid(sheet) if sheet else None
    found = grid and (canvas_report(grid) or moodle_report(grid) or _long(grid) or _wide(grid))
    if not found or not any(len(each.rows) for each in found.questions):
        why = _(
            "%(name)s has no answers. It needs a row of headings that name the items, and "
            "beneath it a row for each student who finished."
        )
        raise InputError(why % {"name": source.name})
    _check_size(source.name, len(found.questions))
    return found


def _check_size(name: str, questions: int) -> None:
    limits.check(name, gettext_noop("questions"), questions, MOST_QUESTIONS)


def _grid(sheet: Sheet) -> Grid | None:
    """The headings are the first row that is about as wide as any, and rows before are titles."""
    widths = np.count_nonzero(sheet.codes[:MOST_TITLE_ROWS], axis=1)
    first = int(np.argmax(widths >= max(2, 0.6 * widths.max())))
    body = sheet.take(slice(first + 1, None))
    body = body.take((body.codes != sheet.codes[first]).any(1))
    return Grid(sheet.row(first), body) if len(body) else None


def _long(grid: Grid) -> Results | None:
    """A row for each student and item."""
    items, texts, scores, maxima = (
        grid.named(each)[:1] for each in (words.ITEMS, words.RESPONSES, words.SCORES, words.MAXIMA)
    )
    if not items or not (texts or scores):
        return None
    sheet = grid.sheet
    about = [at for at in range(len(grid.headings)) if at not in (*items, *texts, *scores, *maxima)]
    keep = ~sheet.columns(items[0]).blank() & ~grid.says(about, words.SUMMARIES)
    sittings = Sittings(grid, keep, about, is_long=True)
    if not all(sittings.students[row] for row in sittings.kept):
        why = _(
            "%(name)s has a row for each answer, but not every row says whose it is. "
            "Give it a column headed “student”, and fill that in."
        )
        raise InputError(why % {"name": sheet.place})
    by_item = defaultdict(list)
    for row, code in zip(sittings.kept, sheet.codes[sittings.kept, items[0]].tolist(), strict=True):
        by_item[sheet.texts[code]].append(row)
    _check_size(sheet.place, len(by_item))
    questions: list[Asked] = []
    worths = list(map(number_in, grid.cells(maxima[0]))) if maxima else [None] * len(sheet)
    for name, own in by_item.items():
        # Two quizzes may give one item different points.
        by_worth = defaultdict(list)
        for row in sittings.first_of(np.array(own)).tolist():
            by_worth[worths[row]].append(row)
        _check_size(sheet.place, len(questions) + len(by_worth))
        for points, rows in by_worth.items():
            text, score = (sheet.codes[rows, each[0]] if each else 0 for each in (texts, scores))
            asked = Asked.of(sheet, name, name, np.array(rows), text, score, points)
            questions.append(replace(asked, is_aside=words.word(name) in ASIDES))
    return sittings.results(Layout.LONG, questions, sum(len(each.rows) for each in questions))


def _wide(grid: Grid) -> Results:
    """A row for each student, and a column for each item."""
    sheet = grid.sheet
    about = [at for at, each in enumerate(grid.words) if each in NOT_QUESTIONS]
    # Under any other heading, a first column that never repeats itself is the students'.
    firsts = sheet.codes[:, 0]
    is_unique = len(np.unique(firsts)) > max(0.8 * len(firsts), 4)
    otherwise = [0] if is_unique and not grid.words[0].startswith(words.CONTEXT) else []
    about = sorted({*about, *otherwise})
    # A student may be called Key, but then has a number or another name too.
    is_lone = np.count_nonzero(sheet.codes[:, grid.named(words.IDENTITIES + words.NAMES)], 1) <= 1
    is_worth = is_lone & grid.says(about, WORTH_ROWS)
    worths = sheet.row(int(is_worth.argmax())) if is_worth.any() else [""] * len(grid.headings)
    keep = ~is_worth & ~(is_lone & grid.says(about, words.SUMMARIES + words.KEYS))
    columns = sorted(set(range(len(grid.headings))).difference(about))
    _check_size(sheet.place, len(columns))
    asides = [at for at, each in enumerate(grid.words) if each in ASIDES]
    keep &= sheet.codes[:, columns or asides].any(1)
    sittings = Sittings(grid, keep, about, otherwise)
    sittings.tell_apart_by(grid.named(words.NAMES + words.CLASSES))
    rows, questions = sittings.firsts, []
    for at in sorted(columns + asides):
        heading = grid.headings[at]
        asked = Asked.of(sheet, heading, heading, rows, sheet.codes[rows, at])
        points = number_in(worths[at])
        if worth := WORTH.fullmatch(heading[:1000]):
            asked, points = replace(asked, text=worth[1]), number_in(worth[2] or worth[3])
        questions.append(replace(asked, points=points, is_aside=at in asides))
    return sittings.results(Layout.WIDE, questions, len(rows))
