"""How much more or less average raters would have given a script than its own raters did.

The script's overall quality g, standard normal beforehand, is placed by its raw total alone:

    own(g) + shrinkage · g = raw

where own(g) is what its raters are expected to give work of that quality. In a linear model that
is the posterior mean. The adjusted total, raw + average(g) − own(g), then equals
average(g) + shrinkage · g, which rises with g and so with every mark.

average(g) is the mean of what the raters of the group would each give, so work that they all
marked is left as it is.
"""

from typing import NamedTuple

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined, inner, kernel
from scoring.engine.kernels.lanes import WIDTH, Lanes
from scoring.engine.kernels.quadrature import average, nodes
from scoring.engine.kernels.response import expected_mark, handicap
from scoring.engine.kernels.structures import Curves, Panels, Terms

_FURTHEST = 7.5
_LANE_NUMBERS = np.arange(WIDTH, dtype=np.float32)


class Quality(NamedTuple):
    """Shaped (task, criterion): a mark's position is `slopes` · g, with `noise` variance left."""

    slopes: Floats
    noise: Floats


@inlined
def _expected(
    curves: Curves, quality: Quality, terms: Terms, n: int, g: Lanes, blurred: bool
) -> tuple[Lanes, Lanes]:
    task, j = terms.task[n], terms.criterion[n]
    position = quality.slopes[task, j] * g - handicap(curves, terms, n)
    noise = quality.noise[task, j] + terms.halo[n] ** 2
    return expected_mark(curves, j, position, terms.consistency[n], terms.reach[n], noise * blurred)


@inner
def _shrinkage(
    curves: Curves, quality: Quality, own: Terms, marking: Integers, first: int, stop: int
) -> float:
    """The raw total's error variance over its slope. It depends on the raters, not their marks."""
    slope = variance = halo = 0.0
    for n in range(first, stop):
        marks, _ = _expected(curves, quality, own, n, nodes(), True)
        rise = own.weight[n] * max(average(marks * nodes()), 0.0)
        slope += rise
        variance += own.weight[n] ** 2 * average(
            _expected(curves, quality, own, n, nodes(), False)[1]
        )
        halo += own.halo[n] * rise / quality.slopes[own.task[n], own.criterion[n]]
        if n + 1 == stop or marking[n + 1] != marking[n]:
            variance, halo = variance + halo * halo, 0.0
    return max(variance, 0.0) / max(slope, 1e-9)


@kernel
def correct_marks(
    curves: Curves,
    quality: Quality,
    panels: Panels,
    own: Terms,
    group: Integers,
    marking: Integers,
    raw: Floats,
    out: Floats,
) -> None:
    """Fill in each mark's weighted correction. `group` is the linked group of its rater."""
    grid = np.empty(WIDTH, np.float32)
    for script in range(len(raw)):
        first, stop = own.starts[script], own.starts[script + 1]
        shrinkage = _shrinkage(curves, quality, own, marking, first, stop)
        low, spacing, g = -_FURTHEST, 2 * _FURTHEST / (WIDTH - 1), 0.0
        for _ in range(3):
            tried = low + spacing * lanes.load(_LANE_NUMBERS, 0)
            excess = shrinkage * tried - raw[script]
            for n in range(first, stop):
                excess += own.weight[n] * _expected(curves, quality, own, n, tried, True)[0]
            lanes.store(grid, 0, excess)
            below = 0
            while below < WIDTH - 2 and grid[below + 1] < 0:
                below += 1
            low += below * spacing
            part = -grid[below] / max(grid[below + 1] - grid[below], 1e-20)
            g, spacing = low + spacing * min(max(part, 0.0), 1.0), spacing / (WIDTH - 1)
        for n in range(first, stop):
            task, j, panel = own.task[n], own.criterion[n], group[n] * WIDTH
            severity, slope = (
                lanes.load(panels.severity, panel),
                lanes.load(panels.consistency, panel),
            )
            halo, reach = lanes.load(panels.halo, panel), lanes.load(panels.reach, panel)
            position = quality.slopes[task, j] * g - curves.task_difficulties[task] / reach
            noise = quality.noise[task, j] + halo * halo
            usual, _ = expected_mark(curves, j, position - severity, slope, reach, noise)
            theirs, _ = _expected(curves, quality, own, n, lanes.repeat(g), True)
            out[n] = own.weight[n] * lanes.total((usual - theirs) * lanes.load(panels.share, panel))


@kernel
def add_typical_totals(
    curves: Curves,
    variances: Floats,
    weights: Floats,
    severity: Floats,
    consistency: Floats,
    halo: Floats,
    reach: Floats,
    out: Floats,
) -> None:
    """Add what such raters give a script on average. The last five hold whole vectors."""
    for entry in range(0, out.size, WIDTH):
        position, slope = 0.0 - lanes.load(severity, entry), lanes.load(consistency, entry)
        totals, spread = lanes.load(out, entry), lanes.load(halo, entry)
        own_reach = lanes.load(reach, entry)
        for j in range(len(weights)):
            if weights[j] != 0:
                noise = variances[j] + spread * spread
                totals += (
                    weights[j] * expected_mark(curves, j, position, slope, own_reach, noise)[0]
                )
        lanes.store(out, entry, totals)
