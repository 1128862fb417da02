"""The made-up result, with four criteria and a measurement whose every number is known."""

from dataclasses import replace

import numpy as np

from assessment.ratings import Criterion, Rubric, Task
from scoring.engine import measurements as m
from scoring.engine.diagnoses import MeanSquares
from scoring.engine.results import CriterionFit
from tests.scoring.reports.made_up import NAN, estimates, small

NAMES = ("Claim", "Evidence", "Grammar", "Style")
TWO = [[2.0, 0.4], [1.8, 0.5], [0.3, 1.6], [0.5, 1.5]]


def measured(loadings=TWO, verdicts=("",) * 4, level_faults=("",) * 3, **changes):
    """Ann is strong in Claim and weak in Style. `level_faults` are those of Claim."""
    loadings, plain = np.array(loadings), small()
    dimensions, places = loadings.shape[1], np.array([-6.0, 0, 6])
    marks = np.array([[4, 3, 3, 1.0], [2, 3, 3, 3], [3, 3, 3, 4], [3, 3, 3, NAN], [NAN] * 4])
    theta = np.array([1, -1, 0.5, 0, NAN])[:, None] * np.ones(dimensions)
    levels = m.LevelCheck(np.array([3, 4, 5]), np.array([1, 0.46, 1]), ("",) * 3, 3)
    measurement = m.Measurement(
        curves=(m.CriterionCurves(places, np.eye(3), 1.0, np.array([0.1, 0.3, 0.1])),) * 4,
        levels=(replace(levels, faults=level_faults), *[levels] * 3),
        checks=tuple(m.CriterionCheck(0.4, 0.5, each) for each in verdicts),
        ruler=m.Ruler(places, places + 10, np.array([0.3, 0.8, 0.3]), np.array([0.5, -0.4, -0.1])),
        profiles=m.Profiles(2 * theta[:, 0], marks, estimates(marks, 0.5), 0 * theta + 0.4),
        examinees=m.Separation(3.0, 1.0),
        more_raters=(m.Separation(9.36**0.5, 0.8), m.Separation(9.51**0.5, 0.7)),
        dimensions=(m.Separation(0.8, 0.6),) * dimensions,
        raters=m.Separation(0.4, 0.1),
    )
    fit = MeanSquares(np.full(4, 12), np.ones(4), np.ones(4))
    infit = np.array([1, 2.5, 1, 1, NAN])
    parts = {
        "rubric": Rubric(tuple(Criterion(name, 0, 5) for name in NAMES), (Task("", NAMES),)),
        "dimensions": dimensions,
        "criteria": tuple(
            CriterionFit(name, row, np.array([0, 2.5, 5]), np.array([-1, 1.0]))
            for name, row in zip(NAMES, loadings, strict=True)
        ),
        "scores": replace(plain.scores, theta=theta),
        "diagnosis": replace(
            plain.diagnosis,
            criterion_fit=fit,
            examinee_fit=MeanSquares(np.array([8, 8, 8, 3, 0]), infit, infit),
            level_use=replace(
                plain.diagnosis.level_use,
                observed=np.zeros((3, 4, 3), int),
                expected=np.zeros((3, 4, 3)),
            ),
        ),
        "measurement": measurement,
    }
    return replace(plain, **parts | changes)
