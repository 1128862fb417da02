"""Find the raters whose marks no curve of the model can describe, before they distort the fit.

Every curve rises with the quality of the work. A rater who read the scale backwards, or who gave
everybody the same, would make the model conclude that the work hardly differs.
"""

import numpy as np

from evenmark.arrays import Booleans, Floats, Integers
from evenmark.errors import InputError
from evenmark.wording import gettext
from scoring.engine.averages import about_means
from scoring.engine.marks import Marks, run_numbers, run_starts

REVERSED, CONSTANT = "reversed", "constant"
_FEWEST_SHARED = 8
_BACKWARDS = -0.3
_EVIDENCE = 3.5
"""Standard errors below a correlation of zero: a rater who guesses gets there once in 4,000."""


def raters_to_set_aside(marks: Marks, ids: tuple[str, ...]) -> tuple[str, ...]:
    """Each rater's reason, or "". Only a rater whose scripts others mostly marked too has one."""
    part = run_numbers(marks.script, marks.rater)
    first = run_starts(part)
    script, rater = marks.script[first], marks.rater[first]
    item = marks.task * len(marks.rubric.criteria) + marks.criterion
    # About each rater's own means, so that no difference in severity looks like disagreement.
    deviation = about_means(marks.rater * np.int64(item.max() + 1) + item, marks.score)
    deviation /= np.maximum(marks.criterion_ranges, 1e-12)[marks.criterion]
    totals = np.bincount(part, deviation) / np.bincount(part)
    varies = np.bincount(marks.rater, np.abs(deviation), marks.rater_count) > 1e-9

    reasons = np.full(marks.rater_count, "", object)
    count, _, others_vary = _against_others(script, rater, totals, marks.rater_count)
    is_judged = (count >= _FEWEST_SHARED) & (2 * count >= np.bincount(rater, minlength=len(count)))
    # Where nearly everybody earns full marks, a sound rater may well give nothing else.
    cell = marks.script * np.int64(len(marks.rubric.criteria)) + marks.criterion
    is_disputed = np.bincount(part, np.abs(about_means(cell, marks.score))) > 1e-9
    stands_alone = np.bincount(rater, is_disputed, len(count)) >= _FEWEST_SHARED
    reasons[is_judged & ~varies & others_vary & stands_alone] = CONSTANT
    while True:
        left = (reasons == "")[rater]
        count, correlation, _ = _against_others(script[left], rater[left], totals[left], len(count))
        evidence = np.arctanh(correlation.clip(-0.999, 0.999)) * np.sqrt(np.maximum(count - 3, 0))
        evidence[~is_judged | (count < _FEWEST_SHARED) | (correlation > _BACKWARDS)] = 0
        if evidence.min() > -_EVIDENCE:
            return tuple(reasons.tolist())
        suspects = np.flatnonzero(evidence <= evidence.min() + 1e-9)
        if len(suspects) > 1:
            raise InputError(
                gettext(
                    "“%(rater)s” and “%(other)s” put the same scripts in opposite orders, and "
                    "nobody else’s marks show who is right. One of them may have read the scale "
                    "backwards. Correct that rater’s marks, or leave them out."
                )
                % {"rater": ids[suspects[0]], "other": ids[suspects[1]]}
            )
        reasons[suspects[0]] = REVERSED


def _against_others(
    script: Integers, rater: Integers, totals: Floats, raters: int
) -> tuple[Integers, Floats, Booleans]:
    """Each rater's shared scripts, their correlation with the others', and whether those vary."""
    others = np.bincount(script)[script] - 1
    shared = others > 0
    rater, sums = rater[shared], np.bincount(script, totals)[script] - totals
    own = about_means(rater, totals[shared])
    theirs = about_means(rater, sums[shared] / others[shared])
    products, own_squares, their_squares = (
        np.bincount(rater, each, raters) for each in (own * theirs, own**2, theirs**2)
    )
    correlation = products / np.sqrt(own_squares * their_squares + 1e-30)
    return np.bincount(rater, minlength=raters), correlation, their_squares > 1e-12
