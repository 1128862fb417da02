"""The items that students may be given now. Every page of practice asks here."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from django.db.models import Count, Exists, Max, OuterRef

from evenmark.arrays import Booleans, Integers
from itembank.adaptive import UNKNOWN, Curves
from itembank.models import Bank, BankIndex, ItemAnalysis
from itembank.outline import Outline
from itembank.services.holding import held_items
from itembank.services.knowledge import duplicates_of
from itembank.services.opening import practicable, without_key
from itembank.services.parameters import item_parameters

UNFILED = 0
BANKS_KEPT = 64


@dataclass(frozen=True, eq=False)
class Offer:
    """Each array has a row for each item that is open, approved and not held back."""

    ids: Integers
    """In rising order."""
    categories: Integers
    curves: Curves
    held_back: Mapping[int, int | None]
    """From each item that would be on offer but for an exam, to its category."""

    def __contains__(self, item: int) -> bool:
        return bool(self.rows_of([item]))

    def rows_of(self, items: Iterable[int]) -> dict[int, int]:
        """By id, for those of the items that are on offer."""
        wanted = np.fromiter(items, np.int64)
        rows = self.ids.searchsorted(wanted)
        found = np.append(self.ids, -1)[rows] == wanted
        return dict(zip(wanted[found].tolist(), rows[found].tolist(), strict=True))

    def within(self, tree: Outline, topic: int | None) -> Booleans:
        """The rows at or below a category, or with None all."""
        if topic is None:
            return np.ones(len(self.ids), bool)
        return np.isin(self.categories, list(tree.walk(topic)))


def current_offer(bank: Bank) -> Offer:
    """A process keeps it for as long as nothing that it rests on has changed."""
    banks = Bank.objects.filter(pk=bank.pk)
    stamp = (
        *banks.values_list("created_at", "revision", "calibration__finished_at"),
        *BankIndex.objects.filter(bank=bank).values_list("stamp"),
        # Opening raises the highest id, and closing alone lowers the count.
        *bank.open_items.aggregate(Count("pk"), Max("pk")).values(),
    )
    wordings, copies = _held(bank)
    return _offer(bank, stamp, wordings, copies)


def _held(bank: Bank) -> tuple[frozenset[tuple[str, str]], frozenset[int]]:
    """How the course's held items read, and this bank's with all their known duplicates."""
    others = Bank.objects.filter(course=bank.course_id).exclude(pk=bank.pk).exclude(assemblies=None)
    first, *rest = (
        held_items(each).order_by().values_list("pk", "bank", "excerpt", "answer")
        for each in (bank, *others)
    )
    rows = list(first.union(*rest))
    copies = newest = {pk for pk, bank_id, *_ in rows if bank_id == bank.pk}
    while newest:
        newest = set().union(*duplicates_of(bank, newest).values()) - copies
        copies = copies | newest
    return frozenset((excerpt, answer) for *_, excerpt, answer in rows), frozenset(copies)


@lru_cache(maxsize=BANKS_KEPT)
def _offer(
    bank: Bank, stamp: Hashable, wordings: frozenset[tuple[str, str]], copies: frozenset[int]
) -> Offer:
    items = practicable(bank).filter(opening__isnull=False)
    rows = list(items.order_by("pk").values_list("pk", "category", "excerpt", "answer"))
    held_back = {pk for pk, _, *wording in rows if pk in copies or tuple(wording) in wordings}
    if copies:
        # Until an item has been read, nobody knows whether it is a reworded copy.
        is_read = Exists(ItemAnalysis.objects.filter(item=OuterRef("pk")))
        held_back.update(items.filter(~is_read).values_list("pk", flat=True))
    left_out = held_back | without_key(bank, items)
    places = {pk: category or UNFILED for pk, category, *_ in rows if pk not in left_out}
    known = item_parameters(bank)
    return Offer(
        np.fromiter(places, np.int64),
        np.fromiter(places.values(), np.int64),
        Curves.of([known.get(pk, UNKNOWN) for pk in places]),
        {pk: category for pk, category, *_ in rows if pk in held_back},
    )
