"""What calibration makes of answers that the product's own practice collects.

1,000 made-up students each answer 20 of the 300 items of a bank as in `benchmarks.adaptive`, and
the bank is calibrated three times along the way. A follow-up is an item on the same knowledge as
one that has just been missed, and whose answer has just been shown.
"""

import numpy as np

from benchmarks.adaptive import ITEMS, LENGTH, SET_SIZE, Bank
from itembank.adaptive import UNKNOWN, Attempt, Curves, Reason, choose_next
from itembank.response import Parameters
from scoring.engine.items.api import calibrate_items
from scoring.engine.items.values import Answers

BANKS, WAVES, ENOUGH = 3, (250, 250, 500), 20
CASES = {
    "random order": {"is_random": True},
    "practice": {},
    "practice, from imported difficulties": {"is_informed": True},
    "practice, where half learn from a miss": {"learning": 0.5},
    "the same, if follow-ups counted": {"learning": 0.5, "keeps_follow_ups": True},
}


def first_tries(curves, knows, chance, learning):
    """Each item, whether it was right, and whether it was a follow-up."""
    attempts, seen, everything = [], set(), np.ones(ITEMS, bool)
    while len(seen) < LENGTH:
        first = attempts[-1].row // SET_SIZE * SET_SIZE if attempts else 0
        related = range(first, first + SET_SIZE) if attempts and not attempts[-1].credit else ()
        row, reason = choose_next(curves, everything, attempts, chance, related)
        follows = reason is Reason.SAME_KNOWLEDGE
        right = knows[row] or row in seen or (follows and chance.random() < learning)
        attempts.append(Attempt(row, float(right)))
        if row not in seen:
            seen.add(row)
            yield row, right, follows


def measure(seed, is_random=False, is_informed=False, learning=0, keeps_follow_ups=False):
    chance = np.random.default_rng(seed)
    bank, kept, student = Bank.drawn(chance), [], 0
    outside = bank.difficulty * bank.discrimination + chance.normal(0, 0.2, ITEMS)
    known = [Parameters(b, 1, 0.25, False) if is_informed else UNKNOWN for b in outside]
    for wave in WAVES:
        curves = Curves.of(known)
        for knows in bank.sat_by(chance, wave)[2]:
            at_random = [(row, knows[row], False) for row in chance.permutation(ITEMS)[:LENGTH]]
            tries = at_random if is_random else first_tries(curves, knows, chance, learning)
            kept += [
                (student, *each) for *each, follows in tries if keeps_follow_ups or not follows
            ]
            student += 1
        who, rows, right = np.array(kept).T
        answered, item, counts = np.unique(rows, return_inverse=True, return_counts=True)
        fit = calibrate_items(Answers(who, item, right > 0, np.full(len(item), -1)))
        found, usable = fit.curves, (counts >= ENOUGH) & ~fit.key_looks_wrong
        for at in np.flatnonzero(usable):
            curve = found.difficulty[at], found.discrimination[at], found.difficulty_sd[at]
            known[answered[at]] = Parameters(*curve, True)
    errors = (found.difficulty - bank.difficulty[answered])[usable]
    ratio = found.discrimination[usable].mean() / bank.discrimination[answered][usable].mean()
    return ratio, errors.mean(), np.sqrt(np.mean(errors**2)), fit.key_looks_wrong.sum(), len(kept)


if __name__ == "__main__":
    print("| Answers | a over the true a | b: bias | RMSE | Keys flagged | Answers kept |")
    for name, case in CASES.items():
        ratio, bias, rmse, flagged, kept = np.mean([measure(n, **case) for n in range(BANKS)], 0)
        print(
            f"| {name} | {ratio:.2f} | {bias:.2f} | {rmse:.2f} | {flagged:.1f} | {kept:,.0f} |",
            flush=True,
        )
