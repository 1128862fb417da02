"""Random draws that the moves need."""

import math

import numpy as np
from numba.np.random.generator_core import next_uint64

from evenmark.arrays import Floats
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import inlined, step
from scoring.engine.kernels.lanes import WIDTH, Lanes


@step
def fill_normal(rng: np.random.Generator, out: Floats) -> None:
    """Standard normal draws by Box and Muller's method. The length is a multiple of 32."""
    bits = out.view(np.uint64)
    for index in range(len(bits)):
        bits[index] = next_uint64(rng.bit_generator)
    whole = out.view(np.int32)
    for entry in range(0, len(out), 2 * WIDTH):
        signed = lanes.load(whole, entry)
        uniform = (lanes.maximum(signed, 0.0 - signed) + 0.5) * 2.0**-31
        radius = lanes.sqrt(lanes.maximum(-2.0 * functions.log(uniform), 0.0))
        # Half the angle lies within ±π/2, where the series are short; then double it.
        half = lanes.load(whole, entry + WIDTH) * (math.pi * 2.0**-32)
        x = half * half
        sine = half * (
            1.0
            - x * (1 / 6 - x * (1 / 120 - x * (1 / 5040 - x * (1 / 362880 - x * (1 / 39916800)))))
        )
        cosine = 1.0 - x * (
            1 / 2 - x * (1 / 24 - x * (1 / 720 - x * (1 / 40320 - x * (1 / 3628800))))
        )
        lanes.store(out, entry, radius * (cosine * cosine - sine * sine))
        lanes.store(out, entry + WIDTH, radius * (2.0 * sine * cosine))


@step
def draw_shift(rng: np.random.Generator, precision: float, pull: float) -> float:
    """Draw t from the density exp(pull · t − precision · t² / 2)."""
    return pull / precision + rng.standard_normal() / math.sqrt(precision)


@inlined
def draw_shifts(precision: Lanes, pull: Lanes, noise: Lanes) -> Lanes:
    """As `draw_shift`, from standard normal noise."""
    sd = 1.0 / lanes.sqrt(precision + 1e-20)
    return sd * (noise + sd * pull)


@inlined
def _log_stretch_density(terms: tuple[float, float, float, float, float], t: float) -> float:
    grown, crossed, shrunk, linear, quadratic = terms
    factor = math.exp(t)
    squares = grown * factor * factor + shrunk / (factor * factor) + quadratic * t * t
    return crossed * factor + linear * t - 0.5 * squares


@step
def draw_log_stretch(
    rng: np.random.Generator, terms: tuple[float, float, float, float, float], members: int
) -> float:
    """A slice-sampling step from t = 0, for a move that multiplies `members` values by eᵗ.

    With terms (a, b, c, d, e) the log density is b·eᵗ + d·t − (a·e²ᵗ + c·e⁻²ᵗ + e·t²) / 2.
    """
    height = _log_stretch_density(terms, 0.0) - rng.standard_exponential()
    if not math.isfinite(height):
        return 0.0
    width = 3 / math.sqrt(members)
    left = -width * rng.random()
    right = left + width
    while _log_stretch_density(terms, left) > height:
        left -= width
    while _log_stretch_density(terms, right) > height:
        right += width
    while True:
        t = left + (right - left) * rng.random()
        if _log_stretch_density(terms, t) >= height:
            return t
        left, right = (t, right) if t < 0 else (left, t)
