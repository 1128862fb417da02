"""Table 4 and a corner of Table 5: how often each criterion finds the true number of dimensions."""

from collections.abc import Sequence

import numpy as np

from benchmarks.paper import published
from benchmarks.paper.choosing import Choice
from benchmarks.paper.running import PAPER_MODEL, options, print_table, with_error
from benchmarks.paper.simulate import PAPER_DESIGNS, Design, simulate
from evenmark.arrays import Integers
from scoring.engine.options import DEFAULT_MODEL

CORNER = tuple(Design(dimensions, 20, 20) for dimensions in (1, 2, 3))
Figures = dict[str, Integers]


def judge(design: Design, seed: int, replication: int) -> tuple[dict[str, int], dict[str, int]]:
    """Each criterion's choice, and the rank that the paper's criteria give the true number."""
    ratings = simulate(design, seed, replication)[1]
    paper, default = (Choice(ratings, name, seed) for name in (PAPER_MODEL, DEFAULT_MODEL))
    theirs = paper.paper_criteria()
    chosen = {name: int(values.argmin()) + 1 for name, values in theirs.items()}
    for name, choice in ((PAPER_MODEL, paper), (DEFAULT_MODEL, default)):
        chosen[f"ours, {name}"] = choice.default()
        chosen[f"ours, {name}, no bound"] = choice.default(bounded=False)
    true = design.dimensions - 1
    return chosen, {name: int(np.sum(values <= values[true])) for name, values in theirs.items()}


def _gather(designs: Sequence[Design], seed: int, replications: int) -> tuple[Figures, Figures]:
    """As `judge`, each shaped (design, replication)."""
    found = [judge(design, seed, n) for design in designs for n in range(replications)]
    chosen, ranks = (
        {name: np.reshape([each[name] for each in part], (-1, replications)) for name in part[0]}
        for part in zip(*found, strict=True)
    )
    return chosen, ranks


def _print_choices(title: str, designs: Sequence[Design], chosen: Figures) -> None:
    true, criteria = np.array(designs).T[:2]
    right = {name: 1.0 * (each == true[:, None]) for name, each in chosen.items()}
    parts = {f"L = {n}": true == n for n in np.unique(true)}
    parts |= {f"J = {n}": criteria == n for n in np.unique(criteria)}
    rows = [
        (
            name,
            *(f"{own[part].mean():.2f}" for part in parts.values()),
            with_error(own.mean(0)),
            with_error((own - right["AIC"]).mean(0)),
            f"{np.mean(chosen[name] > true[:, None]):.3f}",
        )
        for name, own in right.items()
    ]
    print_table(f"{title}: share right", ("", *parts, "All", "Less AIC's", "Too many"), rows)


def _print_ranks(ranks: Figures) -> None:
    true = np.array(PAPER_DESIGNS)[:, 0]
    rows = [
        (name, *(with_error(own[true == n].mean(0), 2) for n in (1, 2, 3)))
        for name, own in ranks.items()
    ]
    rows += [
        (f"{name}, paper", *(f"{own[true == n].mean():.2f}" for n in (1, 2, 3)))
        for name, own in published.TRUE_RANK.items()
    ]
    print_table("Table 4: mean rank of the true number", ("", "L = 1", "L = 2", "L = 3"), rows)


def main() -> None:
    asked = options(__doc__, replications=50).parse_args()
    chosen, ranks = _gather(PAPER_DESIGNS, asked.seed, asked.replications)
    _print_ranks(ranks)
    _print_choices("Table 4", PAPER_DESIGNS, chosen)
    fewer = max(asked.replications // 5, 2)
    _print_choices(f"Table 5, {fewer} replications", CORNER, _gather(CORNER, asked.seed, fewer)[0])


if __name__ == "__main__":
    main()
