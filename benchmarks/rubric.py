"""Whether reliability is true, and whether a rubric's faults are found, on simulated exams.

python -m benchmarks.rubric reliability|criteria|levels [REPLICATIONS]
"""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from assessment.ratings import Ratings
from evenmark.arrays import Floats
from scoring.engine.api import score_ratings
from scoring.engine.criterion_checks import check_criteria
from scoring.engine.marks import Marks
from scoring.engine.options import Options
from scoring.engine.results import Result
from tests.scoring.engine.rubric_faults import FAULTS, SOUND, exam_with, known_exam

DESIGNS: dict[str, tuple[int, int, int, dict[str, Any]]] = {
    "40 × 8, two a script": (40, 8, 2, {"criteria": 5}),
    "300 × 20, two a script": (300, 20, 2, {"criteria": 5}),
    "300 × 100, weak criteria": (300, 100, 2, {"loadings": [[1.0]] * 3}),
    "150 × 20, two tasks": (150, 20, 2, {"tasks": 2}),
    "300 × 20, two dimensions": (300, 20, 2, {"loadings": [[2, 0.3]] * 3 + [[0.3, 2]] * 3}),
    "300 × 20, one a script": (300, 20, 1, {"criteria": 5}),
}


def _r2(estimate: Floats, truth: Floats) -> float:
    known = np.isfinite(estimate)
    return float(np.corrcoef(estimate[known], truth[known])[0, 1] ** 2)


def _margin(result: Result) -> float:
    return float(np.median(result.scores.model_upper - result.scores.model_lower) / 2)


def _stated_and_true(seed: int, design: str) -> list[float]:
    examinees, raters, each, shape = DESIGNS[design]
    truth, fair, usual, more = known_exam(seed, examinees, raters, each, **shape)
    options = Options(dimensions=truth.theta.shape[1], random_allocation=True)
    now, then = (score_ratings(marks, options).result for marks in (usual, more))
    if not (found := now.measurement) or not then.measurement:
        return []
    foreseen, profile = found.more_raters[0], found.profiles.marks
    return [
        *(found.examinees.reliability, _r2(now.scores.model, fair.sum(1))),
        *(foreseen.reliability, _r2(then.scores.model, fair.sum(1))),
        *(_margin(now) * foreseen.error / found.examinees.error, _margin(then)),
        found.dimensions[0].reliability,
        max(_r2(now.scores.theta[:, 0], theta) for theta in truth.theta.T),
        *(found.raters.reliability, _r2(now.raters.severity.mean, truth.severity)),
        float(np.mean((profile.lower <= fair) & (fair <= profile.upper))),
    ]


def reliability(replications: int) -> None:
    print("| Design | Scores | One more rater | Its margin | θ | Raters | Profiles | Fits |")
    for design in DESIGNS:
        rows = [row for seed in range(replications) if (row := _stated_and_true(seed, design))]
        *pairs, coverage = np.mean(rows, 0)
        cells = [f"{a:.2f} / {b:.2f}" for a, b in zip(pairs[::2], pairs[1::2], strict=True)]
        print(f"| {design} | {' | '.join(cells)} | {coverage:.2f} | {len(rows)} |", flush=True)


def _verdicts(ratings: Ratings) -> list[set[str]]:
    """These need no fit, so they are tried ten times as often."""
    marks = Marks.of(ratings)
    criteria = range(len(ratings.rubric.criteria))
    counts = [np.bincount(marks.score[marks.criterion == j].astype(int)) for j in criteria]
    return [{each.verdict} - {""} for each in check_criteria(marks, counts)]


def _level_faults(ratings: Ratings) -> list[set[str]]:
    options = Options(dimensions=1, random_allocation=True)
    levels = score_ratings(ratings, options).result.measurement.levels
    return [set(each.faults) - {""} for each in levels]


def _power(
    judge: Callable[[Ratings], list[set[str]]],
    faults: Sequence[str],
    sound: Sequence[str],
    replications: int,
) -> None:
    """How often each planted fault is named, and an exam has a word against a sound criterion."""
    print(f"| Examinees, raters a script | {' | '.join(faults)} | Beside a fault | Sound rubric |")
    for size in ((30, 2), (100, 2), (300, 2), (100, 1)):
        said = {
            kind: [each for n in range(replications) if (each := judge(exam_with(kind, n, *size)))]
            for kind in (*faults, *sound)
        }
        shares = [
            *(np.mean([bool(each[0] & _names(kind)) for each in said[kind]]) for kind in faults),
            np.mean([any(each[1:]) for kind in faults for each in said[kind]]),
            np.mean([any(each) for kind in sound for each in said[kind]]),
        ]
        print(f"| {size} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)


def _names(kind: str) -> set[str]:
    return {kind, "unrelated"} if kind in ("noise", "apart") else {kind}


if __name__ == "__main__":
    replications = int(sys.argv[2]) if sys.argv[2:] else 20
    {
        "reliability": partial(reliability, replications),
        "criteria": partial(_power, _verdicts, FAULTS[:4], list(SOUND), 10 * replications),
        "levels": partial(_power, _level_faults, FAULTS[4:], ["one dimension"], replications),
    }[sys.argv[1]]()
