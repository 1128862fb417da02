"""One examinee's posterior given a calibration, by expectation propagation.

Each mark's likelihood is stood in for by a normal *site*, refitted until the posterior's moments
agree with those under the true likelihood. No random numbers are used.
"""

import math

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels import functions, lanes
from scoring.engine.kernels.compiled import inner, step
from scoring.engine.kernels.quadrature import average, nodes
from scoring.engine.kernels.response import UNBOUNDED, handicap, level_terms
from scoring.engine.kernels.structures import Curves, Terms

_MOST_SWEEPS = 100
_DAMPING = 0.8
_TOLERANCE = 2e-3


@inner
def invert(matrix: Floats) -> float:
    """Invert a positive definite matrix in place, and return the log determinant that it had."""
    log_determinant, size = 0.0, len(matrix)
    for k in range(size):
        pivot = matrix[k, k]
        log_determinant += math.log(pivot)
        matrix[k, k] = 1.0
        for column in range(size):
            matrix[k, column] /= pivot
        for row in range(size):
            if row != k:
                factor, matrix[row, k] = matrix[row, k], 0.0
                for column in range(size):
                    matrix[row, column] -= factor * matrix[k, column]
    return log_determinant


@inner
def dot(a: Floats, b: Floats) -> float:
    result = 0.0
    for index in range(len(a)):
        result += a[index] * b[index]
    return result


@inner
def multiply_into(matrix: Floats, vector: Floats, out: Floats) -> None:
    for row in range(len(matrix)):
        out[row] = dot(matrix[row], vector)


@step
def posterior_of(
    curves: Curves,
    given: Terms,
    first: int,
    stop: int,
    levels: Integers,
    marking: Integers,
    design: Floats,
    cell_of: Integers,
    sites: Floats,
) -> tuple[Floats, Floats, float, float]:
    """The posterior of the standard normal terms that the rows of `design` combine into cells.

    Returns their mean and covariance, the log chance of the marks from `first` to `stop`, and
    their log likelihood at the mean. The marking effects are integrated out one by one.
    Each mark's row of `sites` gets its site's precision and pull, and its position's mean and
    variance.
    """
    count, size = stop - first, design.shape[1]
    cell, owner = np.empty(count, np.int64), np.empty(count, np.int64)
    floor, ceiling, slope = np.empty(count), np.empty(count), np.empty(count)
    precision, pull = np.empty(count), np.empty(count)
    for n in range(count):
        task, j, level = given.task[first + n], given.criterion[first + n], levels[first + n]
        cell[n], owner[n] = cell_of[task, j], marking[first + n] - marking[first]
        offset = handicap(curves, given, first + n)
        narrowness = 1 / given.reach[first + n]
        slope[n] = given.consistency[first + n] * curves.discriminations[j]
        has_floor, has_ceiling = level > 0, level < curves.level_counts[j] - 1
        floor[n] = (
            curves.thresholds[j, level - 1] * narrowness + offset if has_floor else -UNBOUNDED
        )
        ceiling[n] = curves.thresholds[j, level] * narrowness + offset if has_ceiling else UNBOUNDED
        low = floor[n] if has_floor else ceiling[n] - 2
        high = ceiling[n] if has_ceiling else floor[n] + 2
        precision[n] = 0.2 * slope[n] ** 2 if has_floor or has_ceiling else 0.0
        pull[n] = precision[n] * (low + high) / 2

    markings = owner[-1] + 1 if count else 0
    halos = np.zeros(markings)
    for n in range(count):
        halos[owner[n]] = given.halo[first + n] ** 2
    mean, linear, covariance = np.zeros(size), np.zeros(size), np.zeros((size, size))
    shared, spread_shared = np.zeros((markings, size)), np.zeros((markings, size))
    halo_variance, halo_pull = np.zeros(markings), np.zeros(markings)
    shared_mean, shared_variance = np.zeros(markings), np.zeros(markings)
    cell_precision, cell_pull = np.zeros(len(design)), np.zeros(len(design))
    cell_mean, cell_variance, scratch = np.zeros(len(design)), np.zeros(len(design)), np.zeros(size)
    evidence = likelihood = 0.0
    for _ in range(_MOST_SWEEPS):
        for array in (linear, halo_variance, halo_pull, cell_precision, cell_pull):
            array.fill(0.0)
        shared.fill(0.0)
        covariance.fill(0.0)
        for n in range(count):
            cell_precision[cell[n]] += precision[n]
            cell_pull[cell[n]] += pull[n]
            halo_variance[owner[n]] += precision[n]
            halo_pull[owner[n]] += pull[n]
            for a in range(size):
                shared[owner[n], a] += precision[n] * design[cell[n], a]
        evidence = likelihood = 0.0
        for c in range(len(design)):
            add_site(covariance, linear, design[c], cell_precision[c], cell_pull[c])
        for m in range(markings):
            widening = 1 + halos[m] * halo_variance[m]
            halo_variance[m] = halos[m] / widening
            evidence += 0.5 * (halo_variance[m] * halo_pull[m] ** 2 - math.log(widening))
            add_site(
                covariance, linear, shared[m], -halo_variance[m], -halo_variance[m] * halo_pull[m]
            )
        for a in range(size):
            covariance[a, a] += 1
        evidence -= 0.5 * invert(covariance)
        multiply_into(covariance, linear, mean)
        evidence += 0.5 * dot(linear, mean)
        for c in range(len(design)):
            multiply_into(covariance, design[c], scratch)
            cell_mean[c], cell_variance[c] = dot(design[c], mean), dot(design[c], scratch)
        for m in range(markings):
            multiply_into(covariance, shared[m], spread_shared[m])
            shared_mean[m], shared_variance[m] = (
                dot(shared[m], mean),
                dot(shared[m], spread_shared[m]),
            )

        change = 0.0
        for n in range(count):
            c, m = cell[n], owner[n]
            k = halo_variance[m]
            centre = cell_mean[c] + k * (halo_pull[m] - shared_mean[m])
            variance = cell_variance[c] + k * (
                1 + k * shared_variance[m] - 2 * dot(design[c], spread_shared[m])
            )
            sites[n, 0], sites[n, 1] = precision[n], pull[n]
            sites[n, 2], sites[n, 3] = centre, variance
            moved, fit, at_centre, precision[n], pull[n] = _refit_site(
                centre, variance, floor[n], ceiling[n], slope[n], precision[n], pull[n]
            )
            change, evidence, likelihood = (
                max(change, moved),
                evidence + fit,
                likelihood + at_centre,
            )
        if change < _TOLERANCE:
            break
    return mean, covariance, evidence, likelihood


@inner
def add_site(matrix: Floats, linear: Floats, row: Floats, precision: float, pull: float) -> None:
    for a in range(len(row)):
        if row[a] != 0:
            linear[a] += pull * row[a]
            for b in range(len(row)):
                matrix[a, b] += precision * row[a] * row[b]


@inner
def _refit_site(
    centre: float,
    variance: float,
    floor: float,
    ceiling: float,
    slope: float,
    precision: float,
    pull: float,
) -> tuple[float, float, float, float, float]:
    """How far the moments are off, log E[likelihood / site], the log likelihood, the new site."""
    sd = math.sqrt(variance)
    offset, u, v = sd * nodes(), slope * (centre - floor), slope * (centre - ceiling)
    at_centre = average(level_terms(lanes.repeat(u), lanes.repeat(v), True)[0])
    gain = level_terms(u + slope * offset, v + slope * offset, True)[0] - at_centre
    gain -= offset * ((pull - precision * centre) - 0.5 * precision * offset)
    ratio = functions.exp(functions.clip(gain, -60.0, 60.0))
    mass = average(ratio)
    shift = average(ratio * nodes()) / mass
    stretch = max(average(ratio * nodes() * nodes()) / mass - shift * shift, 0.05)
    # The likelihood is log-concave, and no sharper than two logistic curves.
    wanted = min(max(precision + (1 / stretch - 1) / variance, 0.0), slope * slope / 2)
    matched = (centre + sd * shift) * (1 / variance + wanted - precision) - centre / variance
    fit = math.log(mass) + at_centre - centre * (pull - 0.5 * precision * centre)
    moved = max(abs(shift), abs(wanted - precision) * variance)
    return (
        moved,
        fit,
        at_centre,
        precision + _DAMPING * (wanted - precision),
        pull + _DAMPING * matched,
    )
