"""How well each level of the tree agrees with each level of a bank's own labels.

A cell has the normalised mutual information, then the purity: the share of items that have their
category's commonest label.
"""

from collections.abc import Sequence

import numpy as np
from scipy.stats import entropy
from scipy.stats.contingency import crosstab

from benchmarks.banks import questions
from itembank.engine.api import organize


def agreement(found: Sequence[str], given: Sequence[str]) -> str:
    counts = crosstab(found, given).count
    both = entropy(counts.sum(axis=0)) + entropy(counts.sum(axis=1))
    information = 2 * (both - entropy(counts.ravel())) / both
    return f"{information:.2f} / {counts.max(axis=1).sum() / np.sum(counts):.2f}"


def levels(paths: Sequence[tuple[str, ...]]) -> list[list[str]]:
    depths = range(1, max(map(len, paths)) + 1)
    return [[repr(path[:depth]) for path in paths] for depth in depths]


def main() -> None:
    for name in ("ja_ipa_syllabus", "ja_medical", "ja_jmmlu", "en_ham"):
        bank = questions(name)
        finest = [(path, each) for path, each in organize(bank).walk() if each.groups]
        placed = {item: path for path, category in finest for item in category.items}
        labels = levels([each.path for each in bank])
        print(f"\n| {name} |", *(f"{len(set(given))} classes |" for given in labels))
        print("|---" * (len(labels) + 1) + "|")
        for depth, found in enumerate(levels([placed[each.id] for each in bank]), 1):
            cells = (f"{agreement(found, given)} |" for given in labels)
            print(f"| level {depth}: {len(set(found))} categories |", *cells, flush=True)


if __name__ == "__main__":
    main()
