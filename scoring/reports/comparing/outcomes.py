"""What differs in two runs' scores, ranks, results, raters and criteria, in plain words."""

from collections import defaultdict

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from assessment import grading
from evenmark.arrays import Booleans, Floats, Integers
from scoring.reports.comparing.pairing import CHANGE_THAT_MATTERS, Pairing
from scoring.reports.findings.values import Finding
from scoring.reports.texts import count, listed, number

_NAMED = 3


def _largest(sizes: Floats, chosen: Booleans) -> Integers:
    among = np.flatnonzero(chosen)
    return among[np.argsort(-np.abs(sizes[among]), kind="stable")]


def _runs(pair: Pairing) -> dict[str, str]:
    return {"first": pair.first.name, "second": pair.second.name}


def sittings(pair: Pairing) -> Finding | None:
    """For runs that are mostly of different people."""
    everyone = [scores[np.isfinite(scores)] for scores in pair.scores]
    shared, sizes = int(pair.is_shared.sum()), [len(each) for each in everyone]
    if shared and 2 * shared >= max(sizes):
        return None
    sentences = []
    if all(sizes):
        a, b = (pair.written(each.mean()) + "%" * pair.in_percent for each in everyone)
        means = _("The mean score is %(a)s in %(first)s, and %(b)s in %(second)s.")
        sentences.append(means % {"a": a, "b": b, **_runs(pair)})
    if pair.kind != grading.RAW and pair.on_one_scale:
        sentences.append(_("Both are on one scale, so the difference allows for the raters."))
    else:
        sentences.append(
            _(
                "They are not on one scale, so a difference may be in the raters or the task as "
                "much as in the examinees. To tell, anchor the later one to the earlier."
            )
        )
    title = _("No examinee has a score in both runs")
    if shared:
        title = ngettext(
            "Only %(count)s examinee has a score in both runs",
            "Only %(count)s examinees have a score in both runs",
            shared,
        ) % {"count": count(shared)}
    return Finding("sittings", "caution", title, tuple(sentences))


def scores(pair: Pairing) -> Finding | None:
    shared, change = int(pair.is_shared.sum()), pair.change
    if not shared:
        return None
    kinds = {
        grading.ADJUSTED: _("Adjusted scores are compared, for examinees of the same name."),
        grading.RAW: _("Raw scores are compared, for examinees of the same name."),
        grading.MODEL: _("Model scores are compared, for examinees of the same name."),
    }
    moved = _largest(change, pair.has_moved)
    if not len(moved):
        return Finding("scores", "note", _("No score moves"), (kinds[pair.kind],))
    figures = {
        "up": count(np.count_nonzero(change[moved] > 0)),
        "down": count(np.count_nonzero(change[moved] < 0)),
        "mean": pair.written(float(np.nanmean(change)), signed=True),
        "size": pair.written(float(np.abs(change[moved]).mean())),
        "names": listed(
            f"{pair.examinees[n]} ({pair.written(change[n], signed=True)})" for n in moved[:_NAMED]
        ),
        **_runs(pair),
    }
    sizes = (
        _("They move by %(size)s percentage points on average, and the mean by %(mean)s.")
        if pair.in_percent
        else _("They move by %(size)s points on average, and the mean by %(mean)s.")
    )
    sentences = (
        kinds[pair.kind],
        _("From %(first)s to %(second)s, %(up)s go up and %(down)s go down.") % figures,
        sizes % figures,
        _("Those that move most: %(names)s.") % figures,
    )
    title = _("Scores that move: %(count)s of %(total)s")
    title %= {"count": count(len(moved)), "total": count(shared)}
    return Finding("scores", "note", title, sentences)


def ranks(pair: Pairing) -> Finding | None:
    shared, places = int(pair.is_shared.sum()), pair.ranks[0] - pair.ranks[1]
    if shared < 2 or not pair.has_moved.any():
        return None
    moved = _largest(places, np.abs(places) > 0)
    among = _("Ranks are among those who have a score in both runs.")
    if not len(moved):
        return Finding("ranks", "note", _("The order is the same"), (among,))
    named = {
        "name": pair.examinees[moved[0]],
        "a": number(pair.ranks[0, moved[0]], 0),
        "b": number(pair.ranks[1, moved[0]], 0),
        "usual": number(float(np.median(np.abs(places[moved]))), 0),
    }
    sentence = _("The usual move is %(usual)s. %(name)s moves furthest, from rank %(a)s to %(b)s.")
    title = _("Ranks that move: %(count)s of %(total)s")
    title %= {"count": count(len(moved)), "total": count(shared)}
    return Finding("ranks", "note", title, (sentence % named, among))


def results(pair: Pairing) -> Finding | None:
    if not any(a and b for a, b in zip(*pair.results, strict=True)):
        return None
    moves: dict[tuple[str, str], list[str]] = defaultdict(list)
    for n in np.flatnonzero(pair.has_new_result):
        moves[pair.results[0][n], pair.results[1][n]].append(pair.examinees[n])
    sentences = [
        _("From “%(a)s” to “%(b)s”: %(names)s.") % {"a": a, "b": b, "names": listed(names)}
        for (a, b), names in sorted(moves.items(), key=lambda each: -len(each[1]))
    ]
    sentences.append(
        _("This is by the grading rule as it now stands, without grades that were set by hand.")
        if pair.first.rule == pair.second.rule
        else _("The two exams have different grading rules, and each run follows its own.")
    )
    total = int(pair.has_new_result.sum())
    if not total:
        return Finding("results", "note", _("Nobody's result changes"), tuple(sentences))
    title = ngettext(
        "%(count)s examinee's result changes", "%(count)s examinees' results change", total
    )
    return Finding("results", "caution", title % {"count": count(total)}, tuple(sentences))


def raters(pair: Pairing) -> Finding | None:
    change = pair.rater_change
    if not np.isfinite(change).any():
        return None
    changed = _largest(change, pair.rater_has_changed)
    harder = _("%(name)s marks %(points)s points harder in %(second)s.")
    kinder = _("%(name)s marks %(points)s points more kindly in %(second)s.")
    sentences = tuple(
        (harder if change[n] > 0 else kinder)
        % {"name": pair.raters[n], "points": pair.written(abs(change[n])), **_runs(pair)}
        for n in changed[:_NAMED]
    )
    if sentences:
        title = ngettext("%(count)s rater differs", "%(count)s raters differ", len(changed))
        return Finding("raters", "note", title % {"count": count(len(changed))}, sentences)
    sentence = _("Among the raters who are in both, the largest change is %(points)s points.")
    sentence %= {"points": pair.written(float(np.nanmax(np.abs(change))))}
    return Finding("raters", "note", _("No rater clearly differs"), (sentence,))


def criteria(pair: Pairing) -> Finding | None:
    """Only those with the same marks in both runs."""
    means, shares = pair.criterion_figures[0], np.full(len(pair.criteria), np.nan)
    for n, name in enumerate(pair.criteria):
        a, b = (side.criteria.get(name) for side in pair.sides)
        if a and b and a.terms.same_marks(b.terms) and a.terms.maximum > a.terms.minimum:
            shares[n] = (b.mean_mark - a.mean_mark) / (a.terms.maximum - a.terms.minimum)
    if not np.isfinite(shares).any():
        return None
    sentences = tuple(
        _("The mean mark for %(name)s is %(a)s in %(first)s, and %(b)s in %(second)s.")
        % {
            "name": pair.criteria[n],
            "a": number(means[0, n]),
            "b": number(means[1, n]),
            **_runs(pair),
        }
        for n in _largest(shares, np.abs(shares) >= CHANGE_THAT_MATTERS)[:_NAMED]
    )
    if sentences:
        return Finding("criteria", "note", _("The criteria earn different marks"), sentences)
    sentence = _("No criterion's mean mark moves by a twentieth of its scale.")
    return Finding("criteria", "note", _("The criteria earn much the same marks"), (sentence,))
