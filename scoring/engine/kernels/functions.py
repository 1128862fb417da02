"""Elementary functions of lanes, good to about one part in a million."""

import math

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inlined
from scoring.engine.kernels.lanes import WIDTH, Lanes

_LOG_2 = math.log(2)


@inlined
def add_to(array: Floats, start: int, values: Lanes) -> None:
    lanes.store(array, start, lanes.load(array, start) + values)


@inlined
def scatter(
    array: Floats,
    offset: int,
    indices: Integers,
    alike: Booleans,
    row: int,
    values: Lanes,
    room: Floats,
) -> None:
    """Add each lane to `array[offset + indices[row, lane]]`. `alike` marks rows of one index."""
    part = array[offset:]
    if lanes.read(alike, row):
        part[np.uint32(lanes.read(indices, row * WIDTH))] += lanes.total(values)
    else:
        lanes.store(room, 0, values)
        for lane in range(WIDTH):
            part[np.uint32(lanes.read(indices, row * WIDTH + lane))] += room[lane]


@inlined
def exp(x: Lanes) -> Lanes:
    """For x within ±80."""
    power = lanes.rounded(x * (1 / _LOG_2))
    r = x - power * _LOG_2
    square = r * r
    # A minimax polynomial on ±log(2)/2, in two halves that the processor works on at once.
    upper = (0.166671145 + r * 0.041890115) + square * 0.008312525
    return lanes.times_power_of_two((1.0 + r) + square * (0.499992318 + r * upper), power)


@inlined
def log(x: Lanes) -> Lanes:
    """For positive x."""
    power = lanes.binary_exponent(x * math.sqrt(2))
    mantissa = lanes.times_power_of_two(x, 0.0 - power)
    s = (mantissa - 1.0) / (mantissa + 1.0)
    square = s * s
    return power * _LOG_2 + s * (2.0 + square * (2 / 3 + square * (2 / 5 + square * (2 / 7))))


@inlined
def clip(x: Lanes, lowest: float, highest: float) -> Lanes:
    return lanes.minimum(lanes.maximum(x, lowest), highest)


@inlined
def logistic(x: Lanes) -> Lanes:
    return 1.0 / (1.0 + exp(clip(0.0 - x, -40.0, 40.0)))


@inlined
def softplus(x: Lanes) -> Lanes:
    """log(1 + eˣ), keeping its relative precision where it is tiny."""
    small = exp(lanes.maximum(lanes.minimum(x, 0.0 - x), -40.0))
    series = small * (1.0 - small * (0.5 - small * (1 / 3)))
    return lanes.maximum(x, 0.0) + lanes.where(small < 0.02, series, log(1.0 + small))
