"""How far the scores moved, how sure they are, and who has none."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.arrays import Booleans
from scoring.engine.results import Result
from scoring.reports.facts import compared_raters, in_points
from scoring.reports.findings.values import Finding
from scoring.reports.ledger import Ledger
from scoring.reports.texts import count, listed, number, rounded


def movement(result: Result) -> Finding | None:
    ledger = Ledger.of(result.scores)
    distance = np.abs(ledger.change)
    if not len(compared_raters(result)) or np.isnan(distance).all():
        return None
    furthest = int(np.nanargmax(distance))
    if distance[furthest] == 0:
        sentence = _("The raters' differences cancel out, so adjusted scores equal raw ones.")
        return Finding("movement", "note", _("No score needs correcting"), (sentence,))
    title = _("Allowing for the raters moves scores by %(points)s points on average") % {
        "points": number(float(np.nanmean(distance)))
    }
    if not rounded(np.nanmean(distance, keepdims=True)).any():
        title = _("Allowing for the raters hardly moves the scores")
    up, down = (int(np.sum(ledger.change * sign > 0)) for sign in (1, -1))
    ways = (
        (ngettext("%(count)s score goes up.", "%(count)s scores go up.", up), up),
        (ngettext("%(count)s score goes down.", "%(count)s scores go down.", down), down),
    )
    sentences = (
        *(pattern % {"count": count(moved)} for pattern, moved in ways if moved),
        _("%(examinee)s moves furthest, from %(raw)s to %(adjusted)s.")
        % {
            "examinee": result.scores.examinees[furthest],
            "raw": number(ledger.raw[furthest]),
            "adjusted": number(ledger.adjusted[furthest]),
        },
        _("Use the adjusted score as the grade."),
    )
    return Finding("movement", "note", title, sentences)


def precision(result: Result) -> Finding | None:
    scores = result.scores
    margins = (scores.model_upper - scores.model_lower)[scores.complete] / 2
    if not np.any(margins > 0):
        return None
    title = _("A typical score could be out by about %(points)s points either way") % {
        "points": in_points(result, float(np.nanmedian(margins)))
    }
    sentence = _(
        "Marking is never exact. Where a pass mark lies inside an examinee's likely range, "
        "the result is too close to call, and another marking would help."
    )
    return Finding("precision", "note", title, (sentence,))


def incomplete(result: Result) -> Finding | None:
    chosen = ~result.scores.complete & (result.scores.linked_group > 0)
    if not (total := int(chosen.sum())):
        return None
    title = ngettext(
        "%(count)s examinee has incomplete marks, and so no grade",
        "%(count)s examinees have incomplete marks, and so no grade",
        total,
    ) % {"count": count(total)}
    sentences = [
        _("A required criterion or task has no mark for %(examinees)s.")
        % {"examinees": _names(result, chosen)},
        _("A missing mark is never counted as zero: add the marks and score again."),
    ]
    if len(result.rubric.tasks) > 1:
        sentences.append(_("If examinees could choose a task, make it optional in the rubric."))
    return Finding("incomplete", "caution", title, tuple(sentences))


def unmarked(result: Result) -> Finding | None:
    chosen = result.scores.linked_group == 0
    if not (total := int(chosen.sum())):
        return None
    title = ngettext(
        "%(count)s examinee has no marks at all", "%(count)s examinees have no marks at all", total
    ) % {"count": count(total)}
    sentence = _("The score is left blank, not zero, for %(examinees)s.") % {
        "examinees": _names(result, chosen)
    }
    return Finding("unmarked", "caution", title, (sentence,))


def _names(result: Result, chosen: Booleans) -> str:
    return listed(result.scores.examinees[index] for index in np.flatnonzero(chosen))
