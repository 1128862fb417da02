"""One spelling for each examinee, rater, task, criterion and time."""

import re
from collections.abc import Callable
from itertools import permutations

import numpy as np

from assessment.formats.choices import CASE_LABELS, ReadChoices, Role, ambiguous
from assessment.formats.entries import Entries
from assessment.formats.faults import quote
from assessment.formats.times import standard_times
from assessment.formats.words import as_typed, fold, word
from evenmark.errors import InputError
from evenmark.tables.column import Column, combinations
from evenmark.wording import gettext as _

PADDED_NUMBER = re.compile(r"0*([0-9]+)(?:\.0+)?")
ROUNDED_NUMBER = re.compile(r"[1-9][.,][0-9]+E\+[0-9]{2}")


def respell(entries: Entries, choices: ReadChoices, notes: list[str]) -> Entries:
    place = entries.place[0]
    for role in (Role.TASK, Role.CRITERION):
        names = _merged(entries.keys[role], fold)
        # One rater's file says "Content", and another's "Content (5)".
        bare = {
            long: short
            for group in _in_separate_tables(names, entries.place, word)
            if len(group) == 2
            for short, long in permutations(group)
            if fold(long).startswith(fold(short))
        }
        entries = entries.with_key(role, _renamed(names, bare))
    for role in (Role.EXAMINEE, Role.RATER):
        entries = entries.with_key(role, _people(entries, role, choices.case, notes))
    times = entries.keys[Role.TIME]
    spelling = standard_times(times.texts, choices.dates, place)
    return entries.with_key(Role.TIME, times.map(spelling.__getitem__))


def _people(entries: Entries, role: Role, case: str, notes: list[str]) -> Column:
    ids = _merged(entries.keys[role], fold if case == "same" else identity)
    if rounded := next(filter(ROUNDED_NUMBER.fullmatch, ids.texts), None):
        at = int(ids.where(rounded.__eq__).argmax())
        raise InputError(
            _(
                "%(place)s, row %(row)s: a spreadsheet has rounded the %(role)s's id to "
                "%(rounded)s. Use the original workbook, or format the ids as text."
            )
            % {
                "place": entries.place[at],
                "row": entries.row[at],
                "role": _(role),
                "rounded": quote(rounded),
            }
        )
    # Excel drops the zeros of 007 in the file of one rater, and not in that of the next.
    padded = _in_separate_tables(ids, entries.place, unpadded)
    if not case and (alike := _groups(ids, fold) + padded):
        first, second = map(quote, min(alike)[:2])
        wording = (
            _("%(place)s: are the raters %(first)s and %(second)s the same person?")
            if role is Role.RATER
            else _("%(place)s: are the examinees %(first)s and %(second)s the same person?")
        )
        question = wording % {"place": entries.place[0], "first": first, "second": second}
        raise ambiguous(question, "case", CASE_LABELS)
    if case == "same":
        ids = _renamed(ids, {text: group[0] for group in padded for text in group})
    if alike := _groups(ids, unpadded):
        first, second = map(quote, min(alike)[:2])
        wording = (
            _("Ids are text, so %(first)s and %(second)s are two raters.")
            if role is Role.RATER
            else _("Ids are text, so %(first)s and %(second)s are two examinees.")
        )
        notes.append(wording % {"first": first, "second": second})
    return ids


def identity(text: str) -> str:
    """Full-width and half-width forms are alike, and so are Japanese names however spaced."""
    if text.isascii():
        return text
    return re.sub(r"(?<=[^ -ɏ]) (?=[^ -ɏ])", "", as_typed(text))


def unpadded(text: str) -> str:
    number = PADDED_NUMBER.fullmatch(text)
    return number[1] if number else text


def _groups(column: Column, key: Callable[[str], str]) -> list[list[str]]:
    """The sets of texts that share a key."""
    keys = list(map(key, column.texts))
    if len(set(keys)) == len(keys):
        return []
    groups: dict[str, list[str]] = {}
    for each, text in zip(keys, column.texts, strict=True):
        groups.setdefault(each, []).append(text)
    return [sorted(group) for group in groups.values() if len(group) > 1]


def _in_separate_tables(
    column: Column, place: Column, key: Callable[[str], str]
) -> list[list[str]]:
    """The `_groups` of which no file or sheet has more than one text."""
    groups = _groups(column, key) if len(place.texts) > 1 else []
    if not groups:
        return []
    first = np.unique(combinations([place, column]), return_index=True)[1]
    places: dict[str, list[int]] = {}
    for at in first.tolist():
        places.setdefault(key(column[at]), []).append(int(place.codes[at]))
    return [group for group in groups if len(set(at := places[key(group[0])])) == len(at)]


def _renamed(column: Column, names: dict[str, str]) -> Column:
    return column.map(lambda text: names.get(text, text)) if names else column


def _merged(column: Column, key: Callable[[str], str]) -> Column:
    """Texts that share a key all take the commonest spelling."""
    groups = _groups(column, key)
    if not groups:
        return column
    counts = dict(zip(column.texts, column.counts().tolist(), strict=True))
    usual = {text: max(group, key=counts.__getitem__) for group in groups for text in group}
    return _renamed(column, usual)
