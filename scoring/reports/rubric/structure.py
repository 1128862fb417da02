"""Findings on the dimensions, and on how they compare with the groups that were intended."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from scoring.engine.results import Result
from scoring.reports.details import Grid
from scoring.reports.findings import Finding
from scoring.reports.rubric.dimensions import (
    NO_DIMENSION,
    defining_criteria,
    dimension_names,
    homes,
    loadings_of,
    shares,
)
from scoring.reports.texts import listed


def dimensions_finding(result: Result) -> Finding:
    if result.dimensions == 1:
        return _one_dimension(result)
    if not any(defining_criteria(result)):
        return _blended(result)
    title = ngettext(
        "The criteria measure %(count)s ability",
        "The criteria measure %(count)s different abilities",
        result.dimensions,
    )
    sentences = []
    if result.options.dimensions:
        title = _("This run was set to look for %(count)s different abilities")
    for name, criteria in zip(dimension_names(result), defining_criteria(result), strict=True):
        if criteria:
            pattern = _("“%(dimension)s” is defined by %(criteria)s.")
            sentences.append(pattern % {"dimension": name, "criteria": listed(criteria)})
        else:
            pattern = _(
                "No sound criterion is mainly about “%(dimension)s”, so read little into it."
            )
            sentences.append(pattern % {"dimension": name})
    sentences.append(
        _("An examinee can be strong in one and weak in another. The grade adds them.")
    )
    return Finding("dimensions", "note", title % {"count": result.dimensions}, tuple(sentences))


def _blended(result: Result) -> Finding:
    sentences = [
        _("The model has %(count)s dimensions, but no criterion belongs mainly to one of them.")
        % {"count": result.dimensions}
    ]
    leaning = shares(loadings_of(result)).argmax(0).tolist()
    sentences += [
        _("%(criterion)s leans most towards “%(dimension)s”.")
        % {"criterion": result.criteria[j].name, "dimension": name}
        for j, name in zip(leaning, dimension_names(result), strict=True)
    ]
    sentences.append(_("One total sums up an examinee well."))
    return Finding(
        "dimensions", "note", _("The criteria measure nearly the same"), tuple(sentences)
    )


def _one_dimension(result: Result) -> Finding:
    if len(result.criteria) == 1:
        title = _("The rubric has one criterion")
        sentence = _("The marks can show how its levels work, but not what it is made of.")
    elif len(result.candidates) > 1:
        title = _("The criteria measure one ability")
        sentence = _("The marks show no separate skills, so one total sums up an examinee well.")
    else:
        title = _("The criteria are treated as measuring one ability")
        sentence = _("The run’s settings, or the small number of criteria, allowed no more.")
    return Finding("dimensions", "note", title, (sentence,))


def _groups(result: Result) -> dict[str, list[int]]:
    groups: dict[str, list[int]] = {}
    for criterion, name in enumerate(result.labels.intended):
        if name:
            groups.setdefault(name, []).append(criterion)
    return groups


def intended_finding(result: Result) -> Finding | None:
    """A group is at home in the dimension that has most of its criteria's shares."""
    groups, home, names = _groups(result), homes(result), dimension_names(result)
    if not groups:
        return None
    if result.dimensions == 1 and len(result.candidates) == 1:
        sentence = _("It allowed only one ability, so every criterion went with every other.")
        return Finding(
            "intended", "note", _("This run cannot test the intended groups"), (sentence,)
        )
    own, differences, agreements = shares(loadings_of(result)), [], []
    dwellers: dict[int, list[str]] = {}
    for group, members in groups.items():
        main = int(own[members].sum(0).argmax())
        kept = [result.criteria[j].name for j in members if home[j] == main]
        if kept:
            dwellers.setdefault(main, []).append(group)
            pattern = _("“%(group)s” shows as “%(dimension)s”, in %(criteria)s.")
            words = {"group": group, "dimension": names[main], "criteria": listed(kept)}
            agreements.append(pattern % words)
        for j in (j for j in members if home[j] != main):
            words = {"criterion": result.criteria[j].name, "group": group}
            pattern = _("%(criterion)s was meant for “%(group)s”, but goes with “%(dimension)s”.")
            if home[j] == NO_DIMENSION:
                pattern = _("%(criterion)s was meant for “%(group)s”, but defines no dimension.")
            differences.append(pattern % (words | {"dimension": names[home[j]]}))
    differences += [
        _("The marks do not tell these groups apart: %(groups)s.") % {"groups": listed(together)}
        for together in dwellers.values()
        if len(together) > 1
    ]
    if not differences:
        title = _("The marks group the criteria as the rubric intended")
        return Finding("intended", "note", title, tuple(agreements))
    advice = _("Reread these criteria before you report a score for each intended group.")
    title = _("The marks group the criteria differently from the rubric")
    return Finding("intended", "caution", title, (*differences, advice))


def intended_grid(result: Result) -> Grid | None:
    groups, home = _groups(result), homes(result)
    if not groups:
        return None
    columns = dict(enumerate(dimension_names(result)))
    if any(home[j] == NO_DIMENSION for members in groups.values() for j in members):
        columns[NO_DIMENSION] = _("No one dimension")

    def cell(members: list[int], dimension: int) -> str:
        return _(", ").join(result.criteria[j].name for j in members if home[j] == dimension) or "–"

    return Grid(
        _("Intended groups against the dimensions found"),
        [_("Intended group"), *columns.values()],
        [[group, *(cell(members, each) for each in columns)] for group, members in groups.items()],
    )
