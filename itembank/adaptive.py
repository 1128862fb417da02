"""What a student's answers say of their ability, and which item to give them next.

Items are named by their rows in a `Curves`.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple, Self

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from itembank.response import Parameters, chance_right, information

GRID = np.linspace(-6, 6, 121)
UNKNOWN = Parameters(difficulty=0, discrimination=1, difficulty_sd=1.2, calibrated=False)
SETTLED_SD = 0.5
"""An item whose difficulty is less sure than this still wants answers."""
EXPLORING = 0.2
"""The share of new questions that go to such items, however little they tell."""
NEARLY_BEST, FEWEST_RIVALS = 0.85, 5
"""The draw is among those with this share of the best information, and at least the best five."""
RETURN_AFTER, BETWEEN_RETURNS = 5, 2
"""A missed item is due after five other answers for each try, as at most one question in three."""


class Reason(StrEnum):
    NEW = "new"
    SAME_KNOWLEDGE = "same_knowledge"
    MISSED = "missed"
    REPEAT = "repeat"


class Attempt(NamedTuple):
    row: int
    credit: float


@dataclass(frozen=True, eq=False)
class Curves:
    difficulty: Floats
    slope: Floats
    """The discrimination, flattened by the doubt about the difficulty."""
    unsettled: Booleans

    @classmethod
    def of(cls, items: Sequence[Parameters]) -> Self:
        """A logistic curve averaged over a normal difficulty is nearly one of this slope."""
        rows = [(p.difficulty, p.discrimination, p.difficulty_sd, p.calibrated) for p in items]
        b, a, sd, calibrated = np.array(rows, float).reshape(-1, 4).T.copy()
        a = a.clip(0)  # Where the able do worse, the key is suspect and the answer says nothing.
        slope = a / np.sqrt(1 + np.pi / 8 * (a * sd) ** 2)
        return cls(b, slope, (calibrated == 0) | (sd > SETTLED_SD))


def first_attempts(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Only these are evidence: by a later one, the student has been shown the answer."""
    return list({each.row: each for each in reversed(attempts)}.values())


def posterior(curves: Curves, attempts: Sequence[Attempt], prior_sd: float = 1.0) -> Floats:
    """The weight of each ability on `GRID`. Partial credit is that share of a right answer."""
    log = -0.5 * (GRID / prior_sd) ** 2
    if firsts := first_attempts(attempts):
        rows, credits = map(np.array, zip(*firsts, strict=True))
        chance = chance_right(GRID[:, None], curves.difficulty[rows], curves.slope[rows])
        chance = chance.clip(1e-9, 1 - 1e-9)
        log += np.log(chance) @ credits + np.log1p(-chance) @ (1 - credits)
    weights = np.exp(log - log.max())
    return np.asarray(weights / weights.sum())


def quantiles(weights: Floats, shares: Sequence[float]) -> Floats:
    return np.asarray(np.interp(shares, weights.cumsum() - weights / 2, GRID))


def choose_next(
    curves: Curves,
    allowed: Booleans,
    attempts: Sequence[Attempt],
    chance: np.random.Generator,
    related: Collection[int] = (),
    familiar: Collection[int] = (),
) -> tuple[int, Reason]:
    """The next of the allowed rows, of which there must be one. Attempts come earliest first.

    `related` test the same knowledge as an answer that has just been missed. `familiar` have not
    been answered but would not be new to the student, such as copies of those that have.
    """
    fresh = allowed.copy()
    fresh[[*(each.row for each in attempts), *familiar]] = False
    siblings = np.fromiter(related, np.intp)
    if fresh[siblings].any():
        rows = siblings[fresh[siblings]]
        return _informative(curves, rows, attempts, chance, 1), Reason.SAME_KNOWLEDGE
    if due := [row for row in _due(attempts) if allowed[row]]:
        return due[0], Reason.MISSED
    if fresh.any():
        wanting = np.flatnonzero(fresh & curves.unsettled)
        if len(wanting) and chance.random() < EXPLORING:
            return int(chance.choice(wanting)), Reason.NEW
        rows = np.flatnonzero(fresh)
        return _informative(curves, rows, attempts, chance, FEWEST_RIVALS), Reason.NEW
    return _again(np.flatnonzero(allowed), attempts, chance, related)


def _informative(
    curves: Curves,
    rows: Integers,
    attempts: Sequence[Attempt],
    chance: np.random.Generator,
    fewest: int,
) -> int:
    """Information is averaged over the posterior, as early answers leave the ability in doubt."""
    abilities = quantiles(posterior(curves, attempts), [0.1, 0.3, 0.5, 0.7, 0.9])[:, None]
    worth = information(abilities, curves.difficulty[rows], curves.slope[rows]).mean(axis=0)
    # In a small bank five would be most of it, and the choice no better than chance.
    rivals = min(fewest, 1 + len(rows) // 10)
    least = min(NEARLY_BEST * worth.max(), np.partition(worth, -rivals)[-rivals])
    return int(chance.choice(rows[worth >= least]))


def _due(attempts: Sequence[Attempt]) -> list[int]:
    """The missed rows whose time has come, the longest waiting first."""
    tries = Counter(each.row for each in attempts)
    if any(tries[each.row] > 1 for each in attempts[-BETWEEN_RETURNS:]):
        return []
    latest = sorted({each.row: at for at, each in enumerate(attempts)}.values())
    return [
        attempts[at].row
        for at in latest
        if attempts[at].credit < 1 and len(attempts) - at > RETURN_AFTER * tries[attempts[at].row]
    ]


def _again(
    rows: Integers,
    attempts: Sequence[Attempt],
    chance: np.random.Generator,
    related: Collection[int],
) -> tuple[int, Reason]:
    """Nothing is new. Leave the latest few alone; of the rest, take what is most needed."""
    latest = {each.row: at for at, each in enumerate(attempts)}
    by_age = sorted(rows.tolist(), key=lambda row: latest.get(row, -1))
    rested = by_age[: len(by_age) - min(RETURN_AFTER, len(by_age) // 2)]
    older = rested[: (len(rested) + 1) // 2]
    if siblings := [row for row in older if row in related]:
        return siblings[0], Reason.SAME_KNOWLEDGE
    if missed := [row for row in rested if row in latest and attempts[latest[row]].credit < 1]:
        return missed[0], Reason.MISSED
    return int(chance.choice(older)), Reason.REPEAT


def likely_share(
    curves: Curves, rows: Booleans, attempts: Sequence[Attempt]
) -> tuple[float, float]:
    """A 90% range for the share of these items that the student would get right unprepared.

    Their own share would mislead, as the better they do the harder their questions. Only answers
    to these items count, and the prior is wide, since a whole topic may be easy or hard.
    """
    weights = posterior(curves, [each for each in attempts if rows[each.row]], prior_sd=1.5)
    ends = quantiles(weights, [0.05, 0.95])[:, None]
    low, high = chance_right(ends, curves.difficulty[rows], curves.slope[rows]).mean(axis=1)
    return float(low), float(high)
