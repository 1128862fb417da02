"""One spelling for each examinee, rater, task, criterion and time."""

import re
import unicodedata
from collections.abc import Callable

from assessment.formats.choices import CASE_LABELS, ReadChoices, Role, ambiguous
from assessment.formats.entries import Entries
from assessment.formats.faults import quote
from assessment.formats.times import standard_times
from assessment.formats.words import fold
from evenmark.tables.column import Column

PADDED_NUMBER = re.compile(r"0*([0-9]+)(?:\.0+)?")


def respell(entries: Entries, choices: ReadChoices, notes: list[str]) -> Entries:
    place = entries.place[0]
    for role in (Role.TASK, Role.CRITERION):
        entries = entries.with_key(role, _merged(entries.keys[role], fold))
    for role in (Role.EXAMINEE, Role.RATER):
        ids = _merged(entries.keys[role], fold if choices.case == "same" else _narrow)
        if not choices.case and (alike := _groups(ids, fold)):
            first, second = map(quote, min(alike)[:2])
            question = f"{place}: are the {role}s {first} and {second} the same person?"
            raise ambiguous(question, "case", CASE_LABELS)
        if alike := _groups(ids, _unpadded):
            first, second = map(quote, min(alike)[:2])
            notes.append(f"Ids are text, so {first} and {second} are two {role}s.")
        entries = entries.with_key(role, ids)
    times = entries.keys[Role.TIME]
    spelling = standard_times(times.texts, choices.dates, place)
    return entries.with_key(Role.TIME, times.map(spelling.__getitem__))


def _narrow(text: str) -> str:
    """Full-width and half-width forms are alike, and so are Japanese names however spaced."""
    if text.isascii():
        return text
    return re.sub(r"(?<=[^ -ɏ]) (?=[^ -ɏ])", "", unicodedata.normalize("NFKC", text))


def _unpadded(text: str) -> str:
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


def _merged(column: Column, key: Callable[[str], str]) -> Column:
    """Texts that share a key all take the commonest spelling."""
    groups = _groups(column, key)
    if not groups:
        return column
    counts = dict(zip(column.texts, column.counts().tolist(), strict=True))
    usual = {text: max(group, key=counts.__getitem__) for group in groups for text in group}
    return column.map(lambda text: usual.get(text, text))
