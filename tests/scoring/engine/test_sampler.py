"""Simulation-based calibration: a truth drawn from the prior ranks uniformly among the draws."""

from functools import partial

import numpy as np
import pytest
from scipy import stats

from scoring.engine import api
from scoring.engine.api import score_ratings
from scoring.engine.cohorts import cohorts_of
from scoring.engine.marks import Marks
from scoring.engine.options import Options
from tests.scoring.engine.simulate import Truth, deal, mark, typical

EXAMINEES, RATERS, CRITERIA = 20, 3, 3
SIMULATIONS = 300
FALSE_ALARM = 1e-3


@pytest.fixture(autouse=True)
def one_stage(monkeypatch):
    """Only a joint posterior is calibrated exactly, so reach is learned with the rest."""
    monkeypatch.setattr(api, "model_for", partial(api.model_for, learns_reach=True))
    monkeypatch.setattr(api.Reaches, "of", lambda *_: None)


def ordered_normals(rng, reach, sd):
    while np.any(np.diff(drawn := rng.normal([-reach, 0, reach], sd)) < 0):
        pass
    return drawn


def paper_prior(rng, model, dimensions, tasks, cohorts, has_reach):
    has_raters = model in ("yagi-uto", "uto-ueno")
    truth = Truth(
        theta=rng.normal(size=(EXAMINEES, dimensions)),
        loadings=rng.lognormal(0, 0.5, (CRITERIA, dimensions)),
        thresholds=np.array([ordered_normals(rng, 1.5, 1) for _ in range(CRITERIA)]),
        severity=rng.normal(0, has_raters, RATERS),
        consistency=rng.lognormal(0, 0.5 * has_raters, RATERS),
        task_difficulty=np.zeros(tasks),
        loading_is_slope=model in ("uto-ueno", "grm"),
        halo=np.ones(RATERS),
        reach=np.ones(RATERS),
    )
    return truth, np.zeros(8)


def default_prior(rng, model, dimensions, tasks, cohorts, has_reach):
    scales = [1, 0.3, 0.5, 0.3 * has_reach, 1 * cohorts.any(), 1.5 * (tasks > 1), 1.5, 1.5]
    spreads = np.abs(rng.normal(0, scales))
    truth = Truth(
        theta=rng.normal(size=(EXAMINEES, dimensions)),
        loadings=rng.lognormal(rng.normal(), 0.5, (CRITERIA, dimensions)),
        thresholds=np.array([ordered_normals(rng, 1.5 * 2**0.5, 4) for _ in range(CRITERIA)]),
        severity=rng.normal(0, spreads[0], RATERS),
        consistency=rng.lognormal(0, spreads[1], RATERS),
        task_difficulty=rng.normal(0, 2 * (tasks > 1), tasks),
        spreads=spreads[5:],
        halo=rng.lognormal(0, spreads[2], RATERS),
        reach=rng.lognormal(0, spreads[3], RATERS),
        cohort=rng.normal(0, spreads[4], cohorts.max() + 1)[cohorts],
    )
    return truth, spreads


def identified(values, loading_is_slope):
    """What the marks can tell, free of the origin, unit and rotation; one on each last index."""
    names = ("theta", "loadings", "thresholds", "severity", "consistency", "halo")
    theta, loadings, thresholds, severity, consistency, halo = (values[name] for name in names)
    tasks, spreads = values["task_difficulty"], values["spreads"]
    reach, consistent = values["reach"].mean(-1), np.exp(np.log(consistency).mean(-1))
    slope, unit = consistent * reach, 1 if loading_is_slope else consistent
    ability = np.sum(theta[..., :3, :] * loadings[..., :1, :], -1)
    severity = severity + values["reach"] * np.mean(values.get("cohort", 0))
    origin = severity.mean(-1) + tasks.mean(-1)
    return {
        "ability": ability[..., 0] * slope,
        "gap in ability": (ability[..., 1] - ability[..., 2]) * slope,
        "spread of ability": np.sum(theta**2, (-1, -2)),
        "loading": np.linalg.norm(loadings[..., 1, :], axis=-1) * slope,
        "overlap of loadings": np.sum(loadings[..., 0, :] * loadings[..., 2, :], -1) * slope**2,
        "threshold": (thresholds[..., 0, 1] + origin) * unit,
        "gap in thresholds": (thresholds[..., 1, 2] - thresholds[..., 1, 1]) * unit,
        "severity": (severity[..., 0] - severity.mean(-1)) * unit,
        "consistency": np.log(consistency[..., 1] / consistent),
        "reach": np.log(values["reach"][..., 0] / reach),
        "task": (tasks[..., 0] - tasks.mean(-1)) * unit,
        "halo against loading": spreads[..., 7]
        * halo[..., 0]
        / (reach * np.linalg.norm(loadings, axis=(-1, -2))),
        "halo": spreads[..., 7] * halo[..., 2] * unit,
        "spread 0": spreads[..., 0] * unit,
        **{f"spread {kind}": spreads[..., kind] for kind in (1, 2, 3)},
        **{f"spread {kind}": spreads[..., kind] * unit * reach for kind in (4, 5, 6)},
    }


def smallest_p(prior, model, dimensions, tasks, each):
    """Over the quantities, with Bonferroni's correction: are the ranks off centre, or bunched?"""
    rng, ranks = np.random.default_rng(1), {}
    markings = deal(rng, EXAMINEES, RATERS, each, tasks)
    cohorts = cohorts_of(
        Marks.of(mark(rng, typical(rng, EXAMINEES, RATERS, tasks=tasks), markings))
    )
    assert cohorts.any() or model != "evenmark"
    has_reach = np.mean(np.resize(each, EXAMINEES * tasks) > 1) >= 0.5
    for seed in range(SIMULATIONS):
        truth, spreads = prior(rng, model, dimensions, tasks, cohorts, has_reach)
        options = Options(model, dimensions, seed, max_draws=128)
        draws = score_ratings(mark(rng, truth, markings), options, keep_theta=True).draws()
        drawn = identified(draws, truth.loading_is_slope)
        true = identified({**vars(truth), "spreads": spreads}, truth.loading_is_slope)
        for name, value in true.items():
            if abs(value) > 1e-12 and np.ptp(drawn[name]) > 0:
                ranks.setdefault(name, []).append(np.mean(drawn[name] < value))
    tests = {
        (name, kind): stats.kstest(shares, "uniform").pvalue
        for name, own in ranks.items()
        for kind, shares in (("centre", own), ("width", np.abs(2 * np.array(own) - 1)))
    }
    worst = min(tests, key=tests.get)
    return tests[worst] * len(tests), worst


@pytest.mark.parametrize(
    "case",
    [
        (paper_prior, "yagi-uto", 2, 1, 2),
        (paper_prior, "uto-ueno", 1, 1, 2),
        (paper_prior, "mgrm", 2, 1, 2),
        (default_prior, "evenmark", 2, 1, [2, 3]),
        (default_prior, "evenmark", 1, 2, [2, 2, 3, 1, 1]),
        (default_prior, "evenmark", 1, 2, [1, 1, 3]),
        (default_prior, "evenmark", 2, 1, [1, 1, 2]),
    ],
    ids=lambda case: f"{case[1]}, {case[2]} dimensions, {case[3]} tasks, {case[4]} raters",
)
def test_truth_ranks_uniformly(case):
    p, worst = smallest_p(*case)
    assert p > FALSE_ALARM, worst


def test_the_check_notices_a_wrong_prior():
    def wider_severity(*arguments):
        truth, spreads = paper_prior(*arguments)
        truth.severity *= 3
        return truth, spreads

    p, (name, _) = smallest_p(wider_severity, "yagi-uto", 1, 1, 1)
    assert p < FALSE_ALARM
    assert name in ("severity", "threshold")
