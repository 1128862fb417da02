"""The paper's sampler beside the engine's: do they reach one posterior, and how fast?

A replication is one chain of the paper's 50,000 sweeps, and one whole fit by the engine.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
from arviz_stats.base import array_stats

from assessment.ratings import Ratings
from benchmarks.paper.gibbs import Schedule, all_free, gibbs
from benchmarks.paper.identify import identified
from benchmarks.paper.running import (
    PAPER_MODEL,
    draws_of,
    options,
    print_table,
    uto_rubric,
    with_error,
)
from benchmarks.paper.simulate import Design, Parameters, simulate
from evenmark.arrays import Floats
from scoring.engine.api import score_ratings
from scoring.engine.options import Options

DIMENSIONS = 2
SCHEDULE = Schedule(thinning=5)
"""The paper keeps one sweep in 100, which would cap its effective sample size at 200."""
SIMULATED = {
    "simulated essays": Design(DIMENSIONS, 5, 10, examinees=34),
    "simulated course": Design(DIMENSIONS, 5, 12, examinees=400, raters_per_script=2),
}
_MOST_QUANTITIES = 400
"""All those of raters and criteria, and the positions of the first examinees."""
_AXES = {"chain_axis": 0, "draw_axis": 1}


@dataclass(frozen=True)
class Runs:
    """One sampler's replications. Each has draws shaped (chain, draw, identified quantity)."""

    draws: list[Floats]
    seconds: Floats

    @classmethod
    def of(cls, sample: Callable[[int], Parameters], seeds: range) -> Self:
        draws, seconds = [], []
        for seed in seeds:
            start = time.process_time()
            found = sample(seed)
            seconds.append(time.process_time() - start)
            draws.append(identified(found)[..., :_MOST_QUANTITIES].astype(float))
        return cls(draws, np.array(seconds))

    def least_ess(self) -> Floats:
        return np.array([array_stats.ess(each, **_AXES).min() for each in self.draws])

    def chains(self) -> Floats:
        shortest = min(each.shape[1] for each in self.draws)
        return np.concatenate([each[:, :shortest] for each in self.draws])


def engine_draws(ratings: Ratings, seed: int) -> Parameters:
    return draws_of(score_ratings(ratings, Options(PAPER_MODEL, DIMENSIONS, seed), keep_theta=True))


def gibbs_draws(ratings: Ratings, seed: int, schedule: Schedule = SCHEDULE) -> Parameters:
    """With no rater pinned, as in the engine."""
    draws = gibbs(ratings, all_free(ratings, DIMENSIONS), np.random.default_rng(seed), schedule)
    return Parameters._make(each[None] for each in draws)


def disagreement(one: Floats, other: Floats) -> dict[str, float]:
    """A z is a difference over its Monte Carlo error: near 1 in RMS if the posteriors are one."""
    figures = {}
    for name, statistic in (("mean", np.mean), ("sd", np.std)):
        gap = statistic(one, (0, 1)) - statistic(other, (0, 1))
        error = np.hypot(*(array_stats.mcse(each, method=name, **_AXES) for each in (one, other)))
        figures[f"{name}: largest gap in SDs"] = np.abs(gap / one.std((0, 1))).max()
        figures[f"{name}: RMS z"] = np.sqrt(np.mean((gap / error) ** 2))
        figures[f"{name}: largest z"] = np.abs(gap / error).max()
    return figures


def compare(ratings: Ratings, seeds: range) -> dict[str, str]:
    # Compiling and loading are not timed.
    engine_draws(ratings, 0), gibbs_draws(ratings, 0, Schedule(1, 0, 1))
    ours = Runs.of(lambda seed: engine_draws(ratings, seed), seeds)
    theirs = Runs.of(lambda seed: gibbs_draws(ratings, seed), seeds)
    figures, rates = {"marks": str(len(ratings.score))}, []
    for name, runs in (("engine", ours), ("Gibbs", theirs)):
        ess = runs.least_ess()
        rates.append(np.mean(ess / runs.seconds))
        figures[f"{name}: CPU s"] = with_error(runs.seconds, 2)
        figures[f"{name}: least ESS"] = with_error(ess, 0)
        figures[f"{name}: least ESS a second"] = with_error(ess / runs.seconds, 0)
        figures[f"{name}: largest R-hat"] = f"{array_stats.rhat(runs.chains(), **_AXES).max():.3f}"
    figures["times as fast to finish"] = f"{theirs.seconds.mean() / ours.seconds.mean():.1f}"
    figures["times the ESS a second"] = f"{rates[0] / rates[1]:.0f}"
    gaps = disagreement(ours.chains(), theirs.chains())
    return figures | {name: f"{value:.2f}" for name, value in gaps.items()}


def main() -> None:
    asked = options(__doc__, replications=8).parse_args()
    exams = {name: simulate(design, asked.seed, 0)[1] for name, design in SIMULATED.items()}
    exams["uto_rubric"] = uto_rubric()
    seeds = range(asked.seed, asked.seed + asked.replications)
    columns = [compare(ratings, seeds) for ratings in exams.values()]
    rows = [(name, *(column[name] for column in columns)) for name in columns[0]]
    print_table("Two dimensions of the paper's model", ("", *exams), rows)


if __name__ == "__main__":
    main()
