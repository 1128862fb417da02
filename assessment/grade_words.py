"""Rules and results in the reader's language."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from assessment import grading
from assessment.grading import Rule, plain
from assessment.models import Grade

SCORE_NAMES = {
    grading.ADJUSTED: gettext_lazy("Adjusted score"),
    grading.RAW: gettext_lazy("Raw score"),
    grading.MODEL: gettext_lazy("Model score"),
}
RESULTS = {
    grading.PASSED: gettext_lazy("Pass"),
    grading.FAILED: gettext_lazy("Fail"),
    grading.PLACED: gettext_lazy("Has a place"),
    grading.TIED: gettext_lazy("Tied for the last place"),
    grading.UNPLACED: gettext_lazy("No place"),
    grading.BELOW_BANDS: gettext_lazy("Below the lowest band"),
}


def result_name(result: str) -> str:
    return str(RESULTS.get(result, result.removeprefix(grading.IN_BAND)))


def describe_grade(grade: Grade | None, rule: Rule) -> str:
    """Such as "62% (Pass)", or the state that stands in place of a grade."""
    if grade is None:
        return _("No grade")
    if grade.value is None:
        return str(grade.get_status_display())
    parts = {"grade": rule.written(grade.value), "result": result_name(grade.result)}
    return _("%(grade)s (%(result)s)") % parts if grade.result else parts["grade"]


def describe_rounding(rule: Rule) -> str:
    wording = {
        grading.NEAREST: _("Rounded to the nearest %(step)s"),
        grading.DOWN: _("Rounded down to a multiple of %(step)s"),
        grading.UP: _("Rounded up to a multiple of %(step)s"),
    }
    return wording[rule.direction] % {"step": plain(rule.step)}


def describe_boundaries(rule: Rule) -> str:
    """A sentence, or "" if the rule gives grades only."""
    unit = "%" if rule.percent else ""
    if rule.pass_mark is not None:
        return _("The pass mark is %(mark)s.") % {"mark": plain(rule.pass_mark) + unit}
    if rule.places is not None:
        places = ngettext("There is %(count)d place.", "There are %(count)d places.", rule.places)
        return places % {"count": rule.places}
    bands = _(", ").join(
        _("%(band)s from %(lowest)s") % {"band": band.name, "lowest": plain(band.lowest) + unit}
        for band in rule.bands
    )
    return bands and _("The bands are %(bands)s.") % {"bands": bands}


def describe_rule(rule: Rule) -> str:
    wording = (
        _("%(score)s, in percent. %(rounding)s. %(boundaries)s")
        if rule.percent
        else _("%(score)s, in points. %(rounding)s. %(boundaries)s")
    )
    parts = {
        "score": SCORE_NAMES[rule.score],
        "rounding": describe_rounding(rule),
        "boundaries": describe_boundaries(rule),
    }
    return (wording % parts).strip()
