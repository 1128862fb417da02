"""What could stand in for one item of a form, with every demand still met."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from itembank.engine.assembly.blueprint import Cells
from itembank.engine.assembly.demands import Candidate, Demands
from itembank.engine.assembly.merit import Merit
from itembank.engine.knowledge import Knowledge


def replacements(
    leaving: Candidate,
    form: int,
    forms: Sequence[Sequence[str]],
    offers: Sequence[Candidate],
    demands: Demands,
    knowledge: Knowledge,
) -> list[Candidate]:
    """Those of the offers that fit in `forms[form]`, which counts from 0.

    The least used come first, then those of the same category, then those that change the form's
    difficulty and information least. `knowledge` covers the forms and the offers.
    """
    if demands.allow_related:
        knowledge = knowledge.of_copies_only()
    row_of = {item: row for row, item in enumerate(knowledge.ids)}
    clashes = knowledge.copies == knowledge.copies[row_of[leaving.id]]
    for item in forms[form]:
        if item != leaving.id:
            clashes |= knowledge.same_as(row_of[item])
    copies = knowledge.copies.tolist()
    uses = Counter(copies[row_of[item]] for items in forms for item in items)

    everything = [leaving, *offers]
    cells, traits = Cells.of(everything, demands).of_item, Merit.of(everything).traits
    changes = np.square(traits - traits[0]).sum(axis=1)
    ranked = []
    for at, offer in enumerate(offers, 1):
        row = row_of[offer.id]
        used = uses[copies[row]]
        if cells[at] == cells[0] and not clashes[row] and (demands.share or not used):
            ranked.append((offer.doubtful, used, offer.path != leaving.path, changes[at], at))
    return [everything[rank[-1]] for rank in sorted(ranked)]
