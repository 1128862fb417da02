"""Match a sitting to its anchor, and refuse one whose design cannot carry the scale."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from assessment.ratings import MOST_LISTED, Ratings, Rubric
from evenmark.arrays import Booleans, Integers
from evenmark.errors import InputError
from evenmark.linking import components, linked_groups
from evenmark.wording import gettext as _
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
            cause = _("The earlier one was scored with “%(model)s”, which ignores raters.")
            raise _refusal(cause, model=model)
        if unknown := sorted(set(anchor.freed).difference(stored["rater_ids"])):
            named = {"anchor": anchor.name, "raters": _quoted(unknown)}
            raise InputError(_("%(anchor)s has no rater %(raters)s to free.") % named)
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
            raise _no_rater(stored["rater_ids"], anchor.freed)
        group = int(loads.argmax())
        rater[groups != group] = NEW
        is_held = (rater != NEW) & is_kept & (marks.rater_markings > 0)
        task = _tasks(marks, [each["name"] for each in stored["rubric"]["tasks"]])
        _check_linked(marks, ratings.raters, is_held, task != NEW, at_random)
        return cls(stored, given, marks, set_aside, group, rater, is_held, criterion, task)


def _refusal(cause: str, **named: object) -> InputError:
    said = _("This sitting cannot be put on the earlier scale. %(cause)s")
    return InputError(said % {"cause": cause % named})


def _quoted(names: Iterable[str]) -> str:
    quoted = [f"“{name}”" for name in names]
    return ", ".join(quoted[:MOST_LISTED]) + ", …" * (len(quoted) > MOST_LISTED)


def _places(names: Iterable[str], known: Iterable[str]) -> Integers:
    """Of a name that is known twice, the later place: that of a rater who was freed."""
    place = {name: index for index, name in enumerate(known)}
    return np.array([place.get(name, NEW) for name in names])


def _no_rater(known: Iterable[str], freed: tuple[str, ...]) -> InputError:
    if freed:
        return _refusal(_("With those raters freed, no returning rater is left to carry it."))
    cause = _(
        "No rater has marked in both, so abler examinees cannot be told from kinder raters. "
        "Have one of %(raters)s mark some of these scripts, under that name."
    )
    return _refusal(cause, raters=_quoted(dict.fromkeys(known)))


def _criteria(rubric: Rubric, known: list[dict[str, Any]]) -> Integers:
    """Weights may differ, since they are no part of the scale."""
    places = _places((each.name for each in rubric.criteria), (each["name"] for each in known))
    for own, place in zip(rubric.criteria, places, strict=True):
        if place == NEW:
            cause = _("The earlier rubric has no criterion “%(name)s”. It has %(names)s.")
            raise _refusal(cause, name=own.name, names=_quoted(each["name"] for each in known))
        lowest, highest, levels = (known[place][key] for key in ("minimum", "maximum", "levels"))
        if not np.allclose([lowest, highest], [own.minimum, own.maximum]):
            cause = _(
                "“%(name)s” ran from %(a)g to %(b)g, and now runs from %(c)g to %(d)g. If the "
                "scale is the same, score both sittings with a rubric that states it."
            )
            raise _refusal(cause, name=own.name, a=lowest, b=highest, c=own.minimum, d=own.maximum)
        if levels and own.levels and set(np.round(own.levels, 8)) != set(np.round(levels, 8)):
            raise _refusal(_("“%(name)s” has other levels than it had."), name=own.name)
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
        cause = _(
            "Nobody who did %(new)s also did a task of the earlier sitting (%(known)s), so an "
            "easier task cannot be told from abler examinees. If a task is the same as before, "
            "give it the same name."
        )
        raise _refusal(cause, new=_quoted(names[t] for t in adrift), known=_quoted(known))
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
        cause = _(
            "No shared script links %(new)s to a returning rater, so a hard rater cannot be told "
            "from weak examinees. Have them mark five to ten scripts that one of %(held)s has "
            "marked or, if scripts were dealt at random, score with random allocation."
        )
        new, returning = (_quoted(ids[r] for r in each) for each in (adrift, np.unique(held)))
        raise _refusal(cause, new=new, held=returning)
