"""Results built by hand, so that the report's tests know every number and need no fit."""

from dataclasses import replace

import numpy as np

from assessment.ratings import Criterion, Rubric, Task
from scoring.engine import diagnoses
from scoring.engine.options import Options
from scoring.engine.results import (
    Candidate,
    Convergence,
    Corrections,
    CriterionFit,
    Estimates,
    Raters,
    Result,
    Scores,
    Spread,
)

NAN = float("nan")
RUBRIC = Rubric(
    (Criterion("Argument", 0, 10), Criterion("Style", 0, 10)), (Task("", ("Argument", "Style")),)
)


def estimates(means, margin):
    means = np.array(means, dtype=float)
    return Estimates(means, means - margin, means + margin)


def scores(names, raw, lines):
    """`lines` are (examinee, rater, given, points), sorted by examinee."""
    examinee, rater, given, points = (np.array(column) for column in zip(*lines, strict=True))
    raw, size = np.array(raw, dtype=float), len(names)
    adjusted = np.clip(raw + np.bincount(examinee, points, size), 0, 20)
    model = 2 + 0.8 * adjusted
    return Scores(
        tuple(names),
        raw,
        adjusted,
        model,
        model - 1.5,
        model + 1.5,
        complete=np.isfinite(raw),
        lowest=np.zeros(size),
        highest=np.full(size, 20.0),
        linked_group=np.isin(np.arange(size), examinee).astype(int),
        theta=((model - 10) / 4)[:, None],
        corrections=Corrections(examinee, 0 * examinee, rater, given * 1.0, points * 1.0),
    )


def raters(names, points, consistency, flags):
    size = len(names)
    return Raters(
        tuple(names),
        markings=np.full(size, 2),
        linked_group=np.ones(size, dtype=int),
        severity=estimates(np.array(points) / 4, 0.125),
        severity_points=estimates(points, 0.5),
        consistency=estimates(consistency, 0.25),
        spread=estimates([NAN] * size, 0),
        halo=estimates([NAN] * size, 0),
        drift_points=estimates([NAN] * size, 0),
        flags=tuple(flags),
        set_aside=("",) * size,
    )


def no_diagnosis(raters, examinees, tasks=1):
    def squares(size):
        return diagnoses.MeanSquares(np.zeros(size, int), np.full(size, NAN), np.full(size, NAN))

    nobody, nothing, unused = np.zeros(0, int), np.zeros(0), np.zeros((raters, 2, 3), int)
    return diagnoses.Diagnosis(
        *map(squares, (raters, 2, tasks, examinees)),
        diagnoses.Agreement(np.zeros(raters, int), np.full(raters, NAN), np.full(raters, NAN)),
        *[diagnoses.Biases(*[nobody] * 3, *[nothing] * 3)] * 2,
        diagnoses.LevelUse(unused, unused * 1.0),
        diagnoses.Unexpected(*[nobody] * 4, *[nothing] * 3),
        diagnoses.Periods(nobody, (), (), nobody, estimates([], 0)),
        diagnoses.Links(nobody, nobody, nobody),
    )


def small(**changes):
    """Ann goes up, Bo down and Cy past the top; Di is incomplete, and Ed has no marks."""
    lines = [(0, 0, 11, 1.05), (0, 2, 13, -0.15), (1, 1, 16, -1.8), (2, 0, 19, 2.1), (3, 2, 6, NAN)]
    result = Result(
        options=Options(),
        rubric=RUBRIC,
        dimensions=1,
        candidates=(Candidate(1, 100.0, 90.0, 110.0), Candidate(2, 104.5, 88.0, 125.0)),
        convergence=Convergence(True, 1.004, 812.0, 1.0, 4, 500, 0.25),
        scores=scores(["Ann", "Bo", "Cy", "Di", "Ed"], [12, 16, 19, NAN, NAN], lines),
        raters=raters(
            ["Hart", "Kim", "佐藤"],
            [2.14, -1.84, -0.3],
            [1.25, 1.5, 0.5],
            [("severe",), ("lenient",), ("inconsistent",)],
        ),
        diagnosis=no_diagnosis(3, 5),
        criteria=(
            CriterionFit("Argument", np.array([1.5]), np.array([0, 5, 10.0]), np.array([-1, 1.0])),
            CriterionFit("Style", np.array([0.75]), np.array([0, 10.0]), np.array([0.25])),
        ),
        task_difficulty=estimates([0], 0),
        spreads=(Spread("marking", 0.8, 0.6, 1.0, assumed=False),),
        linked_groups=1,
        extra_markings=(),
        calibration={},
    )
    return replace(result, **changes)


def split(groups, **changes):
    """With Hart, Kim and 佐藤 in these linked groups."""
    grouped = replace(small().raters, linked_group=np.array(groups))
    return small(raters=grouped, linked_groups=max(groups), **changes)


def by_task(rows, tasks, groups=(1, 1, 1), **changes):
    """`rows` are (examinee, task, rater, total given), sorted by examinee; nobody is moved."""
    examinee, task, rater, given = np.array(rows).T
    sharing = np.array([sum(row[:2] == other[:2] for other in rows) for row in rows])
    raw = np.bincount(examinee, given / sharing)
    lines = list(zip(examinee, rater, given, 0 * given, strict=True))
    plain = scores([f"E{n}" for n in range(len(raw))], raw, lines)
    found = replace(plain, adjusted=raw, corrections=replace(plain.corrections, task=task))
    return split(
        groups,
        scores=found,
        rubric=replace(RUBRIC, tasks=tuple(tasks)),
        task_difficulty=estimates([0] * len(tasks), 0),
        diagnosis=no_diagnosis(3, len(raw), len(tasks)),
        **changes,
    )


def unconverged():
    result = small(convergence=Convergence(False, 1.4, NAN, 0.5, 4, 100, 0.25))
    blank = dict.fromkeys(("adjusted", "model", "model_lower", "model_upper"), np.full(5, NAN))
    corrections = replace(result.scores.corrections, points=np.full(5, NAN))
    result = replace(result, raters=replace(result.raters, flags=((),) * 3))
    return replace(result, scores=replace(result.scores, corrections=corrections, **blank))


def large(examinees, rater_count, each=2, seed=0):
    """Random scores, with `each` raters a script."""
    random = np.random.default_rng(seed)
    points = random.normal(0, 1.2, rater_count)
    owner = np.repeat(np.arange(examinees), each)
    rater = random.integers(rater_count, size=len(owner))
    given = np.clip(np.rint(random.normal(12, 3, examinees)[owner] - points[rater]), 0, 20)
    shares = points[rater] / each * random.uniform(0.8, 1, len(owner))
    return small(
        diagnosis=no_diagnosis(rater_count, examinees),
        scores=scores(
            [f"E{n:06}" for n in range(examinees)],
            np.bincount(owner, given) / each,
            list(zip(owner, rater, given, shares, strict=True)),
        ),
        raters=raters(
            [f"R{n:04}" for n in range(rater_count)],
            points,
            np.exp(random.normal(0, 0.25, rater_count)),
            [("severe",) if p > 1.5 else ("lenient",) if p < -1.5 else () for p in points],
        ),
    )
