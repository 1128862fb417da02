"""The number of dimensions that each criterion chooses for one exam."""

import math

import numpy as np

from assessment.ratings import Ratings
from evenmark.arrays import Floats
from evenmark.linking import linked_groups
from scoring.engine.dimensions import compare_dimensions, try_candidate
from scoring.engine.marks import Marks
from scoring.engine.models import model_for, most_dimensions
from scoring.engine.problem import Problem
from scoring.engine.results import Candidate
from scoring.engine.scales import Scales

PAPER_CANDIDATES = 3


def _ignore(*_: object) -> None:
    """Progress is not shown."""


class Choice:
    """One model's short fits of one exam, made as a scoring run makes them."""

    def __init__(self, ratings: Ratings, name: str, seed: int) -> None:
        marks = Marks.of(ratings)
        model = model_for(name, marks)
        self._inputs = marks, Scales.of(marks, model.shares_scale), model
        self._groups = linked_groups(
            marks.examinee, marks.criterion, marks.rater, marks.rater_count, False
        )
        self._seed, self._bound = seed, most_dimensions(name, len(ratings.rubric.criteria))
        most = max(self._bound, PAPER_CANDIDATES)
        self._tried = compare_dimensions(*self._inputs, self._groups, most, seed, _ignore)

    def default(self, bounded: bool = True) -> int:
        """What a run chooses, or would if it tried more than the criteria are held to identify."""
        tried = self._tried[: self._bound if bounded else None]
        return min(tried, key=lambda each: each.criterion).dimensions

    def _candidate(self, dimensions: int) -> Candidate:
        if dimensions <= len(self._tried):
            return self._tried[dimensions - 1]
        problem = Problem.of(*self._inputs, dimensions)
        return try_candidate(problem, self._groups, self._seed, _ignore)

    def paper_criteria(self) -> dict[str, Floats]:
        """Each for one to three dimensions, wherever our own search stopped."""
        candidates = [self._candidate(n + 1) for n in range(PAPER_CANDIDATES)]
        aic, bic = np.array([(each.aic, each.bic) for each in candidates]).T
        marks = self._inputs[0]
        parameters = (bic - aic) / (math.log(marks.examinee_count) - 2)
        on_marks = aic + parameters * (math.log(len(marks.score)) - 2)
        return {"AIC": aic, "BIC": bic, "BIC with log(marks)": on_marks}
