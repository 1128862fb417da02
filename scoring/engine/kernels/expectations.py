"""What a mark was expected to be, before it was seen."""

import math

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import kernel, step
from scoring.engine.kernels.propagation import add_site, dot, invert, multiply_into
from scoring.engine.kernels.quadrature import average, nodes
from scoring.engine.kernels.response import blurred, chance_above, handicap
from scoring.engine.kernels.structures import Curves, Terms

_WIDEST = 2.5
"""In units of the curve's own scale. Wider noise would fall between the nodes, so it is blurred."""


@step
def leave_out(
    own: tuple[Terms, int, Integers, Floats, Integers],
    sites: Floats,
    mean: Floats,
    covariance: Floats,
    out: Floats,
) -> None:
    """For each of an examinee's marks: its cell's mean and variance without its marking, and the
    cell's mean given everything.

    With only one marking, the mark alone is left out, and the first two include that marking's
    effect.
    """
    given, first, marking, design, cell_of = own
    count, size = len(sites), len(mean)
    precision, linear = covariance.copy(), np.empty(size)
    invert(precision)
    multiply_into(precision, mean, linear)
    scratch, centre, start = np.empty(size), np.empty(size), 0
    while start < count:
        stop = start + 1
        while stop < count and marking[first + stop] == marking[first + start]:
            stop += 1
        rest, pull, shared = precision.copy(), linear.copy(), np.zeros(size)
        weight = lean = 0.0
        for n in range(start, stop):
            row = design[cell_of[given.task[first + n], given.criterion[first + n]]]
            add_site(rest, pull, row, -sites[n, 0], -sites[n, 1])
            weight, lean = weight + sites[n, 0], lean + sites[n, 1]
            for a in range(size):
                shared[a] += sites[n, 0] * row[a]
        halo = given.halo[first + start] ** 2
        halo /= 1 + halo * weight
        add_site(rest, pull, shared, halo, halo * lean)
        invert(rest)
        multiply_into(rest, pull, centre)
        for n in range(start, stop):
            row = design[cell_of[given.task[first + n], given.criterion[first + n]]]
            if stop - start == count:
                variance = 1 / (1 / sites[n, 3] - sites[n, 0])
                out[first + n, 0] = variance * (sites[n, 2] / sites[n, 3] - sites[n, 1])
            else:
                multiply_into(rest, row, scratch)
                out[first + n, 0], variance = dot(row, centre), dot(row, scratch)
            out[first + n, 1], out[first + n, 2] = max(variance, 0.0), dot(row, mean)
        start = stop


@kernel
def fill_chances(curves: Curves, marks: Terms, position: Floats, out: Floats) -> None:
    """Each mark's chance of every level, where its cell is normal about `position` with an sd of
    its `halo`. `out` is shaped (mark, level), and starts as zeros."""
    for n in range(len(position)):
        j, variance = marks.criterion[n], marks.halo[n] ** 2
        slope = marks.consistency[n] * curves.discriminations[j]
        spread = min(variance, (_WIDEST / slope) ** 2)
        slopes = blurred(lanes.repeat(slope), lanes.repeat(variance - spread))
        places = (position[n] - handicap(curves, marks, n)) + math.sqrt(spread) * nodes()
        narrowness, at_least = lanes.repeat(1 / marks.reach[n]), 1.0
        for k in range(curves.level_counts[j] - 1):
            above = average(chance_above(places, slopes, narrowness, curves.thresholds[j, k]))
            out[n, k], at_least = max(at_least - above, 0.0), above
        out[n, curves.level_counts[j] - 1] = at_least
