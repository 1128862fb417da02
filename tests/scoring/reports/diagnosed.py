"""A made-up result in which every diagnostic of the raters has a known value."""

from dataclasses import replace

import numpy as np

from scoring.engine import diagnoses
from tests.scoring.reports import made_up
from tests.scoring.reports.made_up import NAN, estimates

RATERS = ("Hart", "Kim", "佐藤")
SCRIPTS = 40


def marked(panels, names=RATERS, groups=None, **changes):
    """A script for each panel, which lists its raters."""
    lines = [(n, rater, 12, 0) for n, panel in enumerate(panels) for rater in sorted(panel)]
    size, groups = len(names), np.array(groups or [1] * len(names))
    member = np.array([[rater in panel for panel in panels] for rater in range(size)], int)
    shared = np.triu(member @ member.T, 1)
    links = diagnoses.Links(*np.nonzero(shared), shared[shared > 0])
    raters = made_up.raters(names, [0] * size, [1] * size, [()] * size)
    return made_up.small(
        scores=made_up.scores([f"Pupil{n}" for n in range(len(panels))], [12] * len(panels), lines),
        raters=replace(raters, markings=member.sum(1), linked_group=groups),
        diagnosis=replace(made_up.no_diagnosis(size, len(panels)), links=links),
        linked_groups=int(groups.max()),
        **changes,
    )


def biases(points, z, marks=SCRIPTS):
    """On both criteria for every rater. Hart has one on Style, and its opposite on Argument."""
    rater, part = np.divmod(np.arange(6), 2)
    own = np.array([-1.0, 1, 0, 0, 0, 0])
    size = own * np.sign(points) * z / 10
    return diagnoses.Biases(rater, part, np.full(6, marks), size, np.full(6, 0.1), own * points)


def with_raters(result, **fields):
    return replace(result, raters=replace(result.raters, **fields))


def with_diagnosis(result, **fields):
    return replace(result, diagnosis=replace(result.diagnosis, **fields))


def diagnosed(**changes):
    """Hart is severe and drifts, and is harder on Style; Kim keeps to the middle; 佐藤 has halo."""
    result = with_raters(
        marked([(0, 1, 2)] * SCRIPTS, **changes),
        severity_points=estimates([2.14, -0.6, -0.3], 0.5),
        spread=estimates([1.05, 0.6, 1.1], 0.1),
        halo=estimates([0.9, 1, 1.8], 0.2),
        drift_points=estimates([-3, 0.25, NAN], 1),
        flags=(("severe", "drift"), ("central",), ("halo",)),
    )
    given = np.tile([[10, 20, 10], [25, 15, 0]], (3, 1, 1))
    expected = np.tile([[8, 20, 12.0], [21, 19, 0]], (3, 1, 1))
    owners = np.array([[0, 0, 1], [3, 7, 5], [0, 0, 0], [1, 0, 0]])
    figures = np.array([[0, 10, 5], [8.5, 4, 0.5], [-3.25, 2.5, 2]])
    return with_diagnosis(
        result,
        rater_fit=diagnoses.MeanSquares(np.full(3, 80), np.array([1, 0.5, 1]), np.full(3, 1.25)),
        agreement=diagnoses.Agreement(np.full(3, 160), np.full(3, 0.5), np.full(3, 0.45)),
        criterion_biases=biases(-1.5, 5),
        level_use=diagnoses.LevelUse(given, expected),
        unexpected=diagnoses.Unexpected(*owners, *figures),
        periods=diagnoses.Periods(
            np.zeros(2, int),
            ("Mon", "Wed"),
            ("Tue", "Wed"),
            np.full(2, 20),
            estimates([1, -1], 0.5),
        ),
    )


def with_one_set_aside():
    """Kim read the scale backwards, and alone marked the second script."""
    result = marked([(0, 1, 2), (1,), (0, 2)], groups=[1, 0, 1])
    lines = [
        (0, 0, 15, 0.25),
        (0, 1, 3, 4),
        (0, 2, 15, 0),
        (1, 1, 4, 0),
        (2, 0, 9, 0),
        (2, 2, 9, 0),
    ]
    return with_raters(
        replace(result, scores=made_up.scores(["Ann", "Bo", "Cy"], [11, 4, 9], lines)),
        severity_points=estimates([0.25, NAN, -0.25], 0.5),
        flags=((), ("inconsistent",), ()),
        set_aside=("", "reversed", ""),
    )
