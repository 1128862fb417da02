"""Suggesting places in an existing tree, by kernel ridge regression on the filed items.

With kernel K and one-hot places Y, the weights are A = (K + λI)⁻¹ Y. What filed item i would have
scored had it been left out is Yᵢ − Aᵢ / (K + λI)⁻¹ᵢᵢ. Those scores set the confidence.
"""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.linalg import inv
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

from evenmark.arrays import Booleans, Floats, Integers
from itembank.engine.analysis import Analysis, analyse_each
from itembank.engine.arrays import blocks, members, renumbered
from itembank.engine.clusters import centres_of, k_means
from itembank.engine.features import BROAD, Features
from itembank.engine.progress import Tick, part, unwatched
from itembank.engine.results import CategoryPath, Question, Suggestion
from itembank.engine.vectors import Vectors

RIDGE, CLOSE_WEIGHT, BROAD_WEIGHT = 0.4, 0.5, 0.3
MOST_EXAMPLES, CELL_ITEMS = 4000, 1500
USUAL_SHARPNESS = 8.0


def suggestions(
    filed: Sequence[tuple[Analysis, CategoryPath]], new: Sequence[Analysis], tick: Tick = unwatched
) -> list[Suggestion]:
    numbers = {path: n for n, path in enumerate(dict.fromkeys(path for _, path in filed))}
    paths = list(numbers)
    # A category's own name is one more example of it.
    semantic = any(analysis.embedding for analysis, _ in filed)
    names = analyse_each([Question("", path[-1]) for path in paths], semantic)
    examples = [*(analysis for analysis, _ in filed), *names]
    labels = np.array([*(numbers[path] for _, path in filed), *range(len(paths))])
    vectors = Vectors.of(Features.of([*examples, *new], BROAD, part(tick, 0, 0.1)))

    chance = np.random.default_rng(0)
    sketch = vectors.sketch(chance, part(tick, 0.1, 0.2))

    found: dict[int, Suggestion] = {}
    for asked, taught in _lessons(sketch, len(examples), chance):
        step = part(tick, 0.2, 1)
        step(len(found) / len(new))
        places = np.unique(labels[taught])
        kernel = _kernel(vectors, sketch, taught)
        weights, sharpness = _fitted(
            kernel(taught), renumbered(labels[taught]), taught < len(filed)
        )
        for block in blocks(len(asked), 1000):
            step(len(found) / len(new))
            chances = np.exp(_log_chances(kernel(asked[block]) @ weights, sharpness))
            for item, row in zip(asked[block].tolist(), chances, strict=True):
                found[item] = Suggestion(paths[places[row.argmax()]], float(row.max()))
    return [found[item] for item in sorted(found)]


def _kernel(vectors: Vectors, sketch: Floats, taught: Integers) -> Callable[[Integers], Floats]:
    """Close likeness, which counts for more between items that are broadly alike too."""
    columns = vectors[taught].by_column()

    def against_taught(rows: Integers) -> Floats:
        close, broad = vectors[rows].against(columns), sketch[rows] @ sketch[taught].T
        return np.asarray(close * (broad + CLOSE_WEIGHT) + BROAD_WEIGHT * broad * broad * broad)

    return against_taught


def _lessons(
    sketch: Floats, examples: int, chance: np.random.Generator
) -> Iterator[tuple[Integers, Integers]]:
    """Sets of new items, each with the examples to learn from: all, or the nearest few thousand."""
    if examples <= MOST_EXAMPLES:
        yield np.arange(examples, len(sketch)), np.arange(examples)
        return
    new = sketch[examples:]
    cells = k_means(new, min(len(new), len(sketch) // CELL_ITEMS), chance)
    for cell, centre in zip(members(cells), centres_of(new, cells), strict=True):
        yield cell + examples, np.argsort(-(sketch[:examples] @ centre))[:MOST_EXAMPLES]


def _fitted(kernel: Floats, labels: Integers, is_item: Booleans) -> tuple[Floats, float]:
    wanted = np.eye(labels.max() + 1, dtype=np.float32)[labels]
    kernel[np.diag_indices_from(kernel)] += RIDGE
    inverse = inv(kernel, overwrite_a=True, check_finite=False)
    weights = inverse @ wanted
    left_out = (wanted - weights / inverse.diagonal()[:, None])[is_item]
    truth = (np.arange(len(left_out)), labels[is_item])

    def cost(log_sharpness: float) -> float:
        fit = _log_chances(left_out, np.exp(log_sharpness))[truth].sum()
        return float(2 * (log_sharpness - np.log(USUAL_SHARPNESS)) ** 2 - fit)

    best = minimize_scalar(cost, bounds=(0, 4), method="bounded", options={"xatol": 0.02})
    return weights, float(np.exp(best.x))


def _log_chances(scores: Floats, sharpness: float) -> Floats:
    """One more place, scoring 0, stands for none of them; so a lone category is not a certainty."""
    return np.asarray(log_softmax(sharpness * np.pad(scores, ((0, 0), (0, 1))), axis=1)[:, :-1])
