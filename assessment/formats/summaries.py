"""Rows that hold totals, averages, maxima or remarks, and no one's marks."""

from collections.abc import Collection

import numpy as np

from assessment.formats import numbers, words
from assessment.formats.choices import Role
from assessment.formats.roles import Roles
from evenmark.arrays import Booleans, Floats
from evenmark.tables.column import Column

# "Max" and "Min" are people too.
NAMES_TOO = {"max": np.fmax, "min": np.fmin}
LONGEST_LABEL = 30
MOST_STRAYS = 200


def summary_rows(roles: Roles, criteria: Collection[str]) -> Booleans:
    """Which rows to leave out. `criteria` are the rubric's folded names."""
    rows = roles.table.rows
    keys = {role: roles.key(role) for role in roles.keys if role is not Role.TIME}
    summary = np.zeros(len(rows), np.bool_)
    if not keys:
        return summary
    blanks = np.sum([column.blank() for column in keys.values()], axis=0)
    for role, column in keys.items():
        labelled = column.where(_is_label)
        if {words.word(text) for text in column.take(labelled).texts} <= words.INITIALS:
            labelled &= blanks > 0
        if role is Role.CRITERION:
            labelled |= column.where(_is_comment)
            labelled &= ~column.where(lambda text: words.fold(text) in criteria)
        # Where every row is a "Total", totals are the marks.
        if not labelled.all():
            summary |= labelled
    unnamed = next(iter(keys[role] for role in Role if role in keys)).blank()
    extreme = np.any([each.where(lambda t: t.lower() in NAMES_TOO) for each in keys.values()], 0)
    doubtful = unnamed | (extreme & (blanks == len(keys) - 1))
    doubtful[0] = doubtful[-1] = True
    doubtful &= ~summary
    body = ~summary & ~unnamed
    for index in np.flatnonzero(doubtful)[-MOST_STRAYS:].tolist():
        cells = rows.row(index)
        marks = np.array([numbers.parse(cells[at]) for at in roles.open])
        named = [column[index] for column in keys.values() if column[index]]
        if not np.isfinite(marks).any():
            summary[index] = unnamed[index] or _is_remark(cells, named)
        elif extreme[index] and len(named) == 1:
            bound = NAMES_TOO[named[0].lower()].reduce(_marks(roles, body), axis=0)
            summary[index] = len(keys) > 1 or (summary.any() and _agree(marks, bound))
        elif not named:
            says_so = any(_is_label(text) or text.lower() in NAMES_TOO for text in cells)
            summary[index] = says_so or (not body[index:].any() and _sums(marks, roles, body))
    return summary


def is_units(cells: list[str]) -> bool:
    """Whether the row only glosses the headings, as "(0-4)" does."""
    return all(
        text.startswith(("(", "[", "（")) or numbers.DASHES.fullmatch(text) for text in cells
    )


def _is_label(text: str) -> bool:
    # The first test spares 100,000 ids such as "E0001" the slow one.
    if len(text) > LONGEST_LABEL or (text[-2:].isdigit() and text[:1].isascii()):
        return False
    return bool(words.SUMMARY_ROW.fullmatch(words.word(text)))


def _is_comment(text: str) -> bool:
    return words.why_not_marks(text) in ("a comment", "a grade or a rank")


def _is_remark(cells: list[str], named: list[str]) -> bool:
    """A row of units, or a footnote: a lone name with no marks is an absent examinee instead."""
    filled = [text for text in cells if text]
    if is_units(cells) or (named and all(map(numbers.DASHES.fullmatch, named))):
        return True
    if len(filled) > 1 or not named:
        return False
    text = named[0]
    return text.startswith(("*", "※", "`", "注")) or ":" in words.fold(text) or len(text) > 40


def _marks(roles: Roles, which: Booleans) -> Floats:
    block: Column = roles.table.rows.take(which).columns(roles.open)
    values = numbers.parse_all(block.texts)
    return np.where(np.isfinite(values), values, np.nan)[block.codes]


def _agree(marks: Floats, expected: Floats) -> bool:
    return bool(np.all(np.abs(marks - expected)[np.isfinite(marks)] <= 0.051))


def _sums(marks: Floats, roles: Roles, body: Booleans) -> bool:
    """Whether an unlabelled last row holds the columns' sums, or means that no one could give."""
    above = _marks(roles, body)
    sums = np.nansum(above, axis=0)
    means = sums / np.maximum(np.isfinite(above).sum(axis=0), 1)
    novel = not np.isin(marks[np.isfinite(marks)], above).all()
    return novel and (_agree(marks, sums) or _agree(marks, means))
