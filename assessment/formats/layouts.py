"""Deciding what a table's columns of marks stand for."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from re import Pattern

import numpy as np

from assessment.formats import numbers, words
from assessment.formats.choices import LAYOUT_LABELS, Layout, ReadChoices, Role, ambiguous
from assessment.formats.columns import Candidates
from assessment.formats.faults import listing
from assessment.formats.header import Headed
from assessment.formats.roles import Roles, find_roles
from assessment.formats.summaries import summary_rows
from evenmark.errors import InputError
from evenmark.tables.column import count_distinct
from evenmark.wording import gettext as _

ACROSS = {
    Layout.CRITERIA: Role.CRITERION,
    Layout.RATERS: Role.RATER,
    Layout.EXAMINEES: Role.EXAMINEE,
}


class NoMarks(InputError):
    """A table without a single mark, such as a roster."""


@dataclass(frozen=True)
class Plan:
    """How one table is read. `skipped` are the numbers of its summary rows."""

    roles: Roles
    layout: Layout
    marks: list[int]
    skipped: list[int]

    def names(self, role: Role) -> bool:
        """Whether the table itself says who or what has this role."""
        return role in self.roles.keys or ACROSS.get(self.layout) is role


def plan_table(table: Headed, choices: ReadChoices, criteria: Collection[str], alone: bool) -> Plan:
    """`alone` is false where the table's file or sheet may stand for a rater."""
    place = table.rows.place
    if not len(table.rows):
        raise NoMarks(
            _("%(place)s has no marks: there are no rows below its first.") % {"place": place}
        )
    if not table.recognised and np.isfinite(numbers.parse_all(table.headings[-1:])).all():
        raise InputError(
            _("%(place)s has no headings. Add a first row such as examinee,rater,score.")
            % {"place": place}
        )
    roles = find_roles(table, choices, criteria)
    summary = summary_rows(roles, criteria)
    skipped = table.rows.row_numbers[summary].tolist()
    if skipped:
        roles.table = replace(table, rows=table.rows.take(~summary))
    found = Candidates.of(roles, criteria)
    found.drop_named()
    if not any(map(found.has_numbers, found.values)) and not any(
        found.is_text(at) and (at in found.scores() or found.spells_marks(at))
        for at in found.values
    ):
        raise NoMarks(
            _("%(place)s has no marks: no column of it holds numbers that could be marks.")
            % {"place": place}
        )
    _refuse_sets_side_by_side(found, choices)
    _require_keys(found, choices, alone)
    found.drop_unheaded()
    layout = _layout(found, choices, criteria, alone)
    marks = list(found.values)
    if not marks:
        raise NoMarks(
            _("%(place)s has no marks: every column of numbers was left out.") % {"place": place}
        )
    _refuse_repeats(table, [table.names[at] for at in marks])
    if ACROSS.get(layout) in roles.keys:
        raise InputError(
            _("%(place)s cannot be %(layout)s: one column already names the %(role)s.")
            % {"place": place, "layout": layout, "role": _(ACROSS[layout])}
        )
    return Plan(roles, layout, marks, skipped)


def _refuse_sets_side_by_side(found: Candidates, choices: ReadChoices) -> None:
    """Each rater's columns beside the last one's fit no layout, so a question would mislead."""
    table = found.roles.table
    headings = [table.words[at] for at in found.values]
    names_beside = any(map(words.RATER_HEADING.fullmatch, headings))
    scores = [at for at in found.unsure if words.NUMBERED_SCORE.fullmatch(table.words[at])]
    if names_beside and scores and choices.layout != Layout.RATERS:
        raise InputError(
            _(
                "%(place)s has a column of raters beside each column of scores. Put each "
                "rater's marks in a row of their own, under one “rater” column."
            )
            % {"place": table.rows.place}
        )
    marks = [table.names[at] for at in found.values if found.has_numbers(at)]
    if Role.RATER not in found.roles.keys:
        bare = (words.NUMBERED_RATER.sub("", name).strip(" _-:()") for name in marks)
        criteria = [name for name in bare if name]
        _refuse_repeats(table, criteria if len(set(criteria)) > 1 else marks)


def _refuse_repeats(table: Headed, headings: list[str]) -> None:
    counts = Counter(map(words.fold, headings))
    if twice := dict.fromkeys(text for text in headings if counts[words.fold(text)] > 1):
        raise InputError(
            _(
                "%(place)s has more than one column headed %(twice)s. If each set is one "
                "rater's or one task's, stack the sets, and add a column that says which."
            )
            % {"place": table.rows.place, "twice": listing(twice)}
        )


def _require_keys(found: Candidates, choices: ReadChoices, alone: bool) -> None:
    """Ask where a column under an unknown heading may be the examinee or the rater."""
    roles, keys = found.roles, found.roles.keys
    others = sorted(set(found.unsure) - set(found.scores()))
    texts = [at for at in others if found.is_text(at)]

    def repeats() -> bool:
        """Whether the keys leave so many different rows alike that another must be missing."""
        rows = {row.tobytes() for row in roles.table.rows.codes}
        return 1.5 * count_distinct(map(roles.key, keys)) <= len(rows)

    if Role.EXAMINEE not in keys and choices.layout != Layout.EXAMINEES:
        if not keys or found.scores() or choices.layout or repeats():
            hint = _(" If each column is one examinee, add a “rater” column.")
            wide = Role.CRITERION in keys and Role.RATER not in keys and not found.scores()
            offered = texts + [at for at in others if at not in texts]
            raise roles.ask_for(Role.EXAMINEE, offered, hint if wide else "")
        if texts:
            raise roles.ask(texts[0], _("may name the examinees"), (Role.EXAMINEE, Role.IGNORED))
    if Role.RATER in keys or choices.layout == Layout.RATERS:
        return
    if _headed(found, words.RATER_HEADING):
        return
    # On a form that raters fill in, "Name" and "Email" are their own.
    spare = [at for at in roles.spare_ids if _varies_within_examinee(roles, at)]
    if alone and spare and repeats():
        raise roles.ask_for(Role.RATER, spare)
    suspects = texts if alone else []
    if not suspects and (found.scores() or texts) and others and repeats():
        suspects = texts or others
    if suspects:
        could_be = (Role.RATER, Role.CRITERION, Role.TASK, Role.IGNORED)
        raise roles.ask(
            suspects[0], _("may name the raters"), [r for r in could_be if r not in keys]
        )


def _varies_within_examinee(roles: Roles, column: int) -> bool:
    examinee, cells = roles.key(Role.EXAMINEE), roles.table.rows.columns(column)
    named = np.isinf(numbers.parse_all(cells.texts)).any()
    return bool(named) and count_distinct([examinee, cells]) > 1.2 * count_distinct([examinee])


def _layout(
    found: Candidates, choices: ReadChoices, criteria: Collection[str], alone: bool
) -> Layout:
    keys = found.roles.keys
    chosen = Layout(choices.layout) if choices.layout else None
    complete = {Role.EXAMINEE, Role.RATER, Role.CRITERION} <= set(keys)
    if chosen is Layout.LONG or (
        not chosen and Role.CRITERION in keys and (complete or len(found.scores()) == 1)
    ):
        return _long(found)
    found.drop_text()
    if Role.EXAMINEE not in keys:
        found.drop_derived()
        return Layout.EXAMINEES
    found.drop_empty()
    found.drop_derived()
    scores = [at for at in found.scores() if at not in found.sure]
    if scores and len(found.values) > len(scores):
        if not chosen and not found.sure:
            raise _ask(found, Layout.LONG, Layout.CRITERIA if Role.RATER in keys else Layout.RATERS)
        for at in scores:
            found.ignore(at, _("a total or an average"))
    if not chosen and len(found.values) == 1:
        heading = found.roles.table.headings[next(iter(found.values))]
        if found.scores() or words.why_not_marks(heading):
            return Layout.LONG
    found.question_strangers()
    found.question_keys()
    if chosen:
        return chosen
    if Role.RATER in keys:
        return Layout.CRITERIA
    if Role.CRITERION in keys or _headed(found, words.RATER_HEADING):
        return Layout.RATERS
    in_rubric = any(words.fold(found.roles.table.names[at]) in criteria for at in found.values)
    if in_rubric or not alone or _headed(found, words.CRITERION_HEADING):
        return Layout.CRITERIA
    raise _ask(found, Layout.RATERS, Layout.CRITERIA)


def _long(found: Candidates) -> Layout:
    numeric = list(filter(found.has_numbers, found.values))
    marks = [at for at in found.values if at in found.roles.chosen] or found.scores() or numeric
    if len(marks) > 1:
        marks = [at for at in marks if at in numeric] or marks
    if len(marks) > 1:
        if marks[0] in found.roles.chosen:
            raise InputError(
                _("%(place)s can have only one column of marks.")
                % {"place": found.roles.table.rows.place}
            )
        raise found.roles.ask_for(Role.MARKS, marks)
    for at in set(found.values) - set(marks):
        found.ignore(at, _("another column holds the marks"))
    return Layout.LONG


def _headed(found: Candidates, pattern: Pattern[str]) -> bool:
    """Whether every column with numbers has such a heading."""
    columns = filter(found.has_numbers, found.values)
    return all(pattern.fullmatch(found.roles.table.words[at]) for at in columns)


def _ask(found: Candidates, *layouts: Layout) -> InputError:
    table = found.roles.table
    headings = listing([table.names[at] for at in found.values])
    question = _("%(place)s: what do the columns %(headings)s stand for?") % {
        "place": table.rows.place,
        "headings": headings,
    }
    return ambiguous(question, "layout", {layout: LAYOUT_LABELS[layout] for layout in layouts})
