"""Made-up answers to multiple-choice items. Nothing here is shared with the engine."""

from dataclasses import dataclass

import numpy as np

OPTIONS = 4


@dataclass(frozen=True)
class Quiz:
    """Option 0 of every item is the true answer, and `key` is what the bank says."""

    discrimination: np.ndarray
    difficulty: np.ndarray
    key: np.ndarray
    student: np.ndarray
    item: np.ndarray
    chosen: np.ndarray

    @property
    def right(self):
        return self.chosen == self.key[self.item]


def sit_quiz(seed, students, items, each=None, *, adaptive="", miskeyed=0, rough=False):
    """Each student answers `each` items. The first `miskeyed` items have a wrong key.

    `adaptive` is "learning" where items are chosen by what earlier answers showed, as in practice,
    or "informed" where they are chosen by outside knowledge of their difficulty. `rough` breaks
    the model as real quizzes do: students guess, the abler of those who are wrong favour one near
    miss, and a tenth of the items hardly depend on ability.
    """
    rng = np.random.default_rng(seed)
    a, b = rng.lognormal(0.15, 0.3, items), rng.normal(-0.3, 1, items)
    if rough:
        a = np.where(rng.random(items) < 0.1, 0.15, 1.3 * a)
    ability = rng.normal(size=(students, 1))
    appeals = np.log(rng.dirichlet([2] * (OPTIONS - 1), items))
    key = np.where(np.arange(items) < miskeyed, rng.integers(1, OPTIONS, items), 0)

    def choose(who, item):
        knows = 1 / (1 + np.exp(a[item] * (b[item] - ability[who])))
        appeal = appeals[item] + rng.gumbel(size=(*item.shape, OPTIONS - 1))
        appeal[..., 0] += rough * 0.8 * ability[who]
        is_right = rng.random(item.shape) < knows + rough * (1 - knows) * 0.2
        return np.where(is_right, 0, 1 + appeal.argmax(-1))

    everybody = np.arange(students)
    if adaptive:
        thought = b + rng.normal(0, 0.5, items) if adaptive == "informed" else np.zeros(items)
        waves = np.array_split(everybody, 20)
        item, chosen = np.hstack([_practise(rng, thought, key, who, each, choose) for who in waves])
    else:
        item = rng.random((students, items)).argsort(1)[:, :each]
        chosen = choose(everybody, item)
    return Quiz(a, b, key, np.repeat(everybody, item.shape[1]), item.ravel(), chosen.ravel())


def _practise(rng, thought, key, who, each, choose):
    """Each next item is a new one near the student's level. Both move as Elo ratings do."""
    level, seen = np.zeros((len(who), 1)), np.zeros((len(who), len(key)), bool)
    turns = []
    for turn in range(each):
        item = (np.abs(thought - level) + rng.random(seen.shape) + 99 * seen).argmin(1)[:, None]
        np.put_along_axis(seen, item, True, 1)
        chosen = choose(who, item)
        surprise = (chosen == key[item]) - 1 / (1 + np.exp(thought[item] - level))
        level += 4 * surprise / (turn + 3)
        np.subtract.at(thought, item, 0.1 * surprise)
        turns.append([item, chosen])
    return np.concatenate(turns, 2)
