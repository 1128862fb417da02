"""Tables 2 and 3: how near the estimates come to the truth, with the paper's dummy items."""

import numpy as np

from benchmarks.paper import published
from benchmarks.paper.gibbs import Schedule, dummies_held, gibbs
from benchmarks.paper.identify import on_dummy_scale
from benchmarks.paper.running import PAPER_MODEL, draws_of, options, print_table, with_error
from benchmarks.paper.simulate import PAPER_DESIGNS, Design, Parameters, simulate
from evenmark.arrays import Floats
from scoring.engine.api import score_ratings
from scoring.engine.options import Options

RMSE, BIAS = range(2)
CHECKED = (Design(1, 5, 5), Design(2, 10, 10), Design(3, 5, 5))
"""The paper's own sampler is run on these too."""
_HEADER = ("L", "J", "R", *Parameters._fields)


def errors(estimate: Parameters, truth: Parameters) -> Floats:
    """Shaped (RMSE or bias, kind of parameter). Dummy items, which come last, do not count."""
    gaps = [found[: len(true)] - true for found, true in zip(estimate, truth, strict=True)]
    return np.array([(np.sqrt(np.mean(gap**2)), gap.mean()) for gap in gaps]).T


def engine_errors(design: Design, seed: int, replication: int) -> tuple[Floats, bool]:
    """With whether the fit converged. One that did not is counted all the same."""
    truth, ratings = simulate(design, seed, replication, dummies=True)
    fit = score_ratings(ratings, Options(PAPER_MODEL, design.dimensions, seed), keep_theta=True)
    return errors(on_dummy_scale(draws_of(fit), ratings), truth), fit.result.convergence.converged


def gibbs_errors(design: Design, seed: int, replication: int) -> Floats:
    """The paper's procedure to the letter: its sampler, with the dummy items held."""
    truth, ratings = simulate(design, seed, replication, dummies=True)
    rng = np.random.default_rng([seed, replication])
    draws = gibbs(ratings, dummies_held(ratings, design.dimensions), rng, Schedule())
    return errors(Parameters._make(each.mean(0) for each in draws), truth)


def least_errors(design: Design, seed: int, replication: int) -> Floats:
    """Of one who is told all but the thresholds. No estimate of them has less squared error."""
    truth, ratings = simulate(design, seed, replication)
    told = truth._replace(thresholds=truth.thresholds * np.nan)
    draws = gibbs(ratings, told, np.random.default_rng([seed, replication]), Schedule(1500, 300, 1))
    return errors(Parameters._make(each.mean(0) for each in draws), truth)


def _print_summary(found: Floats) -> None:
    """`found` is shaped (design, replication, RMSE or bias, kind of parameter)."""
    rows = [
        (
            name,
            f"{published.RMSE[kind].mean():.3f}",
            with_error(found[:, :, RMSE, kind].mean(0)),
            f"{published.BIAS[kind].mean():.3f}",
            with_error(found[:, :, BIAS, kind].mean(0)),
            f"{published.BIAS_SD[kind].mean():.3f}",
            f"{found[:, :, BIAS, kind].std(1, ddof=1).mean():.3f}",
        )
        for kind, name in enumerate(Parameters._fields)
    ]
    header = ("", "Paper's RMSE", "Ours", "Paper's bias", "Ours", "Paper's SD of bias", "Ours")
    print_table("Means over the designs", header, rows)


def _print_designs(title: str, theirs: Parameters, ours: Floats) -> None:
    rows = [
        (
            *design[:3],
            *(f"{a[n]:.3f} / {with_error(b)}" for a, b in zip(theirs, own.T, strict=True)),
        )
        for n, (design, own) in enumerate(zip(PAPER_DESIGNS, ours, strict=True))
    ]
    print_table(f"{title}: paper / ours", _HEADER, rows)


def _print_checks(seed: int, replications: range) -> None:
    held, least = (
        np.array([[find(design, seed, n) for n in replications] for design in CHECKED])
        for find in (gibbs_errors, least_errors)
    )
    for title, figure in (("RMSE", RMSE), ("Bias", BIAS)):
        rows = [(*d[:3], *map(with_error, held[n, :, figure].T)) for n, d in enumerate(CHECKED)]
        print_table(f"{title} of the paper's sampler", _HEADER, rows)
    floors = least[:, :, RMSE, Parameters._fields.index("thresholds")]
    rows = [(*d[:3], with_error(floors[n])) for n, d in enumerate(CHECKED)]
    print_table("RMSE when all else is known", ("L", "J", "R", "thresholds"), rows)


def main() -> None:
    asked = options(__doc__, replications=50).parse_args()
    replications = range(asked.replications)
    fits = [[engine_errors(each, asked.seed, n) for n in replications] for each in PAPER_DESIGNS]
    found = np.array([[figures for figures, _ in own] for own in fits])
    converged = [verdict for own in fits for _, verdict in own]
    print(f"{sum(converged)} of {len(converged)} fits converged.")
    _print_designs("RMSE", published.RMSE, found[:, :, RMSE])
    _print_designs("Bias", published.BIAS, found[:, :, BIAS])
    _print_summary(found)
    _print_checks(asked.seed, replications)


if __name__ == "__main__":
    main()
