"""Whether an item's key looks wrong: whether the abler students give another answer.

Each way of reading an item is a logistic regression on ability with its own prior, and is weighed
by its marginal likelihood. The slopes are free to fall, as the fit's own are not.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit, gammaln, log_expit, logit, softmax

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.items.values import UNKNOWN, Answers, Curves, KeyChecks


class Prior(NamedTuple):
    """Independent normals for the slope and the intercept."""

    slope: float
    slope_sd: float
    intercept: float
    intercept_sd: float

    def lowered(self, by: float) -> "Prior":
        return self._replace(intercept=self.intercept - by)


_RIGHT_ANSWER = Prior(1.2, 0.4, 0.5, 1.5)
_POOR_ITEM, _POOR_SHARE = Prior(0.3, 0.2, -0.3, 1.5), 0.15
"""An item that hardly tells students apart has not, for that, a wrong key."""
_WRONG_ANSWER = Prior(-0.8, 0.4, -1.8, 1.3)
_WRONG_KEY_SHARE = 0.03
_HARD_BELOW, _FEWEST_ITEMS = -0.5, 5
"""The log odds of a right answer to the median item, and how many items it takes to tell."""
_FEWEST_ANSWERS, _FEWEST_TAKERS, _MOST_RIVALS = 10, 3, 8
_NAMED_FROM = 0.7
"""How sure it must be which of the rivals is right, if any is, for that one to be named."""
_GRID = np.linspace(-4, 4, 33, dtype=np.float32)
_ANSWERS_AT_ONCE = 100_000
_NEWTON_STEPS = 12


def other_abilities(answers: Answers, curves: Curves, counted: Booleans) -> Floats:
    """For each answer, the student's expected ability given their other, `counted`, answers."""
    logits = curves.discrimination[:, None] * (_GRID - curves.difficulty[:, None])
    terms = np.where(counted[:, None], log_expit([-logits, logits]), 0).reshape(-1, len(_GRID))
    term = answers.right * len(counted) + answers.item
    shape = int(answers.student.max()) + 1, len(terms)
    given = csr_array((np.ones(len(term)), (answers.student, term)), shape=shape)
    whole = given @ terms - _GRID**2 / 2
    parts = (slice(at, at + _ANSWERS_AT_ONCE) for at in range(0, len(term), _ANSWERS_AT_ONCE))
    return np.concatenate(
        [softmax(whole[answers.student[part]] - terms[term[part]], 1) @ _GRID for part in parts]
    )


def check_keys(answers: Answers, ability: Floats) -> KeyChecks:
    """`ability` is as `other_abilities` gives it."""
    count, item, right = int(answers.item.max()) + 1, answers.item, answers.right
    hard = _hardness(answers)
    against = _falling(item, ability, right, count, hard)
    known = _responses_are_known(answers, count)[item] & (answers.response != UNKNOWN)
    rivals, responses = _rivals(answers.where(known), ability[known], count, hard)
    by_rivals = np.logaddexp.reduce(rivals, 1)
    by_rivals += _falling(item[~known], ability[~known], right[~known], count, hard)
    # A tempting wrong option may rise with ability too. That is no fault while the key rises.
    evidence = np.where(np.isfinite(by_rivals) & (against > 0), by_rivals, -np.inf)
    evidence = np.maximum(evidence, against)
    doubt = expit(evidence + np.log(_WRONG_KEY_SHARE / (1 - _WRONG_KEY_SHARE)))
    doubt[np.bincount(item, minlength=count) < _FEWEST_ANSWERS] = 0
    is_clear = rivals.max(1) > np.logaddexp.reduce(rivals, 1) + np.log(_NAMED_FROM)
    best = responses[np.arange(count), rivals.argmax(1)]
    likelier = np.where(is_clear & (rivals.max(1) > 0), best, UNKNOWN)
    good, poor = _good_and_poor(item, ability, right, count, hard)
    return KeyChecks(doubt, likelier, expit(poor - good))


def _hardness(answers: Answers) -> float:
    """In logits. Where right answers are rare all round, their being rare is no sign of a fault."""
    counts = np.bincount(answers.item)
    shares = ((np.bincount(answers.item, answers.right) + 0.5) / (counts + 1))[
        counts >= _FEWEST_ANSWERS
    ]
    if len(shares) < _FEWEST_ITEMS:
        return 0
    return max(0.0, _HARD_BELOW - float(logit(np.median(shares))))


def _responses_are_known(answers: Answers, count: int) -> Booleans:
    """Not where a right answer gives its response away and a wrong one does not."""
    told = answers.response != UNKNOWN
    return np.bincount(answers.item, told & ~answers.right, count) >= _FEWEST_TAKERS


def _good_and_poor(
    item: Integers, ability: Floats, right: Booleans, count: int, hard: float
) -> tuple[Floats, Floats]:
    priors = _RIGHT_ANSWER.lowered(hard), _POOR_ITEM.lowered(hard)
    good, poor = (_evidence(item, ability, right, count, each) for each in priors)
    return good + np.log(1 - _POOR_SHARE), poor + np.log(_POOR_SHARE)


def _sound(item: Integers, ability: Floats, right: Booleans, count: int, hard: float) -> Floats:
    return np.asarray(np.logaddexp(*_good_and_poor(item, ability, right, count, hard)))


def _falling(item: Integers, ability: Floats, right: Booleans, count: int, hard: float) -> Floats:
    """The log Bayes factor for the keyed answer's being a wrong one."""
    wrong = _evidence(item, ability, right, count, _WRONG_ANSWER)
    return wrong - _sound(item, ability, right, count, hard)


def _rivals(answers: Answers, ability: Floats, count: int, hard: float) -> tuple[Floats, Integers]:
    """Log Bayes factors for each common wrong response's being the right one, and the responses.

    Both are shaped (item, rival), and the factors hold each rival's share of the prior. Whichever
    answer is right rises with ability, and the rest share what is left in unknown proportions.
    """
    item, wrong = answers.item, ~answers.right
    pairs, takers = np.unique([item[wrong], answers.response[wrong]], axis=1, return_counts=True)
    order = np.lexsort([-takers, pairs[0]])
    (owner, response), takers = pairs[:, order], takers[order]
    rank = np.arange(len(owner)) - np.searchsorted(owner, owner)
    common = (rank < _MOST_RIVALS) & (takers >= _FEWEST_TAKERS)
    responses, counts = np.full((count, _MOST_RIVALS), UNKNOWN), np.zeros((count, _MOST_RIVALS))
    responses[owner[common], rank[common]] = response[common]
    counts[owner[common], rank[common]] = takers[common]

    total, keyed = np.bincount(item, minlength=count), np.bincount(item, answers.right, count)
    others = np.clip(np.bincount(owner, minlength=count), 1, _MOST_RIVALS)

    def rest(taken: Floats | Integers) -> Floats:
        """Dirichlet-multinomial for all but these takers, less what no hypothesis changes."""
        return np.asarray(-gammaln(taken + 1) - gammaln(total - taken + others))

    sound = _sound(item, ability, answers.right, count, hard) + rest(keyed)
    factors = np.full(responses.shape, -np.inf)
    for place in np.flatnonzero(counts.any(0)):
        took = wrong & (answers.response == responses[item, place])
        rising = _evidence(item, ability, took, count, _RIGHT_ANSWER.lowered(hard))
        rising += rest(counts[:, place])
        factors[:, place] = np.where(counts[:, place], rising - sound - np.log(others), -np.inf)
    return factors, responses


def _evidence(item: Integers, x: Floats, y: Booleans, count: int, prior: Prior) -> Floats:
    """Each item's log marginal likelihood of y ~ logistic(a x + c), by Laplace's method."""

    def sums(values: Floats) -> Floats:
        return np.bincount(item, values, count).astype(float)

    a, c = np.zeros((2, count))
    a_precision, c_precision = prior.slope_sd**-2, prior.intercept_sd**-2
    for _ in range(_NEWTON_STEPS):
        chance = expit(a[item] * x + c[item])
        weight, miss = chance * (1 - chance), y - chance
        by_a = sums(miss * x) - a_precision * (a - prior.slope)
        by_c = sums(miss) - c_precision * (c - prior.intercept)
        aa, ac, cc = (
            sums(weight * x * x) + a_precision,
            sums(weight * x),
            sums(weight) + c_precision,
        )
        determinant = aa * cc - ac * ac
        steps = np.array([cc * by_a - ac * by_c, aa * by_c - ac * by_a]) / determinant
        a, c = a + steps[0], c + steps[1]
        if np.abs(steps).max() < 1e-3:
            break
    fit = sums(log_expit(np.where(y, 1, -1) * (a[item] * x + c[item])))
    misfit = a_precision * (a - prior.slope) ** 2 + c_precision * (c - prior.intercept) ** 2
    return np.asarray(fit - misfit / 2 - np.log(determinant / (a_precision * c_precision)) / 2)
