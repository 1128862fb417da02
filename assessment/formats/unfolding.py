"""A planned table's cells as entries, and its preview."""

import numpy as np

from assessment.formats import numbers
from assessment.formats.choices import Role
from assessment.formats.entries import HOLISTIC, KEY_ROLES, Entries, check_marks
from assessment.formats.faults import Faults, listing, quote
from assessment.formats.layouts import ACROSS, Plan
from assessment.formats.reading import PREVIEW_ROWS, ColumnUse, Preview
from evenmark.tables.column import Column
from evenmark.wording import gettext as _
from evenmark.wording import ngettext


def unfold(plan: Plan, given: dict[Role, str], decimal: str, faults: Faults) -> Entries:
    """`given` names what the table does not, such as the rater whose file it is."""
    table = plan.roles.table
    block = table.rows.columns(plan.marks)
    values = numbers.parse_marks(block.texts, decimal, table.rows.place)
    wanted = ~np.isnan(values)[block.codes]
    across = ACROSS.get(plan.layout)
    # One missing entry keeps an examinee without marks on the list.
    if across is Role.EXAMINEE:
        wanted[0] |= ~wanted.any(axis=0)
    else:
        wanted[:, 0] |= ~wanted.any(axis=1)
    check_marks(table.rows.place, int(wanted.sum()))
    row, column = np.nonzero(wanted)
    cell = Column(block.texts, block.codes[wanted])
    headings = Column([table.names[at] for at in plan.marks], column.astype(np.int32))
    keys = {}
    for role in KEY_ROLES:
        if role in plan.roles.keys:
            key = plan.roles.key(role)
            keys[role] = Column(key.texts, key.codes[row])
        elif role is across:
            keys[role] = headings
        else:
            name = given.get(role, HOLISTIC if role is Role.CRITERION else "")
            keys[role] = Column.constant(name, len(row))
    said = numbers.parse_states(block.texts)[block.codes]
    by_column = across is Role.EXAMINEE
    entries = Entries(
        keys,
        np.where(np.isinf(values), np.nan, values)[cell.codes],
        Column.constant(table.rows.place, len(row)),
        table.rows.row_numbers[row],
        headings if across else Column.constant("", len(row)),
        said.max(axis=0, initial=0)[column] if by_column else said.max(axis=1, initial=0)[row],
    )
    faults.add_each(
        np.isinf(values)[cell.codes],
        lambda at: (
            _(
                "%(place)s: %(cell)s is not a mark. Write a number, or leave it blank or write "
                "“absent”."
            )
            % {"place": entries.where(at), "cell": quote(cell[at])}
        ),
    )
    return entries


def preview(plan: Plan) -> Preview:
    table = plan.roles.table
    uses = {at: (role, "") for role, columns in plan.roles.keys.items() for at in columns}
    uses |= {at: (Role.IGNORED, reason) for at, reason in plan.roles.ignored.items()}
    uses |= dict.fromkeys(plan.marks, (Role.MARKS, ""))
    shown = [at for at in sorted(uses) if table.headings[at] or uses[at][1] != "empty"]
    rows = map(table.rows.row, range(min(PREVIEW_ROWS, len(table.rows))))
    return Preview(
        table.rows.place,
        plan.layout,
        table.rows.encoding,
        tuple(ColumnUse(table.names[at], *uses[at]) for at in shown),
        tuple(tuple(row[at] for at in shown) for row in rows),
    )


def omissions(plan: Plan, shown: Preview) -> list[str]:
    """Sentences on the columns and rows that were left out."""
    by_reason: dict[str, list[str]] = {}
    for column in shown.columns:
        if column.reason:
            by_reason.setdefault(column.reason, []).append(column.heading)
    notes = [
        _("%(name)s: left out %(names)s (%(why)s).")
        % {"name": shown.name, "names": listing(names), "why": why}
        for why, names in by_reason.items()
    ]
    if shown.encoding.startswith("cp"):
        notes.append(
            _("%(name)s: read as %(encoding)s. If names look wrong, choose another encoding.")
            % {"name": shown.name, "encoding": shown.encoding}
        )
    if plan.skipped:
        wording = ngettext(
            "%(name)s: left out row %(rows)s (a total, an average or a remark).",
            "%(name)s: left out rows %(rows)s (a total, an average or a remark).",
            len(plan.skipped),
        )
        notes.append(wording % {"name": shown.name, "rows": listing(plan.skipped, str)})
    return notes
