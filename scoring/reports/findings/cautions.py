"""What the marks, or the model, could not tell."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.engine.options import DEFAULT_MODEL
from scoring.engine.results import Result
from scoring.reports.facts import (
    compared_raters,
    corrected_within_groups,
    groups_divide_examinees,
    is_anchored,
    models_raters,
)
from scoring.reports.findings.values import Finding
from scoring.reports.texts import count, listed


def unconverged(result: Result) -> Finding | None:
    if result.convergence.converged:
        return None
    sentences = (
        _(
            "Independent runs of it still disagreed at the limit, so nothing is said about the "
            "raters, and only the raw scores can be used."
        ),
        _("Score again with a higher limit on draws, with one dimension, or with more marks."),
    )
    title = _("The calculation did not settle, so there are no corrected scores")
    if is_anchored(result):
        remedy = _("The earlier sitting may not suit these marks. Score again without the anchor.")
        return Finding("unconverged", "stop", title, (remedy,))
    return Finding("unconverged", "stop", title, sentences)


def uncorrected(result: Result) -> Finding | None:
    if not models_raters(result):
        sentence = _(
            "The model “%(model)s” treats all raters as alike, so adjusted scores equal raw "
            "ones. Score with the default model to allow for harder and kinder raters."
        ) % {"model": result.options.model}
        title = _("These scores are not corrected for the raters")
        return Finding("no-rater-terms", "caution", title, (sentence,))
    if np.count_nonzero(result.raters.markings) == 1:
        sentence = _(
            "With nobody to compare them with, there is nothing to correct. To learn whether "
            "they mark hard or kindly, have a colleague mark some of the same scripts."
        )
        return Finding("one-rater", "note", _("One rater gave all the marks"), (sentence,))
    return None


def unlinked(result: Result) -> Finding | None:
    if not (models_raters(result) and groups_divide_examinees(result)):
        return None
    sentences = [
        _(
            "No shared marking links the groups, so a hard group of raters cannot be told from "
            "weak examinees or a hard task."
        )
    ]
    if len(compared_raters(result)):
        sentences.append(
            _("Scores are corrected within each group only: take care in comparing across groups.")
        )
    elif result.convergence.converged:
        sentences.append(_("Each group has one rater, so no score is corrected."))
    if result.extra_markings:
        sentences += _remedy(result)
    if not result.options.random_allocation:
        sentences.append(_("If scripts were dealt at random, score again with random allocation."))
    title = _("The raters form %(count)s groups that cannot be compared")
    return Finding(
        "unlinked", "caution", title % {"count": count(result.linked_groups)}, tuple(sentences)
    )


def own_parts(result: Result) -> Finding | None:
    if not corrected_within_groups(result) or groups_divide_examinees(result):
        return None
    if np.bincount(result.raters.linked_group)[1:].max() == 1:
        title = _("Every examinee had the same raters, so the grades are fair")
        fair = _("A hard or kind rater counts alike for all, so there is nothing to correct.")
    else:
        title = _("Every examinee had the same groups of raters, so the groups favour nobody")
        fair = _("Each part has its own group, whose standard counts alike for all.")
    limit = _(
        "Raters of different parts are not compared, since a hard rater cannot be told from a "
        "hard part. No extra marking is needed to link them."
    )
    return Finding("own-parts", "note", title, (fair, limit))


def random_allocation(result: Result) -> Finding | None:
    if not (result.options.random_allocation and len(compared_raters(result))):
        return None
    sentence = _(
        "So all raters are taken to have seen equally able examinees. If scripts were dealt by "
        "class, time or topic, score again without random allocation."
    )
    title = _("The correction assumes that scripts were dealt at random")
    return Finding("random-allocation", "caution", title, (sentence,))


def assumptions(result: Result) -> Finding | None:
    meanings = {
        "marking": _("how much a rater's overall impression sways one marking"),
        "criterion": _("how much a script's quality varies from criterion to criterion"),
        "script": _("how much an examinee's work varies from task to task"),
        "ability": _("how much of a difference in marks is ability and how much is chance"),
        "severity": _("how much raters differ in severity"),
        "consistency": _("how much raters differ in consistency"),
        "halo": _("how much raters differ in being swayed by an overall impression"),
        "cohort": _("how much the classes that different raters marked differ in ability"),
    }
    assumed = [each.name for each in result.spreads if each.assumed]
    if not assumed or not result.convergence.converged:
        return None
    sentences = [
        _("These marks cannot show %(matters)s, so that was set at a usual size.")
        % {"matters": listed(meanings[name] for name in assumed)},
        _("The true ranges may be wider or narrower. Having some scripts marked twice would tell."),
    ]
    title = _("The likely ranges rest on an assumption")
    return Finding("assumptions", "caution", title, tuple(sentences))


def overconfidence(result: Result) -> Finding | None:
    several_marks = any(len(task.criteria) > 1 for task in result.rubric.tasks)
    published = result.options.model != DEFAULT_MODEL
    if not (published and several_marks and result.convergence.converged):
        return None
    sentence = _(
        "A rater's marks on one script share an overall impression, but the model “%(model)s” "
        "counts each as separate evidence. The default model allows for that."
    ) % {"model": result.options.model}
    title = _("The likely ranges are probably too narrow")
    return Finding("overconfidence", "caution", title, (sentence,))


def _remedy(result: Result) -> tuple[str, str]:
    total = len(result.extra_markings)
    first = result.extra_markings[0]
    if len(result.rubric.tasks) > 1:
        request = _("ask %(rater)s to mark the work of %(examinee)s on %(task)s") % vars(first)
    else:
        request = _("ask %(rater)s to mark the work of %(examinee)s") % vars(first)
    least = ngettext(
        "The least that would link them is %(count)s more marking: %(request)s.",
        "The least that would link them is %(count)s more markings. To begin, %(request)s.",
        total,
    ) % {"count": count(total), "request": request}
    return least, _(
        "So thin a link tells little and corrects little: have each group mark five to ten "
        "scripts that another group has marked."
    )
