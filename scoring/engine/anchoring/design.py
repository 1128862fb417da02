"""Match a sitting to its anchor, and refuse one whose design cannot carry the scale."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from assessment.ratings import MOST_LISTED, Ratings, Rubric
from evenmark.arrays import Booleans, Integers
from evenmark.errors import InputError
from evenmark.linking import components, linked_groups
from scoring.engine.anchoring.files import checked_calibration
from scoring.engine.anchoring.values import Anchor
from scoring.engine.marks import Marks
from scoring.engine.options import DEFAULT_MODEL, MODELS_WITHOUT_RATERS
from scoring.engine.screening import raters_to_set_aside

NEW = -1


@dataclass(frozen=True, eq=False)
class Design:
    """`rater`, `criterion` and `task` give this sitting's places in the anchor, or `NEW`."""

    stored: dict[str, Any]
    """The anchor's calibration, checked."""
    given: Marks
    marks: Marks
    """Without those of raters who were set aside."""
    set_aside: tuple[str, ...]
    group: int
    """The anchor's linked group whose average rater is the standard."""
    rater: Integers
    is_held: Booleans
    criterion: Integers
    task: Integers

    @classmethod
    def of(cls, ratings: Ratings, anchor: Anchor, at_random: bool) -> Self:
        stored = checked_calibration(anchor.calibration, anchor.name)
        model, given = stored["sitting"]["model"], Marks.of(ratings)
        if model in MODELS_WITHOUT_RATERS:
            raise _refusal(f"The earlier one was scored with “{model}”, which ignores raters.")
        if unknown := sorted(set(anchor.freed).difference(stored["rater_ids"])):
            raise InputError(f"{anchor.name} has no rater {_quoted(unknown)} to free.")
        criterion = _criteria(ratings.rubric, stored["rubric"]["criteria"])
        set_aside = ("",) * given.rater_count
        if model == DEFAULT_MODEL:
            set_aside = raters_to_set_aside(given, ratings.raters)
        marks = given.where((np.array(set_aside) == "")[given.rater])

        rater = _places(ratings.raters, stored["rater_ids"])
        groups = np.where(rater == NEW, 0, np.array(stored["raters"]["group"])[rater])
        is_kept = np.array([name not in anchor.freed for name in ratings.raters])
        loads = np.bincount(groups, marks.rater_markings * is_kept * (groups > 0))
        if not loads.any():
            raise _refusal(_no_rater(stored["rater_ids"], anchor.freed))
        group = int(loads.argmax())
        rater[groups != group] = NEW
        is_held = (rater != NEW) & is_kept & (marks.rater_markings > 0)
        task = _tasks(marks, [each["name"] for each in stored["rubric"]["tasks"]])
        _check_linked(marks, ratings.raters, is_held, task != NEW, at_random)
        return cls(stored, given, marks, set_aside, group, rater, is_held, criterion, task)


def _refusal(cause: str) -> InputError:
    return InputError(f"This sitting cannot be put on the earlier scale. {cause}")


def _quoted(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    return ", ".join(quoted[:MOST_LISTED]) + ", …" * (len(quoted) > MOST_LISTED)


def _places(names: Iterable[str], known: Iterable[str]) -> Integers:
    """Of a name that is known twice, the later place: that of a rater who was freed."""
    place = {name: index for index, name in enumerate(known)}
    return np.array([place.get(name, NEW) for name in names])


def _no_rater(known: Iterable[str], freed: tuple[str, ...]) -> str:
    if freed:
        return "With those raters freed, no returning rater is left to carry it. Free fewer."
    return (
        "No rater has marked in both, so abler examinees cannot be told from kinder raters. "
        f"Have one of {_quoted(dict.fromkeys(known))} mark some of these scripts, under that name."
    )


def _criteria(rubric: Rubric, known: list[dict[str, Any]]) -> Integers:
    """Weights may differ, since they are no part of the scale."""
    places = _places((each.name for each in rubric.criteria), (each["name"] for each in known))
    for own, place in zip(rubric.criteria, places, strict=True):
        if place == NEW:
            names = _quoted(each["name"] for each in known)
            raise _refusal(f"The earlier rubric has no criterion “{own.name}”. It has {names}.")
        lowest, highest, levels = (known[place][key] for key in ("minimum", "maximum", "levels"))
        if not np.allclose([lowest, highest], [own.minimum, own.maximum]):
            raise _refusal(
                f"“{own.name}” ran from {lowest:g} to {highest:g}, and now runs from "
                f"{own.minimum:g} to {own.maximum:g}. If the scale is the same, score both "
                "sittings with a rubric that states it."
            )
        if levels and own.levels and not set(np.round(own.levels, 8)) == set(np.round(levels, 8)):
            raise _refusal(f"“{own.name}” has other levels than it had.")
    return places


def _tasks(marks: Marks, known: list[str]) -> Integers:
    """A new task is measured against an earlier one that the same examinees did."""
    names = [task.name for task in marks.rubric.tasks]
    if len(names) == len(known) == 1 and "" in names + known:
        return np.zeros(1, np.int64)
    places, task = _places(names, known), marks.task[marks.script_starts]
    family = components(task, marks.examinee[marks.script_starts])
    adrift = np.unique(task[~np.isin(family, family[places[task] != NEW])])
    if len(adrift):
        raise _refusal(
            f"Nobody who did {_quoted(names[t] for t in adrift)} also did a task of the earlier "
            f"sitting ({_quoted(known)}), so an easier task cannot be told from abler examinees. "
            "If a task is the same as before, give it the same name."
        )
    return places


def _check_linked(
    marks: Marks, ids: tuple[str, ...], is_held: Booleans, is_known: Booleans, at_random: bool
) -> None:
    """The anchor links as one more examinee would, whom every held rater marked on every task."""
    held, known = (
        each.ravel() for each in np.meshgrid(np.flatnonzero(is_held), np.flatnonzero(is_known))
    )
    first = marks.marking_starts
    groups = linked_groups(
        np.append(marks.examinee[first], np.full(len(held), marks.examinee_count)),
        np.append(marks.task[first], known),
        np.append(marks.rater[first], held),
        marks.rater_count,
        at_random,
    )
    adrift = np.flatnonzero((groups > 0) & (groups != groups[held[0]]))
    if len(adrift):
        raise _refusal(
            f"No shared script links {_quoted(ids[r] for r in adrift)} to a returning rater, so "
            "a hard rater cannot be told from weak examinees. Have them mark five to ten scripts "
            f"that one of {_quoted(ids[r] for r in np.flatnonzero(is_held))} has marked."
            + " If scripts were dealt at random, score with random allocation."
            * (not at_random)
        )
