"""What differed in two runs' marks, rubrics and options."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.translation import gettext as _

from scoring.reports.comparing.pairing import Pairing
from scoring.reports.findings.values import Finding
from scoring.reports.texts import count, listed


def unsettled(pair: Pairing) -> Finding | None:
    names = [side.name for side in pair.sides if not side.converged]
    if not names:
        return None
    title = _("Only raw scores can be compared")
    sentence = _("The calculation did not settle for %(runs)s.") % {"runs": listed(names)}
    return Finding("unconverged", "caution", title, (sentence,))


def marks(pair: Pairing) -> Finding:
    """By each rater's total for a script, which is what a run's tables keep."""
    first, second = pair.first.totals, pair.second.totals
    changed = [key for key in first.keys() & second.keys() if abs(first[key] - second[key]) > 1e-5]
    sentences = [
        *_only(
            pair,
            pair.first.examinees,
            pair.second.examinees,
            _("Examinees only in %(run)s: %(names)s."),
        ),
        *_only(
            pair, pair.first.raters, pair.second.raters, _("Raters only in %(run)s: %(names)s.")
        ),
    ]
    for side, own, other in ((pair.first, first, second), (pair.second, second, first)):
        if extra := len(own.keys() - other.keys()):
            named = {"run": side.name, "count": count(extra), "total": count(len(own))}
            sentences.append(_("Markings only in %(run)s: %(count)s of %(total)s.") % named)
    if changed:
        named = {"count": count(len(changed)), "names": listed(sorted({k[0] for k in changed}))}
        sentences.append(_("Markings with another total: %(count)s, for %(names)s.") % named)
    if sentences:
        return Finding("marks", "note", _("The marks differ"), tuple(sentences))
    same = _("The same raters gave the same scripts the same totals.")
    return Finding("marks", "note", _("The marks are the same"), (same,))


def rubric(pair: Pairing) -> Finding | None:
    first, second = ({n: row.terms for n, row in side.criteria.items()} for side in pair.sides)
    sentences = _only(pair, first, second, _("Criteria only in %(run)s: %(names)s."))
    sentences += _altered(first, second, _("Criteria with another scale or weight: %(names)s."))
    tasks = [side.tasks for side in pair.sides]
    # One task needs no name, so its name may differ.
    if max(map(len, tasks)) > 1:
        sentences += _only(pair, tasks[0], tasks[1], _("Tasks only in %(run)s: %(names)s."))
        altered = _("Tasks with other criteria or another weight: %(names)s.")
        sentences += _altered(tasks[0], tasks[1], altered)
    if pair.in_percent:
        sentences.append(
            _("The totals have different ranges, so scores are compared as percentages of them.")
        )
    title = _("The rubrics differ")
    return Finding("rubric", "caution", title, tuple(sentences)) if sentences else None


def options(pair: Pairing) -> Finding:
    labels = {
        "anchor": _("Anchored to"),
        "freed": _("Freed raters"),
        "model": _("Model"),
        "dimensions": _("Dimensions"),
        "random_allocation": _("Dealt at random"),
        "reference_rater": _("Reference rater"),
        "max_draws": _("Most draws"),
        "seed": _("Random seed"),
    }
    sentences = [
        _("%(option)s: %(a)s in %(first)s, and %(b)s in %(second)s.")
        % {"option": label, "a": a, "b": b, "first": pair.first.name, "second": pair.second.name}
        for name, label in labels.items()
        for a, b in [[_written(side.options[name]) for side in pair.sides]]
        if a != b
    ]
    if sentences:
        return Finding("options", "note", _("The options differ"), tuple(sentences))
    same = _("Both were scored in the same way.")
    return Finding("options", "note", _("The options are the same"), (same,))


def _written(value: Any) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if not value and value != 0:
        return _("None")
    return listed(value) if isinstance(value, tuple) else str(value)


def _only(pair: Pairing, first: Iterable[str], second: Iterable[str], pattern: str) -> list[str]:
    apart = (set(first) - set(second), set(second) - set(first))
    return [
        pattern % {"run": side.name, "names": listed(sorted(names))}
        for side, names in zip(pair.sides, apart, strict=True)
        if names
    ]


def _altered(first: Mapping[str, Any], second: Mapping[str, Any], pattern: str) -> list[str]:
    names = [name for name in first if second.get(name, first[name]) != first[name]]
    return [pattern % {"names": listed(names)}] if names else []
