"""A Facets specification and its data, as entries."""

import re
from collections.abc import Sequence

import numpy as np

from assessment.formats import numbers, words
from assessment.formats.choices import Layout, ReadChoices, Role
from assessment.formats.entries import HOLISTIC, KEY_ROLES, Entries
from assessment.formats.facets.elements import UNLISTED, entry_order, fixed_values, resolve
from assessment.formats.facets.models import LEFT_OUT, highest_marks
from assessment.formats.facets.observations import File, data_lines, read_observations
from assessment.formats.facets.specification import Specification, read_specification
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.reading import ColumnUse, Preview
from assessment.formats.roles import ask_role, chosen_roles
from evenmark.errors import InputError
from evenmark.tables.column import Column
from evenmark.tables.delimited import Text
from evenmark.wording import gettext as _


def read_facets(
    text: Text, others: Sequence[File], choices: ReadChoices, faults: Faults, notes: list[str]
) -> tuple[Entries, Preview]:
    spec = read_specification(text)
    order = entry_order(spec)
    if not any(order):
        raise InputError(
            _("%(name)s has no facets. List them after Labels=.") % {"name": spec.name}
        )
    fixed = fixed_values(spec, len(order))
    data = read_observations(spec, data_lines(spec, others), order, fixed, faults)
    order = _without_repeats(spec, order, data.elements, notes)
    found = resolve(spec, order, data.elements)
    tops = highest_marks(spec, list(found.values()), len(data.row))
    roles = _roles(spec, {at: order[at] for at in found}, choices)

    keys = {role: Column.constant("", len(data.row)) for role in KEY_ROLES}
    keys[Role.CRITERION] = Column.constant(HOLISTIC, len(data.row))
    keys |= {role: found[at].names for at, role in roles.items() if role is not Role.IGNORED}
    missing = spec.values("missing")
    value = data.value.map(lambda cell: "" if cell in missing else cell)
    score = numbers.parse_all(value.texts)[value.codes]
    kept = np.ones(len(score), np.bool_)
    for each in found.values():
        if (unlisted := each.numbers == UNLISTED).any():
            names = listing(each.names.take(unlisted).texts)
            notes.append(
                _("%(name)s: left out %(names)s of %(facet)s (not in Labels=).")
                % {"name": spec.name, "names": names, "facet": quote(each.facet.name)}
            )
            kept &= ~unlisted
    if unmodelled := np.count_nonzero(kept & (tops == LEFT_OUT) & ~np.isnan(score)):
        notes.append(
            _("%(name)s: Models= leaves out %(unmodelled)s of the marks.")
            % {"name": spec.name, "unmodelled": f"{unmodelled:,}"}
        )
    score[tops == LEFT_OUT] = np.nan
    wrong = np.isinf(score) | (score < 0) | (score > tops)
    blank = Column.constant("", len(score))
    no_state = np.zeros(len(score), np.int8)
    entries = Entries(keys, np.where(wrong, np.nan, score), data.place, data.row, blank, no_state)
    faults.add_each(
        wrong & kept,
        lambda at: (
            _(
                "%(place)s: %(value)s is not a mark from 0 to %(top)s. If it means that there "
                "is none, add it to Missing=."
            )
            % {"place": entries.where(at), "value": quote(value[at]), "top": numbers.show(tops[at])}
        ),
    )
    if not kept.any():
        raise InputError(
            _("%(name)s has no marks whose elements are all in Labels=.") % {"name": spec.name}
        )
    columns = [
        ColumnUse(found[at].facet.name, roles[at], _("not needed") * (roles[at] is Role.IGNORED))
        if at in found
        else ColumnUse(
            _("position %(number)s") % {"number": at + 1}, Role.IGNORED, _("skipped by Entered=")
        )
        for at in range(len(order))
    ]
    if ignored := [column.heading for column in columns if column.reason]:
        notes.append(
            _("%(name)s: left out the facet %(ignored)s.")
            % {"name": spec.name, "ignored": listing(ignored)}
        )
    columns.append(ColumnUse("observation", Role.MARKS))
    shown = Preview(spec.name, Layout.FACETS, text.encoding, tuple(columns), data.first_rows())
    return entries.take(kept), shown


def _without_repeats(
    spec: Specification, order: list[int], written: list[Column], notes: list[str]
) -> list[int]:
    """A facet entered twice is a paired design, unless the data show Entered= to be a slip."""
    entered = list(filter(None, order))
    if len(set(entered)) == len(entered):
        return order

    def fits(candidate: list[int]) -> bool:
        found = resolve(spec, candidate, written).values()
        return not any((each.numbers == UNLISTED).any() for each in found)

    labelled = sorted(spec.facets)
    if len(labelled) != len(order) or fits(order) or not fits(labelled):
        raise spec.settings["entered"].unsupported(_("A facet that is entered twice"))
    notes.append(
        _("%(name)s: Entered= does not fit the data, which follow the order of Labels=.")
        % {"name": spec.name}
    )
    return labelled


def _roles(spec: Specification, facets: dict[int, int], choices: ReadChoices) -> dict[int, Role]:
    """Each position's role, from the user's choice, Inter-rater=, or the facet's name."""
    chosen = chosen_roles(choices)
    names = {at: spec.facets[number].name for at, number in facets.items()}
    roles = {
        at: chosen[words.fold(name)] for at, name in names.items() if words.fold(name) in chosen
    }
    if Role.MARKS in roles.values() or any(list(roles.values()).count(r) > 1 for r in KEY_ROLES):
        raise InputError(
            _("%(name)s: no two facets can share a role, and none holds the marks.")
            % {"name": spec.name}
        )
    guesses = {}
    for at in sorted(names.keys() - roles.keys()):
        pieces = [names[at], *reversed(re.split(r"[ _/-]", names[at]))]
        guess = next(filter(None, map(words.key_role, pieces)), None)
        if spec.values("inter-rater")[:1] == [str(facets[at])]:
            guess = Role.RATER
        elif not guess and (spec.facets[facets[at]].dummy or words.why_not_marks(names[at])):
            guess = Role.IGNORED
        guesses[at] = guess
    for at, guess in guesses.items():
        alone = list(guesses.values()).count(guess) == 1 and guess not in roles.values()
        if guess and (alone or guess is Role.IGNORED):
            roles[at] = guess
    free = [role for role in KEY_ROLES if role not in roles.values()]
    for at in sorted(names.keys() - roles.keys()):
        raise ask_role(spec.name, names[at], _("is a facet of unknown kind"), (*free, Role.IGNORED))
    for role in [role for role in (Role.EXAMINEE, Role.RATER) if role in free]:
        raise InputError(
            _("%(name)s has no facet for the %(role)s: it has %(names)s.")
            % {"name": spec.name, "role": _(role), "names": listing(names.values())}
        )
    return roles
