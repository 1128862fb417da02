"""Raters who are set aside, and habits other than severity and consistency."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.engine.results import Result
from scoring.reports.facts import awaits_sound_marks, compared_raters, in_points
from scoring.reports.findings.raters import NAMES_IN_A_TITLE, flagged, names_of
from scoring.reports.findings.values import Finding
from scoring.reports.raters.biases import JudgedBiases
from scoring.reports.texts import count


def set_aside(result: Result) -> Finding | None:
    reasons = np.array(result.raters.set_aside)
    aside = np.flatnonzero(reasons != "").tolist()
    if not aside:
        return None
    patterns = {
        "reversed": _(
            "The marks of %(raters)s run opposite to colleagues’ on the same scripts, as if the "
            "scale was read backwards."
        ),
        "constant": _(
            "The marks of %(raters)s are the same on every script, while colleagues’ vary."
        ),
    }
    sentences = [
        pattern % {"raters": names_of(result, raters)}
        for reason, pattern in patterns.items()
        if (raters := np.flatnonzero(reasons == reason).tolist())
    ]
    sentences.append(
        _("They are still in the raw scores, but count in no adjusted or model grade.")
    )
    if alone := int(awaits_sound_marks(result).sum()):
        sentences.append(
            ngettext(
                "%(count)s examinee has a script that nobody else marked: have it marked again.",
                "%(count)s examinees have a script that nobody else marked: have those marked "
                "again.",
                alone,
            )
            % {"count": count(alone)}
        )
    sentences.append(_("Ask what happened, and then correct the marks or leave them out."))
    title = _("The marks of %(raters)s were set aside") % {"raters": names_of(result, aside)}
    return Finding("set-aside", "stop", title, tuple(sentences))


def narrow_range(result: Result) -> Finding | None:
    return _finding(
        result,
        "central",
        flagged(result, "central", result.raters.spread.mean),
        _("The marks of %(raters)s keep to a narrower range than colleagues’"),
        _(
            "Strong and weak scripts end up closer together. Examples of work at the highest and "
            "lowest levels may help."
        ),
    )


def halo(result: Result) -> Finding | None:
    return _finding(
        result,
        "halo",
        flagged(result, "halo", -result.raters.halo.mean),
        _("In the marks of %(raters)s, the criteria move together more than in colleagues’"),
        _(
            "An overall impression may be carrying over from one criterion to the next. Judging "
            "one criterion at a time may help."
        ),
    )


def drift(result: Result) -> Finding | None:
    points = result.raters.drift_points.mean
    raters = flagged(result, "drift", -np.abs(points))
    harder = _("From first to last, %(rater)s became about %(points)s points harder.")
    kinder = _("From first to last, %(rater)s became about %(points)s points kinder.")
    return _finding(
        result,
        "drift",
        raters,
        _("The standard of %(raters)s changed as the marking went on"),
        *(
            (harder if points[n] > 0 else kinder)
            % {"rater": result.raters.raters[n], "points": in_points(result, abs(points[n]))}
            for n in raters[:NAMES_IN_A_TITLE]
        ),
        _(
            "Adjusted scores do not allow for that. Where a grade is close, ask for a second "
            "opinion."
        ),
    )


def bias(result: Result) -> Finding | None:
    return _finding(
        result,
        "bias",
        JudgedBiases.of(result).raters.tolist() if len(compared_raters(result)) else [],
        _("The marks of %(raters)s are harder or kinder on particular criteria or tasks"),
        _(
            "They may read parts of the rubric differently from colleagues. Each rater’s page "
            "says which."
        ),
    )


def _finding(
    result: Result, topic: str, raters: list[int], title: str, *sentences: str
) -> Finding | None:
    """The title names a few raters, or else counts them."""
    if not raters:
        return None
    named = {"raters": names_of(result, raters)}
    if len(raters) > NAMES_IN_A_TITLE:
        sentences = (_("They are %(raters)s.") % named, *sentences)
        named = {"raters": _("%(count)s raters") % {"count": count(len(raters))}}
    return Finding(topic, "note" if topic == "bias" else "caution", title % named, sentences)
