"""Cross-validated estimates of ja_medical's shares right, against the mean of the training folds.

Every fold fits the product's model afresh. Duplicates and near variants stay in one fold.
The arguments `real`, `shuffled`, `few` and `large` choose among its parts.
"""

import sys
import time
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.sparse.csgraph import connected_components
from scipy.special import logit

from benchmarks.banks import bank_file, questions, records
from itembank.engine.analysis import analyse_each
from itembank.engine.difficulty import MARGIN, Described, DifficultyModel
from itembank.engine.duplicates import CANDIDATE_FROM
from itembank.engine.features import Features
from itembank.engine.nearest import exact_nearest
from itembank.engine.vectors import Vectors
from itembank.shares import IMPORTED_ANSWERS

FOLDS, SEEDS = 10, (1, 2, 3, 4, 5)
FEW, DRAWS = (5, 10, 20, 50, 200, 500), 40
Split = tuple[np.ndarray, np.ndarray]


def families(items: list[Described]) -> np.ndarray:
    """A label that every pair near enough to be checked for duplication shares."""
    nearest = exact_nearest(Vectors.of(Features.of([each.analysis for each in items])))
    graph = nearest.matrix(nearest.similarities) >= CANDIDATE_FROM
    return connected_components(graph, directed=False)[1]


def folds(family: np.ndarray, seed: int) -> Iterator[Split]:
    fold = (np.random.default_rng(seed).permutation(family.max() + 1) % FOLDS)[family]
    return ((np.flatnonzero(fold != at), np.flatnonzero(fold == at)) for at in range(FOLDS))


def small_draws(family: np.ndarray, size: int) -> Iterator[Split]:
    chance = np.random.default_rng(size)
    for _ in range(DRAWS):
        known = chance.choice(len(family), size, replace=False)
        yield known, chance.choice(np.flatnonzero(~np.isin(family, family[known])), 100)


def report(name: str, items: list[Described], shares: np.ndarray, splits: Iterator[Split]) -> None:
    parts, used = [], []
    for known, new in splits:
        model = DifficultyModel.fit([items[at] for at in known], shares[known], IMPORTED_ANSWERS)
        found = model.estimate([items[at] for at in new])
        plain = np.full(len(new), shares[known].mean())
        parts.append([shares[new], found.share, found.low, found.high, plain])
        used.append(bool(model.weights))
    true, share, low, high, plain = np.hstack(parts)
    errors = (f"{np.sqrt(np.mean((each - true) ** 2)):.4f}" for each in (share, plain))
    inside = (low <= true) & (true <= high)
    thirds = "/".join(f"{inside[t].mean():.0%}" for t in np.array_split(np.argsort(share), 3))
    missed = f"{np.mean(true < low):.1%}/{np.mean(true > high):.1%}"
    cells = (f"{inside.mean():.1%}", missed, thirds, f"{np.mean(high - low):.2f}")
    r = f"{np.corrcoef(share, true)[0, 1]:.3f}"
    logits = f"{np.corrcoef(logit(share), logit(true.clip(MARGIN, 1 - MARGIN)))[0, 1]:.3f}"
    print(
        "", name, r, logits, *errors, *cells, f"{sum(used)}/{len(used)}", "", sep=" | ", flush=True
    )


def time_a_large_bank(items: list[Described], shares: np.ndarray) -> None:
    """Each item joins the stem of one real item to the answers of another, and has their mean."""
    stems, answers = np.random.default_rng(1).integers(len(shares), size=(2, 50_000))
    pairs = zip(stems, answers, strict=True)
    bank = [Described(replace(items[a].analysis, stem=items[s].analysis.stem)) for s, a in pairs]
    start = time.process_time()
    model = DifficultyModel.fit(bank, (shares[stems] + shares[answers]) / 2, IMPORTED_ANSWERS)
    fitted = time.process_time()
    model.estimate(bank)
    estimated = time.process_time()
    for each in bank[:100]:
        model.estimate([each])
    print(
        f"50,000 items: {fitted - start:.0f} CPU s to fit, {estimated - fitted:.0f} to estimate "
        f"all, {10 * (time.process_time() - estimated):.0f} ms for one"
    )


def main() -> None:
    wanted = sys.argv[1:] or ["real", "shuffled", "few", "large"]
    given = {record["id"]: record.get("p_correct") for record in records(bank_file("ja_medical"))}
    known = [each for each in questions("ja_medical") if given[each.id] is not None]
    shares = np.array([given[each.id] for each in known])
    items = [Described(a, each.path) for a, each in zip(analyse_each(known), known, strict=True)]
    family = families(items)
    print(f"{len(shares)} items in {family.max() + 1} families")
    print("| Trial | r | r of logits | RMSE | The mean's | Covered |", end=" ")
    print("Under/over | By thirds | Width | Wording used |")
    for seed in SEEDS if "real" in wanted else ():
        report(f"seed {seed}", items, shares, folds(family, seed))
    for seed in SEEDS[:2] if "shuffled" in wanted else ():
        shuffled = np.random.default_rng(seed).permutation(shares)
        report(f"shuffled {seed}", items, shuffled, folds(family, seed))
    for size in FEW if "few" in wanted else ():
        report(f"{size} known", items, shares, small_draws(family, size))
    if "large" in wanted:
        time_a_large_bank(items, shares)


if __name__ == "__main__":
    main()
