"""Checking the entries of all files together, and indexing them as `Ratings`."""

import numpy as np

from assessment.formats.choices import ReadChoices, Role
from assessment.formats.entries import KEY_ROLES, Entries
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.numbers import STATES, show
from assessment.formats.scales import apply_rubric, codes_among, implied_rubric
from assessment.formats.spelling import respell
from assessment.formats.times import time_order
from assessment.ratings import Ratings, Rubric
from evenmark.arrays import Booleans, Integers
from evenmark.errors import InputError
from evenmark.tables.column import Column, combinations
from evenmark.wording import gettext


def assemble(
    entries: Entries, rubric: Rubric | None, choices: ReadChoices, faults: Faults, notes: list[str]
) -> tuple[Ratings, dict[str, str]]:
    """The marks in a fixed order, whatever the order of rows and files; or all their faults.

    Beside them is the state of each examinee whom the files give as absent or excused.
    """
    marked = np.isfinite(entries.score)
    if len(marked):
        marked &= ~_nameless(entries, marked, faults)
    if not marked.any():
        faults.refuse()
        raise InputError(
            gettext("%(place)s has no marks.") % {"place": listing(entries.place.texts, str)}
        )
    entries = respell(entries, choices, notes)
    examinees = tuple(sorted(set(entries.keys[Role.EXAMINEE].texts) - {""}))
    states = _states(entries, marked)
    missing = entries.take(~marked & ~entries.keys[Role.EXAMINEE].blank())
    entries = entries.take(marked)
    if rubric:
        entries, rubric = apply_rubric(entries, rubric, faults, notes)
    else:
        rubric = implied_rubric(entries, faults, notes)
    raters = tuple(sorted(entries.keys[Role.RATER].texts))
    times = tuple(time_order(entries.keys[Role.TIME].texts))
    tasks, criteria = ([each.name for each in group] for group in (rubric.tasks, rubric.criteria))
    keys = [
        Column(names, codes_among(entries.keys[role], names))
        for role, names in zip(KEY_ROLES, (examinees, raters, tasks, criteria, times), strict=True)
    ]
    kept = _once_each(entries, combinations(keys), faults, notes)
    faults.refuse()
    codes = np.array([column.codes[kept] for column in keys])
    absent = _absent(missing, codes, examinees, raters)
    examinee, rater, task, criterion, time = np.hstack([codes, absent])
    score = np.append(entries.score[kept], np.full(absent.shape[1], np.nan))
    ids = (examinees, raters, times)
    return Ratings(rubric, *ids, examinee, rater, task, criterion, time, score), states


def _states(entries: Entries, marked: Booleans) -> dict[str, str]:
    """Of those with no mark, and no row that leaves open whether one is to come."""
    names = entries.keys[Role.EXAMINEE]
    said = np.zeros(len(names.texts), np.int8)
    np.maximum.at(said, names.codes, entries.state)
    said[names.codes[marked | (entries.state == 0)]] = 0
    pairs = zip(names.texts, said.tolist(), strict=True)
    return {name: STATES[state] for name, state in pairs if name and state}


def _nameless(entries: Entries, marked: Booleans, faults: Faults) -> Booleans:
    """Marks that lack an examinee, a rater, a criterion, or a task where others have one."""
    nameless = np.zeros(len(marked), np.bool_)
    new_row = np.append(True, np.diff(entries.row) != 0)
    for role in KEY_ROLES[:-1]:
        blank = entries.keys[role].blank() & marked
        if role is Role.TASK and blank.sum() == marked.sum():
            continue
        nameless |= blank

        def describe(at: int, role: Role = role) -> str:
            return gettext("%(place)s, row %(row)s: there is a mark but no %(role)s.") % {
                "place": entries.place[at],
                "row": entries.row[at],
                "role": gettext(role),
            }

        faults.add_each(blank & (new_row | ~np.roll(blank, 1)), describe)
    return nameless


def _once_each(entries: Entries, cell: Integers, faults: Faults, notes: list[str]) -> Integers:
    """The first entry for each cell, in the cells' order. A repeat must agree with it."""
    _, first, which = np.unique(cell, return_index=True, return_inverse=True)
    earlier = first[which]

    def describe(at: int) -> str:
        examinee, rater, _, criterion, _ = (quote(entries.keys[role][at]) for role in KEY_ROLES)
        before = int(earlier[at])
        same_place = entries.place[before] == entries.place[at]
        other = (
            gettext("row %(row)s") % {"row": entries.row[before]}
            if same_place
            else entries.where(before)
        )
        return gettext(
            "%(place)s: %(rater)s gives %(examinee)s %(score)s for %(criterion)s, but "
            "%(other_score)s in %(other)s. Delete one, or tell them apart in a “time” or "
            "“task” column."
        ) % {
            "place": entries.where(at),
            "rater": rater,
            "examinee": examinee,
            "score": show(entries.score[at]),
            "criterion": criterion,
            "other_score": show(entries.score[before]),
            "other": other,
        }

    faults.add_each(entries.score != entries.score[earlier], describe)
    if repeats := len(cell) - len(first):
        notes.append(
            gettext("Identical repeats of a mark count once: %(repeats)s left out.")
            % {"repeats": f"{repeats:,}"}
        )
    return first


def _absent(
    missing: Entries, codes: Integers, examinees: tuple[str, ...], raters: tuple[str, ...]
) -> Integers:
    """An entry for each examinee without marks: under their own rater, if that one has marks."""
    unmarked = np.flatnonzero(np.bincount(codes[0], minlength=len(examinees)) == 0)
    place = {name: index for index, name in enumerate(raters)}
    named = missing.keys[Role.RATER]
    rater = np.full(len(examinees), len(raters), np.int32)
    stated = np.array([place.get(name, len(raters)) for name in named.texts], np.int32)
    np.minimum.at(rater, codes_among(missing.keys[Role.EXAMINEE], examinees), stated[named.codes])
    absent = np.repeat(codes[:, :1], len(unmarked), axis=1)
    absent[:2] = unmarked, rater[unmarked] % len(raters)
    return absent
