"""Findings on criteria that measure nothing and levels that do not work, with what to do."""

from typing import Literal

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats
from scoring.engine.measurements import (
    APART,
    BACKWARDS,
    BLURRED,
    CONSTANT,
    NOISE,
    UNRELATED,
    UNUSED,
)
from scoring.engine.results import Result
from scoring.reports.findings.values import Finding
from scoring.reports.texts import listed, number

TOO_FINE, MISFIT = "too fine", "misfit"
_MISFIT_FROM, _FEWEST_MARKS_FOR_FIT = 1.5, 100
_MOST_NAMED_LEVELS, _MOST_NAMED_CRITERIA = 2, 6
_SMALL_EXAM = 100


def _wording() -> dict[str, tuple[str, str]]:
    """Each fault's name, and what to do about it."""
    return {
        BACKWARDS: (
            _("Runs backwards"),
            _(
                "Those who do well elsewhere get low marks here, so it pulls grades the wrong way. "
                "If a low mark means good work, reverse these marks and score again."
            ),
        ),
        NOISE: (
            _("Measures nothing"),
            _(
                "Raters do not agree on these marks, and they do not follow the rest of the work, "
                "so they add luck to the grade. Reword the descriptions, or set the weight to 0."
            ),
        ),
        UNRELATED: (
            _("Unrelated to the other criteria"),
            _(
                "These marks do not follow the rest of the work. They may show a separate skill, "
                "or nothing. Having more scripts marked twice would tell which."
            ),
        ),
        CONSTANT: (
            _("Nearly always the same mark"),
            _(
                "At least 19 marks in 20 are at one level, so they hardly tell examinees apart. "
                "That is fine for a basic requirement. Otherwise, rewrite the levels."
            ),
        ),
        APART: (
            _("Measures something of its own"),
            _(
                "Raters agree on these marks, but they have nothing to do with the other criteria. "
                "Keep them in the total if that is what you mean to reward."
            ),
        ),
        MISFIT: (
            _("Marks scatter more than expected"),
            _(
                "Raters depart from each other here more than the rest of their marking would "
                "suggest. Agree on some example scripts, or split it if it asks for two things."
            ),
        ),
        BLURRED: (
            _("Levels that raters cannot tell from their neighbours"),
            _(
                "Even the work that fits such a level best gets it less than one time in four. "
                "Merge it with a neighbour, or describe what sets it apart and give an example."
            ),
        ),
        TOO_FINE: (
            _("More levels than raters can tell apart"),
            _(
                "The grades lose nothing by this, but a step of one level means little. Fewer "
                "levels, each described, would be easier to mark and to explain."
            ),
        ),
        UNUSED: (
            _("Levels that nobody gave"),
            _(
                "At an end of the scale, perhaps no work called for it. In the middle, raters are "
                "skipping it: reword it, or remove it."
            ),
        ),
    }


def _levels_with(result: Result, criterion: int, fault: str) -> list[str]:
    faults = result.measurement.levels[criterion].faults
    pairs = zip(result.criteria[criterion].levels.tolist(), faults, strict=True)
    return [number(level, trim=True) for level, own in pairs if own == fault]


def faults_of(result: Result, criterion: int) -> list[str]:
    """Levels are not judged where the criterion itself is at fault: its curves mean little."""
    verdict = result.measurement.checks[criterion].verdict
    if verdict not in ("", APART):
        return [verdict]
    faults = [verdict] if verdict else []
    fit = result.diagnosis.criterion_fit
    if fit.infit[criterion] > _MISFIT_FROM and fit.marks[criterion] >= _FEWEST_MARKS_FOR_FIT:
        faults.append(MISFIT)
    if blurred := _levels_with(result, criterion, BLURRED):
        faults.append(TOO_FINE if len(blurred) > _MOST_NAMED_LEVELS else BLURRED)
    if _levels_with(result, criterion, UNUSED):
        faults.append(UNUSED)
    return faults


def fault_names(result: Result, criterion: int) -> str:
    return _(", ").join(_wording()[fault][0] for fault in faults_of(result, criterion))


def _detail(result: Result, criterion: int, fault: str) -> str:
    check = result.measurement.levels[criterion]
    words = {"criterion": result.criteria[criterion].name}
    if fault == TOO_FINE:
        pattern = _("%(criterion)s has %(count)s levels, where about %(distinct)s would do.")
        return pattern % (words | {"count": len(check.faults), "distinct": check.distinct})
    levels = listed(_levels_with(result, criterion, fault))
    return _("In %(criterion)s: %(levels)s.") % (words | {"levels": levels})


def fault_findings(result: Result) -> list[Finding]:
    findings, faults = [], [faults_of(result, j) for j in range(len(result.criteria))]
    for fault, (title, advice) in _wording().items():
        if not (found := [j for j, own in enumerate(faults) if fault in own]):
            continue
        names, details = listed(result.criteria[j].name for j in found), []
        if fault in (BLURRED, TOO_FINE, UNUSED) and len(found) <= _MOST_NAMED_CRITERIA:
            details = [_detail(result, j, fault) for j in found]
        else:
            title = _("%(fault)s: %(criteria)s") % {"fault": title, "criteria": names}
        level: Literal["note", "caution"] = "caution"
        if fault in (APART, MISFIT, TOO_FINE, UNUSED):
            level = "note"
        findings.append(Finding(fault, level, title, (*details, advice)))
    return findings or [_no_fault(result)]


def faults_in_grades(result: Result) -> list[Finding]:
    """Those that spoil the grades, and so belong in the summary too."""
    found = fault_findings(result) if result.measurement else []
    return [each for each in found if each.topic in (BACKWARDS, NOISE)]


def _no_fault(result: Result) -> Finding:
    sentences = [_("None was found to run backwards, measure nothing or have a blurred level.")]
    if np.count_nonzero(result.scores.linked_group) < _SMALL_EXAM:
        sentences.append(_("With so few examinees, a fault can go unseen."))
    return Finding("sound", "note", _("No criterion shows a fault"), tuple(sentences))


def information_shares(result: Result) -> Floats:
    """Each criterion's share of what the marks tell, averaged over the examinees' places."""
    found = result.measurement
    places = found.profiles.place[result.scores.linked_group > 0]
    means = np.array(
        [np.interp(places, found.ruler.places, c.information).mean() for c in found.curves]
    )
    return np.asarray(means / (means.sum() + 1e-300))
