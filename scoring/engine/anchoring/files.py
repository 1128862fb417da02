"""calibration.json. Kernels check no bounds, so nothing in it is used before it is checked."""

import json
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from evenmark.errors import InputError
from evenmark.tables import Source, limits
from evenmark.wording import gettext as _
from scoring.engine.kernels.structures import SPREADS
from scoring.engine.options import DEFAULT_MODEL, MAX_DIMENSIONS, MODELS
from scoring.engine.scales import MAX_LEVELS

CALIBRATION_FILE = "calibration.json"
FORMAT = 2
MOST_MEGABYTES = 20
_MOST_RATERS, _MOST_PARTS, _LONGEST_NAME = 100_000, 2_000, 1_000
_MARKS, _LOGITS = (-1e6, 1e6), (-500.0, 500.0)
_RATER_RANGES = {
    "severity": _LOGITS,
    "log_consistency": (-8.0, 8.0),
    "halo": (0.0, 100.0),
    "reach": (1e-3, 100.0),
    "share": (0.0, 1.0 + 1e-6),
    "variance_in_group": (0.0, 1e4),
    "variance_of_group": (0.0, 1e4),
}
_SPREAD_NAMES = "marking criterion script ability cohort severity consistency halo"


class _Faulty(Exception):
    """Names the part that is wrong."""


def calibration_bytes(calibration: dict[str, Any]) -> bytes:
    return json.dumps(calibration).encode() + b"\n"


def read_calibration(source: Source) -> dict[str, Any]:
    megabytes = len(source.content) / limits.MEGABYTE
    limits.check(source.name, "MB", megabytes, MOST_MEGABYTES, "")
    try:
        stored = json.loads(source.content)
    except (ValueError, RecursionError) as error:
        if isinstance(error, json.JSONDecodeError) and error.pos > 0:
            cause = _("%(file)s is cut short or has been edited: line %(line)d is not JSON.")
            raise InputError(cause % {"file": source.name, "line": error.lineno}) from error
        raise _foreign(source.name) from error
    return checked_calibration(stored, source.name)


def checked_calibration(stored: Any, name: str) -> dict[str, Any]:
    """A copy that holds only the known parts, each of the right type, shape and range."""
    if stored == {}:
        raise InputError(_("A fit that did not converge has no calibration."))
    if not isinstance(stored, dict) or "format" not in stored:
        raise _foreign(name)
    if stored["format"] != FORMAT:
        cause = _("%(file)s is not a calibration that this version of Evenmark can read.")
        raise InputError(cause % {"file": name})
    try:
        return _checked(stored)
    except _Faulty as error:
        cause = _("%(file)s is damaged: its “%(part)s” cannot be right.")
        raise InputError(cause % {"file": name, "part": error}) from error


def _foreign(name: str) -> InputError:
    cause = _("%(file)s is no calibration. Choose the calibration.json of an earlier run.")
    return InputError(cause % {"file": name})


def _checked(stored: dict[str, Any]) -> dict[str, Any]:
    criteria = [_criterion(each) for each in _list(stored, "rubric.criteria", _MOST_PARTS)]
    names = [each["name"] for each in criteria]
    tasks = [_task(each, set(names)) for each in _list(stored, "rubric.tasks", _MOST_PARTS)]
    if any(len({each["name"] for each in part}) < len(part) for part in (criteria, tasks)):
        raise _Faulty("rubric")
    ids = [_name(each, "rater_ids") for each in _list(stored, "rater_ids", _MOST_RATERS)]
    curves = _curves(stored, len(criteria), len(tasks))
    cuts = _numbers(stored, "cuts", np.shape(curves["thresholds"]), _MARKS)
    _check_rising("cuts", cuts, np.array(curves["level_counts"]) - 1)
    return {
        "format": FORMAT,
        "rubric": {"criteria": criteria, "tasks": tasks},
        "rater_ids": ids,
        "raters": _raters(stored, len(ids)),
        "curves": curves,
        "cuts": cuts,
        "sitting": _sitting(stored, len(curves["loadings"][0])),
    }


def _criterion(stored: Any) -> dict[str, Any]:
    levels = len(_list(stored, "levels", 100_000, fewest=0))
    return {
        "name": _name(_part(stored, "name"), "name"),
        **{end: _numbers(stored, end, (), _MARKS) for end in ("minimum", "maximum")},
        "weight": _numbers(stored, "weight", (), (0, 1e9)),
        "levels": _numbers(stored, "levels", (levels,), _MARKS),
    }


def _task(stored: Any, criteria: Collection[str]) -> dict[str, Any]:
    used = [_name(each, "criteria") for each in _list(stored, "criteria", _MOST_PARTS, fewest=0)]
    if not all(each in criteria for each in used):
        raise _Faulty("criteria")
    return {
        "name": _name(_part(stored, "name"), "name"),
        "criteria": used,
        "weight": _numbers(stored, "weight", (), (0, 1e9)),
        "optional": _numbers(stored, "optional", (), (0, 1), bool),
    }


def _raters(stored: Any, count: int) -> dict[str, Any]:
    raters = {
        "group": _numbers(stored, "raters.group", (count,), (0, count), int),
        **{
            name: _numbers(stored, f"raters.{name}", (count,), ends)
            for name, ends in _RATER_RANGES.items()
        },
        "is_set_aside": _numbers(stored, "raters.is_set_aside", (count,), (0, 1), bool),
    }
    group = np.array(raters["group"])
    shares = np.bincount(group, raters["share"])[group[group > 0]]
    if not np.allclose(shares, 1, atol=1e-3) or np.any(group[raters["is_set_aside"]]):
        raise _Faulty("raters")
    return raters


def _curves(stored: Any, criteria: int, tasks: int) -> dict[str, Any]:
    dimensions = _width(stored, "curves.loadings", 1, MAX_DIMENSIONS)
    levels = _width(stored, "curves.level_values", 2, MAX_LEVELS)
    shapes = {
        "loadings": ((criteria, dimensions), (-100, 100)),
        "discriminations": ((criteria,), (1e-4, 100)),
        "thresholds": ((criteria, levels - 1), _LOGITS),
        "level_values": ((criteria, levels), _MARKS),
        "task_difficulties": ((tasks,), _LOGITS),
        "spreads": ((SPREADS,), (0, 100)),
    }
    curves = {name: _numbers(stored, f"curves.{name}", *each) for name, each in shapes.items()}
    counts = _numbers(stored, "curves.level_counts", (criteria,), (1, levels), int)
    _check_rising("curves.thresholds", curves["thresholds"], np.array(counts) - 1)
    _check_rising("curves.level_values", curves["level_values"], counts)
    if not np.all(np.abs(curves["loadings"]).max(1) > 1e-6):
        raise _Faulty("curves.loadings")
    return curves | {"level_counts": counts}


def _sitting(stored: Any, dimensions: int) -> dict[str, Any]:
    """What is known of the sitting. One that was not anchored has the standard abilities."""
    usual = {"model": DEFAULT_MODEL, "examinees": 0, "spreads": []}
    usual |= {"ability_mean": [0.0] * dimensions, "ability_spread": 1.0}
    given = stored.get("sitting", {})
    if not isinstance(given, dict) or (sitting := usual | given)["model"] not in MODELS:
        raise _Faulty("sitting")
    spreads = [
        {
            "name": _part(each, "name"),
            **{key: _numbers(each, key, (), (0, 1e3)) for key in ("mean", "lower", "upper")},
            "assumed": _numbers(each, "assumed", (), (0, 1), bool),
        }
        for each in _list(sitting, "spreads", SPREADS + 1, fewest=0)
    ]
    if any(each["name"] not in _SPREAD_NAMES.split() for each in spreads):
        raise _Faulty("spreads")
    return {
        "model": sitting["model"],
        "examinees": _numbers(sitting, "examinees", (), (0, 1e9), int),
        "spreads": spreads,
        "ability_mean": _numbers(sitting, "ability_mean", (dimensions,), (-50, 50)),
        "ability_spread": _numbers(sitting, "ability_spread", (), (0.01, 100)),
    }


def _part(stored: Any, path: str) -> Any:
    for key in path.split("."):
        if not isinstance(stored, dict) or key not in stored:
            raise _Faulty(path)
        stored = stored[key]
    return stored


def _list(stored: Any, path: str, most: int, fewest: int = 1) -> Sequence[Any]:
    found = _part(stored, path)
    if not isinstance(found, list | tuple) or not fewest <= len(found) <= most:
        raise _Faulty(path)
    return found


def _width(stored: Any, path: str, fewest: int, most: int) -> int:
    row = _list(stored, path, _MOST_PARTS)[0]
    if not isinstance(row, list) or not fewest <= len(row) <= most:
        raise _Faulty(path)
    return len(row)


def _name(text: Any, path: str) -> str:
    """Names go on into the database, which takes neither NUL nor half a surrogate pair."""
    fits = isinstance(text, str) and len(text) <= _LONGEST_NAME
    if not fits or "\0" in text or text.encode(errors="replace").decode() != text:
        raise _Faulty(path)
    return str(text)


def _numbers(
    stored: Any, path: str, shape: tuple[int, ...], ends: tuple[float, float], kind: type = float
) -> Any:
    def copied(part: Any, sizes: tuple[int, ...]) -> Any:
        if sizes and isinstance(part, list | tuple) and len(part) == sizes[0]:
            return [copied(each, sizes[1:]) for each in part]
        is_number = not sizes and isinstance(part, int | float) and ends[0] <= part <= ends[1]
        if not is_number or kind(part) != part:
            raise _Faulty(path)
        return kind(part)

    return copied(_part(stored, path), shape)


def _check_rising(path: str, rows: Sequence[Sequence[float]], lengths: Any) -> None:
    if any(np.any(np.diff(row[:length]) < 0) for row, length in zip(rows, lengths, strict=True)):
        raise _Faulty(path)
