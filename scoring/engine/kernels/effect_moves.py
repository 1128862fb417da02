"""Moves that redraw how a position is shared among its terms, leaving the likelihood as it is."""

import math

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inner, step
from scoring.engine.kernels.draws import draw_log_stretch, draw_shift, fill_normal
from scoring.engine.kernels.functions import add_to
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.likelihood import sum_of_squares
from scoring.engine.kernels.scale_moves import multiply
from scoring.engine.kernels.structures import *


@step
def move_spreads(
    rng: np.random.Generator, at: Sections, prior: Prior, state: Floats, natural: Floats
) -> None:
    """Redraw each spread given its effects, as the centred form of the model would."""
    bounds = (at.severity, at.consistency, at.script, at.cell, at.marking)
    stops = (at.consistency, at.theta, at.cell, at.marking, at.end)
    for kind in range(SPREADS):
        if prior.spread_sds[kind] == 0:
            continue
        spread, members = float(natural[at.spreads + kind]), prior.spread_members[kind]
        if kind < SCRIPT:
            squares = sum_of_squares(natural, bounds[kind], stops[kind]) / spread**2
        else:
            squares = sum_of_squares(state, bounds[kind], stops[kind])
        terms = ((spread / prior.spread_sds[kind]) ** 2, 0.0, squares, 1.0 - members, 0.0)
        factor = math.exp(draw_log_stretch(rng, terms, members))
        natural[at.spreads + kind] *= factor
        if kind >= SCRIPT:
            multiply(state, bounds[kind], stops[kind], 1 / factor)
