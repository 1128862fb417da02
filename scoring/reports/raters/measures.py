"""One rater's figures in words, each with its meaning or the reason why it is blank."""

import math
from collections.abc import Callable
from typing import NamedTuple

from django.utils.translation import gettext as _

from scoring.reports.raters.flags import flag_label
from scoring.reports.raters.values import Estimate, Portrait
from scoring.reports.texts import count, number, percentage

FEWEST_SHARED = 10
"""As `scoring.engine.habits` asks for halo and drift; importing that would load numba."""


class Measure(NamedTuple):
    label: str
    value: str
    """Empty where the figure is blank."""
    beside: str
    meaning: str
    """Or why it is blank."""
    flag: str = ""


def measures_of(portrait: Portrait) -> list[Measure]:
    """A rater who is not compared has only what needs no comparison."""
    if portrait.not_compared:
        return [_agreement(portrait)] if portrait.pairs else []

    def measure(
        label: str,
        figure: Estimate,
        write: Callable[[float], str],
        meaning: str,
        blank: str,
        *flags: str,
    ) -> Measure:
        if math.isnan(figure.mean):
            return Measure(label, "", "", blank)
        ends = {"lower": write(figure.lower), "upper": write(figure.upper)}
        flag = next((flag_label(each) for each in flags if each in portrait.flags), "")
        return Measure(
            label, write(figure.mean), _("likely %(lower)s to %(upper)s") % ends, meaning, flag
        )

    def points(value: float) -> str:
        return number(value, portrait.decimals, signed=True)

    if portrait.is_against_reference:
        severity = _(
            "Points harder on a typical script than the rater chosen as the standard. Below 0 is "
            "kinder."
        )
        consistency = _(
            "How closely the marks follow the work. 1 is the rater chosen as the standard, and "
            "below 1 is less closely."
        )
    else:
        severity = _("Points harder on a typical script than the average rater. Below 0 is kinder.")
        consistency = _(
            "How closely the marks follow the work. 1 is average, and below 1 is less closely."
        )
    spread = _(
        "How widely the totals range, beside the average rater’s on the same work. 100 percent is "
        "the same."
    )
    halo = _(
        "How far a script’s criteria rise and fall together. 1 is as for colleagues, and above 1 "
        "is more."
    )
    drift = _("Points harder at the last marking than at the first. Below 0 is kinder.")
    return [
        measure(_("Severity"), portrait.severity_points, points, severity, "", "severe", "lenient"),
        measure(_("Consistency"), portrait.consistency, number, consistency, "", "inconsistent"),
        measure(_("Spread"), portrait.spread, percentage, spread, _no_spread(portrait), "central"),
        measure(_("Halo"), portrait.halo, number, halo, _no_halo(portrait), "halo"),
        measure(_("Drift"), portrait.drift_points, points, drift, _no_drift(portrait), "drift"),
        _agreement(portrait),
        _fit(portrait),
    ]


def _agreement(portrait: Portrait) -> Measure:
    if not portrait.pairs:
        if portrait.shared_scripts and not portrait.marks:
            return Measure(_("Agreement"), "", "", _fit(portrait).meaning)
        return Measure(_("Agreement"), "", "", _("No colleague marked the same scripts."))
    expected = percentage(portrait.expected_agreement)
    return Measure(
        _("Agreement"),
        percentage(portrait.agreement),
        expected and _("%(share)s expected") % {"share": expected},
        _("How often a colleague gave exactly the same mark, in %(count)s pairs of marks.")
        % {"count": count(portrait.pairs)},
    )


def _fit(portrait: Portrait) -> Measure:
    if math.isnan(portrait.infit):
        return Measure(_("Fit"), "", "", _("Every mark is on a criterion that never varies."))
    return Measure(
        _("Fit"),
        _("infit %(value)s") % {"value": number(portrait.infit)},
        _("outfit %(value)s") % {"value": number(portrait.outfit)},
        _(
            "How far the marks stray from what was expected; 0.5 to 1.5 is usual. Marks far from "
            "it: %(count)s of %(marks)s, where about 1 in 20 is usual."
        )
        % {"count": count(portrait.unexpected_marks), "marks": count(portrait.marks)},
    )


def _too_few_shared(portrait: Portrait) -> str:
    if not portrait.shared_scripts:
        return _("No colleague marked the same scripts.")
    if portrait.shared_scripts < FEWEST_SHARED:
        pattern = _(
            "Too few markings: it needs %(least)s scripts shared with colleagues, and has "
            "%(count)s."
        )
        return pattern % {"least": FEWEST_SHARED, "count": portrait.shared_scripts}
    return ""


def _no_spread(portrait: Portrait) -> str:
    if not portrait.is_default_model:
        return _("Only the default model measures this.")
    return _(
        "It needs most scripts marked twice or dealt at random, about ten markings a rater, and "
        "more than two levels."
    )


def _no_halo(portrait: Portrait) -> str:
    if not portrait.has_criteria:
        return _("It needs more than one criterion.")
    return _too_few_shared(portrait) or _(
        "Too few shared scripts were marked on several criteria, by this rater or by colleagues."
    )


def _no_drift(portrait: Portrait) -> str:
    return _too_few_shared(portrait) or _(
        "The markings have no times, or too few to put them in order."
    )
