"""What an unconverged fit must not be taken to have measured."""

from dataclasses import replace
from typing import Any

import numpy as np

from scoring.engine.diagnoses import Diagnosis
from scoring.engine.results import Estimates, Predictions, Result


def supported(result: Result) -> Result:
    """The result, with every estimate blank unless the fit converged.

    The engine has blanked the scores and the flags already. Counts of marks need no fit, and stay.
    """
    if result.convergence.converged:
        return result
    raters = result.raters
    return replace(
        result,
        raters=replace(
            raters,
            severity=_blank(raters.severity),
            severity_points=_blank(raters.severity_points),
            consistency=_blank(raters.consistency),
            spread=_blank(raters.spread),
            halo=_blank(raters.halo),
            drift_points=_blank(raters.drift_points),
        ),
        diagnosis=_counts_only(result.diagnosis),
        criteria=tuple(
            replace(each, loadings=each.loadings * np.nan, thresholds=each.thresholds * np.nan)
            for each in result.criteria
        ),
        task_difficulty=_blank(result.task_difficulty),
        spreads=tuple(
            each if each.assumed else replace(each, mean=np.nan, lower=np.nan, upper=np.nan)
            for each in result.spreads
        ),
    )


def supported_predictions(predictions: Predictions, result: Result) -> Predictions:
    if result.convergence.converged:
        return predictions
    blank = predictions.sd * np.nan
    return replace(predictions, expected_total=blank, sd=blank)


def _counts_only(diagnosis: Diagnosis) -> Diagnosis:
    """A list of findings is emptied, since merely to be on it is a claim."""
    fits = ("rater_fit", "criterion_fit", "task_fit", "examinee_fit")
    lists = ("criterion_biases", "task_biases", "unexpected", "periods")
    return replace(
        diagnosis,
        agreement=_without(diagnosis.agreement, "expected"),
        level_use=_without(diagnosis.level_use, "expected"),
        **{name: _without(getattr(diagnosis, name), "infit", "outfit") for name in fits},
        **{name: _emptied(getattr(diagnosis, name)) for name in lists},
    )


def _without(part: Any, *names: str) -> Any:
    return replace(part, **{name: getattr(part, name) * np.nan for name in names})


def _emptied(part: Any) -> Any:
    if isinstance(part, (tuple, np.ndarray)):
        return part[:0]
    return replace(part, **{name: _emptied(each) for name, each in vars(part).items()})


def _blank(estimates: Estimates) -> Estimates:
    blank = estimates.mean * np.nan
    return Estimates(blank, blank, blank)
