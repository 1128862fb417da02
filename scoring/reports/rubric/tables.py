"""The columns of the tables on the rubric and the examinees."""

import numpy as np

from evenmark.arrays import Floats
from evenmark.tables import Cell
from scoring.engine.results import Result
from scoring.reports.columns import Columns, cells
from scoring.reports.rubric.dimensions import NO_DIMENSION, homes
from scoring.reports.rubric.faults import information_shares

MEASUREMENT_TABLES = ("criterion_checks", "levels", "information", "reliability", "profiles")


def measurement_tables(result: Result) -> dict[str, Columns]:
    """By table. There are none for a fit that did not converge."""
    builders = (_checks, _levels, _information, _reliability, _profiles)
    named = zip(MEASUREMENT_TABLES, builders, strict=True)
    return {name: build(result) for name, build in named if result.measurement}


def _checks(result: Result) -> Columns:
    checks, fit = result.measurement.checks, result.diagnosis.criterion_fit
    home, labels = homes(result).tolist(), result.labels
    names = dict(enumerate(labels.dimensions))
    return {
        "criterion": [each.name for each in result.criteria],
        "verdict": [each.verdict for each in checks],
        "dimension": [None if each == NO_DIMENSION else each + 1 for each in home],
        "dimension_name": [names.get(each, "") for each in home],
        "intended_group": labels.intended or [""] * len(checks),
        "information_share": cells(information_shares(result)),
        "rater_correlation": cells(np.array([each.agreement for each in checks])),
        "criteria_correlation": cells(np.array([each.relation for each in checks])),
        "infit": cells(fit.infit),
        "outfit": cells(fit.outfit),
    }


def _levels(result: Result) -> Columns:
    checks, criteria = result.measurement.levels, result.criteria
    return {
        "criterion": [each.name for each in criteria for _ in each.levels],
        "level": cells(np.concatenate([each.levels for each in criteria])),
        "marks": [marks for each in checks for marks in each.marks.tolist()],
        "threshold": cells(
            np.concatenate([np.append(np.nan, each.thresholds) for each in criteria])
        ),
        "peak_chance": cells(np.concatenate([each.peak for each in checks])),
        "fault": [fault for each in checks for fault in each.faults],
    }


def _information(result: Result) -> Columns:
    ruler, pairs = (
        result.measurement.ruler,
        zip(result.criteria, result.measurement.curves, strict=True),
    )
    return {
        "ruler": cells(ruler.places),
        "expected_total": cells(ruler.totals),
        "marking_information": cells(ruler.information),
        **{f"information_{each.name}": cells(curves.information) for each, curves in pairs},
    }


def _reliability(result: Result) -> Columns:
    found = result.measurement
    rows = {
        "model_score": found.examinees,
        **{f"model_score_plus_{n}": each for n, each in enumerate(found.more_raters, 1)},
        **{f"theta_{n}": each for n, each in enumerate(found.dimensions, 1)},
        "severity": found.raters,
    }
    figures = ("spread", "error", "separation", "reliability", "strata")
    return {
        "measure": list(rows),
        **{
            name: cells(np.array([getattr(each, name) for each in rows.values()]))
            for name in figures
        },
    }


def _profiles(result: Result) -> Columns:
    found, fit, theta = result.measurement, result.diagnosis.examinee_fit, result.scores.theta
    columns: dict[str, list[Cell]] = {
        "examinee": list(result.scores.examinees),
        "ruler": _hundredths(found.profiles.place),
        "infit": cells(fit.infit),
        "outfit": cells(fit.outfit),
    }
    for n in range(result.dimensions):
        columns[f"theta_{n + 1}"] = cells(theta[:, n])
        columns[f"theta_sd_{n + 1}"] = _hundredths(found.profiles.theta_error[:, n])
    marks = found.profiles.marks
    parts = {
        "given": found.profiles.given,
        "model": marks.mean,
        "lower": marks.lower,
        "upper": marks.upper,
    }
    for j, criterion in enumerate(result.criteria):
        columns |= {f"{key}_{criterion.name}": _hundredths(x[:, j]) for key, x in parts.items()}
    return columns


def _hundredths(values: Floats) -> list[Cell]:
    """They are stored in 32 bits, whose error would show in the sixth decimal."""
    return cells(values.astype(np.float64).round(2))
