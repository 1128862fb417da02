"""The raters' diagnostics as columns of the result's tables."""

from collections.abc import Sequence

import numpy as np

from evenmark.arrays import Integers
from evenmark.tables import Cell
from scoring.engine.results import Result
from scoring.reports.columns import Columns, bounds, cells
from scoring.reports.facts import has_named_tasks, shared_scripts
from scoring.reports.raters.biases import Judged, JudgedBiases

RATER_TABLES = ("rater_bias", "rater_levels", "unexpected_marks", "rater_drift", "rater_links")


def rater_figures(result: Result) -> Columns:
    """The further columns of raters.csv."""
    raters, fit, agreement = result.raters, result.diagnosis.rater_fit, result.diagnosis.agreement
    columns: dict[str, Sequence[Cell]] = {"set_aside": raters.set_aside}
    for name in ("spread", "halo", "drift_points"):
        columns |= {name: cells(getattr(raters, name).mean), **bounds(name, getattr(raters, name))}
    return columns | {
        "marks": fit.marks.tolist(),
        "infit": cells(fit.infit),
        "outfit": cells(fit.outfit),
        "shared_scripts": shared_scripts(result).tolist(),
        "agreement_pairs": agreement.pairs.tolist(),
        "agreement_observed": cells(agreement.observed),
        "agreement_expected": cells(agreement.expected),
    }


def rater_tables(result: Result) -> dict[str, Columns]:
    """Of a result that is `supported`."""
    makers = dict(zip(RATER_TABLES, (_bias, _levels, _unexpected, _drift, _links), strict=True))
    return {name: makers[name](result) for name in rater_table_names(result)}


def rater_table_names(result: Result) -> list[str]:
    """Those that would have rows."""
    diagnosis, judged = result.diagnosis, JudgedBiases.of(result)
    sizes = (
        judged.criteria.compares.sum() + judged.tasks.compares.sum(),
        diagnosis.level_use.observed.sum(),
        *(len(each.rater) for each in (diagnosis.unexpected, diagnosis.periods, diagnosis.links)),
    )
    return [name for name, size in zip(RATER_TABLES, sizes, strict=True) if size]


def _named(names: Sequence[str], rows: Integers) -> list[Cell]:
    return [names[row] for row in rows.tolist()]


def _bias(result: Result) -> Columns:
    def columns(kind: str, judged: Judged) -> Columns:
        biases, kept = judged.biases, judged.compares
        return {
            "rater": _named(result.raters.raters, biases.rater[kept]),
            "on": [kind] * int(kept.sum()),
            "name": _named(judged.names, biases.part[kept]),
            "marks": biases.marks[kept].tolist(),
            "points_harder": cells(0 - biases.points[kept]),
            "logits_harder": cells(0 - biases.size[kept]),
            "standard_error": cells(biases.error[kept]),
            "adjusted_p": cells(judged.p[kept]),
            "stands_out": judged.notable[kept].astype(int).tolist(),
        }

    judged = JudgedBiases.of(result)
    criteria, tasks = columns("criterion", judged.criteria), columns("task", judged.tasks)
    return {name: [*criteria[name], *tasks[name]] for name in criteria}


def _levels(result: Result) -> Columns:
    """A level that was neither given nor expected has no row."""
    use = result.diagnosis.level_use
    values = np.full(use.observed.shape[1:], np.nan)
    for row, criterion in zip(values, result.criteria, strict=True):
        row[: len(criterion.levels)] = criterion.levels
    at = rater, criterion_index, level = np.nonzero((use.observed > 0) | (use.expected >= 0.05))
    return {
        "rater": _named(result.raters.raters, rater),
        "criterion": _named([each.name for each in result.criteria], criterion_index),
        "level": cells(values[criterion_index, level]),
        "given": use.observed[at].tolist(),
        "expected": cells(use.expected[at].astype(float).round(2)),
    }


def _unexpected(result: Result) -> Columns:
    marks, rubric = result.diagnosis.unexpected, result.rubric
    tasks = _named([each.name for each in rubric.tasks], marks.task)
    return {
        "rater": _named(result.raters.raters, marks.rater),
        "examinee": _named(result.scores.examinees, marks.examinee),
        **({"task": tasks} if has_named_tasks(result) else {}),
        "criterion": _named([each.name for each in rubric.criteria], marks.criterion),
        "score": cells(marks.score),
        "expected": cells(marks.expected),
        "z": cells(marks.z),
    }


def _drift(result: Result) -> Columns:
    periods = result.diagnosis.periods
    return {
        "rater": _named(result.raters.raters, periods.rater),
        "first_time": periods.first,
        "last_time": periods.last,
        "markings": periods.markings.tolist(),
        "points_harder": cells(periods.points.mean),
        **bounds("points_harder", periods.points),
    }


def _links(result: Result) -> Columns:
    links, ids = result.diagnosis.links, result.raters.raters
    return {
        "rater": _named(ids, links.rater),
        "other": _named(ids, links.other),
        "scripts": links.scripts.tolist(),
    }
