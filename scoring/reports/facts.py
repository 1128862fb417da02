"""Questions about a result that decide what a report may say."""

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Booleans, Floats, Integers
from scoring.engine.options import MODELS_WITHOUT_RATERS
from scoring.engine.results import Result
from scoring.reports.texts import number

SHORT_SCALE = 10


def models_raters(result: Result) -> bool:
    return result.options.model not in MODELS_WITHOUT_RATERS


def is_anchored(result: Result) -> bool:
    """Such a fit makes no draws. One that did not converge has no `anchoring` to tell it by."""
    return result.convergence.chains == 0


def compared_raters(result: Result) -> Integers:
    """The raters whose estimates mean something: the fit settled, and they have a colleague.

    In an anchored run, the earlier sitting's raters are colleagues too.
    """
    raters = result.raters
    active = (raters.markings > 0) & np.isfinite(raters.severity_points.mean)
    active &= result.convergence.converged and models_raters(result)
    group = raters.linked_group
    return np.flatnonzero(active & (is_anchored(result) | (np.bincount(group, active)[group] > 1)))


def reference_rater(result: Result) -> str | None:
    """The rater chosen as the standard, unless they were set aside or are linked to nobody."""
    chosen, ids = result.options.reference_rater, result.raters.raters
    return chosen if chosen and ids.index(chosen) in compared_raters(result) else None


def displaced_raters(result: Result) -> dict[str, float]:
    """How many points harder each held rater now marks, of those who have clearly changed."""
    if not result.anchoring:
        return {}
    held = result.anchoring.raters
    return {held.names[n]: float(held.points[n]) for n in np.flatnonzero(held.is_displaced)}


def yardstick(result: Result, rater: int | None = None) -> str:
    """Whom this rater, or raters in general, are compared with; it stands in a sentence."""
    reference, raters = reference_rater(result), result.raters
    if not corrected_within_groups(result):
        return reference or _("the average rater")
    if reference and rater is None:
        pattern = _("%(rater)s or, in other groups, their own group's average rater")
        return pattern % {"rater": reference}
    groups = raters.linked_group
    if reference and groups[rater] == groups[raters.raters.index(reference)]:
        return reference
    return _("their group's average rater")


def corrected_within_groups(result: Result) -> bool:
    return result.linked_groups > 1 and models_raters(result)


def groups_divide_examinees(result: Result) -> bool:
    """Whether some grades come from other linked groups than others do.

    With an examiner for each question they do not, so the groups' standards cancel out.
    """
    if result.linked_groups == 1:
        return False
    complete, lines = result.scores.complete, result.scores.corrections
    graded = complete[lines.examinee]
    post = result.raters.linked_group[lines.rater].astype(np.int64) * len(result.rubric.tasks)
    posts, met = np.unique((post + lines.task)[graded], return_inverse=True)
    meetings = np.unique(met * len(complete) + lines.examinee[graded])
    return not len(posts) or len(meetings) < len(posts) * int(complete.sum())


def scale(result: Result) -> tuple[float, float]:
    """The lowest and highest total that anyone could get."""
    scores = result.scores
    return float(np.fmin.reduce(scores.lowest)), float(np.fmax.reduce(scores.highest))


def point_decimals(result: Result) -> int:
    """A sentence needs tenths of a point, or hundredths where the whole scale is short."""
    lowest, highest = scale(result)
    return 2 if highest - lowest < SHORT_SCALE else 1


def in_points(result: Result, value: float) -> str:
    return number(value, point_decimals(result))


def has_named_tasks(result: Result) -> bool:
    return any(task.name for task in result.rubric.tasks)


def script_ranges(result: Result) -> Floats:
    """For each task, how many points lie between its lowest total and its highest."""
    rubric = result.rubric
    ranges = {each.name: each.weight * (each.maximum - each.minimum) for each in rubric.criteria}
    return np.array([t.weight * sum(ranges[name] for name in t.criteria) for t in rubric.tasks])


def by_set_aside(result: Result) -> Booleans:
    """For each of the scores' corrections, whether its rater is set aside."""
    return np.asarray((np.array(result.raters.set_aside) != "")[result.scores.corrections.rater])


def marked_only_by_set_aside(result: Result) -> Booleans:
    """For each of the scores' corrections, whether every rater of its script is set aside."""
    script = _scripts(result)
    return np.asarray(np.bincount(script, ~by_set_aside(result))[script] == 0)


def awaits_sound_marks(result: Result) -> Booleans:
    """For each examinee, whether every rater of a script that counts is set aside."""
    scores = result.scores
    counts = script_ranges(result)[scores.corrections.task] > 0
    alone = scores.corrections.examinee[marked_only_by_set_aside(result) & counts]
    return np.bincount(alone, minlength=len(scores.examinees)) > 0


def heeded_markings(result: Result) -> tuple[Integers, Integers]:
    """Each script and rater of it, but for the raters who are set aside."""
    heeded = ~by_set_aside(result)
    return _scripts(result)[heeded], result.scores.corrections.rater[heeded]


def shared_scripts(result: Result) -> Integers:
    """For each rater, how many of their scripts were also marked by a colleague who is heeded."""
    script, heeded = _scripts(result), ~by_set_aside(result)
    is_shared = np.bincount(script, heeded)[script] > heeded
    raters = result.scores.corrections.rater[is_shared]
    return np.bincount(raters, minlength=len(result.raters.raters))


def _scripts(result: Result) -> Integers:
    lines = result.scores.corrections
    return np.asarray(lines.examinee.astype(np.int64) * len(result.rubric.tasks) + lines.task)
