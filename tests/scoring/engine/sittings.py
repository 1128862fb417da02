"""Made-up sittings of one exam, in which some raters return."""

from dataclasses import dataclass, replace
from functools import cache
from types import SimpleNamespace

import numpy as np

from scoring.engine.anchoring.values import Anchor
from scoring.engine.api import score_ratings
from tests.scoring.engine.simulate import deal, mark, typical
from tests.scoring.engine.support import as_marks


@dataclass
class Panel:
    """Raters 0 to 5 mark the first sitting, and 6 to 11 may join a later one."""

    rng: np.random.Generator
    truth: object

    @classmethod
    def of(cls, seed, harsher=0.0, **shape):
        rng = np.random.default_rng(seed)
        truth = typical(rng, 1, 12, **shape)
        truth.severity[6:] += harsher
        return cls(rng, truth)

    def sit(self, raters, examinees=120, abler=0.0, changes=None, each=2, markings=None):
        """The sitting's truth and marks. `changes` adds to some raters' severity."""
        theta = self.rng.normal(abler, 1, (examinees, self.truth.loadings.shape[1]))
        truth = replace(self.truth, theta=theta, severity=self.truth.severity.copy())
        for rater, change in (changes or {}).items():
            truth.severity[rater] += change
        if markings is None:
            markings = deal(self.rng, examinees, len(raters), each, len(truth.task_difficulty))
        own = np.array(raters)
        alone = replace(truth, severity=truth.severity[own], consistency=truth.consistency[own])
        truth.work_seed = self.rng.integers(2**32)
        ratings = mark(np.random.default_rng(truth.work_seed), alone, markings)
        return truth, replace(ratings, raters=tuple(f"r{r:04}" for r in raters))

    def fair_totals(self, truth, repeats=30):
        """Each examinee's expected total from the first sitting's raters, as they then were."""
        own = replace(self.truth, theta=truth.theta)
        shape = len(own.theta), len(own.task_difficulty), 6 * repeats
        markings = np.indices(shape).reshape(3, -1).T % [*shape[:2], 6]
        # The same seed gives each script the qualities that it had in the sitting.
        ratings = mark(np.random.default_rng(truth.work_seed), own, markings)
        return np.bincount(ratings.examinee, ratings.score) / shape[2]


@cache
def two_years():
    """The second year is abler, its new raters are harsher, and r0001 has grown much harder."""
    panel = Panel.of(3, harsher=1.5)
    _, first = panel.sit(range(6), 150)
    truth, second = panel.sit([0, 1, 2, 3, 6, 7, 8], 150, abler=0.6, changes={1: 2.5})
    earlier = score_ratings(first).result
    held, freed = (
        score_ratings(second, anchor=Anchor(earlier.calibration, "Last year", names)).result
        for names in ((), ("r0001",))
    )
    return SimpleNamespace(
        first=first,
        second=second,
        earlier=earlier,
        held=held,
        freed=freed,
        fair=panel.fair_totals(truth),
    )


def as_csv(ratings):
    lines = (f"{m.examinee},{m.rater},{m.criterion},{m.score:g}\n" for m in as_marks(ratings))
    return "examinee,rater,criterion,score\n" + "".join(lines)
