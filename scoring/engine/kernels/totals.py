"""What totals raters would give an examinee's work, given its marks and a calibration."""

import math
from typing import NamedTuple

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.kernels import lanes
from scoring.engine.kernels.compiled import kernel, step
from scoring.engine.kernels.expectations import leave_out
from scoring.engine.kernels.lanes import WIDTH
from scoring.engine.kernels.propagation import dot, multiply_into, posterior_of
from scoring.engine.kernels.quadrature import average, nodes
from scoring.engine.kernels.response import expected_mark, handicap
from scoring.engine.kernels.structures import CELL, SCRIPT, Curves, Terms

_INTERVAL = np.where(np.arange(WIDTH) % 2, 1.6448536, -1.6448536).astype(np.float32)


class Questions(NamedTuple):
    """Totals to estimate, sorted by examinee. The variances are of positions."""

    starts: Integers
    """Where each examinee's questions start."""
    terms: Terms
    """Their expected marks are averaged over their `halo`."""
    common_noise: Floats
    """Noise that moves all a question's marks together, and counts towards its doubt."""
    rater_doubt: Floats
    """The variance of the mean severity of the raters who did mark the work."""


class Answers(NamedTuple):
    """`totals` has a row for each question: mean, lower, upper, and the sd of marks as given."""

    totals: Floats
    theta: Floats
    evidence: Floats
    likelihood: Floats
    positions: Floats
    """A row for each mark, as `leave_out` fills it; or no rows, if they are not wanted."""


@step
def _design(curves: Curves, task_criteria: Booleans, tasks: Booleans, cell_of: Integers) -> Floats:
    """How each cell of these tasks is made of standard normal terms; fills in `cell_of`."""
    scripts = cells = 0
    for task in range(len(tasks)):
        scripts += tasks[task]
        for j in range(task_criteria.shape[1]):
            cell_of[task, j] = cells
            cells += tasks[task] and task_criteria[task, j]
    dimensions = curves.loadings.shape[1]
    script_sd, cell_sd = curves.spreads[SCRIPT], curves.spreads[CELL]
    first_cell = dimensions + scripts * (script_sd > 0)
    design, script = np.zeros((cells, first_cell + cells * (cell_sd > 0))), dimensions
    for task in range(len(tasks)):
        for j in range(task_criteria.shape[1]):
            if tasks[task] and task_criteria[task, j]:
                cell = cell_of[task, j]
                for d in range(dimensions):
                    design[cell, d] = curves.loadings[j, d]
                if script_sd > 0:
                    design[cell, script] = script_sd
                if cell_sd > 0:
                    design[cell, first_cell + cell] = cell_sd
        script += tasks[task]
    return design


@step
def _answer(
    curves: Curves,
    questions: Questions,
    question: int,
    design: Floats,
    cell_of: Integers,
    mean: Floats,
    covariance: Floats,
    out: Floats,
) -> None:
    """Follow the total along the one direction in which it changes, and average over the rest."""
    terms, size = questions.terms, len(mean)
    first, stop = terms.starts[question], terms.starts[question + 1]
    centres, variances = np.empty(stop - first), np.empty(stop - first)
    direction, spread, steepness = np.zeros(size), np.empty(size), 0.0
    for n in range(first, stop):
        j = terms.criterion[n]
        row = design[cell_of[terms.task[n], j]]
        multiply_into(covariance, row, spread)
        centre = dot(row, mean) - handicap(curves, terms, n)
        centres[n - first], variances[n - first] = centre, dot(row, spread)
        sd = math.sqrt(variances[n - first] + questions.common_noise[question])
        marks, _ = expected_mark(
            curves,
            j,
            centre + sd * nodes(),
            terms.consistency[n],
            terms.reach[n],
            terms.halo[n] ** 2,
        )
        slope = terms.weight[n] * (max(average(marks * nodes()), 0.0) / sd + 1e-9)
        steepness += slope
        for a in range(size):
            direction[a] += slope * row[a]
    multiply_into(covariance, direction, spread)
    # The raters' severities move the estimate only as far as it rests on their marks.
    reliability = 1 - dot(direction, spread) / max(dot(direction, direction), 1e-300)
    common = questions.common_noise[question] + reliability**2 * questions.rater_doubt[question]
    sd = math.sqrt(max(dot(direction, spread) + common * steepness**2, 1e-300))
    totals = bounds = lanes.repeat(0.0)
    noise = 0.0
    for n in range(first, stop):
        j, centre, weight = terms.criterion[n], centres[n - first], terms.weight[n]
        along = (dot(design[cell_of[terms.task[n], j]], spread) + common * steepness) / sd
        across = max(variances[n - first] + common - along * along, 0.0)
        blur, slope, reach = across + terms.halo[n] ** 2, terms.consistency[n], terms.reach[n]
        totals += weight * expected_mark(curves, j, centre + along * nodes(), slope, reach, blur)[0]
        ends = centre + along * lanes.load(_INTERVAL, 0)
        bounds += weight * expected_mark(curves, j, ends, slope, reach, blur)[0]
        anywhere = centre + math.sqrt(along * along + across) * nodes()
        noise += weight**2 * average(expected_mark(curves, j, anywhere, slope, reach, 0.0)[1])
    out[0] = average(totals)
    ends = np.empty(WIDTH, np.float32)
    lanes.store(ends, 0, bounds)
    out[1], out[2] = ends[0], ends[1]
    out[3] = math.sqrt(max(average((totals - out[0]) * (totals - out[0])) + noise, 0.0))


@kernel
def answer_questions(
    curves: Curves,
    task_criteria: Booleans,
    given: Terms,
    levels: Integers,
    marking: Integers,
    questions: Questions,
    answers: Answers,
) -> None:
    """Fill in `answers`. `given` holds each examinee's marks."""
    cell_of, tasks = np.zeros(task_criteria.shape, np.int64), np.zeros(len(task_criteria), np.bool_)
    for examinee in range(len(given.starts) - 1):
        first, stop = given.starts[examinee], given.starts[examinee + 1]
        asked_first, asked_stop = questions.starts[examinee], questions.starts[examinee + 1]
        tasks.fill(False)
        for n in range(first, stop):
            tasks[given.task[n]] = True
        for n in range(questions.terms.starts[asked_first], questions.terms.starts[asked_stop]):
            tasks[questions.terms.task[n]] = True
        design = _design(curves, task_criteria, tasks, cell_of)
        sites = np.empty((stop - first, 4))
        mean, covariance, answers.evidence[examinee], answers.likelihood[examinee] = posterior_of(
            curves, given, first, stop, levels, marking, design, cell_of, sites
        )
        if len(answers.positions):
            own = (given, first, marking, design, cell_of)
            leave_out(own, sites, mean, covariance, answers.positions)
        for d in range(answers.theta.shape[1]):
            answers.theta[examinee, d] = mean[d]
        for question in range(asked_first, asked_stop):
            _answer(
                curves,
                questions,
                question,
                design,
                cell_of,
                mean,
                covariance,
                answers.totals[question],
            )
