"""A result as the tables and the summary that the command line writes and the admin offers."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from evenmark.arrays import Floats
from evenmark.tables import Cell, Table
from scoring.engine.results import Estimates, Predictions, Result
from scoring.reports.facts import groups_divide_examinees
from scoring.reports.withholding import supported

DECIMALS = 6
OPTIONAL_TABLES = ("tasks", "dimensions", "extra_markings", "predictions")
TABLE_NAMES = ("examinees", "raters", "criteria", "corrections", *OPTIONAL_TABLES)

Columns = Mapping[str, Sequence[Cell]]


def result_tables(result: Result) -> dict[str, Table]:
    """The tables by name. An optional one is left out where it would have nothing to say."""
    result = supported(result)
    columns = {
        "examinees": _examinees(result),
        "raters": _raters(result),
        "criteria": _criteria(result),
        "corrections": _corrections(result),
    }
    if len(result.rubric.tasks) > 1:
        columns["tasks"] = _tasks(result)
    if len(result.candidates) > 1:
        columns["dimensions"] = _dimensions(result)
    if result.extra_markings and groups_divide_examinees(result):
        columns["extra_markings"] = {
            name: [getattr(marking, name) for marking in result.extra_markings]
            for name in ("rater", "examinee", *(["task"] if has_named_tasks(result) else []))
        }
    return {name: _table(name, each) for name, each in columns.items()}


def predictions_table(predictions: Predictions) -> Table:
    optional = {"task": predictions.task, "time": predictions.time}
    columns: Columns = {
        "examinee": predictions.examinee,
        "rater": predictions.rater,
        **{name: values for name, values in optional.items() if any(values)},
        "expected_total": _cells(predictions.expected_total),
        "sd": _cells(predictions.sd),
    }
    return _table("predictions", columns)


def summary(result: Result) -> dict[str, Any]:
    """The run in a few JSON-ready figures; one that could not be worked out is None."""
    figures = {
        "model": result.options.model,
        "dimensions": result.dimensions,
        **asdict(result.convergence),
        "linked_groups": result.linked_groups,
        "examinees": len(result.scores.examinees),
        "incomplete_examinees": np.count_nonzero(~result.scores.complete),
        "raters": len(result.raters.raters),
        "markings": result.raters.markings.sum(),
        "options": asdict(result.options),
        "dimension_candidates": [asdict(each) for each in result.candidates],
        "spreads": [asdict(each) for each in supported(result).spreads],
    }
    return {name: _json_ready(value) for name, value in figures.items()}


def has_named_tasks(result: Result) -> bool:
    return any(task.name for task in result.rubric.tasks)


def statuses(result: Result) -> list[str]:
    """Why each examinee has, or lacks, an adjusted score."""
    scores = result.scores
    fitted = "scored" if result.convergence.converged else "not converged"
    reasons = [scores.linked_group == 0, ~scores.complete]
    return list(np.select(reasons, ["no marks", "incomplete"], fitted).tolist())


def _examinees(result: Result) -> Columns:
    scores = result.scores
    return {
        "examinee": scores.examinees,
        "raw_score": _cells(scores.raw),
        "adjusted_score": _cells(scores.adjusted),
        "model_score": _cells(scores.model),
        "model_lower": _cells(scores.model_lower),
        "model_upper": _cells(scores.model_upper),
        "linked_group": [group or None for group in scores.linked_group.tolist()],
        **{f"theta_{n}": _cells(theta) for n, theta in enumerate(scores.theta.T, 1)},
        "status": statuses(result),
    }


def _raters(result: Result) -> Columns:
    raters = result.raters
    return {
        "rater": raters.raters,
        "markings": raters.markings.tolist(),
        "severity": _cells(raters.severity.mean),
        **_bounds("severity", raters.severity),
        "severity_points": _cells(raters.severity_points.mean),
        "consistency": _cells(raters.consistency.mean),
        "flags": [";".join(flags) for flags in raters.flags],
        **_bounds("severity_points", raters.severity_points),
        **_bounds("consistency", raters.consistency),
        "linked_group": [group or None for group in raters.linked_group.tolist()],
    }


def _criteria(result: Result) -> Columns:
    """`threshold_n` lies between `level_(n-1)` and `level_n`; a short scale leaves blanks."""
    columns: dict[str, Sequence[Cell]] = {"criterion": [each.name for each in result.criteria]}
    for prefix, first, rows in (
        ("loading", 1, [each.loadings for each in result.criteria]),
        ("threshold", 1, [each.thresholds for each in result.criteria]),
        ("level", 0, [each.levels for each in result.criteria]),
    ):
        padded = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
        for target, row in zip(padded, rows, strict=True):
            target[: len(row)] = row
        columns |= {f"{prefix}_{n}": _cells(each) for n, each in enumerate(padded.T, first)}
    return columns


def _corrections(result: Result) -> Columns:
    lines = result.scores.corrections
    tasks = [result.rubric.tasks[index].name for index in lines.task.tolist()]
    return {
        "examinee": [result.scores.examinees[index] for index in lines.examinee.tolist()],
        **({"task": tasks} if has_named_tasks(result) else {}),
        "rater": [result.raters.raters[index] for index in lines.rater.tolist()],
        "total_given": _cells(lines.given),
        "correction": _cells(
            np.where(result.scores.complete[lines.examinee], lines.points, np.nan)
        ),
    }


def _tasks(result: Result) -> Columns:
    return {
        "task": [task.name for task in result.rubric.tasks],
        "difficulty": _cells(result.task_difficulty.mean),
        **_bounds("difficulty", result.task_difficulty),
    }


def _dimensions(result: Result) -> Columns:
    tried = result.candidates
    return {
        "dimensions": [each.dimensions for each in tried],
        "chosen": [int(each.dimensions == result.dimensions) for each in tried],
        "marginal_bic": _cells(np.array([each.criterion for each in tried])),
        "aic": _cells(np.array([each.aic for each in tried])),
        "bic": _cells(np.array([each.bic for each in tried])),
    }


def _bounds(name: str, estimates: Estimates) -> Columns:
    return {f"{name}_lower": _cells(estimates.lower), f"{name}_upper": _cells(estimates.upper)}


def _cells(values: Floats) -> list[Cell]:
    return list(values.astype(np.float64).round(DECIMALS).tolist())


def _table(name: str, columns: Columns) -> Table:
    return Table(name, tuple(columns), list(zip(*columns.values(), strict=True)))


def _json_ready(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _json_ready(each) for name, each in value.items()}
    if isinstance(value, list):
        return [_json_ready(each) for each in value]
    if isinstance(value, np.generic):
        value = value.item()
    return None if isinstance(value, float) and not math.isfinite(value) else value
