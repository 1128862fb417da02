"""Whether reliability is true, and whether a rubric's faults are found, on simulated exams.

python -m benchmarks.rubric reliability|faults [REPLICATIONS]
"""

import sys
from typing import Any

import numpy as np

from evenmark.arrays import Floats
from scoring.engine.api import score_ratings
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


def _alarms(kind: str, seed: int, examinees: int, each: int) -> tuple[bool, bool] | None:
    """Whether the first criterion got the planted fault, and whether a sound one got any."""
    options = Options(dimensions=1, random_allocation=True, max_draws=4000)
    found = score_ratings(exam_with(kind, seed, examinees, each), options).result.measurement
    if not found:
        return None
    pairs = zip(found.checks, found.levels, strict=True)
    said = [{check.verdict, *levels.faults} - {""} for check, levels in pairs]
    wanted = {kind, "unrelated"} if kind in ("noise", "apart") else {kind}
    return bool(said[0] & wanted), any(said[kind in FAULTS :])


def faults(replications: int) -> None:
    print(f"| Examinees, raters a script | {' | '.join(FAULTS)} | Beside | Sound | Unconverged |")
    for examinees, each in ((30, 2), (100, 2), (100, 1)):
        tried = {
            kind: [_alarms(kind, seed, examinees, each) for seed in range(replications)]
            for kind in (*FAULTS, *SOUND)
        }
        fits = {kind: np.array([row for row in rows if row]) for kind, rows in tried.items()}
        shares = [fits[kind][:, 0].mean() for kind in FAULTS]
        shares += [np.vstack([fits[k] for k in kinds])[:, 1].mean() for kinds in (FAULTS, SOUND)]
        cells = " | ".join(f"{share:.0%}" for share in shares)
        lost = sum(rows.count(None) for rows in tried.values())
        print(f"| {examinees}, {each} | {cells} | {lost} |", flush=True)


if __name__ == "__main__":
    check = {"reliability": reliability, "faults": faults}[sys.argv[1]]
    check(int(sys.argv[2]) if sys.argv[2:] else 20)
