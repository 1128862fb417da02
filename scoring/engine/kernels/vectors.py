"""Sums and changes over stretches of an array that hold whole vectors."""

from evenmark.arrays import Floats
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import inner
from scoring.engine.kernels.lanes import WIDTH

RUN = 16 * WIDTH
"""Long sums are taken in runs of this length, so that rounding does not build up."""


@inner
def copy_into(target: Floats, source: Floats) -> None:
    for entry in range(0, len(target), WIDTH):
        lanes.store(target, entry, lanes.load(source, entry))


@inner
def multiply(array: Floats, start: int, stop: int, factor: float) -> None:
    for entry in range(start, stop, WIDTH):
        lanes.store(array, entry, lanes.load(array, entry) * factor)


@inner
def sum_of(array: Floats, start: int, stop: int, stride: int) -> float:
    sums = lanes.repeat(0.0)
    for entry in range(start, stop, stride):
        sums += lanes.load(array, entry)
    return float(lanes.total(sums))


@inner
def sum_of_squares(array: Floats, start: int, stop: int) -> float:
    result = 0.0
    for run in range(start, stop, RUN):
        squares = lanes.repeat(0.0)
        for entry in range(run, min(run + RUN, stop), WIDTH):
            squares += lanes.load(array, entry) * lanes.load(array, entry)
        result += lanes.total(squares)
    return result
