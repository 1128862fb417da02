"""What an unconverged fit must not be taken to have measured."""

from dataclasses import replace

import numpy as np

from scoring.engine.results import Estimates, Predictions, Result


def supported(result: Result) -> Result:
    """The result, with every estimate and flag blank unless the fit converged."""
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
            flags=((),) * len(raters.flags),
        ),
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


def _blank(estimates: Estimates) -> Estimates:
    blank = estimates.mean * np.nan
    return Estimates(blank, blank, blank)
