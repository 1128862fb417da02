"""The hand-written vector arithmetic, on this processor and on one with no vector extensions."""

import os
import subprocess
import sys

import numba
import numpy as np
import pytest
from scipy.special import expit

from scoring.engine.kernels import functions, lanes


@pytest.mark.parametrize(
    ("function", "exact", "x"),
    [
        (functions.exp, np.exp, np.linspace(-60, 60, 1600)),
        (functions.log, np.log, np.geomspace(1e-30, 1e30, 1600)),
        (functions.logistic, expit, np.linspace(-35, 35, 1600)),
        (functions.softplus, lambda x: np.logaddexp(0, x), np.linspace(-35, 35, 1600)),
    ],
    ids=["exp", "log", "logistic", "softplus"],
)
def test_functions_keep_five_digits(function, exact, x):
    @numba.njit
    def apply(values):
        for entry in range(0, len(values), 16):
            lanes.store(values, entry, function(lanes.load(values, entry)))
        return values

    x = x.astype(np.float32)
    assert apply(x.copy()) == pytest.approx(exact(x.astype(float)), rel=1e-5, abs=0)


def test_gather_reads_tables_of_every_length():
    @numba.njit
    def gather(table, size, indices):
        out = np.empty(16, np.float32)
        lanes.store(out, 0, lanes.gather(table, 16, size, indices, 16))
        return out

    rng = np.random.default_rng(1)
    table = rng.random(256, np.float32)
    for size in range(16, 241, 16):
        for kind in (np.uint8, np.uint32):
            indices = rng.integers(size, size=32).astype(kind)
            assert gather(table, size, indices).tolist() == table[16:][indices[16:]].tolist()


def test_a_plain_processor_gives_the_same_answers():
    tests = [sys.executable, "-m", "pytest", "-q", __file__, "-k", "not plain_processor"]
    plain = {**os.environ, "NUMBA_CPU_NAME": "generic"}
    done = subprocess.run(tests, env=plain, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
