"""Takagi et al.'s Table 3 on the shared items, by the rules of their section 5.2.

Without a threshold, all items above zero are retrieved; with it, the top seven and any tied with
the seventh. Recall and precision are micro-averaged. LDA is told the number of groups.
"""

from collections import defaultdict

import numpy as np

from benchmarks.banks import PAPER_GROUPS, paper_sized, questions
from itembank.engine.api import analyse, organize
from itembank.engine.methods import PAPER_MATCHES, paper_model
from itembank.engine.options import Options

DRAWS = range(10, 15)
ROWS = [
    *((method, PAPER_GROUPS) for method in ("takagi", "lda1", "lda2", "terms", "termmi", "tfidf")),
    ("takagi-theta", PAPER_GROUPS),
    ("takagi", None),
]


def figures(similarity: np.ndarray, alike: np.ndarray) -> np.ndarray:
    """Recall, precision and F, each without and with the threshold."""
    similarity = similarity.round(5)
    np.fill_diagonal(similarity, 0)
    above_zero = similarity > 0
    seventh = np.sort(similarity, axis=1)[:, [-PAPER_MATCHES]]
    found = np.array([above_zero, above_zero & (similarity >= seventh)])
    right, retrieved = (found & alike).sum(axis=(1, 2)), found.sum(axis=(1, 2))
    wanted = alike.sum() - len(alike)
    return np.concatenate([right / wanted, right / retrieved, 2 * right / (wanted + retrieved)])


def main() -> None:
    for name in ("ja_ipa_terms", "en_obqa"):
        whole, rows = questions(name), defaultdict(list)
        for seed in DRAWS:
            bank = paper_sized(whole, seed)
            alike = np.array([[one.path == other.path for other in bank] for one in bank])
            analyses, chance = analyse(bank), np.random.default_rng(seed)
            for method, groups in ROWS:
                weights = paper_model(analyses, Options(method, groups), chance).weights
                label = method if groups else f"{method}, topic count found"
                rows[label].append(figures((weights @ weights.T).toarray(), alike))
            ranking = organize(bank, analyses=analyses).ranking
            matches = np.zeros(alike.shape)
            np.put_along_axis(matches, ranking.others, ranking.similarities * ranking.matches, 1)
            rows["evenmark, its matches"].append(figures(matches, alike))
        print(f"\n| {name} | Recall | Precision | F |\n|---|---|---|---|")
        for label, draws in rows.items():
            pairs = np.mean(draws, axis=0).reshape(3, 2)
            print(f"| {label} |", *(f"{every:.2f} / {top:.2f} |" for every, top in pairs))


if __name__ == "__main__":
    main()
