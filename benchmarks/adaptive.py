"""How many questions practice needs, against random order, to know a student as precisely.

Made-up banks of 300 items, in sets of four on the same knowledge. A set's items are alike in
difficulty, and each student has their own luck with each set, which the product does not model.
Precision is the real error of the posterior mean, not the width that the posterior claims.
"""

from dataclasses import dataclass

import numpy as np

from itembank.adaptive import GRID, UNKNOWN, Attempt, Curves, choose_next, likely_share, posterior
from itembank.response import Parameters
from scoring.engine.items.api import calibrate_items
from scoring.engine.items.values import Answers

BANKS, STUDENTS, SETS, SET_SIZE = 4, 500, 75, 4
ITEMS, LUCK_SD = SETS * SET_SIZE, 0.3
LENGTH, LONGEST_RANDOM = 20, 80
EARLIER_LENGTH = 30
"""How many items each student of the class that calibrates the bank has answered."""


@dataclass
class Bank:
    difficulty: np.ndarray
    discrimination: np.ndarray

    @classmethod
    def drawn(cls, chance):
        difficulty = chance.normal(0, 0.7, SETS).repeat(SET_SIZE) + chance.normal(0, 0.7, ITEMS)
        return cls(difficulty, chance.lognormal(0.15, 0.3, ITEMS))

    def sat_by(self, chance, students):
        """Abilities; and by student and item the chance of being right, and whether they are."""
        ability = chance.normal(size=students)
        luck = chance.normal(0, LUCK_SD, (students, SETS)).repeat(SET_SIZE, axis=1)
        chances = 1 / (
            1 + np.exp(self.discrimination * (self.difficulty - ability[:, None] - luck))
        )
        return ability, chances, chance.random(chances.shape) < chances

    def true_parameters(self):
        pairs = zip(self.difficulty, self.discrimination, strict=True)
        return [Parameters(b, a, 0, True) for b, a in pairs]

    def estimated_parameters(self, chance, answers_each):
        students = answers_each * ITEMS // EARLIER_LENGTH
        right = self.sat_by(chance, students)[2]
        item = chance.random(right.shape).argsort(axis=1)[:, :EARLIER_LENGTH].ravel()
        student = np.arange(students).repeat(EARLIER_LENGTH)
        answers = Answers(student, item, right[student, item], np.full(len(item), -1))
        fit = calibrate_items(answers).curves
        rows = zip(fit.difficulty, fit.discrimination, fit.difficulty_sd, strict=True)
        return [UNKNOWN if np.isnan(b) else Parameters(b, a, sd, True) for b, a, sd in rows]


def practise(curves, right, chance, follows_up):
    """Until `LENGTH` different items are answered. One that comes back is right the second time."""
    attempts, seen, everything = [], set(), np.ones(ITEMS, bool)
    while len(seen) < LENGTH:
        related = ()
        if follows_up and attempts and not attempts[-1].credit:
            first = attempts[-1].row // SET_SIZE * SET_SIZE
            related = range(first, first + SET_SIZE)
        row, _ = choose_next(curves, everything, attempts, chance, related)
        attempts.append(Attempt(row, float(right[row] or row in seen)))
        seen.add(row)
    return attempts


def random_errors(curves, ability, right, chance):
    """The squared error after each number of items, from 1."""
    attempts = [Attempt(row, float(right[row])) for row in chance.permutation(ITEMS)]
    lengths = range(10, LONGEST_RANDOM + 1, 5)
    errors = [(posterior(curves, attempts[:length]) @ GRID - ability) ** 2 for length in lengths]
    return np.interp(np.arange(1, LONGEST_RANDOM + 1), lengths, errors)


def measure(banks, parameters, chance):
    at_random, errors, asked, covered = [], {False: [], True: []}, {False: [], True: []}, []
    for bank, items in zip(banks, parameters, strict=True):
        curves = Curves.of(items)
        for ability, chances, right in zip(*bank.sat_by(chance, STUDENTS), strict=True):
            at_random.append(random_errors(curves, ability, right, chance))
            for follows_up in (False, True):
                attempts = practise(curves, right, chance, follows_up)
                errors[follows_up].append((posterior(curves, attempts) @ GRID - ability) ** 2)
                asked[follows_up].append(len(attempts))
            low, high = likely_share(curves, np.ones(ITEMS, bool), attempts)
            covered.append(low <= chances.mean() <= high)
    for follows_up in (False, True):
        both = np.column_stack([errors[follows_up], at_random])
        ratio = LENGTH / random_length(both)
        spread = np.std(
            [LENGTH / random_length(chance.choice(both, len(both))) for _ in range(200)]
        )
        error = np.sqrt(both[:, 0].mean())
        print(
            f"  {'with' if follows_up else 'without':7} the rule: error {error:.3f}, "
            f"as {LENGTH / ratio:.1f} random items; ratio {ratio:.2f} ± {spread:.2f}; "
            f"{np.mean(asked[follows_up]):.1f} questions with those that come back"
        )
    print(f"  the 90% range of progress covers {np.mean(covered):.0%}", flush=True)


def random_length(squared_errors):
    """Column 0 is practice's. The rest are random order's, by length."""
    adaptive, *at_random = squared_errors.mean(axis=0)
    return np.interp(-adaptive, -np.array(at_random), np.arange(1, LONGEST_RANDOM + 1))


def main():
    chance = np.random.default_rng(1)
    banks = [Bank.drawn(chance) for _ in range(BANKS)]
    for name, parameters_of in {
        "true parameters": Bank.true_parameters,
        "estimated from 200 answers an item": lambda bank: bank.estimated_parameters(chance, 200),
        "estimated from 30 answers an item": lambda bank: bank.estimated_parameters(chance, 30),
        "nothing calibrated": lambda bank: [UNKNOWN] * ITEMS,
    }.items():
        print(name)
        measure(banks, list(map(parameters_of, banks)), chance)


if __name__ == "__main__":
    main()
