"""How much nearer the truth adjusted scores are than raw ones, with 20% double marking.

The rubric, the raters' spreads and the noise come from a fit of uto_rubric. Evenmark deals the
scripts and scores them with its defaults. The truth is the mean of the totals that the exam's
raters would each be expected to give the script.
"""

import time

import numpy as np
from scipy.special import expit

from assessment.dealing.deal import deal
from assessment.dealing.pool import UNLIMITED, Paper, Pool
from assessment.formats import read_ratings
from benchmarks.process import shared_ratings
from evenmark.arrays import Floats
from evenmark.tables import Source
from scoring.engine.api import score_ratings
from scoring.engine.options import Options
from scoring.engine.results import Result
from tests.scoring.engine.simulate import Truth, mark

PERCENT_DOUBLE_MARKED = 20
CLASSES = ((60, 3, 100), (200, 8, 70), (1000, 20, 25))
"""Scripts, raters and replications."""


def draw_truth(
    rng: np.random.Generator, source: Result, scripts: int, raters: int, alike: bool
) -> Truth:
    spread = {each.name: each.mean for each in source.spreads}
    loadings = np.array([each.loadings for each in source.criteria])
    # A script's own effect on each criterion is part of its truth, so it enters as an ability.
    loadings = np.hstack([loadings, spread["criterion"] * np.eye(len(loadings))])
    severity, consistency, halo = (
        rng.normal(0, spread[name], raters) * (not alike)
        for name in ("severity", "consistency", "halo")
    )
    return Truth(
        theta=rng.normal(size=(scripts, loadings.shape[1])),
        loadings=loadings,
        thresholds=np.array([each.thresholds for each in source.criteria]),
        severity=severity,
        consistency=np.exp(consistency),
        task_difficulty=np.zeros(1),
        spreads=(0, 0, spread["marking"]),
        halo=np.exp(halo),
    )


def true_totals(truth: Truth) -> Floats:
    """Each script's expected total, over the raters and by quadrature over their impressions."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(21)
    margins = (truth.theta @ truth.loadings.T)[..., None] - truth.thresholds
    totals = [
        expit(slope * (margins[..., None] - severity + truth.spreads[2] * halo * nodes)).sum((1, 2))
        for severity, slope, halo in zip(truth.severity, truth.consistency, truth.halo, strict=True)
    ]
    return np.mean(totals, 0) @ weights / weights.sum()


def squared_errors(source: Result, scripts: int, raters: int, alike: bool, seed: int) -> Floats:
    """The mean squared error of the raw and the adjusted scores; NaN if the fit is unconverged."""
    rng = np.random.default_rng([seed, scripts])
    truth = draw_truth(rng, source, scripts, raters, alike)
    pool = Pool(
        [Paper(examinee, 0, 0) for examinee in range(scripts)],
        np.ones((1, raters), bool),
        np.zeros(raters, int),
        np.full(raters, UNLIMITED),
    )
    given = deal(pool, 1, PERCENT_DOUBLE_MARKED, seed).given
    ratings = mark(rng, truth, np.array([(paper, 0, rater) for paper, rater in given]))
    scores = score_ratings(ratings, Options(random_allocation=True)).result.scores
    return np.mean((np.array([scores.raw, scores.adjusted]) - true_totals(truth)) ** 2, 1)


def summary(errors: Floats) -> str:
    """The change in RMSE, with its standard error by the jackknife over replications."""
    kept = errors[~np.isnan(errors).any(1)]
    raw, adjusted = np.sqrt(kept.mean(0))
    without = kept.sum(0) - kept
    error = np.sqrt(without[:, 1] / without[:, 0]).std() * np.sqrt(len(kept) - 1)
    return (
        f"raw {raw:.3f}, adjusted {adjusted:.3f}, change {adjusted / raw - 1:+.2%} ± {error:.2%}, "
        f"nearer in {np.sum(kept[:, 1] < kept[:, 0])} of {len(kept)}, "
        f"unconverged {len(errors) - len(kept)}"
    )


def main() -> None:
    real = read_ratings([Source.from_path(shared_ratings() / "uto_rubric.csv")]).ratings
    source = score_ratings(real).result
    print(f"{source.dimensions} dimensions;", {e.name: round(e.mean, 2) for e in source.spreads})
    for scripts, raters, replications in CLASSES:
        for alike in (False, True):
            errors = [
                squared_errors(source, scripts, raters, alike, n) for n in range(replications)
            ]
            who = "alike" if alike else "differing"
            print(f"{scripts} scripts, {raters} raters, {who}: {summary(np.array(errors))}")
    print(f"{time.process_time():.0f} CPU s")


if __name__ == "__main__":
    main()
