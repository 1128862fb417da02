"""Rank-normalised split R-hat and bulk effective sample size (Vehtari and others, 2021).

Ranks come from counting draws into narrow bins, which takes linear time where sorting does not.
"""

import math

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import any_int, inner, kernel, step
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.vectors import sum_of

_BINS = 512


@step
def _to_normal_scores(values: Floats, quantiles: Floats, bins: Integers, out: Floats) -> float:
    """Replace values by the normal scores of their ranks, and return their median."""
    count = len(quantiles)
    sums = squares = lanes.repeat(0.0)
    for entry in range(0, count, WIDTH):
        offset = lanes.load(values, entry) - values[0]
        sums += offset
        squares += offset * offset
    mean = lanes.total(sums) / count
    sd = math.sqrt(max(lanes.total(squares) / count - mean * mean, 1e-30))
    mean += values[0]
    for entry in range(0, count, WIDTH):
        z = (lanes.load(values, entry) - mean) * (1 / sd)
        squashed = z / lanes.sqrt(z * z + 2.0)
        lanes.store(bins, entry, (squashed + 1.0) * (_BINS / 2 - 0.01))
    counts, scores = np.zeros(_BINS, np.int32), np.empty(_BINS, np.float32)
    for entry in range(count):
        counts[bins[entry]] += 1
    below = middle = 0
    for index in range(_BINS):
        scores[index] = quantiles[min(below + counts[index] // 2, count - 1)]
        below += counts[index]
        middle += below < count // 2
    for entry in range(0, count, WIDTH):
        lanes.store(out, entry, lanes.gather(scores, 0, _BINS, bins, entry))
    squashed = (middle + 0.5) / (_BINS / 2) - 1
    return float(mean + sd * squashed * math.sqrt(2 / (1 - squashed * squashed)))


@inner
def _lagged_product(halves: Floats, lag: int, length: int) -> float:
    """The mean autocovariance of centred rows that are followed by `length` zeros."""
    sums = lanes.repeat(0.0)
    for start in range(0, halves.size, 2 * length):
        for entry in range(start, start + length, WIDTH):
            sums += lanes.load(halves, entry) * lanes.load(halves, entry + lag)
    return float(lanes.total(sums)) / (len(halves) * length)


@inner
def _variances(scores: Floats, halves: Floats) -> tuple[float, float]:
    """Centre each half chain into `halves`; return the within and the pooled variance."""
    count, length = len(halves), halves.shape[1] // 2
    mean_sum = mean_squares = 0.0
    for half in range(count):
        sums = lanes.repeat(0.0)
        for entry in range(0, length, WIDTH):
            sums += lanes.load(scores, half * length + entry)
        mean = lanes.total(sums) / length
        mean_sum, mean_squares = mean_sum + mean, mean_squares + mean * mean
        for entry in range(0, length, WIDTH):
            centred = lanes.load(scores, half * length + entry) - mean
            lanes.store(halves, 2 * half * length + entry, centred)
    within = _lagged_product(halves, 0, length)
    between = (mean_squares - mean_sum * mean_sum / count) / (count - 1)
    return within * length / (length - 1), within + between


@kernel
def diagnose_rows(rows: Floats, chains: int, quantiles: Floats, rhat: Floats, ess: Floats) -> None:
    """Each row holds one quantity's chains end to end, each a multiple of 32 draws long."""
    count = rows.shape[1]
    length = count // (2 * chains)
    scores, bins = np.empty(count, np.float32), np.empty(count, np.uint16)
    halves = np.zeros((2 * chains, 2 * length), np.float32)
    for row in range(len(rows)):
        values = rows[row]
        if not math.isfinite(sum_of(values, any_int(0), count, any_int(WIDTH))):
            rhat[row], ess[row] = math.inf, 0.0
            continue
        median = _to_normal_scores(values, quantiles, bins, scores)
        within, pooled = _variances(scores, halves)
        if pooled < 1e-9:
            rhat[row], ess[row] = 1.0, count
            continue
        rhat[row] = math.sqrt(pooled / within)
        # Geyer's sum of pairs of autocorrelations, for as long as they are positive and falling.
        time, previous = -1.0, math.inf
        for lag in range(0, length - 3, 2):
            even = 1 - (within - _lagged_product(halves, lag, length)) / pooled if lag else 1.0
            pair = even + 1 - (within - _lagged_product(halves, lag + 1, length)) / pooled
            if pair <= 0:
                time += max(even, 0.0)
                break
            previous = min(pair, previous)
            time += 2 * previous
        ess[row] = count / max(time, 1 / math.log10(count))
        for entry in range(0, count, WIDTH):
            offset = lanes.load(values, entry) - median
            lanes.store(scores, entry, lanes.maximum(offset, 0.0 - offset))
        _to_normal_scores(scores, quantiles, bins, scores)
        within, pooled = _variances(scores, halves)
        if pooled > 1e-9:
            rhat[row] = max(rhat[row], math.sqrt(pooled / within))
