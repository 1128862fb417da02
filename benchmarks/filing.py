"""How often a held-out item is filed in its own class, over five folds, and how sure that is."""

import numpy as np

from benchmarks.banks import questions
from itembank.engine.api import analyse, suggest_places

FOLDS, SURE = 5, 0.8


def main() -> None:
    print(f"| Bank | Classes | Right | Mean confidence | Confidence ≥ {SURE} | Right among those |")
    print("|---|---|---|---|---|---|")
    for name in ("ja_ipa_syllabus", "ja_medical", "en_ham", "ja_jmmlu"):
        bank = questions(name)
        items = list(zip(analyse(bank), (each.path for each in bank), strict=True))
        folds = np.random.default_rng(1).permutation(len(bank)) % FOLDS
        outcomes = []
        for fold in range(FOLDS):
            filed = [items[at] for at in np.flatnonzero(folds != fold)]
            new, paths = zip(*(items[at] for at in np.flatnonzero(folds == fold)), strict=True)
            places = zip(suggest_places(filed, new), paths, strict=True)
            outcomes += [(place.path == path, place.confidence) for place, path in places]
        right, confidence = np.array(outcomes).T
        sure = confidence >= SURE
        shares = (right.mean(), confidence.mean(), sure.mean(), right[sure].mean())
        classes = len({each.path for each in bank})
        print(f"| {name} | {classes} |", *(f"{share:.1%} |" for share in shares), flush=True)


if __name__ == "__main__":
    main()
