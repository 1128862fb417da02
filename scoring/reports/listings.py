"""The report's tables of scores, raters and extra markings."""

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from evenmark.arrays import Floats, Integers
from scoring.engine.results import Estimates, Result
from scoring.reports.account import Accounts
from scoring.reports.facts import (
    awaits_sound_marks,
    compared_raters,
    displaced_raters,
    groups_divide_examinees,
    has_named_tasks,
)
from scoring.reports.listing import Column, Listing
from scoring.reports.raters.flags import labels_of
from scoring.reports.texts import BLANK, Texts, names, numbers, phrases, range_of

ALL_RATERS_UP_TO = 40


def scores(result: Result) -> Listing:
    accounts, complete = Accounts(result), result.scores.complete
    awaiting = awaits_sound_marks(result)
    status = phrases(
        (result.scores.linked_group == 0, _("No marks")),
        (~complete, _("Incomplete")),
        (awaiting, _("Marks set aside")),
    )
    columns = [Column(_("Examinee"), "examinee", numeric=False), Column(_("Raw score"), "raw")]
    if result.convergence.converged:
        columns += [
            Column(pgettext("of a figure", "Change"), "change"),
            Column(_("Adjusted score"), "adjusted"),
            Column(_("Model score"), "model"),
            _range_column(_("Likely range"), "lower", "upper"),
        ]
    if groups_divide_examinees(result):
        columns.append(Column(_("Group"), "group"))
    if awaiting.any() or not complete.all():
        columns.append(Column(_("Note"), "status", numeric=False))
    return Listing(_("Scores"), {**accounts.fields, "status": status}, columns, accounts)


def raters(result: Result, biased: Integers) -> Listing:
    """Every rater; estimates are blank for one who could not be compared with any other."""
    everyone, diagnosis = result.raters, result.diagnosis
    fields = {
        "markings": numbers(everyone.markings, 0),
        **_estimates(result, "severity", everyone.severity_points, signed=True),
        **_estimates(result, "consistency", everyone.consistency, signed=False),
        "group": numbers(np.where(everyone.linked_group, everyone.linked_group, np.nan), 0),
        "note": _rater_notes(result, set(biased.tolist())),
    }
    columns = [Column(_("Markings"), "markings")]
    if len(compared := compared_raters(result)):
        is_compared = np.isin(np.arange(len(everyone.raters)), compared)
        optional = (
            (Column(_("Spread"), "spread", pattern="%(spread)s%%"), 100 * everyone.spread.mean, 0),
            (Column(_("Halo"), "halo"), everyone.halo.mean, 2),
            (Column(_("Drift"), "drift"), everyone.drift_points.mean, 2),
            (Column(_("Infit"), "infit"), diagnosis.rater_fit.infit, 2),
        )
        columns += [
            Column(_("Points harder"), "severity"),
            _range_column(_("Likely range"), "severity_lower", "severity_upper"),
            Column(_("Consistency"), "consistency"),
        ]
        for column, values, decimals in optional:
            if np.isfinite(values[compared]).any():
                shown = np.where(is_compared, values, np.nan)
                fields[column.field] = numbers(shown, decimals, signed=column.field == "drift")
                columns.append(column)
    if result.linked_groups > 1:
        columns.append(Column(_("Group"), "group"))
    if any(everyone.set_aside) or (len(compared) and fields["note"].choices):
        columns.insert(0, Column(_("Note"), "note", numeric=False))
    return _rater_listing(result, _("Raters"), fields, columns)


def _rater_notes(result: Result, biased: set[int]) -> Texts:
    everyone, compared = result.raters, set(compared_raters(result).tolist())
    bias, not_compared, comma = _("Uneven on the rubric"), _("Not compared"), _(", ")
    changed, moved = _("Changed since the earlier sitting"), displaced_raters(result)
    notes = [
        comma.join(
            [changed] * (everyone.raters[rater] in moved)
            + labels_of(everyone, rater)
            + [bias] * (rater in biased)
        )
        if rater in compared or reason
        else not_compared
        for rater, reason in enumerate(everyone.set_aside)
    ]
    choices = sorted(set(notes) - {""})
    return Texts(choices, np.array([choices.index(note) if note else BLANK for note in notes]))


def rater_logits(result: Result) -> Listing:
    fields = _estimates(result, "severity", result.raters.severity, signed=True)
    columns = [
        Column(_("Severity, in logits"), "severity"),
        _range_column(_("Likely range"), "severity_lower", "severity_upper"),
    ]
    return _rater_listing(result, _("Raters in logits"), fields, columns)


def extra_markings(result: Result) -> Listing:
    columns = [Column(_("Ask this rater"), "rater", False), Column(_("To mark"), "examinee", False)]
    if has_named_tasks(result):
        columns.append(Column(_("Task"), "task", numeric=False))
    fields = {
        column.field: names([getattr(marking, column.field) for marking in result.extra_markings])
        for column in columns
    }
    return Listing(
        _("The fewest markings that would link the groups"), fields, columns, page_rows=10
    )


def _rater_listing(
    result: Result, caption: str, fields: dict[str, Texts], columns: list[Column]
) -> Listing:
    ids = result.raters.raters
    return Listing(
        caption,
        {"rater": names(ids), **fields},
        [Column(_("Rater"), "rater", numeric=False), *columns],
        page_rows=ALL_RATERS_UP_TO if len(ids) <= ALL_RATERS_UP_TO else 10,
    )


def _estimates(result: Result, name: str, values: Estimates, *, signed: bool) -> dict[str, Texts]:
    compared = np.isin(np.arange(len(values.mean)), compared_raters(result))

    def column(each: Floats) -> Texts:
        return numbers(np.where(compared, each, np.nan), signed=signed)

    return {
        name: column(values.mean),
        f"{name}_lower": column(values.lower),
        f"{name}_upper": column(values.upper),
    }


def _range_column(label: str, lower: str, upper: str) -> Column:
    return Column(label, lower, pattern=range_of(f"%({lower})s", f"%({upper})s"))
