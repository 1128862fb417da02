"""How well examinees and raters are told apart, and what more marking would buy."""

import math

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from evenmark.arrays import Booleans
from scoring.engine.measurements import Separation
from scoring.engine.options import DEFAULT_MODEL
from scoring.engine.results import Result
from scoring.reports.facts import groups_divide_examinees, in_points
from scoring.reports.findings import Finding
from scoring.reports.texts import count, listed, number, rounded

DEPENDABLE, FAIR = 0.8, 0.6
MISFIT_FROM, FEWEST_MARKS_FOR_FIT = 2.0, 6


def examinee_findings(result: Result) -> list[Finding]:
    found = (_reliability(result), _one_more_rater(result), _misfits(result), _raters(result))
    return [each for each in found if each]


def margin(result: Result, separation: Separation) -> float:
    """Half a typical score's likely range, were the scores' error that of this separation."""
    scores = result.scores
    now = np.median((scores.model_upper - scores.model_lower)[scores.complete]) / 2
    return float(now * separation.error / result.measurement.examinees.error)


def misfitting(result: Result) -> Booleans:
    fit = result.diagnosis.examinee_fit
    return np.asarray((fit.infit >= MISFIT_FROM) & (fit.marks >= FEWEST_MARKS_FOR_FIT))


def _reliability(result: Result) -> Finding:
    found = result.measurement.examinees
    if math.isnan(found.reliability):
        sentence = _("It takes at least two examinees with complete marks that can differ.")
        return Finding("reliability", "note", _("Reliability cannot be worked out"), (sentence,))
    bands = max(int(found.strata), 1)
    title = _("The scores tell examinees apart well")
    shown = rounded(np.array(found.reliability))
    if is_poor := shown < FAIR:
        title = _("The scores tell examinees apart poorly")
    elif shown < DEPENDABLE:
        title = _("The scores tell examinees apart only roughly")
    sentences = [
        _(
            "Their reliability is %(reliability)s: about %(share)s%% of the variation in scores "
            "comes from the work, and the rest from the luck of marking."
        )
        % {"reliability": number(found.reliability), "share": number(100 * found.reliability, 0)},
        _("A typical score could be out by %(points)s points either way.")
        % {"points": in_points(result, margin(result, found))},
        ngettext(
            "That is too much to sort the class into more than %(count)s band.",
            "That is enough to sort the class into about %(count)s distinct bands.",
            bands,
        )
        % {"count": bands},
    ]
    if any(each.assumed for each in result.spreads):
        sentences.append(
            _(
                "Too few scripts were marked twice to measure how far raters disagree, so these "
                "figures rest on an assumed amount, and may be well out."
            )
        )
    if result.options.model != DEFAULT_MODEL and len(result.criteria) > 1:
        sentences.append(_("This model ignores halo, so these figures are likely too good."))
    if groups_divide_examinees(result):
        sentences.append(_("They leave out any difference in standard between unlinked groups."))
    return Finding("reliability", "caution" if is_poor else "note", title, tuple(sentences))


def _one_more_rater(result: Result) -> Finding | None:
    if not result.measurement.more_raters:
        return None
    now, then, lines = (
        result.measurement.examinees,
        result.measurement.more_raters[0],
        result.scores.corrections,
    )
    scripts = len(np.unique(lines.examinee * np.int64(len(result.rubric.tasks)) + lines.task))
    title = _("One more rater a script would narrow the margin from %(now)s to %(then)s points") % {
        "now": number(margin(result, now)),
        "then": number(margin(result, then)),
    }
    sentences = (
        _("Reliability would go from %(now)s to %(then)s.")
        % {"now": number(now.reliability), "then": number(then.reliability)},
        ngettext("It takes %(count)s more marking.", "It takes %(count)s more markings.", scripts)
        % {"count": count(scripts)},
        _("If time is short, spend it on those who are near a pass mark."),
    )
    return Finding("more raters", "note", title, sentences)


def _misfits(result: Result) -> Finding | None:
    found = np.flatnonzero(misfitting(result))
    if not len(found):
        return None
    found = found[np.argsort(-result.diagnosis.examinee_fit.infit[found])]
    title = ngettext(
        "%(count)s examinee’s marks disagree more than usual",
        "%(count)s examinees’ marks disagree more than usual",
        len(found),
    ) % {"count": count(len(found))}
    sentences = (
        _("Look at the marks of %(examinees)s.")
        % {"examinees": listed(result.scores.examinees[each] for each in found)},
        _("The work may be uneven, or a mark may be a slip. A few in a hundred arise by chance."),
    )
    return Finding("misfit", "note", title, sentences)


def _raters(result: Result) -> Finding | None:
    found = result.measurement.raters
    if math.isnan(found.reliability):
        return None
    title = _("The marks say little about which raters are harder")
    if found.reliability >= FAIR:
        title = _("Raters differ measurably in how hard they mark")
    sentence = _(
        "The reliability of their severities is %(reliability)s. It is high when raters differ and "
        "each has marked enough to show it. The scores already allow for what is known."
    ) % {"reliability": number(found.reliability)}
    return Finding("rater reliability", "note", title, (sentence,))
