"""Score scripts from some of their raters at a time, as in the paper's section 6.5."""

from collections.abc import Callable
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from assessment.ratings import Ratings
from benchmarks.paper.running import PAPER_MODEL
from evenmark.arrays import Floats, Integers
from scoring.engine.api import apply_calibration, score_ratings
from scoring.engine.options import DEFAULT_MODEL, Options
from scoring.engine.results import Scores


class Method(NamedTuple):
    model: str
    dimensions: int | None = 2
    on_modes: bool = False


METHODS = {
    "conventional": Method("mgrm", on_modes=True),
    "raters fixed": Method("mgrm"),
    PAPER_MODEL: Method(PAPER_MODEL),
    DEFAULT_MODEL: Method(DEFAULT_MODEL, dimensions=None),
}


class Scripts(NamedTuple):
    """`raters` is shaped (script, seat), and `marks` (script, seat, criterion)."""

    raters: Integers
    marks: Floats

    @classmethod
    def of(cls, ratings: Ratings) -> "Scripts":
        order = np.lexsort([ratings.criterion, ratings.rater, ratings.examinee])
        shape = len(ratings.examinees), -1, len(ratings.rubric.criteria)
        return cls(ratings.rater[order].reshape(shape)[..., 0], ratings.score[order].reshape(shape))

    def where(self, index: Integers) -> "Scripts":
        return Scripts(self.raters[index], self.marks[index])

    def by_panel(self, panels: Integers) -> "Scripts":
        """What each panel, a row of seats, gave each script, as a script of its own."""
        return Scripts._make(np.concatenate(each[:, panels]) for each in self)

    def modes(self, rng: np.random.Generator) -> "Scripts":
        """One rater who gives each cell's commonest mark. Ties are broken by lot."""
        votes = np.sum(self.marks[:, None] == self.marks[:, :, None], 2)
        seat = np.argmax(votes + rng.random(votes.shape), 1, keepdims=True)
        return Scripts(np.zeros_like(self.raters[:, :1]), np.take_along_axis(self.marks, seat, 1))

    def as_ratings(self, source: Ratings) -> Ratings:
        script, seat, criterion = np.indices(self.marks.shape).reshape(3, -1)
        return replace(
            source,
            examinees=tuple(f"{n:06}" for n in range(len(self.marks))),
            examinee=script,
            rater=self.raters[script, seat],
            task=np.zeros_like(script),
            criterion=criterion,
            time=np.zeros_like(script),
            score=self.marks.ravel(),
        )


def scorer(
    source: Ratings, method: Method, scripts: Scripts, seed: int
) -> Callable[[Scripts], Scores]:
    """Calibrate raters and criteria on these scripts, and then score any others."""
    rng = np.random.default_rng(seed)

    def read(given: Scripts) -> Ratings:
        return (given.modes(rng) if method.on_modes else given).as_ratings(source)

    result = score_ratings(read(scripts), Options(method.model, method.dimensions, seed)).result
    return lambda others: apply_calibration(result.calibration, read(others))


def disjoint(panels: Integers) -> Integers:
    """Each two panels that have no rater in common."""
    every = combinations(range(len(panels)), 2)
    return np.array([(a, b) for a, b in every if not {*panels[a]} & {*panels[b]}])


def rmse(scores: Floats, compared: Integers) -> float:
    """Between the compared panels, for scores shaped (script, panel, dimension)."""
    return float(np.sqrt(np.mean(np.diff(scores[:, compared], axis=2) ** 2)))


def relative_rmse(scores: Floats, compared: Integers) -> float:
    """In SDs of the scores themselves, so that shrinking them all gains nothing."""
    return rmse(scores, compared) / float(np.sqrt(scores.var((0, 1)).mean()))
