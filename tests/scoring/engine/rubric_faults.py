"""Exams with a fault planted in the rubric, and exams whose examinees' true scores are known."""

from dataclasses import replace

import numpy as np

from tests.scoring.engine import simulate
from tests.scoring.engine.support import rows

SOUND = {
    "one dimension": [[2.0]] * 5,
    "one weak criterion": [[1.0]] + [[2.0]] * 4,
    "all weak": [[1.0]] * 5,
    "two unrelated pairs": [[2.0, 0.0]] * 2 + [[0.0, 2.0]] * 2,
}
FAULTS = ("noise", "backwards", "apart", "constant", "blurred", "unused")
"""Each is planted in the first of five criteria; the last two in its level 2."""


def exam_with(kind, seed, examinees=100, each=2):
    """`kind` is one of `SOUND` or `FAULTS`."""
    rng = np.random.default_rng(seed)
    loadings = [[0.0, 2.0]] + [[2.0, 0.0]] * 4 if kind == "apart" else SOUND.get(kind, [[2.0]] * 5)
    truth = simulate.typical(rng, examinees, 6, loadings=loadings)
    if kind in ("blurred", "unused"):
        truth.thresholds[0, 1:3] = [-0.2, 0.2] if kind == "blurred" else 0
    ratings = simulate.mark(rng, truth, simulate.deal(rng, examinees, 6, each))
    score, first = ratings.score.copy(), ratings.criterion == 0
    spoilt = {"noise": rng.permutation(score[first]), "backwards": 4 - score[first], "constant": 4}
    score[first] = spoilt.get(kind, score[first])
    return replace(ratings, score=score)


def known_exam(seed, examinees, raters, each, **shape):
    """The truth; each examinee's true marks; the marks given; and those with one more rater.

    A true mark is the mean from 100 average raters of the same work, shaped (examinee, criterion).
    """
    rng = np.random.default_rng(seed)
    truth = simulate.typical(rng, examinees, raters, **shape)
    tasks, criteria = len(truth.task_difficulty), len(truth.loadings)

    def marked(by, markings):
        # The work is drawn first, so one seed gives the same work to any raters.
        return simulate.mark(np.random.default_rng([seed, 1]), by, markings)

    more = marked(truth, simulate.deal(rng, examinees, raters, each + 1, tasks))
    usual = rows(more, np.arange(len(more.score)) // criteria % (each + 1) < each)
    average = replace(truth, severity=np.full(100, truth.severity.mean()), consistency=np.ones(100))
    fair = marked(average, simulate.deal(rng, examinees, 100, 100, tasks)).score
    return truth, fair.reshape(examinees, -1, criteria).mean(1), usual, more
