"""Several chains that run side by side on threads and are tuned together."""

import os
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from evenmark.arrays import Integers
from scoring.engine.kernels.chain import advance
from scoring.engine.kernels.structures import Chain, Metric, Record
from scoring.engine.problem import Problem, aligned_zeros
from scoring.engine.starts import Starts

E = lambda k, d: float(os.environ.get(k, d))
_MARKS_BETWEEN_REPORTS = 10_000_000
_WINDOWS = ((10, 0.7), (10, 0.5), (20, 0.3), (40, 0.2), (60, 0.1), (20, 0.08))
WARMUP = sum(iterations for iterations, _ in _WINDOWS)
b2 = 0.211781
a3, b3 = 0.29619504261126, 0.11888010966548
INT = {
    1: ([0.5], [1.0]),
    2: ([b2, 1 - 2 * b2], [0.5, 0.5]),
    3: ([b3, 0.5 - b3, 0.5 - b3], [a3, 1 - 2 * a3, a3]),
}


class Chains:
    """Each chain has its own random numbers, so the number of threads changes nothing."""

    def __init__(self, problem: Problem, groups: Integers, seed: int, count: int) -> None:
        self.problem = problem
        self.length = E("LEN", 5)
        self._scoring = problem.scoring(groups)
        starts, at = Starts(problem), problem.at
        self._metric = starts.metric()
        self._rngs = [np.random.Generator(np.random.SFC64([seed, n])) for n in range(count)]
        self._work = [problem.workspace() for _ in range(count)]
        self._chains = [
            Chain(
                starts.state(rng),
                aligned_zeros(at.end),
                aligned_zeros(-(-at.end // 32) * 32),
                aligned_zeros(at.end),
                np.array([at.end**-0.25, 0]),
                aligned_zeros(at.end),
                np.zeros_like(self._metric.criteria),
            )
            for rng in self._rngs
        ]
        self._nothing = Record(*np.zeros((2, 0, 0), np.float32), np.zeros((0, 0), np.uint16))
        self.acc = []
        self.cpu_seconds = 0.0
        # Loading the compiled code is start-up, not sampling.
        self._advance(0, 0, 1, 0.0, self._nothing)

    def _advance(
        self, n: int, iterations: int, thinning: int, gain: float, record: Record
    ) -> float:
        problem, start = self.problem, time.thread_time()
        model = (problem.layout.blocks, problem.at, problem.prior, self._scoring, self._metric)
        k, d = map(np.array, INT[E("INT", 2)])
        a = advance(
            self._rngs[n],
            *model,
            k,
            d,
            self.length,
            E("ACC", 0.85),
            gain,
            self._chains[n],
            self._work[n],
            iterations,
            thinning,
            record,
        )
        self.acc.append(a / max(iterations, 1))
        return time.thread_time() - start

    def run(
        self,
        draws: int,
        on_iterations: Callable[[int], None],
        thinning: int = 1,
        records: Sequence[Record] = (),
        gain: float = 0.0,
    ) -> None:
        """Advance every chain, pausing now and then to report, which is also when to cancel."""
        count = len(self._chains)
        records = records or [self._nothing] * count
        stride = max(
            1, _MARKS_BETWEEN_REPORTS // (len(self.problem.marks.score) * thinning * count)
        )
        with ThreadPoolExecutor(min(count, os.cpu_count() or 1)) as pool:
            for done in range(0, draws, stride):
                iterations = min(stride, draws - done) * thinning
                rest = [Record._make(part[done:] for part in record) for record in records]
                running = [
                    pool.submit(self._advance, n, iterations, thinning, gain, rest[n])
                    for n in range(count)
                ]
                self.cpu_seconds += sum(each.result() for each in running)
                on_iterations(iterations)

    def warm_up(self, on_iterations: Callable[[int], None]) -> None:
        """Tune the step size throughout, and the metric after each window but the last."""
        for window, (iterations, gain) in enumerate(_WINDOWS):
            self.run(iterations, on_iterations, gain=gain)
            start = time.thread_time()
            if window < len(_WINDOWS) - 1:
                self._metric = self._learned_metric(iterations * len(self._chains))
            step_size = np.exp(np.mean([np.log(chain.step_size[0]) for chain in self._chains]))
            for chain in self._chains:
                chain.step_size[0] = step_size
                chain.gradient_squares[:] = chain.gradient_products[:] = 0
            self.cpu_seconds += time.thread_time() - start

    def _learned_metric(self, samples: int) -> Metric:
        """The gradient's variance is the posterior's curvature, the rest being held still."""
        problem, at = self.problem, self.problem.at
        is_live = problem.prior.is_live
        curvature = sum(chain.gradient_squares for chain in self._chains) / np.float32(samples)
        scales = aligned_zeros(at.end)
        scales[:] = is_live / np.sqrt(curvature + 0.05)
        scales[: at.severity] *= E("GB", 1)
        scales[at.severity : at.theta] *= E("RB", 1)
        live = problem.criterion_rows(is_live)
        pairs = live[:, :, None] * live[:, None, :]
        products = sum(chain.gradient_products for chain in self._chains) * pairs / samples
        trust = samples / (samples + 2 * at.width)
        products *= trust + (1 - trust) * np.eye(at.width)
        strengths, directions = np.linalg.eigh(products + 0.05 * np.eye(at.width))
        roots = (directions / np.sqrt(strengths)[:, None]) @ directions.mT
        return Metric((roots * pairs * E("GB", 1)).astype(np.float32), scales)
