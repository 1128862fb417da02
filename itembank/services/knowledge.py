"""Which of a bank's items test the same knowledge, quickly enough for a web process."""

from collections.abc import Iterable

from itembank.models import Bank, DuplicatePair
from itembank.services.analyses import kept_analyses
from itembank.services.banks import batches
from itembank.services.similar import indexes_of


def same_knowledge(bank: Bank, items: Iterable[int]) -> dict[int, list[int]]:
    """For each of these ids, the bank's other items on its knowledge: duplicates, then matches.

    The nearest come first, whatever their state. Each id costs one pass over the stored index, so
    ask about a few. An item that is not yet indexed has only its known duplicates.
    """
    found = duplicates_of(bank, items)
    for index in indexes_of(Bank.objects.filter(pk=bank.pk)):
        for item, analysis in kept_analyses(found).items():
            near = index.neighbours(analysis, without=str(item))
            matches = [int(each.id) for each in near if each.match]
            found[item] = list(dict.fromkeys([*found[item], *matches]))
    return found


def duplicates_of(bank: Bank, items: Iterable[int]) -> dict[int, list[int]]:
    """The most alike first. Two copies are still copies when the instructor keeps both."""
    found: dict[int, list[tuple[float, int]]] = {item: [] for item in items}
    pairs = DuplicatePair.objects.filter(first__bank=bank)
    for batch in batches(found):
        for own, other in (("first", "second"), ("second", "first")):
            rows = pairs.filter(**{f"{own}__in": batch}).values_list(own, other, "similarity")
            for item, copy, similarity in rows:
                found[item].append((-similarity, copy))
    return {item: [copy for _, copy in sorted(copies)] for item, copies in found.items()}
