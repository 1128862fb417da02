"""What putting a sitting on an earlier scale showed."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.engine.anchoring.values import Anchoring, Displacements
from scoring.engine.results import Result
from scoring.reports.facts import in_points
from scoring.reports.findings.values import Finding
from scoring.reports.texts import NAMES_IN_A_SENTENCE, count, listed


def anchored(result: Result) -> list[Finding]:
    found = result.anchoring
    if found is None:
        return []
    cautions = (_displaced_raters(result, found), _displaced_criteria(result, found), _lone(found))
    return [_scale(result, found), *(each for each in cautions if each)]


def _scale(result: Result, found: Anchoring) -> Finding:
    gain, lower, upper = (float(each[0]) for each in vars(found.gain_points).values())
    if lower > 0:
        change = _("This sitting's work earns %(points)s points more (likely %(near)s to %(far)s).")
    elif upper < 0:
        change = _("This sitting's work earns %(points)s points less (likely %(near)s to %(far)s).")
    else:
        change = _(
            "This sitting's work is not clearly better or worse: it likely earns between "
            "%(lower)s points less and %(upper)s more."
        )
    near, far = sorted([abs(lower), abs(upper)])
    sizes = {"points": abs(gain), "near": near, "far": far, "lower": -lower, "upper": upper}
    held = found.raters.names
    sentences = [
        change % {name: in_points(result, size) for name, size in sizes.items()},
        _("Here, “the average rater” is that of the sitting that set the scale."),
        ngettext(
            "%(count)s returning rater carries the scale: %(raters)s.",
            "%(count)s returning raters carry the scale: %(raters)s.",
            len(held),
        )
        % {"count": count(len(held)), "raters": listed(held)},
    ]
    for names, sentence in (
        (found.new_raters, _("Newly measured: %(names)s.")),
        (found.freed, _("Freed, and measured afresh: %(names)s.")),
        (found.new_tasks, _("New tasks, measured against the earlier ones: %(names)s.")),
    ):
        if names:
            sentences.append(sentence % {"names": listed(names)})
    sentences.append(
        _("An earlier task is taken to be as hard as it was, so it must ask the same question.")
    )
    title = _("Scores are on the scale of %(anchor)s") % {"anchor": found.name}
    return Finding("anchored", "note", title, tuple(sentences))


def _changes(result: Result, moved: Displacements, harder: str, kinder: str) -> list[str]:
    order = np.flatnonzero(moved.is_displaced)
    order = order[np.argsort(-np.abs(moved.points[order]))][:NAMES_IN_A_SENTENCE]
    return [
        (harder if moved.points[n] > 0 else kinder)
        % {"name": moved.names[n], "points": in_points(result, abs(moved.points[n]))}
        for n in order
    ]


def _displaced_raters(result: Result, found: Anchoring) -> Finding | None:
    total = int(found.raters.is_displaced.sum())
    if not total:
        return None
    sentences = _changes(
        result,
        found.raters,
        _("%(name)s now marks a script %(points)s points harder than before."),
        _("%(name)s now marks a script %(points)s points more kindly than before."),
    )
    if len(found.raters.names) - total < 2:
        sentences.append(
            _("So few raters have returned that the marks cannot show which of them has changed.")
        )
    sentences.append(
        _("Scores still rest on the earlier estimates. Free whoever has changed, and score again.")
    )
    title = ngettext(
        "%(count)s returning rater no longer marks as before",
        "%(count)s returning raters no longer mark as before",
        total,
    )
    return Finding("displaced-raters", "caution", title % {"count": count(total)}, tuple(sentences))


def _displaced_criteria(result: Result, found: Anchoring) -> Finding | None:
    if not found.criteria.is_displaced.any():
        return None
    sentences = _changes(
        result,
        found.criteria,
        _("%(name)s earns %(points)s points less than before, against the other criteria."),
        _("%(name)s earns %(points)s points more than before, against the other criteria."),
    )
    advice = _(
        "The teaching may have changed, or how the criterion is read. If it is the reading, the "
        "two sittings' scores are not quite comparable."
    )
    title = _("The rubric no longer works quite as before")
    return Finding("displaced-criteria", "caution", title, (*sentences, advice))


def _lone(found: Anchoring) -> Finding | None:
    if len(found.raters.names) > 1:
        return None
    sentence = _(
        "If %(rater)s has grown harder or kinder, every score is off by as much, and the marks "
        "cannot show it. With three or more returning raters, one who has changed stands out."
    ) % {"rater": found.raters.names[0]}
    return Finding("one-anchor", "caution", _("The scale rests on one rater"), (sentence,))
