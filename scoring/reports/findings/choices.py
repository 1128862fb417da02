"""Whether the choice of an optional task made a difference to the score."""

from statistics import NormalDist

import numpy as np
from django.utils.translation import gettext as _

from evenmark.arrays import Floats, Integers
from scoring.engine.results import Result
from scoring.reports.facts import in_points
from scoring.reports.findings.values import Finding
from scoring.reports.texts import number

FEWEST_CHOOSERS = 3
GAP_THAT_MATTERS = 0.05
"""As a share of a task's range."""
FALSE_ALARMS = 0.05


def unequal_tasks(result: Result) -> Finding | None:
    tasks = result.rubric.tasks
    optional = np.array([task.optional for task in tasks])
    if optional.sum() < 2:
        return None
    lowest, highest = _task_ends(result)
    spans = np.where(highest > lowest, highest - lowest, np.nan)
    shares = (_task_points(result) - lowest) / spans
    done = np.isfinite(shares)
    offered = np.flatnonzero(optional & (done.sum(0) >= FEWEST_CHOOSERS) & ~done.all(0))
    if len(offered) < 2:
        return None
    level = _on_equal_terms(shares, offered)
    if not (pair := _widest_clear_gap(level)):
        return None
    high, low = offered[list(pair)]
    means = lowest[[high, low]] + np.nanmean(level[:, list(pair)], 0) * spans[[high, low]]
    named = {
        "high": tasks[high].name,
        "low": tasks[low].name,
        "high_mean": in_points(result, means[0]),
        "low_mean": in_points(result, means[1]),
        "high_top": number(highest[high], trim=True),
        "low_top": number(highest[low], trim=True),
    }
    sentences = [
        _(
            "Those who chose %(high)s average %(high_mean)s points of %(high_top)s on it, and "
            "those who chose %(low)s average %(low_mean)s of %(low_top)s."
        )
        % named
    ]
    if (done.sum(1) > 1).any():
        sentences.append(_("These figures allow for how they did on their other tasks."))
    sentences.append(
        _(
            "Either %(low)s is harder or marked harder, or weaker examinees chose it. Unless "
            "they were weaker, the choice cost them points: decide whether to make that up."
        )
        % named
    )
    title = _("Scores are not corrected for which optional task was chosen")
    return Finding("optional-tasks", "caution", title, tuple(sentences))


def _task_ends(result: Result) -> Floats:
    """The least and the most that each task can add to a score, shaped (end, task)."""
    ends = {
        each.name: each.weight * np.array([each.minimum, each.maximum], float)
        for each in result.rubric.criteria
    }
    return np.transpose(
        [
            task.weight * sum((ends[name] for name in task.criteria), np.zeros(2))
            for task in result.rubric.tasks
        ]
    )


def _task_points(result: Result) -> Floats:
    """What each task adds to each complete score, shaped (examinee, task); NaN if not done."""
    scores, lines = result.scores, result.scores.corrections
    sums = np.zeros((3, len(scores.examinees), len(result.rubric.tasks)))
    columns = (np.ones_like(lines.given), lines.given, np.nan_to_num(lines.points))
    for total, values in zip(sums, columns, strict=True):
        np.add.at(total, (lines.examinee, lines.task), values)
    raters, given, corrections = sums
    points = given / np.where(raters, raters, np.nan) * [t.weight for t in result.rubric.tasks]
    # Raters who share out the criteria each give a part, so their mean falls short of the whole.
    whole = np.nansum(points, 1)
    points *= np.divide(scores.raw, whole, out=np.ones_like(whole), where=whole != 0)[:, None]
    return np.asarray(points + corrections)[scores.complete]


def _on_equal_terms(shares: Floats, offered: Integers) -> Floats:
    """The offered tasks' shares, less what each examinee's other tasks would lead one to expect."""
    done = np.isfinite(shares)
    lead = np.nan_to_num(shares - np.nansum(shares, 0) / np.maximum(done.sum(0), 1))
    elsewhere = (lead.sum(1, keepdims=True) - lead) / np.maximum(done.sum(1, keepdims=True) - 1, 1)
    elsewhere = np.where(done, elsewhere, np.nan)[:, offered]
    within = elsewhere - np.nanmean(elsewhere, 0)
    variation = np.nansum(within**2)
    slope = np.nansum(within * lead[:, offered]) / variation if variation > 1e-12 else 0
    return np.asarray(shares[:, offered] - np.clip(slope, 0, 1) * elsewhere)


def _widest_clear_gap(shares: Floats) -> tuple[int, int] | None:
    """The higher and the lower column, of those that differ by more than chance and enough."""
    sizes, means = np.isfinite(shares).sum(0), np.nanmean(shares, 0)
    freedom = sizes.sum() - len(sizes)
    variance = np.nansum((shares - means) ** 2) / freedom
    normal = -NormalDist().inv_cdf(FALSE_ALARMS / (len(sizes) * (len(sizes) - 1)))
    student = normal + (normal**3 + normal) / (4 * freedom)  # Fisher's expansion of the t quantile.
    gaps = means[:, None] - means
    chance = student * np.sqrt(variance * (1 / sizes[:, None] + 1 / sizes))
    gaps[(gaps <= chance) | (gaps < GAP_THAT_MATTERS)] = 0
    high, low = divmod(int(gaps.argmax()), len(sizes))
    return (high, low) if gaps.any() else None
