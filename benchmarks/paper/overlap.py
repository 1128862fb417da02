"""Table 9 with the paper's own overlapping panels, and with disjoint pairs, on the same marks.

Its essays are not to hand, so the marks are drawn from its estimates of their criteria and raters.
"""

from itertools import combinations

import numpy as np

from benchmarks.paper import published
from benchmarks.paper.panels import METHODS, Scripts, disjoint, rmse, scorer
from benchmarks.paper.running import options, print_table, with_error
from benchmarks.paper.simulate import marks_of

RATERS, PANELS = 10, 60


def theta_rmse(name: str, seed: int, replication: int) -> tuple[float, float]:
    """Between random panels of five of the ten raters, and between disjoint pairs."""
    rng = np.random.default_rng([seed, replication])
    truth = published.ESSAYS._replace(theta=rng.normal(size=published.ESSAYS.theta.shape))
    ratings = marks_of(rng, truth, RATERS)
    scripts = Scripts.of(ratings)
    score = scorer(ratings, METHODS[name], scripts, seed)
    fives = np.array([rng.choice(RATERS, 5, replace=False) for _ in range(PANELS)])
    pairs = np.array(list(combinations(range(RATERS), 2)))
    of_fives, of_pairs = (
        score(scripts.by_panel(panels)).theta.reshape(len(truth.theta), len(panels), -1)
        for panels in (fives, pairs)
    )
    every = np.array(list(combinations(range(PANELS), 2)))
    return rmse(of_fives, every), rmse(of_pairs, disjoint(pairs))


def main() -> None:
    asked = options(__doc__, replications=20).parse_args()
    rows = []
    for name, theirs in published.STABILITY.items():
        found = np.array([theta_rmse(name, asked.seed, n) for n in range(asked.replications)])
        rows.append((name, theirs, *map(with_error, found.T)))
    print_table("RMSE of θ between panels", ("", "Paper", "Five of ten", "Disjoint pairs"), rows)


if __name__ == "__main__":
    main()
