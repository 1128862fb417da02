"""The rubric as the scoring form draws it, filled in from a draft."""

from collections.abc import Sequence
from typing import Any

from assessment.formats.numbers import show
from assessment.models import Criterion, SavedComment
from assessment.services.drafts import FormState


def rubric_rows(
    criteria: Sequence[Criterion], state: FormState, saved: dict[str, list[SavedComment]]
) -> list[dict[str, Any]]:
    """Numbers are text already, so that no locale rewrites what the script has to read."""
    return [
        {
            "key": (key := str(each.pk)),
            "criterion": each,
            "lowest": show(each.minimum),
            "highest": show(each.maximum),
            "weight": show(each.weight),
            "levels": _levels(each),
            "is_choice": _is_choice(each),
            "described": any(level.descriptor for level in each.levels.all()),
            "mark": state["marks"].get(key, ""),
            "comment": state["comments"].get(key, ""),
            "saved": saved.get(key, []),
        }
        for each in criteria
    ]


def leftovers(criteria: Sequence[Criterion], state: FormState) -> list[tuple[str, str]]:
    """The draft's input that a changed rubric has no place for, with its criterion's name."""
    rows = {str(each.pk): each for each in criteria}
    marks = [
        (rows[key].name if key in rows else "", mark)
        for key, mark in state["marks"].items()
        if key not in rows
        or (_is_choice(rows[key]) and mark not in [each["points"] for each in _levels(rows[key])])
    ]
    return marks + [
        ("", text) for key, text in state["comments"].items() if key and key not in rows
    ]


def _is_choice(criterion: Criterion) -> bool:
    return bool(criterion.levels.all()) and not criterion.ranged


def _levels(criterion: Criterion) -> list[dict[str, str]]:
    return [
        {"points": show(level.points), "name": level.name, "descriptor": level.descriptor}
        for level in criterion.levels.all()
    ]
