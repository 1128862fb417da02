"""How a grade was worked out, for the student. It speaks of no single rater, task or mark."""

from decimal import Decimal
from typing import NamedTuple

from django.utils.translation import gettext as _

from assessment import grading
from assessment.grade_words import SCORE_NAMES, describe_rounding
from assessment.grading import SCORE_DECIMALS, Rule, exact, plain


class Line(NamedTuple):
    label: str
    amount: str
    is_sum: bool = False


class Statement(NamedTuple):
    """Each sum is exactly that of the printed lines above it."""

    lines: list[Line]
    notes: list[str]


def statement_of(
    rule: Rule, raw: float, score: float, highest: float, *, drops_marks: bool = False
) -> Statement:
    decimals = _decimals_needed(rule, score, highest)
    first, counted = exact(raw, decimals), exact(score, decimals)
    amount, grade = exact(rule.unrounded(counted, highest), decimals), rule.grade(score, highest)
    most, unit = plain(exact(highest)), "%" if rule.percent else ""
    lines = [Line(_("Raw score, out of %(most)s") % {"most": most}, f"{first:f}")]
    notes = [
        _(
            "The raw score adds up your marks with the rubric’s weights. Where several raters "
            "marked the same work, their marks are averaged."
        )
    ]
    if rule.score != grading.RAW:
        label, why = _correction(rule, counted - first, drops_marks)
        lines.append(Line(label, _signed(counted - first, decimals)))
        lines.append(Line(str(SCORE_NAMES[rule.score]), f"{counted:f}", is_sum=True))
        notes += why
    if rule.percent:
        label = _("%(score)s out of %(most)s, in percent") % {"score": f"{counted:f}", "most": most}
        lines.append(Line(label, f"{amount:f}%"))
    rounding = describe_rounding(rule)
    if grade < rule.rounded(amount):
        rounding = _("%(rounding)s, but not past the highest grade") % {"rounding": rounding}
    lines.append(Line(rounding, _signed(grade - amount, decimals) + unit))
    lines.append(Line(_("Grade"), rule.written(grade), is_sum=True))
    return Statement(lines, notes)


def _decimals_needed(rule: Rule, score: float, highest: float) -> int:
    """Two, unless that would mislead: 59.496 rounds to 59, but the 59.50 printed would not."""
    rounded = rule.rounded(rule.unrounded(score, highest))
    for decimals in range(2, SCORE_DECIMALS):
        printed = exact(rule.unrounded(exact(score, decimals), highest), decimals)
        if rule.rounded(printed) == rounded:
            return decimals
    return SCORE_DECIMALS


def _correction(rule: Rule, change: Decimal, drops_marks: bool) -> tuple[str, list[str]]:
    dropped = _(
        "Some of your marks came from a rater whose marking, across the whole exam, did not follow "
        "the quality of the work. They are in the raw score, and the correction takes them out."
    )
    if rule.score == grading.MODEL:
        return _("Correction to what an average rater would give"), [
            _(
                "Raters differ, and any one marking has some chance in it. The model score is the "
                "best estimate of what an average rater would give your work. It allows for how "
                "strictly your work was marked, and draws very high and very low totals a little "
                "towards the middle."
            ),
            *[dropped] * drops_marks,
        ]
    fairness = _(
        "Some raters mark more strictly than others. So that your grade does not depend on who "
        "marked you, it is corrected to what average raters would be expected to give. The "
        "correction never takes a score off the scale."
    )
    if drops_marks:
        # The change then says nothing of how strict the remaining raters were.
        return _("Correction for how it was marked"), [dropped, fairness]
    direction = _("Your score needed no correction.")
    if change > 0:
        direction = _("Your work was marked more strictly than average, so your score goes up.")
    elif change < 0:
        direction = _("Your work was marked more kindly than average, so your score goes down.")
    return _("Correction for how strictly it was marked"), [fairness, direction]


def _signed(change: Decimal, decimals: int) -> str:
    return f"{'+' if change > 0 else '−' if change < 0 else ''}{abs(change):.{decimals}f}"
