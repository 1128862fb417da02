"""The raw, adjusted and model score of each examinee, given a calibration."""

from dataclasses import replace

import numpy as np

from evenmark.arrays import Booleans
from scoring.engine.adjustment import corrections
from scoring.engine.kernels.structures import MARKING
from scoring.engine.kernels.totals import Answers, Questions
from scoring.engine.raw import DECIMALS, RawScores
from scoring.engine.results import Scores
from scoring.engine.work import Work, starts_of, terms


def _model_scores(work: Work, counted: Booleans, with_positions: bool) -> Answers:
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
    severity, consistency, reach = (
        values[groups[counted]] for values in calibration.average_raters
    )
    weight = marks.task_weights[task] * marks.criterion_weights[criterion]
    count, halo = marks.examinee_count, np.full(len(weight), calibration.curves.spreads[MARKING])
    return work.answer(
        Questions(
            starts=np.arange(count + 1),
            terms=terms(
                starts_of(examinee, count),
                task,
                criterion,
                severity,
                consistency,
                halo,
                reach,
                weight,
            ),
            common_noise=np.zeros(count),
            rater_doubt=work.rater_doubt,
        ),
        with_positions=with_positions,
    )


def scores_of(
    work: Work, examinees: tuple[str, ...], with_positions: bool = False
) -> tuple[Scores, Answers]:
    totals = RawScores.of(work.marks)
    raw, lowest, highest, has_marks = totals.raw, totals.lowest, totals.highest, totals.has_marks
    parts = corrections(work, totals.own_share, totals.share)
    correction = np.bincount(parts.examinee, parts.points, len(examinees))
    # The kernels work in 32 bits, whose rounding must not show as a correction.
    correction[np.abs(correction) < 1e-6 * (highest - lowest)] = 0
    answers = _model_scores(work, totals.counted, with_positions)
    model = np.where(has_marks, answers.totals[:, :3].T.clip(lowest, highest), np.nan)
    scores = Scores(
        examinees=examinees,
        raw=raw,
        adjusted=(raw + correction).round(DECIMALS).clip(lowest, highest),
        model=model[0],
        model_lower=np.minimum(model[1], model[0]),
        model_upper=np.maximum(model[2], model[0]),
        complete=totals.complete,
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
