"""Table 9: how far a script's score moves when two other raters mark it, in uto_rubric.

As in the paper, raters and criteria are calibrated once, and each panel's marks are then scored.
A replication is one resampling of the scripts, for the standard errors.
"""

from itertools import combinations

import numpy as np

from assessment.ratings import Ratings
from benchmarks.paper.panels import METHODS, Scripts, disjoint, relative_rmse, rmse, scorer
from benchmarks.paper.running import options, print_table, uto_rubric
from evenmark.arrays import Floats, Integers
from scoring.engine.options import DEFAULT_MODEL

FOLDS = 10
PAIRS = np.array(list(combinations(range(5), 2)))
"""Of a script's five raters."""
PLAIN = "plain average"


def panel_scores(ratings: Ratings, seed: int) -> dict[str, Floats]:
    """Each kind of score, shaped (script, panel, dimension).

    A held-out score rests on a calibration that has not seen the script. θ has none, since its
    axes change from one calibration to the next.
    """
    scripts = Scripts.of(ratings)
    count = len(scripts.marks)
    folds = np.random.default_rng(seed).permutation(count) % FOLDS
    found = {PLAIN: scripts.by_panel(PAIRS).marks.sum(2).mean(1)}
    for name, method in METHODS.items():
        scores = scorer(ratings, method, scripts, seed)(scripts.by_panel(PAIRS))
        kinds = ("model", "adjusted") if name == DEFAULT_MODEL else ("model",)
        found[f"{name}: θ"] = scores.theta
        for kind in kinds:
            found[f"{name}: {kind}"] = getattr(scores, kind)
            found[f"{name}: {kind}, held out"] = np.empty((count, len(PAIRS)))
        for own in folds == np.arange(FOLDS)[:, None]:
            score = scorer(ratings, method, scripts.where(~own), seed)
            scores = score(scripts.where(own).by_panel(PAIRS))
            for kind in kinds:
                held_out = getattr(scores, kind).reshape(-1, len(PAIRS))
                found[f"{name}: {kind}, held out"][own] = held_out
    return {name: each.reshape(count, len(PAIRS), -1) for name, each in found.items()}


def main() -> None:
    asked = options(__doc__, replications=1000).parse_args()
    found = panel_scores(uto_rubric(), asked.seed)
    count, plain, compared = len(found[PLAIN]), found[PLAIN], disjoint(PAIRS)
    resamples = np.random.default_rng(asked.seed).integers(count, size=(asked.replications, count))

    def row(name: str, scores: Floats) -> list[str]:
        def figures(index: Integers) -> list[float]:
            own, base = (relative_rmse(each[index], compared) for each in (scores, plain))
            return [rmse(scores[index], compared), own, own / base]

        errors = np.std([figures(each) for each in resamples], 0, ddof=1)
        pairs = zip(figures(np.arange(count)), errors, strict=True)
        return [name, *(f"{value:.3f} ({error:.3f})" for value, error in pairs)]

    header = ("", "RMSE", "In its own SDs", "Over the plain's")
    print_table("Between disjoint pairs of raters", header, (row(*each) for each in found.items()))


if __name__ == "__main__":
    main()
