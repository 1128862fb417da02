"""Time one gradient of the posterior, on simulated exams of several shapes."""

import time
from typing import Any

import numba
import numpy as np

from scoring.engine.kernels.posterior import log_posterior
from scoring.engine.marks import Marks
from scoring.engine.models import model_for
from scoring.engine.problem import Problem, aligned_zeros
from scoring.engine.scales import Scales
from scoring.engine.starts import Starts
from tests.scoring.engine.simulate import exam

SHAPES = {
    "a course": {"examinees": 400, "raters": 12, "criteria": 5},
    "two criteria, mostly single-marked": {"examinees": 7000, "criteria": 2, "each": [1, 1, 2]},
    "30 levels, 9 judges": {"examinees": 2000, "raters": 200, "each": 9, "levels": 30},
    "a million marks": {"examinees": 100_000, "raters": 1000, "criteria": 5},
}


@numba.njit
def repeat(arguments: Any, times: int) -> None:
    for _ in range(times):
        log_posterior(*arguments)


def nanoseconds_for_a_mark(marks: Marks, name: str) -> float:
    model = model_for(name, marks)
    problem = Problem.of(marks, Scales.of(marks, model.shares_scale), model, 2)
    state, gradient = Starts(problem).state(np.random.default_rng(1)), aligned_zeros(problem.at.end)
    shared = (problem.layout.blocks, problem.at, problem.prior)
    arguments, times = (
        (*shared, state, gradient, problem.workspace(), False),
        10**7 // len(marks.score),
    )
    spans = []
    for _ in range(21):
        start = time.thread_time_ns()
        repeat(arguments, times)
        spans.append(time.thread_time_ns() - start)
    return float(np.median(spans)) / times / len(marks.score)


if __name__ == "__main__":
    for title, shape in SHAPES.items():
        marks = Marks.of(exam(1, **shape)[1])
        figures = (f"{n} {nanoseconds_for_a_mark(marks, n):.2f}" for n in ("evenmark", "yagi-uto"))
        print(f"{title}: {', '.join(figures)} ns a mark")
