"""Who marks harder, more kindly or more erratically. Only a flagged rater is called so."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.arrays import Floats
from scoring.engine.results import Result
from scoring.reports.facts import (
    compared_raters,
    in_points,
    point_decimals,
    reference_rater,
    yardstick,
)
from scoring.reports.findings.values import Finding
from scoring.reports.texts import count, listed, rounded

FEW_MARKINGS = 10
NAMES_IN_A_TITLE = 3


def severity(result: Result) -> Finding | None:
    compared, points = compared_raters(result), result.raters.severity_points.mean
    if not len(compared):
        return None
    hard, kind = flagged(result, "severe", -points), flagged(result, "lenient", points)
    furthest = int(compared[np.argmax(abs(points[compared]))])
    if not hard and not kind:
        return _nobody_stands_out(result, furthest)
    if reference_rater(result):
        return _against_reference(result, furthest, hard, kind)

    first, *second = sorted(hard[:1] + kind[:1], key=lambda rater: -abs(points[rater]))
    sentences = [_("%(sentence)s.") % {"sentence": _claim(result, rater)} for rater in second]
    groups = result.raters.linked_group
    if second and groups[first] == groups[second[0]]:
        # The sum of the two figures as they are shown.
        gap = float(np.ptp(rounded(points[[first, *second]], point_decimals(result))))
        sentences.append(
            _("Between those two, the same work would differ by about %(points)s points.")
            % {"points": in_points(result, gap)}
        )
    for others, pattern in (
        (hard[1:], _("Also clearly harder: %(raters)s.")),
        (kind[1:], _("Also clearly kinder: %(raters)s.")),
    ):
        if others:
            sentences.append(pattern % {"raters": names_of(result, others)})
    if len(hard) + len(kind) == 1:
        sentences.append(_("No other rater clearly stands out."))
    if len(result.rubric.tasks) > 1:
        sentences.append(_("These points are for one task."))
    if (markings := int(result.raters.markings[first])) < FEW_MARKINGS:
        sentences.append(
            ngettext(
                "The figure for %(rater)s rests on only %(count)s marking.",
                "The figure for %(rater)s rests on only %(count)s markings.",
                markings,
            )
            % {"rater": result.raters.raters[first], "count": markings}
        )
    return Finding("severity", "note", _claim(result, first), tuple(sentences))


def consistency(result: Result) -> Finding | None:
    erratic = flagged(result, "inconsistent", result.raters.consistency.mean)
    if not erratic:
        return None
    meaning = _(
        "Their marks follow the quality of the work less closely, and no correction can mend "
        "that. Where a grade is close, ask for a second opinion."
    )
    # The flag is against the colleagues, whoever is the reference rater.
    others = _("the rest")
    named = {"raters": names_of(result, erratic), "count": count(len(erratic)), "others": others}
    if len(erratic) > NAMES_IN_A_TITLE:
        title = _("%(count)s raters mark less consistently than %(others)s") % named
        return Finding(
            "consistency", "caution", title, (_("They are %(raters)s.") % named, meaning)
        )
    title = ngettext(
        "%(raters)s marks less consistently than %(others)s",
        "%(raters)s mark less consistently than %(others)s",
        len(erratic),
    )
    return Finding("consistency", "caution", title % named, (meaning,))


def unusable_reference(result: Result) -> Finding | None:
    chosen = result.options.reference_rater
    if not chosen or reference_rater(result) or not len(compared_raters(result)):
        return None
    title = _("%(rater)s cannot be the reference rater") % {"rater": chosen}
    sentence = _(
        "Their marks cannot be compared with others, so the figures are against the average rater."
    )
    return Finding("reference", "caution", title, (sentence,))


def _against_reference(result: Result, furthest: int, hard: list[int], kind: list[int]) -> Finding:
    """Points are against the reference rater, but flags are against the average."""
    sentences = [
        pattern % {"raters": names_of(result, raters)}
        for raters, pattern in (
            (hard, _("Clearly harder than the average rater: %(raters)s.")),
            (kind, _("Clearly kinder than the average rater: %(raters)s.")),
        )
        if raters
    ]
    if len(result.rubric.tasks) > 1:
        sentences.insert(0, _("These points are for one task."))
    sentences.append(_("Scores are corrected to the average rater all the same."))
    return Finding("severity", "note", _claim(result, furthest), tuple(sentences))


def _nobody_stands_out(result: Result, furthest: int) -> Finding:
    """The largest difference is either sure but small, or could be chance."""
    points = result.raters.severity_points
    if points.lower[furthest] > 0 or points.upper[furthest] < 0:
        title = _("The raters differ only a little")
        sentence = _("%(claim)s, and nobody differs by more.") % {"claim": _claim(result, furthest)}
    else:
        title = _("No rater is clearly harder or kinder than the rest")
        sentence = _(
            "The furthest is %(points)s points from %(yardstick)s, which could be chance."
        ) % {
            "points": in_points(result, abs(points.mean[furthest])),
            "yardstick": yardstick(result, furthest),
        }
    return Finding("severity", "note", title, (sentence,))


def _claim(result: Result, rater: int) -> str:
    points = result.raters.severity_points.mean[rater]
    if points > 0:
        pattern = _("%(rater)s marks %(points)s points harder than %(yardstick)s")
    else:
        pattern = _("%(rater)s marks %(points)s points more kindly than %(yardstick)s")
    return pattern % {
        "rater": result.raters.raters[rater],
        "points": in_points(result, abs(points)),
        "yardstick": yardstick(result, rater),
    }


def flagged(result: Result, flag: str, order: Floats) -> list[int]:
    found = [n for n in compared_raters(result).tolist() if flag in result.raters.flags[n]]
    return sorted(found, key=lambda rater: order[rater])


def names_of(result: Result, raters: list[int]) -> str:
    return listed(result.raters.raters[rater] for rater in raters)
