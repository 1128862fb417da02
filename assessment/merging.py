"""What newly read marks would do to an exam's own, worked out without Django."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from assessment.formats.choices import CASE_LABELS, ambiguous
from assessment.formats.faults import Faults, quote
from assessment.formats.numbers import show
from assessment.formats.scales import rubric_spelling
from assessment.formats.spelling import unpadded
from assessment.formats.words import fold
from assessment.markings import MarkingKey, Markings, Marks, group_marks
from assessment.ratings import Ratings, Rubric, positions
from assessment.rescaling import covering, observed, parts
from assessment.strays import REMEDY, stray_marks
from evenmark.errors import InputError
from evenmark.wording import gettext


@dataclass(frozen=True)
class Existing:
    """An exam as it stands; a new one has nothing."""

    markings: Markings
    rubric: Rubric
    examinees: Collection[str]
    raters: Collection[str] = ()
    inferred: bool = True
    """Its scales follow the range of its marks."""
    aliases: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """From "examinee" or "rater" and a folded name or address, to the one code that has it."""


class Change(NamedTuple):
    marking: MarkingKey
    criterion: str
    before: float
    after: float


@dataclass(frozen=True)
class Merge:
    rubric: Rubric
    revised: dict[MarkingKey, Marks]
    """All the marks of each marking that is new or would change."""
    added: int
    unchanged: int
    changes: list[Change]
    repeats: list[MarkingKey]
    """New markings of a script that their rater has already marked at another time."""
    new_examinees: list[str]
    new_raters: list[str]
    new_parts: list[tuple[str, str]]
    """Each (task, criterion) that the exam lacks."""
    codes: dict[str, str]
    """From the files' id for each examinee to the exam's."""
    tasks: set[str]
    """Those that the files have marks for."""


def merge(existing: Existing, ratings: Ratings, *, stated: bool, case: str = "") -> Merge:
    """Lay the ratings over the exam. A blank never erases a mark.

    `stated` says that the ratings' rubric was given, not observed. `case` is that of `ReadChoices`.
    """
    written = ratings.examinees
    examinees = _from_aliases(ratings.examinees, "examinee", existing.examinees, existing)
    raters = _from_aliases(ratings.raters, "rater", existing.raters, existing)
    ratings = replace(
        ratings,
        rubric=_in_exams_words(ratings.rubric, existing.rubric),
        examinees=_known_ids(examinees, existing.examinees, case),
        raters=_known_ids(raters, existing.raters, case),
    )
    revised, changes, added, unchanged = {}, [], 0, 0
    given = group_marks(ratings)
    for key, marks in given.items():
        before = existing.markings.get(key, {})
        for name, mark in marks.items():
            if name not in before:
                added += 1
            elif before[name] == mark:
                unchanged += 1
            else:
                changes.append(Change(key, name, before[name], mark))
        if (after := before | marks) != before:
            revised[key] = after
    together = {**existing.markings, **revised}
    if existing.markings and not stated:
        _refuse_new_strays(together, existing.markings)
    if stated:
        rubric = covering(ratings.rubric, existing.rubric, together, inferred=existing.inferred)
    else:
        rubric = observed(existing.rubric, together)
    scripts = {key[:3] for key in existing.markings}
    return Merge(
        rubric,
        revised,
        added,
        unchanged,
        changes,
        repeats=[key for key in revised if key[:3] in scripts and key not in existing.markings],
        new_examinees=sorted(set(ratings.examinees).difference(existing.examinees)),
        new_raters=sorted({key.rater for key in revised}.difference(existing.raters)),
        new_parts=sorted(parts(rubric) - parts(existing.rubric)),
        codes=dict(zip(written, ratings.examinees, strict=True)),
        tasks={key.task for key in given},
    )


def rubric_alone(rubric: Rubric, existing: Existing) -> Ratings:
    """No marks, on a rubric for the exam. One that names no task stands for all of the exam's."""
    if [task.name for task in rubric.tasks] == [""] and existing.rubric.tasks:
        tasks = (replace(rubric.tasks[0], name=task.name) for task in existing.rubric.tasks)
        rubric = replace(rubric, tasks=tuple(tasks))
    none = np.empty(0, np.int32)
    return Ratings(rubric, (), (), (), none, none, none, none, none, np.empty(0))


def _from_aliases(
    ids: Sequence[str], kind: str, known: Collection[str], existing: Existing
) -> list[str]:
    """The ids, with the roster's code for each that is somebody's name or e-mail address."""
    strangers = set(ids).difference(known) if existing.aliases else set()
    codes = [
        existing.aliases.get((kind, fold(each)), each) if each in strangers else each
        for each in ids
    ]
    if twice := [code for code, count in Counter(codes).items() if count > 1]:
        first, second, *_ = (
            each for each, code in zip(ids, codes, strict=True) if code == twice[0]
        )
        raise InputError(
            gettext("On the roster, %(first)s and %(second)s are one %(kind)s. Use only one.")
            % {"first": quote(first), "second": quote(second), "kind": gettext(kind)}
        )
    return codes


def _known_ids(ids: Sequence[str], known: Collection[str], case: str) -> tuple[str, ...]:
    """The ids, each in the exam's spelling if the user says that the two are one person."""
    spelling = {unpadded(fold(each)): each for each in sorted(set(known).difference(ids))}
    alike = {
        each: twin
        for each in sorted(set(ids).difference(known))
        if (twin := spelling.pop(unpadded(fold(each)), None))
    }
    if alike and not case:
        new, old = map(quote, min(alike.items()))
        raise ambiguous(
            gettext("Is %(new)s the same person as the exam’s %(old)s?") % {"new": new, "old": old},
            "case",
            CASE_LABELS,
        )
    return tuple(alike.get(each, each) for each in ids) if case == "same" else tuple(ids)


def _in_exams_words(rubric: Rubric, exam: Rubric) -> Rubric:
    """The rubric, with the exam's names for the criteria and tasks that the two share."""
    criteria = _respelt(
        [each.name for each in rubric.criteria], [each.name for each in exam.criteria]
    )
    tasks = _respelt([each.name for each in rubric.tasks], [each.name for each in exam.tasks])
    if list(tasks) == [""] and exam.tasks and "" not in (each.name for each in exam.tasks):
        if len(exam.tasks) > 1:
            raise InputError(
                gettext("This exam has several tasks, so the file needs a “task” column.")
            )
        tasks[""] = exam.tasks[0].name
    return Rubric(
        tuple(replace(each, name=criteria[each.name]) for each in rubric.criteria),
        tuple(
            replace(
                each,
                name=tasks[each.name],
                criteria=tuple(map(criteria.__getitem__, each.criteria)),
            )
            for each in rubric.tasks
        ),
    )


def _respelt(names: Sequence[str], known: Sequence[str]) -> dict[str, str]:
    """Each name's twin among the known ones, where each is the other's only match."""
    twins = {name: rubric_spelling(name, known) for name in names}
    return {
        name: twin if twin and rubric_spelling(twin, names) == name else name
        for name, twin in twins.items()
    }


def _refuse_new_strays(markings: Markings, before: Markings) -> None:
    """A late file may be too short to show a slip, which the exam's other marks do."""
    keys = [key for key, marks in markings.items() for _ in marks]
    names = [name for marks in markings.values() for name in marks]
    scores = np.array([mark for marks in markings.values() for mark in marks.values()])
    faults = Faults()
    for at in np.flatnonzero(stray_marks(positions(names, sorted(set(names))), scores)).tolist():
        key, name, mark = keys[at], names[at], scores[at]
        if before.get(key, {}).get(name) != mark:
            faults.add(
                gettext(
                    "%(mark)s for %(name)s, from %(rater)s to %(examinee)s, is far from the "
                    "exam’s other marks. %(remedy)s"
                )
                % {
                    "mark": show(mark),
                    "name": quote(name),
                    "rater": quote(key.rater),
                    "examinee": quote(key.examinee),
                    "remedy": gettext(REMEDY),
                }
            )
    faults.refuse()
