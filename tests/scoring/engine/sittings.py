"""Made-up sittings of one exam, in which some raters return."""

from dataclasses import dataclass, replace

import numpy as np

from tests.scoring.engine.simulate import deal, mark, typical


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
