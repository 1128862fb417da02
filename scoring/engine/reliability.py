"""How well examinees are told apart, and how much better they would be with more raters."""

from dataclasses import replace

import numpy as np

from evenmark.arrays import Floats, Integers
from scoring.engine.kernels.structures import CELL, SCRIPT
from scoring.engine.marks import Marks
from scoring.engine.measurements import NORMAL_MARGIN, Separation
from scoring.engine.results import Scores
from scoring.engine.scores import scores_of
from scoring.engine.work import Work, starts_of

MORE_RATERS = 2
_IMAGINED_EXAMINEES, _IMAGINED_MARKS, _FEWEST_IMAGINED = 500, 6000, 40


def separation(means: Floats, errors: Floats) -> Separation:
    known = np.isfinite(means) & np.isfinite(errors)
    if known.sum() < 2:
        return Separation()
    return Separation(float(means[known].std()), float(np.sqrt(np.mean(errors[known] ** 2))))


def score_separation(scores: Scores) -> Separation:
    """Of those who have a grade. Choosing more tasks than another is no difference in ability."""
    span = scores.highest - scores.lowest
    graded = scores.complete & (span > 0)
    if not graded.any():
        return Separation()
    unit = np.median(span[graded]) / span[graded]
    errors = (scores.model_upper - scores.model_lower)[graded] / (2 * NORMAL_MARGIN)
    return separation((scores.model - scores.lowest)[graded] * unit, errors * unit)


def with_more_raters(work: Work, scores: Scores, seed: int) -> tuple[Separation, ...]:
    """Score an imagined class with this exam's raters and with more, and see how the error falls.

    The variance that leaves the error joins that of the scores, since their sum is the truth's.
    """
    now = score_separation(scores)
    if not now.error > 0:
        return ()
    random = np.random.default_rng(seed)
    marks, added = _imagined_design(work, np.flatnonzero(scores.complete), random)
    marks = replace(marks, score=_imagined_scores(work, marks, random))
    nameless = ("",) * marks.examinee_count
    before, *after = (
        score_separation(scores_of(replace(work, marks=marks.where(added <= n)), nameless)[0]).error
        for n in range(MORE_RATERS + 1)
    )
    errors = now.error * np.minimum(np.array(after) / before, 1)
    spreads = np.sqrt(now.spread**2 + now.error**2 - errors**2)
    return tuple(map(Separation, spreads.tolist(), errors.tolist()))


def _imagined_design(
    work: Work, graded: Integers, random: np.random.Generator
) -> tuple[Marks, Integers]:
    """Copies of real examinees' markings, and which added rater, from 1, gives each mark."""
    marks = work.marks
    starts = starts_of(marks.examinee, marks.examinee_count)
    affordable = _IMAGINED_MARKS / np.diff(starts)[graded].mean()
    count = int(np.clip(affordable, _FEWEST_IMAGINED, _IMAGINED_EXAMINEES))
    chosen = np.resize(random.permutation(graded), count)
    rows = np.concatenate([np.arange(starts[each], starts[each + 1]) for each in chosen])
    examinee = np.repeat(np.arange(count), np.diff(starts)[chosen])
    own = np.stack(
        [examinee, *(x[rows] for x in (marks.task, marks.rater, marks.time, marks.criterion))]
    )

    cells, later = np.unique(own[[0, 1, 4]], axis=1), int(marks.time.max())
    colleagues = marks.rater[marks.marking_starts]
    colleagues = colleagues[~work.raters.is_set_aside[colleagues]]
    parts = [own]
    for n in range(1, MORE_RATERS + 1):
        rater = random.choice(colleagues, (count, len(marks.rubric.tasks)))[cells[0], cells[1]]
        parts.append(
            np.stack([cells[0], cells[1], rater, np.full(len(rater), later + n), cells[2]])
        )
    table = np.hstack(parts)
    examinee, task, rater, time, criterion = table[:, np.lexsort(table[::-1])].astype(np.int32)
    sizes, blank = (count, marks.rater_count), np.zeros(len(time))
    design = Marks(marks.rubric, *sizes, examinee, task, rater, time, criterion, blank, 0 * time)
    return design, time - later


def _imagined_scores(work: Work, marks: Marks, random: np.random.Generator) -> Floats:
    curves, raters = work.calibration.curves, work.raters
    examinee, task, rater, criterion = marks.examinee, marks.task, marks.rater, marks.criterion
    theta = random.normal(size=(marks.examinee_count, curves.loadings.shape[1]))
    shape = (marks.script[-1] + 1, len(curves.loadings))
    effects = random.normal(0, curves.spreads[CELL], shape)
    effects += random.normal(0, curves.spreads[SCRIPT], (shape[0], 1))
    quality = (theta @ curves.loadings.T)[examinee, criterion] + effects[marks.script, criterion]
    position = (
        raters.reach[rater] * quality - raters.severity[rater] - curves.task_difficulties[task]
    )
    position += raters.halo[rater] * random.normal(size=len(marks.marking_starts))[marks.marking]
    slope = np.exp(raters.log_consistency)[rater] * curves.discriminations[criterion]
    position += random.logistic(size=len(position)) / slope
    exists = np.arange(curves.thresholds.shape[1]) < curves.level_counts[:, None] - 1
    level = np.sum(position[:, None] > np.where(exists, curves.thresholds, np.inf)[criterion], 1)
    return np.asarray(curves.level_values[criterion, level])
