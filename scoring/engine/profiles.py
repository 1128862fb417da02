"""Each examinee criterion by criterion, and the doubt about each of their abilities."""

from dataclasses import replace

import numpy as np
from scipy.special import logit

from assessment.ratings import Criterion, Rubric, Task
from evenmark.arrays import Floats, sums_by
from scoring.engine.diagnoses import Estimates
from scoring.engine.fit_statistics import ratio
from scoring.engine.kernels.structures import MARKING
from scoring.engine.kernels.totals import Questions
from scoring.engine.marks import run_numbers, run_starts
from scoring.engine.measurements import NORMAL_MARGIN, Profiles
from scoring.engine.raw import RawScores
from scoring.engine.work import Work, starts_of, terms

_PROBE_LOADING, _PROBE_SLOPE = 1000.0, 0.1


def _with_probes(work: Work) -> Work:
    """With one more task, which nobody marked, whose criteria each read out one ability.

    The kernel answers only about marks. A probe's loading drowns every other effect, so its
    expected mark is logistic(`_PROBE_SLOPE` · θ), and the ends of its interval give back θ's.
    """
    curves, rubric = work.calibration.curves, work.marks.rubric
    count = curves.loadings.shape[1]
    names = tuple(f"\0{n}" for n in range(count))
    values = np.ones((count, curves.level_values.shape[1]))
    values[:, 0] = 0
    probed = curves._replace(
        loadings=np.vstack([curves.loadings, _PROBE_LOADING * np.eye(count)]),
        discriminations=np.append(curves.discriminations, [_PROBE_SLOPE / _PROBE_LOADING] * count),
        thresholds=np.pad(curves.thresholds, ((0, count), (0, 0))),
        level_values=np.vstack([curves.level_values, values]),
        level_counts=np.pad(curves.level_counts, (0, count), constant_values=2),
        task_difficulties=np.pad(curves.task_difficulties, (0, 1)),
    )
    rubric = Rubric(
        (*rubric.criteria, *(Criterion(name, 0, 1) for name in names)),
        (*rubric.tasks, Task("\0", names)),
    )
    cuts = np.pad(work.calibration.cuts, ((0, count), (0, 0)))
    calibration = replace(work.calibration, curves=probed, cuts=cuts)
    return replace(work, calibration=calibration, marks=replace(work.marks, rubric=rubric))


def profiles_of(work: Work, positions: Floats) -> Profiles:
    """A criterion is averaged over the tasks on which it was marked, by their weights.

    `positions` has the estimated position of each mark's cell.
    """
    marks, calibration, raw = work.marks, work.calibration, RawScores.of(work.marks)
    people, tasks, criteria = raw.marked.shape
    columns = criteria + calibration.curves.loadings.shape[1]
    asked = np.zeros((people, columns, tasks + 1), bool)
    asked[:, :criteria, :tasks] = raw.marked.swapaxes(1, 2)
    asked[raw.has_marks, criteria:, tasks] = True
    examinee, criterion, task = np.nonzero(asked)
    question = run_numbers(examinee, criterion)
    first = run_starts(question)

    task_weights = np.append(marks.task_weights, 1) + 1e-9
    weight = task_weights[task] / sums_by(question, task_weights[task])[question]
    severity, consistency, reach = (
        np.where(criterion < criteria, values[work.groups[examinee]], plain)
        for values, plain in zip(calibration.average_raters, (0.0, 1.0, 1.0), strict=True)
    )
    halo = np.full(len(weight), calibration.curves.spreads[MARKING])
    cells = (starts_of(question, len(first)), task, criterion)
    questions = Questions(
        starts=starts_of(examinee[first], people),
        terms=terms(*cells, severity, consistency, halo, reach, weight),
        common_noise=np.zeros(len(first)),
        rater_doubt=work.rater_doubt[examinee[first]],
    )
    found = np.full((people, columns, 3), np.nan)
    found[examinee[first], criterion[first]] = _with_probes(work).answer(questions).totals[:, :3]
    mean, lower, upper = np.moveaxis(found[:, :criteria], -1, 0)
    width = logit(found[:, criteria:, 2]) - logit(found[:, criteria:, 1])

    cell = marks.examinee * np.int64(criteria) + marks.criterion
    shares = raw.share * task_weights[marks.task]
    points, whole = (
        sums_by(cell, each, people * criteria) for each in (shares * marks.score, shares)
    )
    worth = shares * (marks.criterion_weights * marks.criterion_ranges + 1e-12)[marks.criterion]
    place = ratio(*(sums_by(marks.examinee, each, people) for each in (worth * positions, worth)))
    return Profiles(
        place=_small(place),
        given=_small(ratio(points, whole).reshape(people, criteria)),
        marks=Estimates(*map(_small, (mean, np.minimum(lower, mean), np.maximum(upper, mean)))),
        theta_error=_small(width / _PROBE_SLOPE / (2 * NORMAL_MARGIN)),
    )


def _small(values: Floats) -> Floats:
    """To the hundredths that are shown, which pack to a third of the size."""
    return values.round(2).astype(np.float32)
