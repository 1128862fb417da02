"""Marks drawn from the models as docs/methods.md states them. Shares no code with the engine."""

from dataclasses import dataclass

import numpy as np

from assessment.ratings import Criterion, Ratings, Rubric, Task


@dataclass
class Truth:
    theta: np.ndarray
    loadings: np.ndarray
    thresholds: np.ndarray
    severity: np.ndarray
    consistency: np.ndarray
    task_difficulty: np.ndarray
    spreads: tuple = (0, 0, 0)
    """Of the script, cell and marking effects."""
    halo: np.ndarray | float = 1.0
    cohort: np.ndarray | float = 0.0
    """Each rater's halo, and the term of each examinee's cohort."""
    loading_is_slope: bool = False
    reach: np.ndarray | float = 1.0


def deal(rng, examinees, raters, each, tasks=1):
    """Rows of (examinee, task, rater). `each` is how many mark a script, or counts to cycle."""
    counts = np.resize(each, examinees * tasks)
    script = np.repeat(np.arange(len(counts)), counts)
    picked = [rng.choice(raters, count, replace=False) for count in counts]
    return np.stack([script // tasks, script % tasks, np.concatenate(picked)], 1)


def typical(rng, examinees, raters, criteria=3, levels=5, tasks=1, loadings=None):
    """An exam like those of real life."""
    loadings = rng.uniform(1.5, 2.5, (criteria, 1)) if loadings is None else np.array(loadings)
    end = 1.2 * (levels - 2) ** 0.8
    return Truth(
        theta=rng.normal(size=(examinees, loadings.shape[1])),
        loadings=loadings,
        thresholds=np.linspace(-end, end, levels - 1) + rng.normal(0, 0.4, (len(loadings), 1)),
        severity=rng.normal(0, 0.8, raters),
        consistency=rng.lognormal(0, 0.2, raters),
        task_difficulty=np.linspace(-0.5, 0.5, tasks) * (tasks > 1),
        spreads=(0.7 * (tasks > 1), 0.5, 0.7),
    )


def mark(rng, truth, markings):
    """Each mark counts the thresholds that its position, with logistic noise, lies above."""
    examinee, task, rater = markings.T
    (criteria, steps), tasks = truth.thresholds.shape, len(truth.task_difficulty)
    script_sd, cell_sd, marking_sd = truth.spreads
    work = rng.normal(0, script_sd, (len(truth.theta), tasks, 1))
    work = work + rng.normal(0, cell_sd, (len(truth.theta), tasks, criteria))
    slope = truth.consistency[rater, None]
    if truth.loading_is_slope:
        ability, slope = truth.theta, slope * truth.loadings[:, 0]
    else:
        ability = truth.theta @ truth.loadings.T
    position = ability[examinee] + work[examinee, task]
    position -= np.resize(truth.cohort, len(truth.theta))[examinee, None]
    position *= np.resize(truth.reach, len(truth.severity))[rater, None]
    halo = marking_sd * np.resize(truth.halo, len(truth.severity))[rater]
    position += rng.normal(-truth.severity[rater] - truth.task_difficulty[task], halo)[:, None]
    position += rng.logistic(size=position.shape) / slope
    scores = np.sum(position[..., None] > truth.thresholds, -1)

    names = tuple(f"c{j:02}" for j in range(criteria))
    levels = tuple(map(float, range(steps + 1)))
    rubric = Rubric(
        tuple(Criterion(name, 0, steps, 1, levels) for name in names),
        tuple(Task(f"t{t}", names) for t in range(tasks)),
    )
    examinee, task, rater = (np.repeat(column, criteria) for column in markings.T)
    return Ratings(
        rubric,
        tuple(f"e{i:06}" for i in range(len(truth.theta))),
        tuple(f"r{r:04}" for r in range(len(truth.severity))),
        ("",),
        examinee=examinee,
        rater=rater,
        task=task,
        criterion=np.resize(np.arange(criteria), scores.size),
        time=np.zeros(scores.size, int),
        score=scores.ravel().astype(float),
    )


def exam(seed, examinees=80, raters=5, each=2, **shape):
    """A typical exam's truth and marks."""
    rng = np.random.default_rng(seed)
    truth = typical(rng, examinees, raters, **shape)
    markings = deal(rng, examinees, raters, each, len(truth.task_difficulty))
    return truth, mark(rng, truth, markings)
