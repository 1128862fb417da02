"""The raw, adjusted and model score of each examinee, given a calibration."""

from dataclasses import replace

import numpy as np

from evenmark.arrays import Booleans
from scoring.engine.adjustment import corrections, mark_shares
from scoring.engine.kernels.structures import MARKING
from scoring.engine.kernels.totals import Answers, Questions
from scoring.engine.results import Scores
from scoring.engine.work import Work, starts_of, terms

_DECIMALS = 9
"""Sums are rounded to this, so that equal totals are equal whatever order they were added in."""


def _model_scores(work: Work, counted: Booleans) -> Answers:
    """The totals, over the counted cells, of the average rater of whichever group marked each."""
    marks, calibration = work.marks, work.calibration
    groups = np.empty(counted.shape, np.int32)
    groups[:] = work.groups[:, None, None]
    group = work.raters.group[marks.rater]
    examinee, task, criterion = (
        each[group > 0] for each in (marks.examinee, marks.task, marks.criterion)
    )
    groups[examinee, task] = group[group > 0, None]
    groups[examinee, task, criterion] = group[group > 0]
    examinee, task, criterion = np.nonzero(counted)
    average = (values[groups[counted]] for values in calibration.average_raters)
    weight = marks.task_weights[task] * marks.criterion_weights[criterion]
    count, halo = marks.examinee_count, np.full(len(weight), calibration.curves.spreads[MARKING])
    return work.answer(
        Questions(
            starts=np.arange(count + 1),
            terms=terms(starts_of(examinee, count), task, criterion, *average, halo, weight),
            common_noise=np.zeros(count),
            rater_doubt=work.rater_doubt,
        )
    )


def scores_of(work: Work, examinees: tuple[str, ...]) -> tuple[Scores, Answers]:
    """An optional task counts where it has a mark; a counted cell with none leaves a gap."""
    marks, count = work.marks, len(examinees)
    marked = np.zeros((count, *marks.task_criteria.shape), bool)
    marked[marks.examinee, marks.task, marks.criterion] = True
    required = np.array([not task.optional for task in marks.rubric.tasks])
    weights = np.outer(marks.task_weights, marks.criterion_weights)
    counted = (marked.any(2) | required)[:, :, None] & marks.task_criteria & (weights > 0)
    has_marks = np.bincount(marks.examinee, minlength=count) > 0
    complete = has_marks & ~np.any(counted & ~marked, (1, 2))
    ends = np.array([(each.minimum, each.maximum) for each in marks.rubric.criteria], float)
    lowest, highest = np.einsum("itj,tj,je->ei", counted, weights, ends, optimize=True).round(
        _DECIMALS
    )

    own_share, share = mark_shares(marks)
    points = weights[marks.task, marks.criterion] * share * marks.score
    raw = np.where(complete, np.bincount(marks.examinee, points, count), np.nan).round(_DECIMALS)
    parts = corrections(work, own_share, share)
    correction = np.bincount(parts.examinee, parts.points, count)
    # The kernels work in 32 bits, whose rounding must not show as a correction.
    correction[np.abs(correction) < 1e-6 * (highest - lowest)] = 0
    answers = _model_scores(work, counted)
    model = np.where(has_marks, answers.totals[:, :3].T.clip(lowest, highest), np.nan)
    scores = Scores(
        examinees=examinees,
        raw=raw,
        adjusted=(raw + correction).round(_DECIMALS).clip(lowest, highest),
        model=model[0],
        model_lower=np.minimum(model[1], model[0]),
        model_upper=np.maximum(model[2], model[0]),
        complete=complete,
        lowest=lowest,
        highest=highest,
        linked_group=work.groups,
        theta=np.where(has_marks[:, None], answers.theta, np.nan),
        corrections=parts,
    )
    return scores, answers


def raw_only(scores: Scores) -> Scores:
    """The scores with everything that rests on the fit left blank."""
    blank = np.full(len(scores.raw), np.nan)
    parts = replace(scores.corrections, points=scores.corrections.points * np.nan)
    return replace(
        scores,
        adjusted=blank,
        model=blank,
        model_lower=blank,
        model_upper=blank,
        theta=scores.theta * np.nan,
        corrections=parts,
    )
