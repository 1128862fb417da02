"""Moves that mix two dimensions and unmix their loadings, which leaves the likelihood as it is."""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inner, step
from scoring.engine.kernels.draws import draw_shift
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.posterior import loading_centre
from scoring.engine.kernels.structures import Prior, Sections

Matrix = tuple[float, float, float, float]
"""Two rows of two, with determinant 1."""


@inner
def _log_prior(at: Sections, prior: Prior, natural: Floats, a: int, b: int, mix: Matrix) -> float:
    """The loadings' log prior, were dimensions a and b mixed by this matrix."""
    criteria = len(prior.threshold_counts)
    log_sum = squares = 0.0
    for j in range(criteria):
        row = natural[j * at.width :]
        for d in range(at.dimensions):
            loading = float(row[d])
            if d == a:
                loading = mix[3] * row[a] - mix[2] * row[b]
            elif d == b:
                loading = mix[0] * row[b] - mix[1] * row[a]
            if loading <= 1e-6:
                return -math.inf
            logarithm = math.log(loading)
            log_sum += logarithm
            squares += logarithm * logarithm
    centre = loading_centre(prior, log_sum, criteria * at.dimensions)
    return -0.5 * (squares - centre * log_sum) / prior.loading_sd**2 - log_sum


@step
def _try_mix(
    rng: np.random.Generator,
    at: Sections,
    prior: Prior,
    state: Floats,
    natural: Floats,
    a: int,
    b: int,
    mix: Matrix,
) -> None:
    """Accept a mix by the loadings' prior; the proposal has allowed for that of the abilities."""
    before = _log_prior(at, prior, natural, a, b, (1.0, 0.0, 0.0, 1.0))
    if not _log_prior(at, prior, natural, a, b, mix) - before > -rng.standard_exponential():
        return
    for row in range(0, len(prior.threshold_counts) * at.width, at.width):
        x, y = natural[row + a], natural[row + b]
        natural[row + a], natural[row + b] = mix[3] * x - mix[2] * y, mix[0] * y - mix[1] * x
    for block in range(at.theta, at.script, at.dimensions * WIDTH):
        x, y = lanes.load(state, block + a * WIDTH), lanes.load(state, block + b * WIDTH)
        lanes.store(state, block + a * WIDTH, mix[0] * x + mix[1] * y)
        lanes.store(state, block + b * WIDTH, mix[2] * x + mix[3] * y)


@step
def move_dimensions(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Shear each dimension along each other one, and rotate each pair."""
    for a in range(at.dimensions):
        for b in range(at.dimensions):
            if a == b:
                continue
            products = squares = lanes.repeat(0.0)
            for block in range(at.theta, at.script, at.dimensions * WIDTH):
                other = lanes.load(state, block + b * WIDTH)
                products += other * lanes.load(state, block + a * WIDTH)
                squares += other * other
            shear = draw_shift(rng, float(lanes.total(squares)), -float(lanes.total(products)))
            _try_mix(rng, at, prior, state, natural, a, b, (1.0, shear, 0.0, 1.0))
            angle = (
                rng.standard_normal()
                * 0.7
                * prior.loading_sd
                / math.sqrt(len(prior.threshold_counts))
            )
            cosine, sine = math.cos(angle), math.sin(angle)
            _try_mix(rng, at, prior, state, natural, a, b, (cosine, sine, -sine, cosine))
