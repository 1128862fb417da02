"""A result as the tables and the summary that the command line writes and the admin offers."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import numpy as np

from evenmark.tables import Cell, Table
from scoring.engine.results import Predictions, Result
from scoring.reports.anchoring import displacement_columns
from scoring.reports.columns import Columns, bounds, cells
from scoring.reports.facts import awaits_sound_marks, groups_divide_examinees, has_named_tasks
from scoring.reports.provenance import provenance
from scoring.reports.raters.tables import RATER_TABLES, rater_figures, rater_tables
from scoring.reports.rubric.tables import MEASUREMENT_TABLES, measurement_tables
from scoring.reports.withholding import supported

OPTIONAL_TABLES = (
    "tasks",
    "dimensions",
    "extra_markings",
    "predictions",
    "displacements",
    *RATER_TABLES,
    *MEASUREMENT_TABLES,
)
TABLE_NAMES = ("examinees", "raters", "criteria", "corrections", *OPTIONAL_TABLES)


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
    if result.anchoring:
        columns["displacements"] = displacement_columns(result.anchoring)
    columns |= rater_tables(result) | measurement_tables(result)
    return {name: _table(name, each) for name, each in columns.items()}


def main_rows(result: Result, name: str) -> list[dict[str, Any]]:
    """The table of examinees or of raters as JSON-ready rows, with no other table worked out."""
    table = _table(name, {"examinees": _examinees, "raters": _raters}[name](supported(result)))
    return [dict(zip(table.header, map(_json_ready, row), strict=True)) for row in table.rows]


def predictions_table(predictions: Predictions) -> Table:
    optional = {"task": predictions.task, "time": predictions.time}
    columns: Columns = {
        "examinee": predictions.examinee,
        "rater": predictions.rater,
        **{name: values for name, values in optional.items() if any(values)},
        "expected_total": cells(predictions.expected_total),
        "sd": cells(predictions.sd),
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
        **provenance(result),
    }
    return {name: _json_ready(value) for name, value in figures.items()}


def statuses(result: Result) -> list[str]:
    """Why each examinee has, or lacks, an adjusted score."""
    scores = result.scores
    fitted = "scored" if result.convergence.converged else "not converged"
    reasons = [scores.linked_group == 0, ~scores.complete]
    reasons.append(awaits_sound_marks(result) & result.convergence.converged)
    return list(np.select(reasons, ["no marks", "incomplete", "set aside"], fitted).tolist())


def _examinees(result: Result) -> Columns:
    scores = result.scores
    return {
        "examinee": scores.examinees,
        "raw_score": cells(scores.raw),
        "adjusted_score": cells(scores.adjusted),
        "model_score": cells(scores.model),
        "model_lower": cells(scores.model_lower),
        "model_upper": cells(scores.model_upper),
        "linked_group": [group or None for group in scores.linked_group.tolist()],
        **{f"theta_{n}": cells(theta) for n, theta in enumerate(scores.theta.T, 1)},
        "status": statuses(result),
    }


def _raters(result: Result) -> Columns:
    raters = result.raters
    return {
        "rater": raters.raters,
        "markings": raters.markings.tolist(),
        "severity": cells(raters.severity.mean),
        **bounds("severity", raters.severity),
        "severity_points": cells(raters.severity_points.mean),
        "consistency": cells(raters.consistency.mean),
        "flags": [";".join(flags) for flags in raters.flags],
        **bounds("severity_points", raters.severity_points),
        **bounds("consistency", raters.consistency),
        "linked_group": [group or None for group in raters.linked_group.tolist()],
        **rater_figures(result),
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
        columns |= {f"{prefix}_{n}": cells(each) for n, each in enumerate(padded.T, first)}
    return columns


def _corrections(result: Result) -> Columns:
    lines = result.scores.corrections
    tasks = [result.rubric.tasks[index].name for index in lines.task.tolist()]
    return {
        "examinee": [result.scores.examinees[index] for index in lines.examinee.tolist()],
        **({"task": tasks} if has_named_tasks(result) else {}),
        "rater": [result.raters.raters[index] for index in lines.rater.tolist()],
        "total_given": cells(lines.given),
        "correction": cells(np.where(result.scores.complete[lines.examinee], lines.points, np.nan)),
    }


def _tasks(result: Result) -> Columns:
    return {
        "task": [task.name for task in result.rubric.tasks],
        "difficulty": cells(result.task_difficulty.mean),
        **bounds("difficulty", result.task_difficulty),
        "infit": cells(result.diagnosis.task_fit.infit),
        "outfit": cells(result.diagnosis.task_fit.outfit),
    }


def _dimensions(result: Result) -> Columns:
    tried = result.candidates
    return {
        "dimensions": [each.dimensions for each in tried],
        "chosen": [int(each.dimensions == result.dimensions) for each in tried],
        "marginal_bic": cells(np.array([each.criterion for each in tried])),
        "aic": cells(np.array([each.aic for each in tried])),
        "bic": cells(np.array([each.bic for each in tried])),
    }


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
