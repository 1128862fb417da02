"""Several chains that run side by side on threads and are tuned together."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.kernels.chain import advance
from scoring.engine.kernels.structures import Chain, Record, Tuning
from scoring.engine.problem import Problem, aligned_zeros
from scoring.engine.starts import Starts
from scoring.engine.tuning import integrator_for, learned_metric, lone_moves_for

_MARKS_BETWEEN_REPORTS = 10_000_000
_WINDOWS = ((10, 0.7), (10, 0.5), (20, 0.3), (30, 0.2), (40, 0.1), (20, 0.08))
"""Iterations of warm-up, each with how fast the step size is tuned."""
WARMUP = sum(iterations for iterations, _ in _WINDOWS)
_WARMUP_LENGTH, _LENGTH_WITH_EFFECTS, _LENGTH, _LONGEST = 2.0, 2.6, 3.2, 8.0
"""Of a trajectory, in conditional standard deviations. Redrawing effects does part of its work."""


class Chains:
    """Each chain has its own random numbers, so the number of threads changes nothing."""

    def __init__(self, problem: Problem, groups: Integers, seed: int, count: int) -> None:
        self.problem = problem
        self._scoring = problem.scoring(groups)
        starts, at = Starts(problem), problem.at
        self._tuning = Tuning(
            starts.metric(), integrator_for(problem), lone_moves_for(problem), _WARMUP_LENGTH, 0.0
        )
        self._rngs = [np.random.Generator(np.random.SFC64([seed, n])) for n in range(count)]
        self._work = [problem.workspace() for _ in range(count)]
        self._chains = [
            Chain(
                state=starts.state(rng),
                heading=aligned_zeros(at.end),
                level=rng.uniform(-1, 1, 1),
                proposal=aligned_zeros(at.end),
                # Normal draws come 32 at a time.
                velocity=aligned_zeros(-(-at.end // 32) * 32),
                gradient=aligned_zeros(at.end),
                step_size=np.array([at.end**-0.25]),
                gradient_squares=aligned_zeros(at.end),
                gradient_products=np.zeros_like(self._tuning.metric.criteria),
            )
            for rng in self._rngs
        ]
        self._nothing = Record._make(np.zeros((0, 0), kind) for kind in ("f4", "f4", "u2"))
        self.cpu_seconds = 0.0
        # Loading the compiled code is start-up, not sampling.
        self._advance(0, 0, 1, self._nothing)

    def _advance(self, n: int, iterations: int, thinning: int, record: Record) -> float:
        problem, start = self.problem, time.thread_time()
        model = (problem.layout.blocks, problem.at, problem.prior, self._scoring, self._tuning)
        advance(self._rngs[n], *model, self._chains[n], self._work[n], iterations, thinning, record)
        return time.thread_time() - start

    def run(
        self,
        draws: int,
        on_iterations: Callable[[int], None],
        thinning: int = 1,
        records: Sequence[Record] = (),
    ) -> None:
        """Advance every chain, pausing now and then to report, which is also when to cancel."""
        count = len(self._chains)
        records = records or [self._nothing] * count
        marks = len(self.problem.marks.score) * thinning * count
        stride = max(1, _MARKS_BETWEEN_REPORTS // marks)
        with ThreadPoolExecutor(min(count, os.cpu_count() or 1)) as pool:
            for done in range(0, draws, stride):
                iterations = min(stride, draws - done) * thinning
                rest = [Record._make(part[done:] for part in record) for record in records]
                running = [
                    pool.submit(self._advance, n, iterations, thinning, rest[n])
                    for n in range(count)
                ]
                self.cpu_seconds += sum(each.result() for each in running)
                on_iterations(iterations)

    def warm_up(self, on_iterations: Callable[[int], None]) -> None:
        """Tune the step size throughout, and the metric after each window but the last."""
        for window, (iterations, gain) in enumerate(_WINDOWS):
            self._tuning = self._tuning._replace(gain=gain)
            self.run(iterations, on_iterations)
            start = time.thread_time()
            if window < len(_WINDOWS) - 1:
                metric = learned_metric(self.problem, self._chains, iterations)
                self._tuning = self._tuning._replace(metric=metric)
            step_size = np.exp(np.mean([np.log(chain.step_size[0]) for chain in self._chains]))
            for chain in self._chains:
                chain.step_size[0] = step_size
                chain.gradient_squares[:] = chain.gradient_products[:] = 0
            self.cpu_seconds += time.thread_time() - start
        at = self.problem.at
        length = _LENGTH_WITH_EFFECTS if at.end > at.marking else _LENGTH
        self._tuning = self._tuning._replace(length=length, gain=0.0)

    def take_more_care(self) -> None:
        """Longer trajectories of shorter steps, for a posterior that is slow to converge."""
        if self._tuning.length < _LONGEST:
            self._tuning = self._tuning._replace(length=1.3 * self._tuning.length)
            for chain in self._chains:
                chain.step_size[0] *= 0.85
