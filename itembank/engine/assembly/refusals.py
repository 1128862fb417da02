"""Why demands cannot be met, and what to ask for in their place."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from evenmark.arrays import Integers
from evenmark.errors import InputError
from evenmark.wording import gettext as _
from evenmark.wording import ngettext, paragraph
from itembank.engine.assembly.blueprint import Cells
from itembank.engine.assembly.demands import Candidate, Demands, Impossible
from itembank.engine.assembly.problem import Problem, pinned_in
from itembank.outline import SEPARATOR


def check_counts(candidates: Sequence[Candidate], demands: Demands) -> None:
    """Refuse what mere counting rules out. It is quick, and needs no comparison of the items."""
    ids = Counter(each.id for each in candidates)
    for item, times in ids.most_common(1):
        if times > 1:
            why = _("%(times)s items have the id “%(id)s”.")
            raise InputError(why % {"times": times, "id": item})
    for _form, item in demands.pins:
        if item not in ids:
            raise InputError(_("There is no usable item “%(id)s” to pin.") % {"id": item})
    cells = Cells.of(candidates, demands)
    for cell in np.flatnonzero(cells.counts < 0).tolist():
        raise Impossible(_overbooked(cells, cell))
    sizes = np.bincount(cells.of_item, minlength=len(cells.paths))
    if faults := shortages(cells, sizes, 1 if demands.share else demands.forms):
        raise Impossible(paragraph(faults))
    for form, pinned in enumerate(pinned_in(candidates, demands), 1):
        counts = np.bincount(cells.of_item[pinned], minlength=len(cells.paths))
        for cell in np.flatnonzero(counts > cells.counts).tolist():
            why = _(
                "Form %(form)d has more items pinned from %(place)s (%(pinned)d) than it has room "
                "for (%(room)d). Unpin %(extra)d, or ask for more."
            )
            values = {"form": form, "place": _place(cells, cell), "pinned": counts[cell]}
            room = cells.counts[cell]
            raise Impossible(why % {**values, "room": room, "extra": counts[cell] - room})


def shortages(cells: Cells, sizes: Integers, forms: int) -> list[str]:
    """Sentences on the cells that have too few items for so many forms that share none."""
    short, room = np.flatnonzero(forms * cells.counts > sizes).tolist(), sizes // forms
    if not short:
        return []
    asked, can_share = cells.totals(cells.counts), bool((cells.counts <= sizes).all())
    # What an inner category cannot give falls to the one around it, which may have no room.
    most = asked.copy()
    for cell in reversed(range(len(most))):
        inner = [at for at in cells.inside(cell)[1:] if cells.around(at) == cell]
        most[cell] = min(asked[cell], room[cell] + most[inner].sum())
    if not most[0] and forms > 1:
        return [
            *([_shortage(cells, cell, sizes, forms) for cell in short] if can_share else []),
            *shortages(cells, sizes, 1),
            _("Let them share."),
        ]
    remedies = [
        _ask_for(cells, at, int(most[at]))
        for at in np.flatnonzero(most < asked).tolist()
        if at or most[0]
    ]
    if any(room[at] > cells.counts[at] for cell in short for at in cells.inside(cell)):
        remedies.append(_("Or take more from the categories that you chose."))
    if can_share:
        remedies.append(_("Or let forms share items."))
    return [*(_shortage(cells, cell, sizes, forms) for cell in short), *remedies]


def _shortage(cells: Cells, cell: int, sizes: Integers, forms: int) -> str:
    size, count = int(sizes[cell]), int(cells.counts[cell])
    if forms > 1:
        cause = ngettext(
            "There is %(size)d usable item in %(place)s, and %(forms)d forms of %(count)d "
            "need %(needed)d.",
            "There are %(size)d usable items in %(place)s, and %(forms)d forms of %(count)d "
            "need %(needed)d.",
            size,
        )
    else:
        cause = ngettext(
            "There is %(size)d usable item in %(place)s, and a form needs %(count)d.",
            "There are %(size)d usable items in %(place)s, and a form needs %(count)d.",
            size,
        )
    values = {"place": _place(cells, cell), "size": size, "forms": forms, "count": count}
    return cause % {**values, "needed": forms * count}


def check_pins(problem: Problem) -> None:
    names = [each.name or each.id for each in problem.candidates]
    for form, pinned in enumerate(problem.pinned, 1):
        for row in np.flatnonzero(pinned).tolist():
            for other in np.flatnonzero(problem.knowledge.same_as(row) & pinned)[1:].tolist():
                why = _(
                    "“%(one)s” and “%(other)s” are both pinned in form %(form)d, and test the "
                    "same knowledge. Unpin one of them."
                )
                raise Impossible(why % {"one": names[row], "other": names[other], "form": form})
    repeated = problem.uses(problem.pinned)[problem.knowledge.copies] > 1
    if repeated.any() and not problem.demands.share:
        why = _("“%(item)s” is pinned in several forms. Unpin it, or let forms share items.")
        raise Impossible(why % {"item": names[repeated.argmax()]})


def too_alike(problem: Problem, shortfalls: Integers | None, for_sharing: bool) -> Impossible:
    """Enough items, but too few that differ. With `shortfalls` fewer, forms have been found."""
    cells = problem.cells
    if for_sharing:
        sentences = [_("Too few of the items differ in what they test for forms that share none.")]
    else:
        sentences = [_("Too few of the items differ in what they test to fill a form.")]
    if shortfalls is not None and (kept := cells.counts - shortfalls).any():
        changed, totals = np.flatnonzero(cells.totals(shortfalls)).tolist(), cells.totals(kept)
        sentences += [_ask_for(cells, at, int(totals[at])) for at in changed]
    else:
        sentences.append(_("Ask for shorter forms."))
    if for_sharing:
        sentences.append(_("Or let forms share items."))
    elif not problem.demands.allow_related and _has_enough_originals(problem):
        sentences.append(_("Or allow items on the same knowledge in one form."))
    if problem.pinned.any():
        sentences.append(_("Unpinning items may help too."))
    return Impossible(paragraph(sentences))


def _has_enough_originals(problem: Problem) -> bool:
    """Where duplicates are what is wrong, allowing like items would not help."""
    cells, copies = problem.cells, problem.knowledge.copies
    return all(
        len(np.unique(copies[np.isin(cells.of_item, part)])) >= cells.counts[part].sum()
        for cell in range(len(cells.paths))
        for part in ([cell], cells.inside(cell))
    )


def _ask_for(cells: Cells, cell: int, count: int) -> str:
    values = {"count": count, "name": SEPARATOR.join(cells.paths[cell])}
    if cell:
        return _("Ask for %(count)d from “%(name)s”.") % values
    return _("Ask for a length of %(count)d.") % values


def _overbooked(cells: Cells, cell: int) -> str:
    asked = int(cells.totals(cells.counts)[cell])
    values = {"asked": asked, "sum": asked - cells.counts[cell]}
    if cell:
        why = _(
            "The categories inside “%(name)s” add up to %(sum)d items, but it gives only "
            "%(asked)d. Ask for %(sum)d from it, or for fewer from them."
        )
    else:
        why = _(
            "The categories add up to %(sum)d items, but a form has only %(asked)d. "
            "Ask for a length of %(sum)d, or for fewer from them."
        )
    return why % {**values, "name": SEPARATOR.join(cells.paths[cell])}


def _place(cells: Cells, cell: int) -> str:
    is_whole, values = len(cells.inside(cell)) == 1, {"name": SEPARATOR.join(cells.paths[cell])}
    if cell:
        return (_("“%(name)s”") if is_whole else _("the rest of “%(name)s”")) % values
    return _("the bank") if is_whole else _("the rest of the bank")
