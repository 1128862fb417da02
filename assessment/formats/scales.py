"""Holding marks against a rubric, or finding the rubric that they imply."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from assessment.formats.choices import Role
from assessment.formats.entries import HOLISTIC, Entries
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.numbers import show
from assessment.formats.words import fold, word
from assessment.ratings import Criterion, Rubric, observed_rubric, positions
from assessment.strays import REMEDY, stray_marks
from evenmark.arrays import Integers
from evenmark.errors import InputError
from evenmark.tables.column import Column
from evenmark.wording import gettext


def codes_among(column: Column, names: Sequence[str]) -> Integers:
    return positions(column.texts, names)[column.codes]


def implied_rubric(entries: Entries, faults: Faults, notes: list[str]) -> Rubric:
    """`observed_rubric` of each different mark, so that a million marks cost no more than a few."""
    task, criterion = entries.keys[Role.TASK], entries.keys[Role.CRITERION]
    faults.add_each(
        stray_marks(criterion.codes, entries.score),
        lambda at: (
            gettext(
                "%(place)s: %(score)s is far from the other marks for %(criterion)s. %(remedy)s"
            )
            % {
                "place": entries.where(at),
                "score": show(entries.score[at]),
                "criterion": quote(criterion[at]),
                "remedy": gettext(REMEDY),
            }
        ),
    )
    values, level = np.unique(entries.score, return_inverse=True)
    pair = task.codes.astype(np.int64) * len(criterion.texts) + criterion.codes
    first = np.unique(pair * len(values) + level, return_index=True)[1]
    sample = entries.take(first)
    names = sample.keys[Role.CRITERION]
    for code, name in enumerate(names.texts):
        used = sorted(set(sample.score[names.codes == code].tolist()))
        for stray, rest in ((used[-1], used[:-1]), (used[0], used[1:])):
            if len(rest) > 2 and max(stray - rest[-1], rest[0] - stray) > 2 * (rest[-1] - rest[0]):
                at = int(np.argmax((names.codes == code) & (sample.score == stray)))
                notes.append(
                    gettext(
                        "%(place)s: %(stray)s is far from the other marks for %(name)s. With a "
                        "rubric, a mark off its scale is refused."
                    )
                    % {"place": sample.where(at), "stray": show(stray), "name": quote(name)}
                )
    return observed_rubric(sample.keys[Role.TASK].cells(), names.cells(), sample.score)


def apply_rubric(
    entries: Entries, rubric: Rubric, faults: Faults, notes: list[str]
) -> tuple[Entries, Rubric]:
    """The entries in the rubric's spelling, and the rubric with the marks' tasks if it has none."""
    task, criterion = entries.keys[Role.TASK], entries.keys[Role.CRITERION]
    names = [each.name for each in rubric.criteria]
    if [each.name for each in rubric.tasks] == [""]:
        tasks = tuple(replace(rubric.tasks[0], name=name) for name in sorted(task.texts))
        rubric = replace(rubric, tasks=tasks)
    task_names = [each.name for each in rubric.tasks]
    if task.texts != [""] or task_names == [""]:
        task = _matched(entries, Role.TASK, task_names)
    elif len(task_names) == 1:
        task = Column(task_names, task.codes)
    only = {each.name: each.criteria[0] for each in rubric.tasks if len(each.criteria) == 1}
    if criterion.texts == [HOLISTIC] and set(task.texts) <= set(only):
        criterion = task.map(only.__getitem__)
    else:
        entries = entries.with_key(Role.CRITERION, _within_tasks(criterion, task, rubric))
        criterion = _matched(entries, Role.CRITERION, names)
    if task.texts == [""] and task_names != [""]:
        task = _tasks_by_criterion(criterion, rubric, entries.place[0])
    entries = entries.with_key(Role.TASK, task).with_key(Role.CRITERION, criterion)

    pairs = codes_among(task, task_names), codes_among(criterion, names)
    belongs = np.array([[name in each.criteria for name in names] for each in rubric.tasks])
    faults.add_each(
        ~belongs[pairs],
        lambda at: (
            gettext("%(place)s: the rubric has no %(criterion)s in the task %(task)s.")
            % {
                "place": entries.where(at),
                "criterion": quote(criterion[at]),
                "task": quote(task[at]),
            }
        ),
    )
    faults.add_each(
        rubric.disallows(pairs[1], entries.score),
        lambda at: (
            gettext("%(place)s: %(score)s is off the scale of %(criterion)s, which is %(scale)s.")
            % {
                "place": entries.where(at),
                "score": show(entries.score[at]),
                "criterion": quote(criterion[at]),
                "scale": _scale(rubric.criteria[pairs[1][at]]),
            }
        ),
    )
    belongs[pairs] = False
    for owner, unmarked in zip(rubric.tasks, belongs, strict=True):
        if unmarked.any():
            wording = (
                gettext("No one has a mark for %(names)s in the task %(task)s.")
                if owner.name
                else gettext("No one has a mark for %(names)s.")
            )
            notes.append(
                wording % {"names": listing(np.array(names)[unmarked]), "task": quote(owner.name)}
            )
    return entries, rubric


def _scale(criterion: Criterion) -> str:
    if criterion.levels:
        return listing([show(level) for level in criterion.levels], str)
    return gettext("%(low)s to %(high)s") % {
        "low": show(criterion.minimum),
        "high": show(criterion.maximum),
    }


def rubric_spelling(text: str, names: Sequence[str]) -> str | None:
    """The one name that the text means: "Content (0-4)" and "content" both mean "Content"."""
    for key in (str, fold, word):
        if len(found := [name for name in names if key(name) == key(text)]) == 1:
            return found[0]
    return None


def _matched(entries: Entries, role: Role, names: list[str]) -> Column:
    column = entries.keys[role]
    spelling = {text: rubric_spelling(text, names) for text in column.texts}
    if unknown := sorted(text for text, name in spelling.items() if name is None):
        first = int(column.where(unknown.__contains__).argmax())
        raise InputError(
            gettext("%(place)s: the rubric has no %(role)s %(unknown)s. It has %(names)s.")
            % {
                "place": entries.where(first),
                "role": gettext(role),
                "unknown": listing(unknown),
                "names": listing(names),
            }
        )
    return column.map(lambda text: spelling[text] or "")


def _within_tasks(criterion: Column, task: Column, rubric: Rubric) -> Column:
    """Where "Content" could be "Content (Essay)" or "Content (Oral)", the mark's task decides."""
    names = [each.name for each in rubric.criteria]
    doubtful = {text for text in criterion.texts if rubric_spelling(text, names) is None}
    if not doubtful:
        return criterion
    own = {each.name: each.criteria for each in rubric.tasks}
    if task.texts == [""] and len(own) > 1:
        for text in sorted(doubtful):
            if any(rubric_spelling(text, each) for each in own.values()):
                raise InputError(
                    gettext("Several tasks have a %(text)s. Add a “task” column.")
                    % {"text": quote(text)}
                )
    pairs = task.codes.astype(np.int64) * len(criterion.texts) + criterion.codes
    _, first, which = np.unique(pairs, return_index=True, return_inverse=True)
    meant = Column.of(
        (text in doubtful and rubric_spelling(text, own.get(task[at], ()))) or text
        for at in first.tolist()
        for text in [criterion[at]]
    )
    return Column(meant.texts, meant.codes[which])


def _tasks_by_criterion(criterion: Column, rubric: Rubric, place: str) -> Column:
    owners = {
        name: [task.name for task in rubric.tasks if name in task.criteria]
        for name in criterion.texts
    }
    if shared := sorted(name for name, tasks in owners.items() if len(tasks) != 1):
        raise InputError(
            gettext(
                "%(place)s names no tasks, but the rubric has %(shared)s in several. Add a "
                "“task” column."
            )
            % {"place": place, "shared": listing(shared)}
        )
    return criterion.map(lambda name: owners[name][0])
