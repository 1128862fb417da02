"""Draw from the posterior until the chains have converged, or the limit is reached."""

from collections.abc import Callable

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.chains import WARMUP, Chains
from scoring.engine.diagnostics import DRAW_MULTIPLE, Diagnostics
from scoring.engine.kernels.structures import Record
from scoring.engine.posterior import Posterior
from scoring.engine.problem import Problem
from scoring.engine.progress import OnFraction
from scoring.engine.results import Convergence

CHAINS = 4
BRIEF = 2 * WARMUP
"""About how many iterations `sample_briefly` takes."""
_MOST_KEPT, _FEWEST_KEPT = 2048, 384
_BYTES_FOR_DRAWS = 400e6
_MARKS_IN_FIRST_ROUND = 6e6
_SLOW = 1024
"""Most fits have converged by this many draws."""


def _whole(draws: float, multiple: int = DRAW_MULTIPLE) -> int:
    return max(1, round(draws / multiple)) * multiple


class _Store:
    """Room for each chain's draws. When it fills, every other draw is let go."""

    def __init__(self, problem: Problem, chains: int, with_theta: bool, with_scores: bool) -> None:
        at = problem.at
        theta, lanes = at.script - at.theta, (at.script - at.theta) // at.dimensions
        # Summaries make several copies of the raters' draws. Whether θ is kept must not matter.
        fitting = _BYTES_FOR_DRAWS / (chains * (12 * at.theta + 2 * lanes))
        self.capacity = _whole(np.clip(fitting, _FEWEST_KEPT, _MOST_KEPT), 2 * DRAW_MULTIPLE)
        columns = ((at.theta, "f4"), (theta * with_theta, "f4"), (lanes * with_scores, "u2"))
        self._parts = [np.zeros((chains, self.capacity, size), kind) for size, kind in columns]
        self.kept, self.thinning = 0, 1

    @property
    def record(self) -> Record:
        return Record._make(part[:, : self.kept] for part in self._parts)

    def fill(self, chains: Chains, iterations: float, on_iterations: Callable[[int], None]) -> None:
        """Run on until about this many iterations stand behind the draws."""
        while True:
            if self.kept == self.capacity:
                self.kept, self.thinning = self.kept // 2, self.thinning * 2
                for part in self._parts:
                    for draw in range(self.kept):
                        part[:, draw] = part[:, 2 * draw + 1]
            stop = min(
                max(_whole(iterations / self.thinning), self.kept + DRAW_MULTIPLE), self.capacity
            )
            rooms = zip(*(part[:, self.kept : stop] for part in self._parts), strict=True)
            chains.run(
                stop - self.kept, on_iterations, self.thinning, list(map(Record._make, rooms))
            )
            self.kept = stop
            if (stop + DRAW_MULTIPLE) * self.thinning > iterations:
                return


def _diagnose(posterior: Posterior) -> Diagnostics:
    """Over the severities, consistencies, spreads and model scores that are not constants."""
    problem, groups = posterior.problem, posterior.groups
    has_colleagues = (groups > 0) & (np.bincount(groups)[groups] > 1)
    has_colleagues &= problem.model.spreads[0].scale > 0
    return Diagnostics.of(
        posterior.severity_in_group[..., has_colleagues],
        posterior.log_steadiness_in_group[..., has_colleagues],
        posterior.spreads[..., problem.prior.spread_sds > 0],
        posterior.record.scores[..., : problem.prior.examinees],
    )


def sample(
    problem: Problem,
    groups: Integers,
    seed: int,
    max_draws: int,
    with_theta: bool,
    on_fraction: OnFraction,
) -> tuple[Posterior, Convergence]:
    """Run four chains in rounds of growing length, checking them after each."""
    chains, store = Chains(problem, groups, seed, CHAINS), _Store(problem, CHAINS, with_theta, True)
    # Where draws are cheap, take more than the rule needs, so that the seed matters less.
    goal = min(
        float(np.clip(_MARKS_IN_FIRST_ROUND / len(problem.marks.score), 320, 1024)), max_draws
    )
    done, usual = 0, WARMUP + max(goal, 600)

    def count(iterations: int) -> None:
        nonlocal done
        done += iterations
        on_fraction("warmup" if done <= WARMUP else "sampling", done / np.hypot(done, usual / 2))

    chains.warm_up(count)
    while True:
        store.fill(chains, goal, count)
        posterior, draws = Posterior(problem, groups, store.record), store.kept * store.thinning
        found = _diagnose(posterior)
        if found.converged or goal >= max_draws:
            break
        if draws >= _SLOW:
            chains.take_more_care()
        goal = min(draws * found.shortfall, max_draws)
    worst = float(found.rhat.max()), float(found.ess.min()), found.share_settled
    return posterior, Convergence(found.converged, *worst, CHAINS, draws, chains.cpu_seconds)


def sample_briefly(
    problem: Problem, groups: Integers, seed: int, on_iterations: Callable[[int], None]
) -> Posterior:
    """Two short chains: enough for posterior means that only prepare the main fit."""
    chains, store = Chains(problem, groups, seed, 2), _Store(problem, 2, False, False)
    chains.warm_up(on_iterations)
    store.fill(chains, WARMUP, on_iterations)
    return Posterior(problem, groups, store.record)
